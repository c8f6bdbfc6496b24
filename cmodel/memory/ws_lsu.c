#include "cmodel/memory/ws_lsu.h"

#include <stddef.h>

static void read_queue(ws_lsu_t *m, const ws_config_t *c) {
  const lsu_step_t *step = &m->sequencer.step_q;
  ws_lsu_queue_t *queue = &m->queue[step->partition];
  if (step->matrix) {
    uint32_t address_beat = ws_div_pow2(ws_address_thread(c, step, 0), c->lanes);
    ws_lsu_queue_read(queue, c, address_beat, step->beat, step->last);
  } else {
    ws_lsu_queue_read(queue, c, 0, 0, step->close);
  }
  m->settled &= ~ws_bit(step->partition);
}

// Going from the last stage to the first, a stage is ready exactly if its register is empty by now.
const lsu_job_t *ws_lsu_tick(ws_lsu_t *m, const ws_config_t *c, const shape_t *shape_i,
                             ready_t pass_rdy_i, memory_events_t *events_o) {
  ws_coalescer_t *coalescer = &m->coalescer;
  if (coalescer->notes_o.fresh)
    events_o->access = ws_access_meter_tick(&m->meter, c, coalescer->notes_o, &coalescer->pass_q,
                                            &coalescer->others_q);
  coalescer->notes_o.fresh = false;
  if (pass_rdy_i.ready) m->coalescer.pass_q.valid = false;

  if (m->windows.group_q.valid && !m->coalescer.pass_q.valid)
    m->windows.group_q.valid = !ws_coalescer_tick(&m->coalescer, c, &m->windows);

  ws_copy_unit_t *copy_unit = &m->g_clusters.copy_unit;
  ws_lsu_address_t *merged = ws_copy_unit_choose(copy_unit, &m->address);
  if (merged && !m->windows.group_q.valid) {
    ws_lsu_windows_tick(&m->windows, c, shape_i, merged);
    ws_copy_unit_pass(copy_unit, merged);
  }
  if (!ws_copy_unit_quiet(copy_unit, &m->address)) ws_copy_unit_tick(copy_unit, c, &m->address);

  const lsu_job_t *ordered = NULL;
  if (m->sequencer.valid_q) {
    if (m->address.access_q.valid) return NULL;
    const lsu_step_t *step = &m->sequencer.step_q;
    ws_lsu_address_tick(&m->address, c, step, &m->queue[step->partition]);
    if (step->last) ordered = &m->address.access_q.job;
  }

  if (ws_lsu_sequencer_tick(&m->sequencer, c, m->requests, m->queue)) read_queue(m, c);
  return ordered;
}
