// A FIFO in a RAM: an item can be popped two cycles after its push, and then one in every cycle.
// This is only its control; the owner keeps the items in an array of `depth`, a power of two.
#ifndef WS_RAM_FIFO_H
#define WS_RAM_FIFO_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
  uint32_t popped, count_q;
  bool valid_o;
} ws_ram_fifo_t;

static inline uint32_t ws_ram_fifo_tail(const ws_ram_fifo_t *m, uint32_t depth) {
  return (m->popped + m->count_q) & (depth - 1);
}

// While valid_o.
static inline uint32_t ws_ram_fifo_head(const ws_ram_fifo_t *m, uint32_t depth) {
  return m->popped & (depth - 1);
}

// For an owner that shows nobody the places: an empty FIFO starts again from the first, so that a
// lightly used one stays in the host's cache.
static inline void ws_ram_fifo_rewind(ws_ram_fifo_t *m) { m->popped = m->count_q ? m->popped : 0; }

static inline void ws_ram_fifo_tick(ws_ram_fifo_t *m, bool push_i, bool pop_i) {
  uint32_t older = m->count_q - pop_i;
  m->popped += pop_i;
  m->valid_o = older != 0;
  m->count_q = older + push_i;
}

#endif
