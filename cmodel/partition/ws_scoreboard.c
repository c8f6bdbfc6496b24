#include "cmodel/partition/ws_scoreboard.h"

static bool depends(const instr_t *instr, const ws_pending_t *on) {
  bool hazard = ws_overlap(on->rd, instr->rd) | ws_overlap(on->rd, instr->re);
  for (int s = 0; s < WS_SOURCES; s++) hazard |= ws_overlap(on->rd, instr->rs[s]);
  return hazard;
}

// A bit for each register, modulo 64. Groups whose footprints differ cannot overlap.
static uint64_t footprint(group_t group) {
  return ((UINT64_C(1) << group.size) - 1) << group.first % 64;
}

static inline entry_mask_t waits_of(const ws_scoreboard_t *m, warp_t warp, const instr_t *instr) {
  entry_mask_t waits = 0;
  uint32_t predicates =
      (ws_bit(instr->guard) | ws_bit(instr->ps) | ws_bit(instr->pq) | ws_bit(instr->pd)) &
      ~ws_bit(WS_PT);
  uint64_t registers = footprint(instr->rd) | footprint(instr->re);
  for (int s = 0; s < WS_SOURCES; s++) registers |= footprint(instr->rs[s]);
  for (entry_mask_t rest = m->busy_q[warp]; rest; rest &= rest - 1) {
    const ws_pending_t *on = &m->pending_q[warp][ws_lowest(rest)];
    if (on->hold || ws_has(predicates, on->pd) || (on->footprint & registers && depends(instr, on)))
      waits |= ws_bit(ws_lowest(rest));
  }
  return waits;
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
  bool near = (opcode == WS_OP_LDS) | (opcode == WS_OP_LDSM) | (opcode == WS_OP_ATOMS) |
              (opcode == WS_OP_LDC);
  of->long_latency = ws_with_bit(of->long_latency, entry, (unit == WS_UNIT_MEMORY) & !near);
  of->short_latency =
      ws_with_bit(of->short_latency, entry, near | (unit == WS_UNIT_SFU) | (unit == WS_UNIT_WARP));
}

static warp_mask_t take(ws_scoreboard_t *m, warp_t warp, entry_t entry, const instr_t *instr,
                        bool hold) {
  if (!instr->tracked) return 0;
  m->busy_q[warp] |= ws_bit(entry);
  m->pending_q[warp][entry] = (ws_pending_t){footprint(instr->rd), instr->rd, instr->pd, hold};
  note_latency(&m->latencies_o[warp], entry, instr->unit, instr->opcode);
  return ws_bit(warp);
}

static warp_mask_t wake(ws_scoreboard_t *m, wake_t woken) {
  if (!woken.valid) return 0;
  m->busy_q[woken.warp] &= ~ws_bit(woken.entry);
  return ws_bit(woken.warp);
}

warp_mask_t ws_scoreboard_tick(ws_scoreboard_t *m, const decoded_t *decoded_i, wake_t early_i,
                               const wake_t written_i[WS_WRITERS]) {
  warp_mask_t changed = wake(m, early_i);
  for (int i = 0; i < WS_WRITERS; i++) changed |= wake(m, written_i[i]);
  if (!decoded_i->valid) return changed;
  warp_t warp = decoded_i->warp;
  changed |= take(m, warp, m->hazards_o.entry, &decoded_i->instr, decoded_i->ordering.hold);
  if (decoded_i->rider.valid)
    changed |= take(m, warp, m->hazards_o.rider_entry, &decoded_i->rider.instr, false);
  return changed;
}
