// Runs random kernels on a timed device, and compares what they leave with func's.
//
// A reset takes longer than many kernels, so there is one for many. Each kernel then runs in a fork
// of the process: it finds the same device whatever ran before, and a crash is only a failure.
#ifndef WS_RANDOM_BENCH_H
#define WS_RANDOM_BENCH_H

#include "tb/device.h"
#include "tb/random/program.h"

typedef enum {
  WS_VERDICT_PASSED,
  WS_VERDICT_TWINS,     // they disagree, or an assertion fails
  WS_VERDICT_RESULT,    // it is not func's
  WS_VERDICT_STOPPED,   // by a fault or a hang that func does not have, or by a crash
  WS_VERDICT_REFERENCE, // func itself faults or hangs
} ws_verdict_e;

typedef struct {
  ws_verdict_e verdict;
  ws_failure_t failure;
  uint64_t warp_instructions; // on func, where a wait for other warps costs fewest
  uint64_t cycles, cycles_compared;
} ws_outcome_t;

typedef struct {
  ws_store_t *memory;
  ws_device_t *reference, *device;
  uint32_t sms;
} ws_bench_t;

// It provides the options' memory. Returns false, and fills in the failure, if it cannot.
bool ws_bench_open(ws_bench_t *bench, ws_device_options_t options, ws_failure_t *failure);
// Returns false, and fills in the failure, if the waveform cannot be completed.
bool ws_bench_close(ws_bench_t *bench, ws_failure_t *failure);

// With a `max_cycles` of 0, the limit follows from the kernel's length on func.
ws_outcome_t ws_bench_run(ws_bench_t *bench, const ws_random_kernel_t *kernel, uint64_t max_cycles);
// The same with no fork, so that the next kernel meets what this one leaves in the SMs. After a
// failure the bench can only be closed.
ws_outcome_t ws_bench_run_in_place(ws_bench_t *bench, const ws_random_kernel_t *kernel,
                                   uint64_t max_cycles);

#endif
