// The fast path of ws_lanes_execute: the common instructions, on the host's vector unit.
#ifndef WS_ARITH_VECTOR_H
#define WS_ARITH_VECTOR_H

#include "cmodel/arith/lane.h"

typedef struct {
  uint32_t done; // the lanes that it computed; the others' words are untouched
  uint32_t pred; // pd, in those lanes
} ws_vector_result_t;

// Whether this host has a fast path: x86-64 with AVX2 (cmodel/util/host.h).
bool ws_vector_available(void);

// Computes what it can of `lanes`. It leaves out rare instructions, and lanes whose result is a
// NaN, with some beside them. The host's rounding mode, flush modes and exception flags neither
// matter nor change.
ws_vector_result_t ws_vector_execute(uint8_t opcode, uint32_t mods, uint32_t lanes,
                                     const ws_lane_sources_t *in, uint32_t *low, uint32_t *high);

// ---- For a caller that runs the same instructions many times ----

// Does the same for one instruction, but only between ws_vector_enter and ws_vector_leave.
typedef ws_vector_result_t (*ws_vector_kernel_t)(uint32_t mods, uint32_t lanes,
                                                 const ws_lane_sources_t *in, uint32_t *low,
                                                 uint32_t *high);
// NULL if there is none, or if the instruction has a rounding or flush mode of its own.
ws_vector_kernel_t ws_vector_kernel(uint8_t opcode, uint32_t mods);

// Sets the host's default modes. Returns the user's, for leaving.
uint32_t ws_vector_enter(void);
void ws_vector_leave(uint32_t users);

#endif
