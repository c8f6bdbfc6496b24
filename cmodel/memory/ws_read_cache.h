// A read-only, direct-mapped cache of 128-byte lines that fetches ahead: the L1 instruction cache,
// and the L1 constant cache.
#ifndef WS_READ_CACHE_H
#define WS_READ_CACHE_H

#include "cmodel/cells/ws_round_robin.h"
#include "cmodel/memory/ws_memory_port.h"

enum {
  WS_CACHE_CLIENTS = WS_MAX(partitions) + 1,
  WS_CACHE_FILLS = WS_MAX(icache_prefetch) + 2,
  WS_CACHE_LINES = WS_MAX(icache_kib) * 1024 / WS_LINE_BYTES,
};

// The RTL's parameters.
typedef struct {
  port_owner_e owner;
  uint32_t lines, prefetch, words, single_words;
} ws_read_cache_params_t;

typedef enum {
  CACHE_IDLE,
  CACHE_READ_TAG,
  CACHE_COMPARE,
  CACHE_FETCH,
  CACHE_ANSWER
} ws_read_cache_state_e;

typedef struct {
  ws_read_cache_state_e state_q;
  uint32_t asking, held_q, parked_q, served_q, reading_q, refilling_q; // masks of clients
  uint32_t filling_q;
  uint8_t ahead_left_q, client_q, word_q, count_q, fill_q;
  bool demand_q, pending_q, known_q, changed_q;
  uint32_t line_q, ahead_q;
  ws_round_robin_t turn;
  uint32_t addresses_q[WS_CACHE_CLIENTS];
  uint16_t fill_indices_q[WS_CACHE_FILLS];
  uint8_t fill_beats_q[WS_CACHE_FILLS];
  refill_t read_q, refill_o[WS_CACHE_CLIENTS];
  bool present_q[WS_CACHE_LINES];
  struct {
    bool reserved;
    uint32_t line;
  } tags[WS_CACHE_LINES];
  uint8_t data[WS_CACHE_LINES][WS_LINE_BYTES];
} ws_read_cache_t;

static inline port_read_t ws_read_cache_read(const ws_read_cache_t *m) {
  return (port_read_t){.valid = m->state_q == CACHE_FETCH,
                       .address =
                           m->line_q * WS_LINE_BYTES + m->count_q * (uint32_t)WS_SECTOR_BYTES,
                       .entry = m->fill_q};
}

// Whether a tick would change nothing, if there is no flush and no response.
static inline bool ws_read_cache_quiet(const ws_read_cache_t *m) {
  return !(m->state_q | m->asking | (m->held_q & ~m->parked_q) | m->reading_q | m->refilling_q |
           m->ahead_left_q | m->changed_q);
}

// Returns miss_o.
bool ws_read_cache_tick(ws_read_cache_t *m, const ws_config_t *c,
                        const ws_read_cache_params_t *params, bool flush_i, ready_t read_rdy_i,
                        const ws_memory_port_t *port);

// Before the tick, for a client's valid request. The tick then holds it, if the cache was ready.
static inline void ws_read_cache_ask(ws_read_cache_t *m, uint32_t client, uint32_t address) {
  if (ws_has(m->held_q, client)) return;
  m->asking |= ws_bit(client);
  m->addresses_q[client] = address;
}

#endif
