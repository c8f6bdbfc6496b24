# shellcheck shell=bash disable=SC2154
# peek RANK: from Konata's trace, in which each instruction is numbered.
peek() {
  run peek.wsa --sms 2 --grid 2 --arg "u32=$1" --konata k.log
  awk -F'\t' '$1 == "C" { now += $2 } / LDS / { sign[$2] = -1 } / POPC / { sign[$2] = 1 }
    $1 == "S" && $4 == "X" { total += sign[$2] * now } END { print total }' k.log
}

fill near "$(peek 0)"
fill far "$(peek 1)"
cat >kernel.cu <<'EOF'
#include <cooperative_groups.h>

extern "C" __global__ void __cluster_dims__(4) histogram(const unsigned *keys, unsigned *bins, int n) {
  extern __shared__ unsigned part[];
  cooperative_groups::cluster_group cluster = cooperative_groups::this_cluster();
  for (int i = threadIdx.x; i < 8192; i += blockDim.x) part[i] = 0;
  cluster.sync();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    unsigned key = keys[i];
    atomicAdd(cluster.map_shared_rank(part, key / 8192) + key % 8192, 1);
  }
  cluster.sync();
  for (int i = threadIdx.x; i < 8192; i += blockDim.x) atomicAdd(&bins[cluster.block_rank() * 8192 + i], part[i]);
}
EOF
