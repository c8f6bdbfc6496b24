#include "cmodel/partition/ws_partition.h"

#include "cmodel/partition/ws_stalls.h"

// The units that are seldom at work, and sleep in between.
enum { SLEEPERS = 1 << WS_UNIT_WARP | 1 << WS_UNIT_CONTROL | 1 << WS_UNIT_TENSOR };

static const uop_t *candidate(const ws_partition_t *m) {
  return m->collector.offering ? &m->collector.uops_q[m->collector.oldest_q] : NULL;
}

static ws_sequencer_in_t sequencer_inputs(const ws_partition_t *m) {
  return (ws_sequencer_in_t){&m->ibuffer.instr_o, &m->ibuffer.rider_o, m->ibuffer.entry_o,
                             m->ibuffer.rider_entry_o, m->warp_table.path_q};
}

// A unit falls asleep only here, so that its outputs are those of an idle one.
static void eval_sleepers(ws_partition_t *m, const ws_config_t *c) {
  if (!ws_has(m->sleeping, WS_UNIT_CONTROL)) ws_control_eval(&m->control, c);
  if (!ws_has(m->sleeping, WS_UNIT_TENSOR)) ws_tensor_eval(&m->tensor, c);
  bool warp_idle = ws_warp_unit_idle(&m->warp_unit) && ws_delay_queue_quiet(&m->warp_link.queue);
  m->sleeping = (uint32_t)warp_idle << WS_UNIT_WARP |
                (uint32_t)ws_control_idle(&m->control) << WS_UNIT_CONTROL |
                (uint32_t)ws_tensor_idle(&m->tensor) << WS_UNIT_TENSOR;
  m->units_ready = ws_low_bits(WS_LANE_UNITS) |
                   (uint32_t)ws_warp_unit_uop_rdy(&m->warp_unit).ready << WS_UNIT_WARP |
                   (uint32_t)ws_control_uop_rdy(&m->control).ready << WS_UNIT_CONTROL |
                   (uint32_t)m->tensor.uop_rdy_o.ready << WS_UNIT_TENSOR;
}

static unit_mask_t units_with(const ws_partition_t *m, bool memory) {
  return m->units_ready | (uint32_t)memory << WS_UNIT_MEMORY;
}

// Last stage first, so that each `ready` is known before it is needed.
void ws_partition_eval(ws_partition_t *m, const ws_config_t *c, ready_t uop_rdy_i, bool room_i,
                       const result_t *result_i) {
  m->asleep = false;
  if (m->sleeping != SLEEPERS) eval_sleepers(m, c);
  const result_t *const results[WS_WRITERS] = {
      &m->lane_units.result_o, result_i, &m->tensor.result_o,
      ws_result_link_result(&m->warp_link, c, &m->warp_unit.result_o), &m->control.result_o};
  ws_writeback_eval(&m->writeback, c, results);

  ws_collector_t *collector = &m->collector;
  unit_mask_t unit_ready = units_with(m, uop_rdy_i.ready);
  m->dispatch_rdy.ready = ws_has(unit_ready, collector->dispatch_q.unit);
  ws_collector_eval(collector, m->dispatch_rdy, uop_rdy_i);
  ws_reservations_eval(&m->reservations, c, candidate(m));
  ws_bank_arbiter_eval(&m->bank_arbiter, c, collector->reads_q, &collector->wanted_q,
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

static void tick_register_file(ws_partition_t *m, const ws_config_t *c,
                               const ws_partition_in_t *in) {
  ws_register_file_t *banks = &m->register_file;
  uint32_t writing = m->writeback.writing;
  if (ws_has(writing, BY_LANES))
    ws_register_file_write(banks, c, &m->lane_units.result_o, &m->lane_units.result_data_o);
  if (ws_has(writing, BY_MEMORY)) ws_register_file_write(banks, c, in->result, in->result_data);
  if (writing < ws_bit(BY_TENSOR)) return;
  if (ws_has(writing, BY_TENSOR))
    ws_register_file_write(banks, c, &m->tensor.result_o, &m->tensor.result_data_o);
  if (ws_has(writing, BY_WARP))
    ws_register_file_write(banks, c,
                           ws_result_link_result(&m->warp_link, c, &m->warp_unit.result_o),
                           ws_result_link_data(&m->warp_link, c, &m->warp_unit.result_data_o));
  if (ws_has(writing, BY_CONTROL))
    ws_register_file_write(banks, c, &m->control.result_o, &m->control.result_data_o);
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
  for (warp_mask_t rest = m->warp_table.ending_o & ~warps; rest; rest &= rest - 1)
    if (m->scoreboard.busy_q[ws_lowest(rest)]) warps |= ws_bit(ws_lowest(rest));
  return warps;
}

// Whether this tick changes nothing. The likeliest reasons against come first.
static bool is_still(const ws_partition_t *m, const ws_partition_in_t *in, warp_mask_t draining) {
  return ws_collector_idle(&m->collector) && ws_reservations_idle(&m->reservations) &&
         ws_scheduler_idle(&m->scheduler) && ws_sequencer_idle(&m->sequencer) &&
         ws_fetch_idle(&m->fetch) && ws_lane_units_idle(&m->lane_units) &&
         m->sleeping == SLEEPERS && !(m->writeback.writing | m->writeback.waking) &&
         !m->guard_link.valid_q && !(m->warp_table.ending_o & ~draining) && !in->status->ordered &&
         !in->news->any;
}

static void tick_sleepers(ws_partition_t *m, const ws_config_t *c, const ws_partition_in_t *in) {
  const uop_t *uop = &m->collector.dispatch_q;
  const operands_t *operands = &m->collector.operands_o;
  const ready_t *result_rdy = m->writeback.result_rdy_o;
  if (!ws_has(m->sleeping, WS_UNIT_TENSOR))
    ws_tensor_tick(&m->tensor, c, uop, operands, result_rdy[BY_TENSOR]);
  if (!ws_has(m->sleeping, WS_UNIT_WARP)) {
    ready_t link_rdy =
        ws_result_link_tick(&m->warp_link, c, &m->warp_unit.result_o, &m->warp_unit.result_data_o,
                            m->warp_unit.far_o, result_rdy[BY_WARP]);
    ws_warp_unit_tick(&m->warp_unit, c, &in->identity, uop, operands, link_rdy);
  }
  if (!ws_has(m->sleeping, WS_UNIT_CONTROL))
    ws_control_tick(&m->control, c, uop, operands, m->warp_table.path_q, in->arrival_rdy,
                    result_rdy[BY_CONTROL]);
}

static void tick_units(ws_partition_t *m, const ws_config_t *c, const ws_partition_in_t *in) {
  const uop_t *uop = &m->collector.dispatch_q;
  ws_lane_units_tick(&m->lane_units, c, uop, &m->collector.operands_o);
  m->sleeping &= ~((uint32_t)uop->valid << uop->unit);
  if (m->sleeping != SLEEPERS) tick_sleepers(m, c, in);
  const ws_partition_news_t *news = in->news;
  if (news->any)
    ws_special_registers_tick(&m->warp_unit.specials, c, news->start, news->start_tids,
                              news->resume);
}

// Each block ticks before those whose registers it reads.
void ws_partition_tick(ws_partition_t *m, const ws_config_t *c, const ws_partition_in_t *in) {
  const ws_partition_news_t *news = in->news;
  const uop_t *uop = &m->collector.dispatch_q;
  bool tensor_took =
      uop->unit == WS_UNIT_TENSOR && uop->valid && uop->last && m->dispatch_rdy.ready;
  warp_mask_t draining = unfinished(m, in->status);
  // A warp that yields counts as newly started, so that it cannot starve the others.
  issue_t started = news->start
                        ? (issue_t){true, news->start->warp}
                        : (issue_t){uop->opcode == WS_OP_YIELD && uop->valid, uop->ticket.warp};
  note_events(m);
  if (is_still(m, in, draining)) {
    m->asleep = true;
    m->status = *in->status;
    return;
  }
  m->asleep = false;

  tick_register_file(m, c, in);
  tick_units(m, c, in);
  ws_reservations_tick(&m->reservations, candidate(m));
  ws_collector_in_t cut = {&m->sequencer.reads_o, &m->sequencer.uop_o, &m->sequencer.rider_o};
  ws_collector_tick(&m->collector, c, &cut, m->bank_arbiter.granted, &m->register_file,
                    m->reservations.leaving);
  ws_sequencer_in_t issued = sequencer_inputs(m);
  ws_sequencer_tick(&m->sequencer, c, &issued, m->scheduler.issue_o, &m->writeback.pred_write_o,
                    &news->constants);
  ws_guard_link_tick(&m->guard_link, c, &m->writeback.pred_write_o);
  ws_scheduler_tick(&m->scheduler, c, started, tensor_took,
                    (issue_t){in->status->ordered, in->status->ordered_warp});

  const decoded_t *decoded = &m->decode.decoded_q;
  ws_ibuffer_tick(&m->ibuffer, c, decoded, &m->scoreboard.hazards_o, m->scoreboard.busy_q,
                  m->scheduler.issue_o);
  m->ibuffer.changed |= ws_scoreboard_tick(&m->scoreboard, decoded, m->reservations.wake_o,
                                           m->writeback.written_o, m->writeback.waking);
  m->ibuffer.changed |= (uint32_t)started.valid << started.warp;
  lookup_t fetched = m->fetch.fetched_o;
  ws_decode_out_t decode =
      ws_decode_tick(&m->decode, c, in->memos, fetched, &m->fetch.l0.word_o,
                     &m->fetch.l0.next_word_o, &m->warp_table.contexts[fetched.warp]);
  ws_fetch_tick(&m->fetch, c, decode.stop_o.valid || decode.paired_o.valid, &news->code);
  ws_warp_table_tick(&m->warp_table, news->start, m->fetch.pick, m->fetch.replay_o, decode.stop_o,
                     decode.paired_o, &m->control.redirect_o, news->resume.warps, draining);
}
