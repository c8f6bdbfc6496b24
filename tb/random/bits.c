#include "tb/random/bits.h"

#include "cmodel/util/alloc.h"

uint32_t ws_random_word(uint64_t *state) {
  static const uint32_t corners[] = {
      0,          1,          0x7fffffff,                                     // integers
      0x007fffff, 0x00800000, 0x3f800000, 0x7f7fffff, 0x7f800000, 0x7f800001, // f32
      0x3f000000, 0x3fc00000, 0x33800000, 0x4b000001, 0x4f000000, 0x5f000000, // its ties and bounds
      0x477ff000, 0x387fe000, 0x43e80000,                                     // of narrower formats
      0x000fffff, 0x00100000, 0x3ff00000, 0x7fefffff, 0x7ff00000,             // f64's high words
      0x3c003c00, 0x7c0003ff, 0x04007bff, 0x00017c01, 0x3f807f80,             // pairs of halves
  };
  uint64_t bits = ws_random_bits(state);
  uint32_t word = (uint32_t)(bits >> 32), sign = word & 0x80000000;
  switch (bits % 4) {
  case 0: return corners[word % WS_COUNT_OF(corners)] | sign;
  case 1: return word % 70;                        // around the counts of shifts
  case 2: return (word & 0x81ffffff) | 0x3e000000; // near 1
  default: return word;
  }
}
