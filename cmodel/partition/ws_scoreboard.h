// Scoreboard: for each warp, a small table of the results that are still to come.
#ifndef WS_SCOREBOARD_H
#define WS_SCOREBOARD_H

#include "cmodel/pkg/ws_partition_pkg.h"

typedef struct {
  uint64_t footprint; // of rd, which spares the model most comparisons
  group_t rd;
  pred_t pd;
  bool hold;
} ws_pending_t;

typedef struct {
  hazards_t hazards_o;
  entry_mask_t busy_q[WS_MAX(warps)];
  latencies_t latencies_o[WS_MAX(warps)];
  ws_pending_t pending_q[WS_MAX(warps)][WS_MAX(scoreboard_entries)];
} ws_scoreboard_t;

void ws_scoreboard_eval(ws_scoreboard_t *m, const ws_config_t *c, const decoded_t *decoded_i);

// Returns the warps whose entries have changed.
warp_mask_t ws_scoreboard_tick(ws_scoreboard_t *m, const decoded_t *decoded_i, wake_t early_i,
                               const wake_t written_i[WS_WRITERS]);

#endif
