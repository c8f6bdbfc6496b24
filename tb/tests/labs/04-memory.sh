# shellcheck shell=bash disable=SC2154
mapfile -t strides < <(number_after "threads are" answers.txt)
fill sectors $((31 * strides[0] / 8 + 1))
fill passes $((strides[1] & -strides[1]))
cat >kernel.cu <<'EOF'
extern "C" __global__ void transpose(const unsigned *in, unsigned *out, int n) {
  __shared__ unsigned tile[32][33];
  for (int row = threadIdx.y; row < 32; row += 8)
    tile[row][threadIdx.x] = in[(blockIdx.y * 32 + row) * n + blockIdx.x * 32 + threadIdx.x];
  __syncthreads();
  for (int row = threadIdx.y; row < 32; row += 8)
    out[(blockIdx.x * 32 + row) * n + blockIdx.y * 32 + threadIdx.x] = tile[threadIdx.x][row];
}
EOF
