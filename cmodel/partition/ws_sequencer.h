// Sequencer: cuts the issued instruction into uops, one a cycle.
#ifndef WS_SEQUENCER_H
#define WS_SEQUENCER_H

#include "cmodel/partition/ws_l0_cache.h"
#include "cmodel/partition/ws_predicate_file.h"
#include "cmodel/partition/ws_reuse_tags.h"

typedef struct {
  ready_t issue_rdy_o;
  reads_t reads_o;
  uop_t uop_o; // the RTL's uop_q, with its predicates and constant already in it
  uop_t rider_o;
  uint8_t threads_o, reuse_hits_o;
  bool last_step, last, const_miss_o;
  issue_t issue_q;
  beat_t beat_q;
  uint8_t step_q;
  ws_reuse_tags_t reuse_tags;
  ws_predicate_file_t predicates;
  ws_l0_cache_t l0;
} ws_sequencer_t;

// What it reads of the buffers and the warp table.
typedef struct {
  const instr_t *instr;
  const rider_t *rider;
  entry_t entry, rider_entry;
  const thread_mask_t *path;
} ws_sequencer_in_t;

static inline bool ws_sequencer_idle(const ws_sequencer_t *m) {
  return !m->issue_q.valid && !m->uop_o.valid && ws_l0_cache_idle(&m->l0);
}

void ws_sequencer_eval(ws_sequencer_t *m, const ws_config_t *c, const ws_sequencer_in_t *in,
                       ready_t reads_rdy_i);
void ws_sequencer_tick(ws_sequencer_t *m, const ws_config_t *c, const ws_sequencer_in_t *in,
                       issue_t issue_i, const pred_write_t *pred_write_i, const ws_l0_in_t *l1_i);

#endif
