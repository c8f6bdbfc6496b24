// What the vector kernels work on: a group of eight lanes. Private to vector.c.
#ifndef WS_ARITH_VECTOR_GROUP_H
#define WS_ARITH_VECTOR_GROUP_H

#include <immintrin.h>

#include "cmodel/arith/scalar.h"
#include "cmodel/util/host.h"

#define KERNEL WS_AVX2 static inline

enum { GROUP_LANES = 8, ALL_OF_GROUP = 0xff };
enum { SOURCE_A, SOURCE_B, SOURCE_C };

// C's operators apply to each element. A comparison gives all ones where it holds.
typedef uint32_t words_t __attribute__((vector_size(32)));
typedef int32_t signed_words_t __attribute__((vector_size(32)));

typedef struct {
  uint32_t mods;
  uint32_t first; // the group's first lane
  uint32_t lanes; // a bit for each of its lanes that is wanted; only these may be read
  const ws_lane_sources_t *in;
} group_t;

typedef struct {
  words_t low, high;
  uint32_t pred;
  uint32_t declined; // lanes left to the scalar path
} answer_t;

// From a bit for each lane to a word of ones or zeros, and back.
KERNEL words_t spread(uint32_t bits) {
  return (words_t)((bits & (words_t){1, 2, 4, 8, 16, 32, 64, 128}) != 0);
}
KERNEL uint32_t top_bits(words_t x) { return (uint32_t)_mm256_movemask_ps((__m256)x); }

KERNEL words_t blend(words_t mask, words_t yes, words_t no) { return (mask & yes) | (~mask & no); }

KERNEL words_t load(group_t g, const uint32_t *words) {
  if (g.lanes == ALL_OF_GROUP)
    return (words_t)_mm256_loadu_si256((const __m256i *)(words + g.first));
  return (words_t)_mm256_maskload_epi32((const int *)(words + g.first), (__m256i)spread(g.lanes));
}
KERNEL words_t low(group_t g, int source) { return load(g, g.in->low[source]); }
KERNEL words_t high(group_t g, int source) { return load(g, g.in->high[source]); }

// Where none of the three relations holds, the operands are unordered.
KERNEL answer_t set_predicate(group_t g, uint32_t less, uint32_t equal, uint32_t greater) {
  const uint32_t wanted = WS_MOD(g.mods, COMPARE);
  const uint32_t holds = (wanted >> WS_LESS & 1 ? less : 0) | (wanted >> WS_EQUAL & 1 ? equal : 0) |
                         (wanted >> WS_GREATER & 1 ? greater : 0) |
                         (wanted >> WS_UNORDERED & 1 ? ~(less | equal | greater) : 0);
  return (answer_t){.pred = ws_combine(g.mods, holds, g.in->ps >> g.first)};
}

#endif
