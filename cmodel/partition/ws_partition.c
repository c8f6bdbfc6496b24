#include "cmodel/partition/ws_partition.h"

#include "cmodel/partition/ws_stalls.h"

static const uop_t *candidate(const ws_partition_t *m) {
  return m->collector.offering ? &m->collector.uops_q[m->collector.oldest_q] : NULL;
}

static ws_sequencer_in_t sequencer_inputs(const ws_partition_t *m) {
  return (ws_sequencer_in_t){&m->ibuffer.instr_o, &m->ibuffer.rider_o, m->ibuffer.entry_o,
                             m->ibuffer.rider_entry_o, m->warp_table.path_q};
}

static unit_mask_t units_with(const ws_partition_t *m, bool memory) {
  return ws_low_bits(WS_LANE_UNITS) |
         (uint32_t)ws_warp_unit_uop_rdy(&m->warp_unit).ready << WS_UNIT_WARP |
         (uint32_t)ws_control_uop_rdy(&m->control).ready << WS_UNIT_CONTROL |
         (uint32_t)memory << WS_UNIT_MEMORY | (uint32_t)m->tensor.uop_rdy_o.ready << WS_UNIT_TENSOR;
}

// Last stage first, so that each `ready` is known before it is needed.
void ws_partition_eval(ws_partition_t *m, const ws_config_t *c, ready_t uop_rdy_i, bool room_i,
                       const result_t *result_i) {
  ws_control_eval(&m->control, c);
  ws_tensor_eval(&m->tensor, c);
  const result_t *const results[WS_WRITERS] = {
      &m->lane_units.result_o, result_i, &m->tensor.result_o,
      ws_result_link_result(&m->warp_link, c, &m->warp_unit.result_o), &m->control.result_o};
  ws_writeback_eval(&m->writeback, c, results);

  ws_collector_t *collector = &m->collector;
  unit_mask_t unit_ready = units_with(m, uop_rdy_i.ready);
  m->dispatch_rdy.ready = ws_has(unit_ready, collector->dispatch_q.unit);
  ws_collector_eval(collector, m->dispatch_rdy, uop_rdy_i);
  ws_reservations_eval(&m->reservations, c, candidate(m));
  ws_bank_arbiter_eval(&m->bank_arbiter, c, collector->reads_q, collector->wanted_q,
                       collector->oldest_q);
  ws_sequencer_in_t issued = sequencer_inputs(m);
  ws_sequencer_eval(&m->sequencer, c, &issued, collector->reads_rdy_o);

  const decoded_t *decoded = &m->decode.decoded_q;
  ws_ibuffer_eval(&m->ibuffer, c, m->scoreboard.busy_q, m->scoreboard.latencies_o);
  ws_scheduler_eval(&m->scheduler, c, &m->ibuffer.head_o, &m->guard_link, units_with(m, room_i),
                    m->tensor.room_o, m->sequencer.issue_rdy_o);
  ws_scoreboard_eval(&m->scoreboard, c, decoded);
  ws_fetch_eval(&m->fetch, c, &m->warp_table, &m->ibuffer.room_o);
}

void ws_partition_write(ws_partition_t *m, const ws_config_t *c, const lanes_t *result_data_i) {
  const lanes_t *const data[WS_WRITERS] = {
      &m->lane_units.result_data_o, result_data_i, &m->tensor.result_data_o,
      ws_result_link_data(&m->warp_link, c, &m->warp_unit.result_data_o),
      &m->control.result_data_o};
  ws_collector_collect(&m->collector, c, &m->bank_arbiter, &m->register_file,
                       &m->lane_units.result_o, data[BY_LANES]);
  ws_register_file_tick(&m->register_file, c, m->writeback.write_o, m->writeback.bank_taken, data);
}

static void note_events(ws_partition_t *m) {
  partition_events_t *events = &m->events_o;
  events->resident = m->warp_table.resident_o;
  ws_stalls_eval(events->stalled, &m->warp_table, &m->ibuffer, &m->scheduler, &m->sequencer);
  events->work = ws_work_of(&m->sequencer.uop_o, &m->sequencer.rider_o);
  events->issued = (uint8_t)(m->scheduler.issue_o.valid + m->scheduler.paired_o);
  events->threads = m->sequencer.threads_o;
  events->reuse_hits = m->sequencer.reuse_hits_o;
  events->branch = ws_control_branch(&m->control);
  events->divergent = ws_control_divergent(&m->control);
  events->bank_conflict = m->bank_arbiter.conflict_o;
  events->l0_miss = m->fetch.missed_o;
  events->tensor_busy = m->tensor.busy_o;
}

// Of the warps that are ending, those with results or accesses in flight.
static warp_mask_t unfinished(const ws_partition_t *m, const lsu_status_t *status) {
  warp_mask_t warps = m->scheduler.unordered_o | status->busy;
  for (warp_mask_t rest = m->warp_table.ending_o; rest; rest &= rest - 1)
    if (m->scoreboard.busy_q[ws_lowest(rest)]) warps |= ws_bit(ws_lowest(rest));
  return warps;
}

static void tick_units(ws_partition_t *m, const ws_config_t *c, const ws_partition_in_t *in) {
  const uop_t *uop = &m->collector.dispatch_q;
  const operands_t *operands = &m->collector.operands_o;
  const ready_t *result_rdy = m->writeback.result_rdy_o;
  ws_lane_units_tick(&m->lane_units, c, uop, operands);
  ws_tensor_tick(&m->tensor, c, uop, operands, result_rdy[BY_TENSOR]);
  ready_t link_rdy =
      ws_result_link_tick(&m->warp_link, c, &m->warp_unit.result_o, &m->warp_unit.result_data_o,
                          m->warp_unit.far_o, result_rdy[BY_WARP]);
  ws_warp_unit_tick(&m->warp_unit, c, &in->identity, uop, operands, link_rdy);
  ws_special_registers_tick(&m->warp_unit.specials, c, in->start, in->start_tids, in->resume);
  ws_control_tick(&m->control, c, uop, operands, m->warp_table.path_q, in->arrival_rdy,
                  result_rdy[BY_CONTROL]);
}

// Each block ticks before those whose registers it reads.
void ws_partition_tick(ws_partition_t *m, const ws_config_t *c, const ws_partition_in_t *in) {
  const uop_t *uop = &m->collector.dispatch_q;
  bool tensor_took =
      uop->valid && uop->unit == WS_UNIT_TENSOR && uop->last && m->dispatch_rdy.ready;
  warp_mask_t draining = unfinished(m, &in->status);
  // A warp that yields counts as newly started, so that it cannot starve the others.
  issue_t started = in->start
                        ? (issue_t){true, in->start->warp}
                        : (issue_t){uop->valid && uop->opcode == WS_OP_YIELD, uop->ticket.warp};
  note_events(m);

  tick_units(m, c, in);
  ws_reservations_tick(&m->reservations, c, candidate(m));
  ws_collector_tick(&m->collector, c, &m->sequencer.reads_o, &m->sequencer.uop_o,
                    &m->sequencer.rider_o, m->reservations.leaving);
  ws_sequencer_in_t issued = sequencer_inputs(m);
  ws_sequencer_tick(&m->sequencer, c, &issued, m->scheduler.issue_o, &m->writeback.pred_write_o,
                    &in->constants);
  ws_guard_link_tick(&m->guard_link, c, &m->writeback.pred_write_o);
  ws_scheduler_tick(&m->scheduler, c, started, tensor_took,
                    (issue_t){in->status.ordered, in->status.ordered_warp});

  const decoded_t *decoded = &m->decode.decoded_q;
  ws_ibuffer_tick(&m->ibuffer, c, decoded, m->scoreboard.hazards_o, m->scoreboard.busy_q,
                  m->scheduler.issue_o);
  m->ibuffer.changed |=
      ws_scoreboard_tick(&m->scoreboard, decoded, m->reservations.wake_o, m->writeback.written_o);
  m->ibuffer.changed |= (uint32_t)started.valid << started.warp;
  lookup_t fetched = m->fetch.fetched_o;
  ws_decode_out_t decode =
      ws_decode_tick(&m->decode, c, fetched, &m->fetch.l0.word_o, &m->fetch.l0.next_word_o,
                     &m->warp_table.contexts[fetched.warp]);
  ws_fetch_tick(&m->fetch, c, decode.stop_o.valid || decode.paired_o.valid, &in->code);
  ws_warp_table_tick(&m->warp_table, in->start, m->fetch.pick, m->fetch.replay_o, decode.stop_o,
                     decode.paired_o, &m->control.redirect_o, in->resume.warps, draining);
}
