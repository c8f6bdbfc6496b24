// Makes a failing random kernel as short as it can while it still fails in the same way.
#ifndef WS_RANDOM_SHRINK_H
#define WS_RANDOM_SHRINK_H

#include "tb/random/bench.h"

// Replaces the kernel's program, which leaves it no statements, and the outcome with that
// program's. `max_cycles` is what the outcome was found with.
void ws_shrink(ws_bench_t *bench, ws_random_kernel_t *kernel, ws_outcome_t *outcome,
               uint64_t max_cycles);

#endif
