#include "cmodel/partition/ws_scoreboard.h"

// A mask of entries for each register of a group. C's operators apply to each.
typedef entry_mask_t by_register_t
    __attribute__((vector_size(WS_LARGEST_GROUP * sizeof(entry_mask_t)), aligned(4), may_alias));

static by_register_t *writers_from(ws_pending_t *pending, phys_reg_t first) {
  return (by_register_t *)&pending->registers[first % WS_SCOREBOARD_REGISTERS];
}

static by_register_t within(group_t group) {
  static const by_register_t by_size[WS_LARGEST_GROUP + 1] = {
      {0}, {~0U}, {~0U, ~0U}, {~0U, ~0U, ~0U}, {~0U, ~0U, ~0U, ~0U}};
  return by_size[group.size];
}

static by_register_t writers_of(ws_pending_t *pending, group_t group) {
  return *writers_from(pending, group.first) & within(group);
}

static inline entry_mask_t waits_of(ws_scoreboard_t *m, warp_t warp, const instr_t *instr) {
  ws_pending_t *pending = m->pending_q + warp;
  by_register_t writers = writers_of(pending, instr->rd) | writers_of(pending, instr->re);
  WS_EACH_SOURCE (s) writers |= writers_of(pending, instr->rs[s]);
  const entry_mask_t *predicates = pending->predicates;
  return m->busy_q[warp] & (writers[0] | writers[1] | writers[2] | writers[3] | pending->holds |
                            predicates[instr->guard] | predicates[instr->ps] |
                            predicates[instr->pq] | predicates[instr->pd]);
}

// Fetch leaves entries free for every word in flight.
void ws_scoreboard_eval(ws_scoreboard_t *m, const ws_config_t *c, const decoded_t *decoded_i) {
  if (!decoded_i->valid) return;
  warp_t warp = decoded_i->warp;
  entry_mask_t busy = m->busy_q[warp];
  m->hazards_o.entry = ws_lowest(~busy);
  m->hazards_o.waits = decoded_i->ordering.fence ? busy : waits_of(m, warp, &decoded_i->instr);
  if (!decoded_i->rider.valid) return;
  // A rider takes the highest free entry, where the other took the lowest.
  m->hazards_o.rider_entry =
      (entry_t)(31 - __builtin_clz(~busy & ws_low_bits(c->scoreboard_entries)));
  m->hazards_o.waits |= waits_of(m, warp, &decoded_i->rider.instr);
}

static void note_latency(latencies_t *of, entry_t entry, uint8_t unit, uint8_t opcode) {
  static const bool is_near[UINT8_MAX + 1] = {
      [WS_OP_LDS] = true, [WS_OP_LDSM] = true, [WS_OP_ATOMS] = true, [WS_OP_LDC] = true};
  bool near = is_near[opcode];
  of->long_latency = ws_with_bit(of->long_latency, entry, (unit == WS_UNIT_MEMORY) & !near);
  of->short_latency =
      ws_with_bit(of->short_latency, entry, near | (unit == WS_UNIT_SFU) | (unit == WS_UNIT_WARP));
}

static inline warp_mask_t take(ws_scoreboard_t *m, warp_t warp, entry_t entry, const instr_t *instr,
                               bool hold) {
  if (!instr->tracked) return 0;
  ws_pending_t *pending = m->pending_q + warp;
  entry_mask_t bit = ws_bit(entry);
  *writers_from(pending, pending->written[entry].rd) &= ~bit;
  pending->predicates[pending->written[entry].pd] &= ~bit;

  *writers_from(pending, instr->rd.first) |= within(instr->rd) & bit;
  pending->predicates[instr->pd] |= bit & ws_word_if(instr->pd != WS_PT);
  pending->holds = ws_with_bit(pending->holds, entry, hold);
  pending->written[entry].rd = (uint8_t)instr->rd.first;
  pending->written[entry].pd = instr->pd;
  m->busy_q[warp] |= bit;
  note_latency(&m->latencies_o[warp], entry, instr->unit, instr->opcode);
  return ws_bit(warp);
}

static warp_mask_t wake(ws_scoreboard_t *m, wake_t woken) {
  m->busy_q[woken.warp] &= ~((uint32_t)woken.valid << woken.entry);
  return (uint32_t)woken.valid << woken.warp;
}

warp_mask_t ws_scoreboard_tick(ws_scoreboard_t *m, const decoded_t *decoded_i, wake_t early_i,
                               const wake_t written_i[WS_WRITERS], uint32_t waking_i) {
  warp_mask_t changed = wake(m, early_i);
  for (; waking_i; waking_i &= waking_i - 1) changed |= wake(m, written_i[ws_lowest(waking_i)]);
  if (!decoded_i->valid) return changed;
  warp_t warp = decoded_i->warp;
  changed |= take(m, warp, m->hazards_o.entry, &decoded_i->instr, decoded_i->ordering.hold);
  if (decoded_i->rider.valid)
    changed |= take(m, warp, m->hazards_o.rider_entry, &decoded_i->rider.instr, false);
  return changed;
}
