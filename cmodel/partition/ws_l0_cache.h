// A partition's direct-mapped L0 cache, for instructions or constants, with one refill at a time.
#ifndef WS_L0_CACHE_H
#define WS_L0_CACHE_H

#include "cmodel/pkg/ws_partition_pkg.h"

// The RTL's parameters.
typedef struct {
  uint32_t lines, line_words;
} ws_l0_size_t;

// What the L1 behind it drives.
typedef struct {
  bool flush;
  ready_t req_rdy;
  refill_t refill;
} ws_l0_in_t;

typedef struct {
  refill_req_t req_o;
  word_t word_o, next_word_o;
  uint32_t refill_line_q;
  bool refilling_q, filled_q, stale_q;
  uint32_t tags_q[WS_MAX(l0_lines)]; // the line's number plus one, or 0 if it is not valid
  word_t words[WS_MAX(l0_lines) * WS_CODE_LINE_WORDS];
} ws_l0_cache_t;

// Whether only a miss, a flush or a word from L1 can change it.
static inline bool ws_l0_cache_idle(const ws_l0_cache_t *m) {
  return !m->req_o.valid && !m->filled_q;
}

// Addresses count 128-bit words.
static inline bool ws_l0_cache_hit(const ws_l0_cache_t *m, ws_l0_size_t size, uint32_t address) {
  uint32_t line = ws_div_pow2(address, size.line_words);
  return m->tags_q[line & (size.lines - 1)] == line + 1;
}

// Call before the tick.
static inline void ws_l0_cache_read(ws_l0_cache_t *m, ws_l0_size_t size, uint32_t address) {
  m->word_o = m->words[address & (size.lines * size.line_words - 1)];
}

// The RTL's second copy of the words, with TwoWords.
static inline void ws_l0_cache_read_next(ws_l0_cache_t *m, ws_l0_size_t size, uint32_t address) {
  m->next_word_o = m->words[(address + 1) & (size.lines * size.line_words - 1)];
}

// miss_i asks for the line of address_i: the one that missed, or the one to prefetch.
void ws_l0_cache_refill(ws_l0_cache_t *m, ws_l0_size_t size, bool miss_i, uint32_t address_i,
                        const ws_l0_in_t *in);

static inline void ws_l0_cache_tick(ws_l0_cache_t *m, ws_l0_size_t size, bool miss_i,
                                    uint32_t address_i, const ws_l0_in_t *in) {
  if (miss_i | m->refilling_q | in->flush) ws_l0_cache_refill(m, size, miss_i, address_i, in);
}

#endif
