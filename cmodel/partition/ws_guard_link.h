// The way from writeback to the scheduler, for the news that a predicate has been written.
#ifndef WS_GUARD_LINK_H
#define WS_GUARD_LINK_H

#include "cmodel/pkg/ws_partition_pkg.h"

enum { WS_GUARD_RING = WS_MAX(guard_delay) + 1 };

typedef struct {
  uint32_t valid_q; // bit s is for the RTL's stages_q[s], which is ring[(now - s) % WS_GUARD_RING]
  uint8_t now;
  struct {
    warp_t warp;
    pred_t pd;
  } ring[WS_GUARD_RING];
} ws_guard_link_t;

// The warps that have one of these guards in the RTL's fresh_o.
static inline warp_mask_t ws_guard_link_waiting(const ws_guard_link_t *m,
                                                const pred_mask_t *guards) {
  warp_mask_t waiting = 0;
  for (uint32_t stages = m->valid_q; stages; stages &= stages - 1) {
    uint32_t at = ((uint32_t)m->now - ws_lowest(stages)) % WS_GUARD_RING;
    waiting |= (uint32_t)ws_has(guards[m->ring[at].warp], m->ring[at].pd) << m->ring[at].warp;
  }
  return waiting;
}

static inline void ws_guard_link_tick(ws_guard_link_t *m, const ws_config_t *c,
                                      const pred_write_t *write_i) {
  if (!(m->valid_q | write_i->lanes)) return;
  m->now = (m->now + 1U) % WS_GUARD_RING;
  m->ring[m->now].warp = write_i->warp;
  m->ring[m->now].pd = write_i->pd;
  m->valid_q = (m->valid_q << 1 | (write_i->lanes != 0)) & ws_low_bits(c->guard_delay);
}

#endif
