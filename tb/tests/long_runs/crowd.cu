// Many blocks that depend on each other, for func on several host threads. It checks itself.
// With an argument, a late block faults or spins.
#include <cooperative_groups.h>
#include <cstdio>
#include <cstring>

namespace cg = cooperative_groups;

constexpr int BLOCKS = 6000, THREADS = 64;

struct Totals {
  unsigned long long wide;
  unsigned count, lock, guarded, clusters, synced, arrived;
  volatile unsigned long long chain[BLOCKS];
};
__device__ Totals totals;

__global__ void count() {
  atomicAdd(&totals.count, 1);
  atomicAdd(&totals.wide, 0x100000001ull);
}

// The lock is released by a plain store, which a failed CAS must not undo.
__global__ void lock() {
  if (threadIdx.x) return;
  while (atomicCAS(&totals.lock, 0, 1)) {
  }
  __threadfence();
  *(volatile unsigned *)&totals.guarded += 1;
  __threadfence();
  *(volatile unsigned *)&totals.lock = 0;
}

// Each block waits for the one before it, as a single-pass scan does.
__global__ void chain() {
  unsigned long long before = 0;
  if (threadIdx.x || blockIdx.x >= BLOCKS / 4) return;
  while (blockIdx.x && !(before = totals.chain[blockIdx.x - 1])) {
  }
  totals.chain[blockIdx.x] = before + 0x100000001ull;
}

__global__ void __cluster_dims__(2) pairs() {
  __shared__ unsigned mine;
  cg::cluster_group cluster = cg::this_cluster();
  mine = blockIdx.x;
  cluster.sync();
  unsigned other = *cluster.map_shared_rank(&mine, cluster.block_rank() ^ 1);
  if (!threadIdx.x && other == (blockIdx.x ^ 1)) atomicAdd(&totals.clusters, 1);
  cluster.sync();
}

__global__ void together() {
  if (!threadIdx.x) atomicAdd(&totals.arrived, 1);
  cg::this_grid().sync();
  if (!threadIdx.x && *(volatile unsigned *)&totals.arrived == gridDim.x) atomicAdd(&totals.synced, 1);
}

__global__ void late(int *nowhere, bool spins) {
  atomicAdd(&totals.count, 1);
  if (blockIdx.x != BLOCKS - 2) return;
  while (spins && totals.chain[0] == 0) {
  }
  *nowhere = 1;
}

int main(int argc, char **argv) {
  static Totals got;
  if (argc > 1) late<<<BLOCKS, THREADS>>>(nullptr, strcmp(argv[1], "spin") == 0);
  count<<<BLOCKS, THREADS>>>();
  lock<<<BLOCKS, 32>>>();
  chain<<<BLOCKS, 32>>>();
  pairs<<<BLOCKS, 32>>>();
  cudaLaunchCooperativeKernel((void *)together, 8, THREADS, nullptr);
  cudaMemcpyFromSymbol((void *)&got, totals, sizeof got);
  printf("count %u, wide %llx, guarded %u, chain %llx, clusters %u, synced %u\n", got.count, got.wide,
         got.guarded, got.chain[BLOCKS / 4 - 1], got.clusters, got.synced);
}
