// Picks a partition's instruction, round robin, and walks through its groups, one in each cycle.
#ifndef WS_LSU_SEQUENCER_H
#define WS_LSU_SEQUENCER_H

#include "cmodel/cells/ws_round_robin.h"
#include "cmodel/memory/ws_lsu_queue.h"

typedef struct {
  ws_round_robin_t turn;
  bool started_q, valid_q;
  uint8_t index_q, group_q;
  beat_t beat_q;
  lsu_step_t step_q;
} ws_lsu_sequencer_t;

// Call when the step, if any, is taken. Returns whether there is a new one, for its queue to read.
bool ws_lsu_sequencer_tick(ws_lsu_sequencer_t *m, const ws_config_t *c, uint32_t requests_i,
                           const ws_lsu_queue_t queue[]);

#endif
