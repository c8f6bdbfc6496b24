// The coalescer: cuts a group into passes, one in each cycle.
#ifndef WS_COALESCER_H
#define WS_COALESCER_H

#include "cmodel/memory/ws_lsu_windows.h"

typedef struct {
  lsu_pass_t pass_q;
  lsu_others_t others_q;
  lane_mask_t done_q;
  pass_notes_t notes_o;
  lanes_t slots_q, data_q, compare_q;
} ws_coalescer_t;

// Call when there is a group and room for a pass. Returns whether that pass ends the group.
bool ws_coalescer_tick(ws_coalescer_t *m, const ws_config_t *c, const ws_lsu_windows_t *windows);

#endif
