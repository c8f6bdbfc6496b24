#include "cmodel/partition/ws_scheduler.h"

void ws_scheduler_eval(ws_scheduler_t *m, const ws_config_t *c, const heads_t *head_i,
                       const ws_guard_link_t *fresh_i, unit_mask_t room_i, uint8_t tensor_room_i,
                       ready_t issue_rdy_i) {
  m->issue_o.valid = m->paired_o = false;
  m->eligible_o = 0;
  if (!head_i->ready) return; // guarded_o and queueing_o matter only for warps that are
  unit_mask_t free = room_i & ~ws_unit_rivals(c, m->rests.resting);
  if (m->tensor_pending_q == tensor_room_i) free &= ~ws_bit(WS_UNIT_TENSOR);
  m->guarded_o = ws_guard_link_waiting(fresh_i, head_i->guards);
  m->queueing_o = head_i->ordered & m->unordered_o;
  if (!ws_has(free, WS_UNIT_MEMORY))
    m->queueing_o |= head_i->of_unit[WS_UNIT_MEMORY] | head_i->paired;
  warp_mask_t eligible = head_i->ready & ~m->guarded_o & ~m->queueing_o;
  for (unit_mask_t busy = ~free & ws_low_bits(WS_UNIT_COUNT); busy; busy &= busy - 1)
    eligible &= ~head_i->of_unit[ws_lowest(busy)];
  m->eligible_o = eligible;
  if (!eligible || !issue_rdy_i.ready) return;
  m->issue_o = (issue_t){true, ws_policy_eval(&m->policy, c, eligible)};
  m->paired_o = ws_has(head_i->paired, m->issue_o.warp);
  m->unit = head_i->unit[m->issue_o.warp];
}

static void count_access(ws_scheduler_t *m, warp_t warp, int change) {
  m->accesses_q[warp] = (uint8_t)(m->accesses_q[warp] + change);
  m->unordered_o = ws_with_bit(m->unordered_o, warp, m->accesses_q[warp] != 0);
}

// A unit narrower than a beat rests while it works through its passes, and the warp unit for its
// interval.
static uint32_t interval(const ws_config_t *c, uint8_t unit) {
  if (unit == WS_UNIT_WARP) return c->warp_interval;
  uint32_t passes = ws_unit_passes(c, unit);
  return passes > 1 ? ws_beats(c) * passes : 1;
}

void ws_scheduler_tick(ws_scheduler_t *m, const ws_config_t *c, issue_t started_i,
                       bool tensor_took_i, issue_t ordered_i) {
  ws_policy_tick(&m->policy, c, started_i, m->issue_o);
  ws_rests_tick(&m->rests);
  if (ordered_i.valid) count_access(m, ordered_i.warp, -1);
  if (tensor_took_i) m->tensor_pending_q--;
  if (!m->issue_o.valid) return;
  uint32_t cycles = interval(c, m->unit);
  if (cycles > 1) ws_rests_start(&m->rests, m->unit, cycles - 1);
  if (m->unit == WS_UNIT_MEMORY || m->paired_o) count_access(m, m->issue_o.warp, 1);
  if (m->unit == WS_UNIT_TENSOR) m->tensor_pending_q++;
}
