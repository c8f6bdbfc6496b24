#include "cmodel/memory/ws_read_cache.h"

enum { LINE_WORDS = WS_LINE_BYTES / sizeof(word_t), LINE_MASK = UINT32_MAX / WS_LINE_BYTES };

static uint32_t free_fills(const ws_read_cache_t *m, const ws_read_cache_params_t *params) {
  return ws_low_bits(params->prefetch + 2) & ~m->filling_q;
}

static void choose(ws_read_cache_t *m, const ws_read_cache_params_t *params) {
  uint32_t candidates = m->held_q & ~m->parked_q;
  m->demand_q = candidates != 0;
  m->count_q = 0;
  if (candidates) {
    m->client_q = ws_round_robin_eval(&m->turn, candidates);
    ws_round_robin_tick(&m->turn, m->client_q);
    m->line_q = m->addresses_q[m->client_q] / WS_LINE_BYTES;
    m->word_q = m->addresses_q[m->client_q] / sizeof(word_t) % LINE_WORDS;
    m->state_q = CACHE_READ_TAG;
  } else if (m->ahead_left_q && free_fills(m, params)) {
    m->line_q = m->ahead_q++ & LINE_MASK;
    m->ahead_left_q--;
    m->state_q = CACHE_READ_TAG;
  }
}

static void read_tag(ws_read_cache_t *m, const ws_read_cache_params_t *params, bool flush) {
  uint32_t index = m->line_q & (params->lines - 1);
  m->pending_q = false;
  for (uint32_t left = m->filling_q; left; left &= left - 1)
    m->pending_q |= m->fill_indices_q[ws_lowest(left)] == index;
  m->known_q = m->present_q[index] && !flush;
  if (m->demand_q) {
    m->ahead_q = m->line_q + 1;
    m->ahead_left_q = (uint8_t)params->prefetch;
  }
  m->state_q = CACHE_COMPARE;
}

// The client that is being served, and the others that want the same words.
static uint32_t listeners(const ws_read_cache_t *m, const ws_read_cache_params_t *params) {
  uint32_t singles = params->single_words, found = 0;
  uint32_t alike = m->held_q & (ws_has(singles, m->client_q) ? singles : ~singles);
  for (; alike; alike &= alike - 1)
    if (m->addresses_q[ws_lowest(alike)] / sizeof(word_t) == m->line_q * LINE_WORDS + m->word_q)
      found |= ws_bit(ws_lowest(alike));
  return found;
}

// A line that a client has missed is reserved until it is read. Returns whether one missed.
static bool compare(ws_read_cache_t *m, const ws_read_cache_params_t *params) {
  uint32_t index = m->line_q & (params->lines - 1);
  bool same = m->known_q && m->tags[index].line == m->line_q;
  bool hit = m->demand_q && same && !m->pending_q;
  bool fetches =
      !same && !m->pending_q && !(m->known_q && m->tags[index].reserved) && free_fills(m, params);
  if (m->demand_q && !hit && !m->changed_q) m->parked_q |= ws_bit(m->client_q);
  if (hit || fetches) {
    m->tags[index].reserved = fetches && m->demand_q;
    m->tags[index].line = m->line_q;
  }
  if (fetches) {
    m->fill_q = ws_lowest(free_fills(m, params));
    m->filling_q |= ws_bit(m->fill_q);
    m->fill_indices_q[m->fill_q] = (uint16_t)index;
    m->present_q[index] = true;
  }
  if (hit) m->served_q = listeners(m, params);
  m->state_q = hit ? CACHE_ANSWER : fetches ? CACHE_FETCH : CACHE_IDLE;
  return fetches && m->demand_q;
}

static void answer(ws_read_cache_t *m, const ws_read_cache_params_t *params) {
  const uint8_t *line = m->data[m->line_q & (params->lines - 1)];
  m->reading_q = m->served_q;
  m->read_q = (refill_t){.valid = true, .index = m->count_q};
  memcpy(&m->read_q.word, &line[m->word_q++ % LINE_WORDS * sizeof(word_t)], sizeof(word_t));
  if (++m->count_q < params->words && !ws_has(params->single_words, m->client_q)) return;
  m->held_q &= ~m->served_q;
  m->parked_q = 0;
  m->state_q = CACHE_IDLE;
}

// Returns whether the line is now complete.
static bool fill(ws_read_cache_t *m, const ws_config_t *c, const ws_memory_port_t *port) {
  const port_arrival_t *arrival = &port->arrival_q;
  uint32_t f = arrival->tag.entry, bytes = ws_port_bytes(c);
  uint32_t offset = arrival->tag.part * (uint32_t)WS_SECTOR_BYTES + arrival->beat * bytes;
  memcpy(&m->data[m->fill_indices_q[f]][offset], port->arrival_data_q, bytes);
  if (++m->fill_beats_q[f] * bytes < WS_LINE_BYTES) return false;
  m->fill_beats_q[f] = 0;
  m->filling_q &= ~ws_bit(f);
  return true;
}

WS_SELDOM bool ws_read_cache_tick(ws_read_cache_t *m, const ws_config_t *c,
                                  const ws_read_cache_params_t *params, bool flush_i,
                                  ready_t read_rdy_i, const ws_memory_port_t *port) {
  for (uint32_t left = m->refilling_q; left; left &= left - 1)
    m->refill_o[ws_lowest(left)].valid = false;
  for (uint32_t left = m->reading_q; left; left &= left - 1)
    m->refill_o[ws_lowest(left)] = m->read_q;
  m->refilling_q = m->reading_q;
  m->reading_q = 0;

  bool missed = false;
  switch (m->state_q) {
  case CACHE_IDLE: choose(m, params); break;
  case CACHE_READ_TAG: read_tag(m, params, flush_i); break;
  case CACHE_COMPARE: missed = compare(m, params); break;
  case CACHE_FETCH:
    if (read_rdy_i.ready && ++m->count_q == WS_LINE_BYTES / WS_SECTOR_BYTES)
      m->state_q = CACHE_IDLE;
    break;
  case CACHE_ANSWER: answer(m, params); break;
  }

  m->held_q |= m->asking;
  m->asking = 0;
  m->changed_q = (ws_memory_port_arrives(port, params->owner) && fill(m, c, port)) || flush_i;
  if (m->changed_q) m->parked_q = 0;
  if (flush_i) {
    memset(m->present_q, 0, params->lines * sizeof(bool));
    m->ahead_left_q = 0;
  }
  return missed;
}
