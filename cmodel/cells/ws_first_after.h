// Picks the first request in a ring: the lowest of those in after_i, or else the lowest of all.
#ifndef WS_FIRST_AFTER_H
#define WS_FIRST_AFTER_H

#include "cmodel/pkg/ws_pkg.h"

// Returns its index, or 0 when there is no request.
static inline uint8_t ws_first_after(uint32_t request_i, uint32_t after_i) {
  uint64_t twice_round = (uint64_t)request_i << 32 | (request_i & after_i);
  return (uint8_t)((twice_round ? (uint32_t)__builtin_ctzll(twice_round) : 64) % 32);
}

#endif
