#include "cmodel/partition/ws_collector.h"

static collector_entry_t after(const ws_config_t *c, collector_entry_t e) {
  return e == c->collector_entries - 1 ? 0 : e + 1;
}

static read_mask_t reads_of(collector_entry_t e, uint32_t slots) {
  return (read_mask_t)slots << (e * WS_ENTRY_READS);
}

void ws_collector_eval(ws_collector_t *m, ready_t dispatch_rdy_i, ready_t rider_rdy_i) {
  bool gathered = ws_has(m->complete_q, m->oldest_q) &
                  !(m->wanted_q.reads & reads_of(m->oldest_q, ws_low_bits(WS_MOST_SLOTS)));
  m->dispatch_stays = m->dispatch_q.valid & !dispatch_rdy_i.ready;
  m->rider_stays = m->rider_q.valid & !rider_rdy_i.ready;
  m->reads_rdy_o.ready = !ws_has(m->used_q, m->next_q);
  m->offering = gathered & !m->dispatch_stays & !m->rider_stays;
}

static void dispatch(ws_collector_t *m, const ws_config_t *c, ws_register_file_t *banks) {
  collector_entry_t e = m->oldest_q;
  const source_t *slot = m->reads_q[e].slot;
  beat_t beat = m->reads_q[e].beat;
  lanes_t imm;
  ws_fill_lanes(&imm, m->uops_q[e].imm);
  m->dispatch_q = m->uops_q[e];
  WS_EACH_SOURCE (s)
    ws_operand_slot_dispatch(c, slot[s], beat, &imm, banks, &m->operands_o.source[s]);
  if (c->dual_issue && m->riders_q[e].valid) {
    m->rider_q = m->riders_q[e];
    for (int s = WS_SOURCES; s < WS_MOST_SLOTS; s++)
      ws_operand_slot_dispatch(c, slot[s], beat, &imm, banks,
                               &m->rider_operands_o.source[s - WS_SOURCES]);
  }
  m->used_q &= ~ws_bit(e);
  m->complete_q &= ~ws_bit(e);
  m->oldest_q = after(c, e);
}

static void want(wanted_t *wanted, const ws_config_t *c, collector_entry_t e, const reads_t *reads,
                 uint32_t s) {
  read_mask_t read = reads_of(e, (uint32_t)(reads->slot[s].serves != 0) << s);
  wanted->reads |= read;
  wanted->in_bank[ws_bank_of(c, reads->slot[s].number, reads->beat)] |= read;
}

static void enter(ws_collector_t *m, const ws_config_t *c, const reads_t *reads,
                  ws_register_file_t *banks) {
  collector_entry_t e = m->next_q;
  m->reads_q[e] = *reads;
  for (int b = 0; b < WS_MAX(banks); b++) m->wanted_q.in_bank[b] &= m->wanted_q.reads;
  WS_EACH_SOURCE (s) want(&m->wanted_q, c, e, reads, s);
  for (uint32_t s = WS_SOURCES; s < ws_slots(c); s++) want(&m->wanted_q, c, e, reads, s);
  WS_EACH_SOURCE (s) ws_register_file_prefetch(banks, reads->slot[s].number);
  m->used_q |= ws_bit(e);
  m->newest_q = e;
  m->next_q = after(c, e);
}

void ws_collector_tick(ws_collector_t *m, const ws_config_t *c, const ws_collector_in_t *in,
                       read_mask_t granted_i, ws_register_file_t *banks_i, bool leaving_i) {
  m->wanted_q.reads &= ~granted_i;
  m->dispatch_q.valid = m->dispatch_stays;
  m->rider_q.valid = m->rider_stays;
  if (leaving_i) dispatch(m, c, banks_i);
  if (in->uop->valid) {
    m->uops_q[m->newest_q] = *in->uop;
    if (c->dual_issue) m->riders_q[m->newest_q] = *in->rider;
    m->complete_q |= ws_bit(m->newest_q);
  }
  if (in->reads->valid) enter(m, c, in->reads, banks_i);
}
