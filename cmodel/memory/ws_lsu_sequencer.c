#include "cmodel/memory/ws_lsu_sequencer.h"

// Finds the partition to serve, in step_q.
static bool choose(ws_lsu_sequencer_t *m, uint32_t requests) {
  if (m->started_q) return ws_has(requests, m->step_q.partition);
  if (!requests) return false;
  m->step_q.partition = ws_round_robin_eval(&m->turn, requests);
  ws_round_robin_tick(&m->turn, m->step_q.partition);
  return true;
}

bool ws_lsu_sequencer_tick(ws_lsu_sequencer_t *m, const ws_config_t *c, uint32_t requests_i,
                           const ws_lsu_queue_t queue[]) {
  m->valid_q = choose(m, requests_i);
  if (!m->valid_q) return false;

  lsu_step_t *step = &m->step_q;
  const lsu_plan_t *plan = ws_lsu_queue_plan(&queue[step->partition]);
  bool last_beat = m->beat_q == ws_beats(c) - 1;
  step->matrix = plan->matrix;
  step->transposed = plan->transposed;
  step->twins = plan->twins;
  step->size = plan->matrix ? plan->transposed && !ws_swaps_halves(c) : plan->registers;
  step->index = m->index_q;
  step->beat = m->beat_q;
  step->group = m->group_q;
  step->close = m->group_q == ws_low_bits(step->size) >> step->twins;
  step->last =
      step->close && last_beat && (!plan->matrix || m->index_q == ws_low_bits(plan->registers));

  m->started_q = !step->last;
  m->group_q = step->close ? 0 : m->group_q + 1;
  if (step->close) m->beat_q = last_beat ? 0 : m->beat_q + 1;
  if (step->close && last_beat) m->index_q = step->last ? 0 : m->index_q + 1;
  return true;
}
