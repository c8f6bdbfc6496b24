#include "sim/report/kernels.h"

#include "cmodel/util/alloc.h"

static void add(ws_kernel_sum_t *kernel, const ws_launch_t *launch) {
  const ws_launch_t before = kernel->sum;
  ws_launch_t *sum = &kernel->sum;
  if (launch->cycles >= kernel->longest) {
    *sum = *launch;
    kernel->longest = launch->cycles;
  }
  sum->cycles = before.cycles + launch->cycles;
  sum->overlapped = before.overlapped || launch->overlapped;
  sum->estimated = before.estimated || launch->estimated;
  sum->cut_short = before.cut_short || launch->cut_short;
  for (int i = 0; i < WS_DEVICE_COUNTERS; i++)
    sum->counters[i] = before.counters[i] + launch->counters[i];
  if (kernel->launches < WS_LISTED_LAUNCHES) kernel->first[kernel->launches] = *launch;
  kernel->launches++;
}

void ws_kernel_sums_add(ws_kernel_sums_t *sums, const ws_launch_t *launch) {
  uint32_t i = 0;
  while (i < sums->count && sums->kernels[i]->sum.pc != launch->pc) i++;
  if (i == sums->count) WS_APPEND(sums->kernels, sums->count, ws_alloc(1, sizeof **sums->kernels));
  ws_kernel_sum_t *kernel = sums->kernels[i];
  add(kernel, launch);
  for (; i > 0 && sums->kernels[i - 1]->sum.cycles < kernel->sum.cycles; i--)
    sums->kernels[i] = sums->kernels[i - 1];
  sums->kernels[i] = kernel;
}
