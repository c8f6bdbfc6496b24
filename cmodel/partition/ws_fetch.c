#include "cmodel/partition/ws_fetch.h"

static ws_l0_size_t l0_size(const ws_config_t *c) {
  return (ws_l0_size_t){c->l0_lines, WS_CODE_LINE_WORDS};
}

void ws_fetch_eval(ws_fetch_t *m, const ws_config_t *c, const ws_warp_table_t *warp_table_i,
                   const room_t *room_i) {
  warp_mask_t eligible = warp_table_i->running_o & ~m->asleep_q &
                         ((room_i->over[0] & ~(m->looking_q | m->decoding_q)) |
                          (room_i->over[1] & ~(m->looking_q & m->decoding_q)) | room_i->over[2]);
  warp_t warp = ws_first_after(eligible, m->after_q);
  m->pick = (lookup_t){eligible != 0, warp, warp_table_i->pc_q[warp]};

  m->fetched_o = m->replay_o = m->lookup_q;
  m->missed_o = false;
  if (!m->lookup_q.valid) return;
  bool hit = ws_l0_cache_hit(&m->l0, l0_size(c), m->lookup_q.pc);
  m->fetched_o.valid = hit;
  m->replay_o.valid = !hit;
  m->wanted = m->lookup_q.pc + (hit ? WS_CODE_LINE_WORDS : 0);
  m->missed_o = !m->l0.refilling_q &&
                (!hit || (c->l0_prefetch && !ws_l0_cache_hit(&m->l0, l0_size(c), m->wanted)));
}

void ws_fetch_tick(ws_fetch_t *m, const ws_config_t *c, bool stop_i, const ws_l0_in_t *l1_i) {
  if (!(m->pick.valid | m->looking_q | m->decoding_q | m->l0.refilling_q | l1_i->flush)) return;
  warp_mask_t picked = (uint32_t)m->pick.valid << m->pick.warp;
  // A word picked behind a miss, a control instruction or a pair of the same warp is dropped.
  warp_mask_t kept = m->replay_o.valid || stop_i ? picked & ~m->looking_q : picked;
  warp_t owner = m->owner_q;
  if (m->replay_o.valid && !m->asleep_q) m->owner_q = m->replay_o.warp;
  if (m->replay_o.valid) m->asleep_q |= m->looking_q;
  if (m->pick.valid) {
    m->after_q = ~UINT32_C(1) << m->pick.warp;
    ws_l0_cache_read(&m->l0, l0_size(c), m->pick.pc);
    if (c->dual_issue) ws_l0_cache_read_next(&m->l0, l0_size(c), m->pick.pc);
  }
  if (m->l0.filled_q) {
    // The owner goes first, so warps that evict each other's lines still all make progress.
    m->after_q = UINT32_MAX << owner;
    m->asleep_q = 0;
  }
  m->lookup_q = (lookup_t){kept != 0, m->pick.warp, m->pick.pc};
  m->decoding_q = m->fetched_o.valid ? m->looking_q : 0;
  m->looking_q = kept;
  ws_l0_cache_tick(&m->l0, l0_size(c), m->missed_o, m->wanted, l1_i);
}
