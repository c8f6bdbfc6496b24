// The tags of the reuse cache: the register, or pair, that each operand slot read last.
#ifndef WS_REUSE_TAGS_H
#define WS_REUSE_TAGS_H

#include "cmodel/pkg/ws_partition_pkg.h"

typedef struct {
  group_t held_q[WS_SOURCES];
} ws_reuse_tags_t;

// For a source that is a register.
static inline bool ws_reuse_tags_hit(const ws_reuse_tags_t *m, uint32_t slot, group_t rs_i) {
  return (m->held_q[slot].size == rs_i.size) & (m->held_q[slot].first == rs_i.first);
}

// Groups are aligned, so two overlap if their numbers differ only within the larger.
static inline void ws_reuse_tags_forget(ws_reuse_tags_t *m, group_t rd_i) {
  if (!rd_i.size) return;
  WS_EACH_SOURCE (s) {
    uint32_t size = m->held_q[s].size, larger = size > rd_i.size ? size : rd_i.size;
    m->held_q[s].size =
        (uint8_t)(size & ws_word_if((uint32_t)(m->held_q[s].first ^ rd_i.first) >= larger));
  }
}

// Call when an instruction's last uop leaves the sequencer, and then forget its rider's result.
// The setting's values are the most registers that a slot keeps.
static inline void ws_reuse_tags_tick(ws_reuse_tags_t *m, const ws_config_t *c,
                                      const group_t rs_i[WS_SOURCES], group_t rd_i) {
  WS_EACH_SOURCE (s)
    m->held_q[s] = *(rs_i[s].size - 1U < c->reuse_cache ? &rs_i[s] : &m->held_q[s]);
  ws_reuse_tags_forget(m, rd_i);
}

#endif
