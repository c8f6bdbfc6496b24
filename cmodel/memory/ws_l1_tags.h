// L1's tags. The RTL reads a set two cycles early and keeps its copy up to date; this reads the
// same values when they are needed.
#ifndef WS_L1_TAGS_H
#define WS_L1_TAGS_H

#include <stddef.h>

#include "cmodel/memory/ws_memory_pkg.h"

enum { WS_L1_EPOCHS = 64, WS_L1_MOST_LINES = WS_MAX(sram_kib) * 1024 / WS_LINE_BYTES };

typedef struct {
  uint8_t epoch_q;
  bool sweeping_q;
  uint32_t sweep_set_q;
  // By set, then by way, with room to compare any set as if it had the most ways.
  uint32_t tags[WS_L1_MOST_LINES + WS_MAX(l1_ways)];
  uint32_t stamps[WS_L1_MOST_LINES + WS_MAX(l1_ways)]; // the epoch plus one, or 0 with no sectors
  l1_line_t lines[WS_L1_MOST_LINES];
} ws_l1_tags_t;

// Masks of a set's ways.
typedef struct {
  uint32_t full, matching;
} ws_l1_ways_t;

static inline uint32_t ws_l1_set_bits(const ws_config_t *c) {
  return 32 - (uint32_t)__builtin_clz(c->sram_kib * 8 - 1) - ws_lowest(c->l1_ways);
}

static inline ws_l1_ways_t ws_l1_tags_compare(const ws_l1_tags_t *m, const ws_config_t *c,
                                              uint32_t set, uint32_t tag) {
  const uint32_t *tags = &m->tags[set * c->l1_ways], *stamps = &m->stamps[set * c->l1_ways];
  uint32_t stamp = m->epoch_q + 1U, full = 0, same = 0;
  for (uint32_t w = 0; w < WS_MAX(l1_ways); w++) {
    full |= ws_lane_if(w, stamps[w] == stamp);
    same |= ws_lane_if(w, tags[w] == tag);
  }
  full &= ws_low_bits(c->l1_ways);
  return (ws_l1_ways_t){full, full & same};
}

static inline l1_line_t ws_l1_tags_line(const ws_l1_tags_t *m, const ws_config_t *c, uint32_t set,
                                        uint32_t way) {
  return m->lines[set * c->l1_ways + way];
}

// Part of the clock edge, before the tick.
static inline void ws_l1_tags_write(ws_l1_tags_t *m, const ws_config_t *c, uint32_t set,
                                    uint32_t way, l1_line_t line) {
  uint32_t i = set * c->l1_ways + way;
  m->tags[i] = line.tag;
  m->stamps[i] = line.sectors ? m->epoch_q + 1U : 0;
  m->lines[i] = line;
}

static inline void ws_l1_tags_tick(ws_l1_tags_t *m, const ws_config_t *c, bool invalidate_i) {
  if (m->sweeping_q) {
    for (uint32_t w = 0; w < c->l1_ways; w++)
      ws_l1_tags_write(m, c, m->sweep_set_q, w, (l1_line_t){0});
    m->sweeping_q = m->sweep_set_q++ != ws_low_bits(ws_l1_set_bits(c));
  }
  if (!invalidate_i) return;
  m->epoch_q = (uint8_t)((m->epoch_q + 1) % WS_L1_EPOCHS);
  if (m->epoch_q == 0) {
    m->sweeping_q = true;
    m->sweep_set_q = 0;
  }
}

#endif
