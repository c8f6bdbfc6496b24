// One partition's queue for the load/store unit: it gathers the steps of a beat into one entry.
#ifndef WS_LSU_QUEUE_H
#define WS_LSU_QUEUE_H

#include "cmodel/memory/ws_memory_pkg.h"

typedef struct {
  lsu_plan_t plan;
  lsu_beat_t beat;
  lanes_t address[2], data[4];
} ws_lsu_entry_t;

// The ring is twice as deep as the queue, so that an entry that was read and popped stays in place
// for as long as the RTL's read registers hold it.
typedef struct {
  uint32_t head_q, count_q;
  uint32_t address_row_q, data_row_q; // the entries last read
  bool full_q;
  ws_lsu_entry_t entries[2 * WS_MAX(lsu_queue)];
} ws_lsu_queue_t;

static inline uint32_t ws_lsu_queue_depth(const ws_config_t *c) {
  return c->lsu_queue > ws_beats(c) ? c->lsu_queue : ws_beats(c);
}

static inline bool ws_lsu_queue_room(const ws_lsu_queue_t *m, const ws_config_t *c) {
  return m->count_q < ws_lsu_queue_depth(c) / 2;
}

static inline const lsu_plan_t *ws_lsu_queue_plan(const ws_lsu_queue_t *m) {
  return &m->entries[m->head_q].plan;
}

static inline bool ws_lsu_queue_request(const ws_lsu_queue_t *m, const ws_config_t *c) {
  return m->count_q >= ws_beats(c) || (m->count_q != 0 && !ws_lsu_queue_plan(m)->matrix);
}

// The parts of the clock edge, in order. The first stores a step behind the last entry, if the
// queue is not full, and returns whether that completes a beat, which the third then counts.
bool ws_lsu_queue_write(ws_lsu_queue_t *m, const ws_config_t *c, const uop_t *uop_i,
                        const operands_t *operands_i);
void ws_lsu_queue_read(ws_lsu_queue_t *m, const ws_config_t *c, uint32_t address_beat_i,
                       uint32_t data_beat_i, bool pop_i);
static inline void ws_lsu_queue_push(ws_lsu_queue_t *m, const ws_config_t *c) {
  m->full_q = ++m->count_q == ws_lsu_queue_depth(c);
}

#endif
