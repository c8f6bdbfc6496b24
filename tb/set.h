// A set of small numbers: SMs, slices or channels. All zero is the empty set.
#ifndef WS_TB_SET_H
#define WS_TB_SET_H

#include <stdbool.h>
#include <stdint.h>

enum { WS_SET_SIZE = 256 };

typedef struct {
  uint64_t words[WS_SET_SIZE / 64];
} ws_set_t;

static inline bool ws_set_has(const ws_set_t *set, uint32_t i) {
  return set->words[i / 64] >> i % 64 & 1;
}
static inline void ws_set_add(ws_set_t *set, uint32_t i) {
  set->words[i / 64] |= UINT64_C(1) << i % 64;
}
static inline void ws_set_remove(ws_set_t *set, uint32_t i) {
  set->words[i / 64] &= ~(UINT64_C(1) << i % 64);
}

// The least member that is `from` or more, or WS_SET_SIZE.
static inline uint32_t ws_set_next(const ws_set_t *set, uint32_t from) {
  if (from >= WS_SET_SIZE) return WS_SET_SIZE;
  uint64_t rest = set->words[from / 64] >> from % 64;
  if (rest) return from + (uint32_t)__builtin_ctzll(rest);
  for (uint32_t word = from / 64 + 1; word < WS_SET_SIZE / 64; word++)
    if (set->words[word]) return word * 64 + (uint32_t)__builtin_ctzll(set->words[word]);
  return WS_SET_SIZE;
}

static inline ws_set_t ws_set_union(const ws_set_t *a, const ws_set_t *b) {
  ws_set_t both;
  for (int i = 0; i < WS_SET_SIZE / 64; i++) both.words[i] = a->words[i] | b->words[i];
  return both;
}

static inline bool ws_set_is_empty(const ws_set_t *set) {
  uint64_t any = 0;
  for (int i = 0; i < WS_SET_SIZE / 64; i++) any |= set->words[i];
  return !any;
}

// A loop over the members, whose body may remove the current one.
#define WS_EACH(i, set)                                                                            \
  for (uint32_t i = ws_set_next(set, 0); (i) < WS_SET_SIZE; (i) = ws_set_next(set, (i) + 1))

#endif
