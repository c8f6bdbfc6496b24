// Word 8 of a block's shared memory is cleared, and then written in the way that argument 1 names.
#include <cooperative_groups.h>
#include <cuda_pipeline.h>

__shared__ __align__(16) int words[128];

__device__ void clear() {
  words[threadIdx.x] = 0;
  __syncthreads();
}

__global__ void copy(const int *in) {
  clear();
  __pipeline_memcpy_async(&words[threadIdx.x * 4], &in[threadIdx.x * 4], 16);
  __pipeline_commit();
  __pipeline_wait_prior(0);
}

__global__ void bulk(const int *in) {
  __shared__ unsigned long long landed;
  unsigned to = __cvta_generic_to_shared(words), barrier = __cvta_generic_to_shared(&landed);
  if (threadIdx.x == 5) asm volatile("mbarrier.init.shared.b64 [%0], 1;" ::"r"(barrier));
  clear();
  if (threadIdx.x != 5) return;
  asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], 256;" ::"r"(barrier));
  asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], 256, [%2];" ::"r"(to), "l"(in), "r"(barrier));
  asm volatile("{ .reg .pred p; again: mbarrier.try_wait.parity.shared.b64 p, [%0], 0; @!p bra again; }" ::"r"(barrier));
}

__global__ void __cluster_dims__(2) neighbour() {
  auto cluster = cooperative_groups::this_cluster();
  clear();
  cluster.sync();
  cluster.map_shared_rank(words, cluster.block_rank() ^ 1)[threadIdx.x] = blockIdx.x + 10;
  cluster.sync();
}

int main(int, char **argv) {
  int *in;
  cudaMallocManaged(&in, sizeof words);
  for (int i = 0; i < 128; i++) in[i] = 100 + i;
  if (argv[1][0] == 'c') copy<<<4, 32>>>(in);
  if (argv[1][0] == 'b') bulk<<<4, 32>>>(in);
  if (argv[1][0] == 'n') neighbour<<<4, 32>>>();
  cudaDeviceSynchronize();
}
