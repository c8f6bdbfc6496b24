// A long link, built as a queue: items leave in order, each no sooner than its own delay.
// This is only its control; the owner keeps the items in an array of WS_DELAY_QUEUE_DEPTH.
#ifndef WS_DELAY_QUEUE_H
#define WS_DELAY_QUEUE_H

#include "cmodel/cells/ws_ram_fifo.h"

enum { WS_DELAY_QUEUE_DEPTH = 64 };

typedef struct {
  ws_ram_fifo_t fifo;
  uint16_t now_q; // stands still in a quiet queue, where the RTL's runs on
  uint8_t rest_q;
  bool valid_o;
  struct {
    uint16_t due;
    bool paced;
  } entries[WS_DELAY_QUEUE_DEPTH];
} ws_delay_queue_t;

static inline bool ws_delay_queue_room(const ws_delay_queue_t *m, uint32_t spare) {
  return m->fifo.count_q < WS_DELAY_QUEUE_DEPTH - spare;
}

// The index of item_o, while valid_o.
static inline uint32_t ws_delay_queue_head(const ws_delay_queue_t *m) {
  return ws_ram_fifo_head(&m->fifo, WS_DELAY_QUEUE_DEPTH);
}

// Call before the tick of a cycle with push_i. Returns the index for the item.
static inline uint32_t ws_delay_queue_push(ws_delay_queue_t *m, uint32_t delay_i, bool paced_i) {
  uint32_t tail = ws_ram_fifo_tail(&m->fifo, WS_DELAY_QUEUE_DEPTH);
  m->entries[tail].due = (uint16_t)(m->now_q + delay_i);
  m->entries[tail].paced = paced_i;
  return tail;
}

// Whether a tick without a push would change nothing that matters.
static inline bool ws_delay_queue_quiet(const ws_delay_queue_t *m) {
  return !m->fifo.count_q && !m->rest_q;
}

static inline void ws_delay_queue_tick(ws_delay_queue_t *m, uint32_t interval, bool push_i,
                                       bool ready_i) {
  bool pop = m->valid_o & ready_i;
  bool rests = pop & m->entries[ws_delay_queue_head(m)].paced;
  m->now_q += !m->valid_o | ready_i;
  m->rest_q = (uint8_t)(rests ? interval - 1 : m->rest_q - (uint32_t)(m->rest_q != 0));
  ws_ram_fifo_tick(&m->fifo, push_i, pop);
  ws_ram_fifo_rewind(&m->fifo);
  uint32_t head = ws_delay_queue_head(m);
  bool due = (int16_t)(m->now_q - m->entries[head].due) >= 0;
  m->valid_o = m->fifo.valid_o & due & !(m->entries[head].paced & (m->rest_q != 0));
}

#endif
