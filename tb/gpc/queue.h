// A link between an SM and the rest of the GPC: a queue whose items arrive a fixed time after they
// are sent. The sender spends a credit on each, and has it back that long after the item is taken.
#ifndef WS_TB_QUEUE_H
#define WS_TB_QUEUE_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

#include "cmodel/util/alloc.h"
#include "tb/gpc/due.h"

typedef struct {
  uint32_t slots, item_size, latency; // slots is a power of two
  uint32_t sent, taken;               // counts, which wrap
  uint64_t *due; // for a full slot, when its item arrives; for an empty one, when its credit does
  char *items;
} ws_queue_t;

static inline ws_queue_t ws_queue_make(uint32_t slots, uint32_t item_size, uint32_t latency) {
  return (ws_queue_t){.slots = slots,
                      .item_size = item_size,
                      .latency = latency,
                      .due = ws_alloc_aligned(slots, sizeof(uint64_t)),
                      .items = ws_alloc_aligned(slots, item_size)};
}

static inline void ws_queue_free(ws_queue_t *q) {
  free(q->due);
  free(q->items);
}

static inline uint32_t ws_queue_count(const ws_queue_t *q) { return q->sent - q->taken; }

// The item that is `place` behind the first.
static inline void *ws_queue_item(const ws_queue_t *q, uint32_t place) {
  return q->items + (size_t)((q->taken + place) & (q->slots - 1)) * q->item_size;
}

static inline bool ws_queue_has_credit(const ws_queue_t *q, uint64_t now) {
  return ws_queue_count(q) < q->slots && q->due[q->sent & (q->slots - 1)] <= now;
}

// Returns the item, for the sender to fill in.
static inline void *ws_queue_send(ws_queue_t *q, uint64_t now) {
  void *item = ws_queue_item(q, ws_queue_count(q));
  q->due[q->sent++ & (q->slots - 1)] = now + q->latency;
  return item;
}

// When the first item arrives.
static inline uint64_t ws_queue_due(const ws_queue_t *q) {
  return ws_queue_count(q) ? q->due[q->taken & (q->slots - 1)] : WS_NEVER;
}

// The first item if it has arrived, or NULL.
static inline void *ws_queue_front(const ws_queue_t *q, uint64_t now) {
  return ws_queue_due(q) <= now ? ws_queue_item(q, 0) : NULL;
}

// In the cycle `now` an SM's end drives the port for the next, with the items and credits that have
// arrived by this cycle. It never has what was sent in `now` itself.
static inline uint64_t ws_queue_horizon(const ws_queue_t *q, uint64_t now) {
  return now + (q->latency > 1);
}

static inline void ws_queue_take(ws_queue_t *q, uint64_t now) {
  q->due[q->taken++ & (q->slots - 1)] = now + q->latency;
}

#endif
