// Instruction buffers: a short queue of decoded instructions for each warp.
#ifndef WS_IBUFFER_H
#define WS_IBUFFER_H

#include "cmodel/pkg/ws_partition_pkg.h"

typedef struct {
  _Alignas(64) instr_t instr;
  entry_t entry, rider_entry;
  bool ordered, paired;
  pred_mask_t guards;
} ws_buffered_t;

typedef struct {
  entry_mask_t waits_q[WS_MAX(ibuffer_depth)];
  uint8_t first_q, count_q;
  ws_buffered_t held[WS_MAX(ibuffer_depth)];
} ws_warp_buffer_t;

enum { WS_WARP_FLAGS = 8 }; // one of the host's vectors

typedef struct {
  union {
    struct {
      room_t room_o;
      heads_t head_o;
    };
    warp_mask_t flags[WS_WARP_FLAGS]; // their first masks, which every event of a warp may change
  };
  instr_t instr_o;
  entry_t entry_o, rider_entry_o;
  rider_t rider_o;
  warp_mask_t changed; // warps whose outputs are out of date
  ws_warp_buffer_t warp[WS_MAX(warps)];
  instr_t riders[WS_MAX(warps)][WS_MAX(ibuffer_depth)];
} ws_ibuffer_t;

void ws_ibuffer_eval(ws_ibuffer_t *m, const ws_config_t *c, const entry_mask_t *busy_i,
                     const latencies_t *latencies_i);
void ws_ibuffer_tick(ws_ibuffer_t *m, const ws_config_t *c, const decoded_t *decoded_i,
                     const hazards_t *hazards_i, const entry_mask_t *busy_i, issue_t issue_i);

#endif
