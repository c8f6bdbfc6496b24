// Warp table: each warp's state, and the PC and mask of its running path.
#ifndef WS_WARP_TABLE_H
#define WS_WARP_TABLE_H

#include "cmodel/pkg/ws_partition_pkg.h"

typedef struct {
  warp_state_e state_q[WS_MAX(warps)];
  pc_t pc_q[WS_MAX(warps)];
  thread_mask_t path_q[WS_MAX(warps)];
  context_t contexts[WS_MAX(warps)];
  warp_mask_t resident_o, running_o, at_barrier_o, ending_o; // these follow state_q
} ws_warp_table_t;

// start_i is NULL unless a beat of it is for this partition.
void ws_warp_table_tick(ws_warp_table_t *m, const start_t *start_i, lookup_t pick_i,
                        lookup_t replay_i, issue_t stop_i, issue_t paired_i,
                        const redirect_t *redirect_i, warp_mask_t resume_i,
                        warp_mask_t unfinished_i);

#endif
