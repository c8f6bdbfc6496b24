// Instruction buffers: a short queue of decoded instructions for each warp.
#ifndef WS_IBUFFER_H
#define WS_IBUFFER_H

#include "cmodel/pkg/ws_partition_pkg.h"

typedef struct {
  entry_mask_t waits_q[WS_MAX(ibuffer_depth)];
  bool ordered_q[WS_MAX(ibuffer_depth)], paired_q[WS_MAX(ibuffer_depth)];
  entry_t entries[WS_MAX(ibuffer_depth)], rider_entries[WS_MAX(ibuffer_depth)];
  pred_mask_t guards_q[WS_MAX(ibuffer_depth)];
  uint8_t first_q, count_q;
  instr_t instrs[WS_MAX(ibuffer_depth)], riders[WS_MAX(ibuffer_depth)];
} ws_warp_buffer_t;

typedef struct {
  room_t room_o;
  heads_t head_o;
  instr_t instr_o;
  entry_t entry_o, rider_entry_o;
  rider_t rider_o;
  warp_mask_t changed; // warps whose outputs are out of date
  ws_warp_buffer_t warp[WS_MAX(warps)];
} ws_ibuffer_t;

void ws_ibuffer_eval(ws_ibuffer_t *m, const ws_config_t *c, const entry_mask_t *busy_i,
                     const latencies_t *latencies_i);
void ws_ibuffer_tick(ws_ibuffer_t *m, const ws_config_t *c, const decoded_t *decoded_i,
                     hazards_t hazards_i, const entry_mask_t *busy_i, issue_t issue_i);

#endif
