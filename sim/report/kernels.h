// A run's launches, summed for each kernel, so that thousands take no more room than a few.
#ifndef WS_REPORT_KERNELS_H
#define WS_REPORT_KERNELS_H

#include "tb/device.h"

enum { WS_LISTED_LAUNCHES = 16 };

typedef struct {
  ws_launch_t sum; // the cycles and counters of all, with the shape of the longest
  uint64_t launches, longest;
  ws_launch_t first[WS_LISTED_LAUNCHES];
} ws_kernel_sum_t;

// All zero is empty.
typedef struct {
  ws_kernel_sum_t **kernels; // the costliest first
  uint32_t count;
} ws_kernel_sums_t;

void ws_kernel_sums_add(ws_kernel_sums_t *sums, const ws_launch_t *launch);

#endif
