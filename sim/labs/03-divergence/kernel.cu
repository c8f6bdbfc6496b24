#include "work.h"

// One block of ITEMS threads.
extern "C" __global__ void paths(unsigned *items) {
  unsigned i = threadIdx.x;
  items[i] = work(i % WAYS, items[i]);
}

// Each of CONTENDERS threads takes the lock once, updates the total, and signs the list.
extern "C" __global__ void take_turns(int *lock, volatile unsigned *total, volatile unsigned *count,
                                      unsigned *list) {
  while (atomicCAS(lock, 0, 1) != 0) continue;
  __threadfence();
  *total = next_total(*total, threadIdx.x);
  list[*count] = threadIdx.x;
  *count = *count + 1;
  __threadfence();
  atomicExch(lock, 0);
}
