// Scoreboard: for each warp, a small table of the results that are still to come.
// The RTL compares an instruction with every entry. This twin keeps the table the other way round,
// as the entries that write each register, so that it only has to look its operands up.
#ifndef WS_SCOREBOARD_H
#define WS_SCOREBOARD_H

#include "cmodel/pkg/ws_partition_pkg.h"

// A warp can name no more registers than this, so their numbers differ modulo it.
enum { WS_SCOREBOARD_REGISTERS = WS_RZ + 1, WS_LARGEST_GROUP = 4 };

// A free entry's bits stay until it is taken again.
typedef struct {
  entry_mask_t holds, predicates[WS_PT + 1];
  struct {
    uint8_t rd;
    pred_t pd;
  } written[WS_MAX(scoreboard_entries)];
  entry_mask_t registers[WS_SCOREBOARD_REGISTERS + WS_LARGEST_GROUP];
} ws_pending_t;

typedef struct {
  hazards_t hazards_o;
  entry_mask_t busy_q[WS_MAX(warps)];
  latencies_t latencies_o[WS_MAX(warps)];
  ws_pending_t pending_q[WS_MAX(warps)];
} ws_scoreboard_t;

void ws_scoreboard_eval(ws_scoreboard_t *m, const ws_config_t *c, const decoded_t *decoded_i);

// waking_i is the mask of the valid written_i. Returns the warps whose entries have changed.
warp_mask_t ws_scoreboard_tick(ws_scoreboard_t *m, const decoded_t *decoded_i, wake_t early_i,
                               const wake_t written_i[WS_WRITERS], uint32_t waking_i);

#endif
