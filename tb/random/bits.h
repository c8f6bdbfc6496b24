// Seeded random numbers. A state may start from any value.
#ifndef WS_RANDOM_BITS_H
#define WS_RANDOM_BITS_H

#include <stdint.h>

static inline uint64_t ws_random_bits(uint64_t *state) {
  uint64_t bits = *state += UINT64_C(0x9e3779b97f4a7c15); // SplitMix64
  bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
  bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
  return bits ^ bits >> 31;
}

static inline uint32_t ws_random_below(uint64_t *state, uint32_t bound) {
  return (uint32_t)(ws_random_bits(state) % bound);
}

// A word that favours the corners of the number formats.
uint32_t ws_random_word(uint64_t *state);

#endif
