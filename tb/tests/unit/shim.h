// The C interface of a Verilated ws_bench, which exports one `ws_bench_shim`.
#ifndef WS_TESTS_BENCH_SHIM_H
#define WS_TESTS_BENCH_SHIM_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
  // Starts anew from random values, and gives one cycle of reset.
  void (*reset)(void);
  // Applies the inputs, samples the outputs and gives a clock edge. False if an assertion fails.
  bool (*cycle)(uint32_t running, const uint64_t *inputs, uint64_t *outputs);
} ws_bench_shim_t;

#endif
