// The random stalls of --stalls. A draw is a hash of the seed, the SM, the cycle and its purpose,
// so it depends on no other draw: not on what other SMs do, nor on which thread asks first.
#ifndef WS_TB_CHANCE_H
#define WS_TB_CHANCE_H

#include "tb/device.h"

typedef enum {
  WS_DRAW_REQUEST,
  WS_DRAW_RESPONSE,
  WS_DRAW_OVERTAKING,
  WS_DRAW_DETOUR,
  WS_DRAW_DETOUR_CYCLES,
  WS_DRAW_PEER_OUT,
  WS_DRAW_PEER_IN,
  WS_DRAWS
} ws_draw_e;

typedef struct {
  uint64_t key;
  uint32_t percent;
} ws_chance_t;

static inline uint64_t ws_scramble(uint64_t value) {
  for (int round = 0; round < 3; round++)
    value = (value ^ value >> 32) * UINT64_C(0x9e3779b97f4a7c15); // 2^64 over the golden ratio
  return value;
}

static inline ws_chance_t ws_chance(const ws_device_options_t *options, uint32_t sm) {
  return (ws_chance_t){ws_scramble(options->seed * WS_DEVICE_MAX_SMS + sm), options->stalls};
}

// From 0 to one less than `count`.
static inline uint32_t ws_draw(const ws_chance_t *chance, ws_draw_e purpose, uint64_t now,
                               uint32_t count) {
  return (uint32_t)((ws_scramble(chance->key + now * WS_DRAWS + purpose) >> 32) * count >> 32);
}

static inline bool ws_stalls(const ws_chance_t *chance, ws_draw_e purpose, uint64_t now) {
  return chance->percent && ws_draw(chance, purpose, now, 100) < chance->percent;
}

#endif
