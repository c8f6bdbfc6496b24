#include "cmodel/partition/ws_reservations.h"

enum { LEAD = 3 }; // cycles from an issue to the earliest dispatch

static wake_t wake_for(const uop_t *uop) {
  bool wakes = uop->last & uop->ticket.tracked & (uop->ticket.pd == WS_PT);
  return (wake_t){wakes, uop->ticket.warp, uop->ticket.entry};
}

void ws_reservations_eval(ws_reservations_t *m, const ws_config_t *c, const uop_t *candidate_i) {
  m->wake_o = m->wakes_q[m->now];
  m->leaving = candidate_i != NULL;
  m->needed = 0;
  if (!candidate_i || candidate_i->unit >= WS_LANE_UNITS || !candidate_i->last_step) return;
  bool pair = candidate_i->results == 2;
  uint32_t latency = ws_unit_latency(c, candidate_i->unit);
  m->passes = (uint8_t)ws_unit_passes(c, candidate_i->unit);
  m->needed = (pair ? UINT64_C(3) : UINT64_C(1)) << latency;
  m->wake_in = (uint8_t)(latency + pair - LEAD);
  m->leaving = !(m->needed & m->booked_q);
  if (m->rests.resting)
    m->leaving &= !ws_has(ws_unit_rivals(c, m->rests.resting), candidate_i->unit);
  if (m->leaving && m->wake_in == 0) m->wake_o = wake_for(candidate_i);
}

void ws_reservations_tick(ws_reservations_t *m, const uop_t *candidate_i) {
  if (!(m->booked_q | m->needed)) return;
  ws_rests_tick(&m->rests);
  if (m->leaving && m->needed) {
    if (m->passes > 1) ws_rests_start(&m->rests, candidate_i->unit, m->passes - 1U);
    m->booked_q |= m->needed;
    m->wakes_q[(m->now + m->wake_in) % WS_HORIZON] = wake_for(candidate_i);
  }
  m->booked_q >>= 1;
  m->wakes_q[m->now].valid = false;
  m->now = (m->now + 1u) % WS_HORIZON;
}
