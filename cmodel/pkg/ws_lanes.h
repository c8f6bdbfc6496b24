// Operations on the lanes of a beat. Each is a loop over all 32 words, whatever `lanes` is, with no
// branch inside: that is what the compiler turns into a few vector instructions. The words beyond
// a beat must exist, and those that a mask leaves out may hold anything.
#ifndef WS_LANES_H
#define WS_LANES_H

#include <string.h>

#include "cmodel/pkg/ws_pkg.h"

#define WS_EACH_WORD(l) _Pragma("GCC unroll 8") for (uint32_t l = 0; l < WS_WARP_SIZE; l++)

// All ones or all zeros.
static inline uint32_t ws_word_if(bool condition) { return 0U - condition; }

// A table, because not every host can shift each lane by its own count.
static inline lane_mask_t ws_lane_bit(uint32_t lane) {
#define FOUR(n) 1U << (n), 2U << (n), 4U << (n), 8U << (n)
  static const lane_mask_t bits[WS_WARP_SIZE] = {FOUR(0),  FOUR(4),  FOUR(8),  FOUR(12),
                                                 FOUR(16), FOUR(20), FOUR(24), FOUR(28)};
#undef FOUR
  return bits[lane];
}

// For gathering a mask with |, and for picking a lane's word with &.
static inline lane_mask_t ws_lane_if(uint32_t lane, bool condition) {
  return ws_lane_bit(lane) & ws_word_if(condition);
}
static inline uint32_t ws_word_in(lane_mask_t lanes, uint32_t lane) {
  return ws_word_if((lanes & ws_lane_bit(lane)) != 0);
}

static inline lane_mask_t ws_lanes_of(const ws_config_t *c, thread_mask_t threads, beat_t beat) {
  return threads >> (beat * c->lanes) & ws_low_bits(c->lanes);
}

static inline void ws_fill_lanes(lanes_t *to, uint32_t value) {
  WS_EACH_WORD (l) to->lane[l] = value;
}

static inline void ws_merge_lanes(uint32_t *restrict to, const uint32_t *restrict from,
                                  lane_mask_t lanes) {
  if (lanes == UINT32_MAX)
    memcpy(to, from, sizeof(lanes_t));
  else
    WS_EACH_WORD (l) to[l] ^= (to[l] ^ from[l]) & ws_word_in(lanes, l);
}

// Copies one beat, and no more.
static inline void ws_copy_lanes(const ws_config_t *c, uint32_t *to, const uint32_t *from) {
  if (c->lanes == WS_WARP_SIZE)
    memcpy(to, from, sizeof(lanes_t));
  else
    memcpy(to, from, c->lanes * sizeof *to);
}

// Each 2^repeat lanes take the same word, and those words lie 2^stride apart. With constants for
// both, it is straight code.
static inline void ws_pick_lanes(uint32_t *restrict to, const uint32_t *restrict from,
                                 uint32_t repeat, uint32_t stride) {
#pragma GCC unroll 32
  for (uint32_t l = 0; l < WS_WARP_SIZE; l++) to[l] = from[l >> repeat << stride];
}

#endif
