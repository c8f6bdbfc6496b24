#include "cmodel/sm/ws_barriers.h"

void ws_barriers_eval(ws_barriers_t *m, uint32_t requests_i, const arrival_t *const *arrival_i) {
  m->arrival_rdy_o[m->granted].ready = m->next.valid = false;
  if (!requests_i || m->arrival_q.valid || ws_barriers_notice(m).valid) return;
  m->granted = ws_round_robin_eval(&m->turn, requests_i);
  m->arrival_rdy_o[m->granted].ready = true;
  m->next = *arrival_i[m->granted];
  if (m->next.ended)
    m->next.bar = (bar_t){.barrier = m->block[m->block_q[m->granted][m->next.warp]].open_barrier_q};
}

static void resume(ws_barriers_t *m, const ws_config_t *c, votes_t votes) {
  for (uint32_t p = 0; p < c->partitions; p++) {
    for (warp_mask_t rest = m->waiting_q[p]; rest; rest &= rest - 1) {
      warp_t w = ws_lowest(rest);
      if (m->block_q[p][w] == m->arrival_block_q && m->barrier_q[p][w] == m->arrival_q.bar.barrier)
        m->resume_q[p].warps |= ws_bit(w);
    }
    m->resume_q[p].votes = votes;
    m->waiting_q[p] &= ~m->resume_q[p].warps;
  }
}

WS_SELDOM static void count(ws_barriers_t *m, const ws_config_t *c) {
  const arrival_t *arrival = &m->arrival_q;
  ws_block_barriers_t *block = &m->block[m->arrival_block_q];
  ws_tally_t *tally = &block->tallies[arrival->bar.barrier];
  tally->warps = (tally->warps + (arrival->ended ? 0u : 1u)) % 64;
  tally->votes = (tally->votes + arrival->bar.votes) % 2048;
  block->live_q -= arrival->ended;
  bool complete = (!arrival->ended || block->open_q) &&
                  tally->warps >= (arrival->bar.expected ? arrival->bar.expected : block->live_q);
  if ((complete || !arrival->ended) && arrival->bar.expected == 0) {
    block->open_q = !complete;
    block->open_barrier_q = arrival->bar.barrier;
  }
  if (arrival->bar.waits) m->waiting_q[m->partition_q] |= ws_bit(arrival->warp);
  if (complete) {
    resume(m, c, tally->votes);
    *tally = (ws_tally_t){0};
  }
}

static ws_cluster_event_t cluster_event(const ws_barriers_t *m) {
  uint8_t live = (uint8_t)(m->block[m->arrival_block_q].live_q - m->arrival_q.ended);
  return (ws_cluster_event_t){&m->arrival_q, m->partition_q, m->arrival_block_q, live};
}

bool ws_barriers_busy(const ws_barriers_t *m) {
  if (ws_barriers_notice(m).valid) return true;
  if (!m->arrival_q.valid) return false;
  ws_cluster_event_t event = cluster_event(m);
  return ws_cluster_barrier_notifies(&m->g_clusters.barrier, &event);
}

WS_SELDOM static void tick_cluster_barrier(ws_barriers_t *m, const ws_config_t *c,
                                           notice_t notice_i) {
  ws_cluster_barrier_t *barrier = &m->g_clusters.barrier;
  ws_cluster_event_t event = cluster_event(m);
  block_t block = m->arrival_q.valid ? event.block : notice_i.block;
  bool complete = m->arrival_q.valid ? ws_cluster_barrier_count(barrier, &event)
                                     : ws_cluster_barrier_hear(barrier, notice_i);
  for (partition_t p = 0; p < c->partitions; p++) {
    warp_mask_t released = 0;
    for (uint32_t w = 0; complete && w < c->warps; w++)
      released |= (uint32_t)(m->block_q[p][w] == block) << w;
    m->resume_q[p] = (resume_t){.warps = ws_cluster_barrier_resume(barrier, p, released)};
  }
}

void ws_barriers_tick(ws_barriers_t *m, const ws_config_t *c, const start_t *start_i,
                      uint8_t new_warps_i, notice_t notice_i, ready_t notice_rdy_i) {
  if (!(m->resuming | m->arrival_q.valid | m->next.valid | notice_i.valid | notice_rdy_i.ready |
        start_i->valid))
    return;
  memset(m->resume_q, 0, sizeof m->resume_q);
  if (notice_rdy_i.ready) m->g_clusters.barrier.notice_q.valid = false;
  if (c->clusters && (m->arrival_q.valid || notice_i.valid)) tick_cluster_barrier(m, c, notice_i);
  if (m->arrival_q.valid && !m->arrival_q.bar.cluster) count(m, c);
  m->resuming = 0;
  for (uint32_t p = 0; p < c->partitions; p++)
    m->resuming |= (uint32_t)(m->resume_q[p].warps != 0) << p;
  m->arrival_q.valid = false;
  if (m->next.valid) {
    ws_round_robin_tick(&m->turn, m->granted);
    m->arrival_q = m->next;
    m->partition_q = m->granted;
    m->arrival_block_q = m->block_q[m->granted][m->next.warp];
    m->barrier_q[m->granted][m->next.warp] = m->next.bar.barrier;
  }
  if (start_i->valid) m->block_q[start_i->partition][start_i->warp] = start_i->block;
  if (!new_warps_i) return;
  m->block[start_i->block] = (ws_block_barriers_t){.live_q = new_warps_i};
  if (c->clusters) ws_cluster_barrier_start(&m->g_clusters.barrier, start_i);
}
