// Six kernels, each with one flaw, and each again with the flaw fixed. Both give the same result.
//
//   warpstep run --report flaws.html sim/examples/flaws.cu [-- NAME...]
//
// The names are strided, conflicts, divergence, spills, occupancy and chain; without any it runs all.
#include <cstdio>
#include <cstdlib>
#include <cstring>

enum { SIDE = 128, N = SIDE * SIDE, THREADS = 256 };

// ---- Strided access: a warp walks down a column. Fixed, it walks along a row. ----

__global__ void strided(const int *in, int *out) {
  int thread = blockIdx.x * blockDim.x + threadIdx.x;
  int i = thread % SIDE * SIDE + thread / SIDE;
  out[i] = 3 * in[i]; // flaw: strided
}

__global__ void strided_fixed(const int *in, int *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = 3 * in[i];
}

// ---- Bank conflicts: every thread's row starts in bank 0. Fixed, the rows are padded. ----

template <int Pad> __device__ void weigh_rows(const int *in, int *out) {
  __shared__ int tile[32][32 + Pad];
  int x = threadIdx.x % 32, y = threadIdx.x / 32;
  for (int row = y; row < 32; row += THREADS / 32) tile[row][x] = in[blockIdx.x * 1024 + row * 32 + x];
  __syncthreads();
  int sum = 0;
  for (int k = 0; k < 16; k++) sum += k * tile[x][(y + k) % 32]; // flaw: conflicts
  out[blockIdx.x * THREADS + threadIdx.x] = sum;
}

__global__ void conflicts(const int *in, int *out) { weigh_rows<0>(in, out); }
__global__ void conflicts_fixed(const int *in, int *out) { weigh_rows<1>(in, out); }

// ---- Divergence: odd and even elements are treated differently. Fixed, a warp has one kind. ----

__device__ int stir(int i, unsigned value) {
  if (i % 2) { // flaw: divergence
    for (int k = 0; k < 48; k++) value = value * value + k;
  } else {
    for (int k = 0; k < 48; k++) value = (value >> 3) ^ (value * 5);
  }
  return value;
}

__global__ void divergence(const int *in, int *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = stir(i, in[0] + i);
}

__global__ void divergence_fixed(const int *in, int *out) {
  int thread = blockIdx.x * blockDim.x + threadIdx.x;
  int i = thread / 64 * 64 + thread % 32 * 2 + thread / 32 % 2;
  __shared__ int results[THREADS];
  results[i % THREADS] = stir(i, in[0] + i);
  __syncthreads();
  out[thread] = results[threadIdx.x];
}

// ---- Spills: 48 values in 32 registers. Fixed, the kernel may have more. ----

__device__ __forceinline__ void mix(const int *in, int *out, int rounds) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned v[48], sum = 0;
#pragma unroll
  for (int k = 0; k < 48; k++) v[k] = in[i] + k;
#pragma unroll 1
  for (int round = 0; round < rounds; round++) {
#pragma unroll
    for (int k = 0; k < 48; k++) v[k] = v[k] * v[(k + 7) % 48] + round; // flaw: spills
  }
#pragma unroll
  for (int k = 0; k < 48; k++) sum ^= v[k];
  out[i] = sum;
}

__global__ void __maxnreg__(32) spills(const int *in, int *out) { mix(in, out, 12); }
__global__ void spills_fixed(const int *in, int *out) { mix(in, out, 12); }

// ---- Low occupancy: a block asks for far more shared memory than it uses. ----

__device__ void reverse(const int *in, int *out) {
  extern __shared__ int part[];
  int first = blockIdx.x * blockDim.x;
  part[threadIdx.x] = in[first + threadIdx.x]; // flaw: occupancy
  __syncthreads();
  out[first + threadIdx.x] = part[blockDim.x - 1 - threadIdx.x];
}

__global__ void occupancy(const int *in, int *out) { reverse(in, out); }
__global__ void occupancy_fixed(const int *in, int *out) { reverse(in, out); }

// ---- A dependent chain: a sum in one accumulator. Fixed, there are four. ----

template <int Chains> __device__ void add_up(const int *in, int *out) {
  float x = in[threadIdx.x] % 16, sums[Chains], all = 0;
  for (int c = 0; c < Chains; c++) sums[c] = c;
#pragma unroll 16
  for (int k = 0; k < 2048 / Chains; k++)
    for (int c = 0; c < Chains; c++) sums[c] += x; // flaw: chain
  for (int c = 0; c < Chains; c++) all += sums[c] - c;
  out[threadIdx.x] = all;
}

__global__ void chain(const int *in, int *out) { add_up<1>(in, out); }
__global__ void chain_fixed(const int *in, int *out) { add_up<4>(in, out); }

// ---- The host ----

typedef void kernel_t(const int *in, int *out);

static const struct {
  const char *name;
  kernel_t *kernels[2];
  int blocks, threads, shared_bytes[2];
} pairs[] = {
    {"strided", {strided, strided_fixed}, N / THREADS, THREADS},
    {"conflicts", {conflicts, conflicts_fixed}, 8, THREADS},
    {"divergence", {divergence, divergence_fixed}, 8, THREADS},
    {"spills", {spills, spills_fixed}, 4, THREADS},
    {"occupancy", {occupancy, occupancy_fixed}, N / 128, 128, {48 << 10, 128 * sizeof(int)}},
    {"chain", {chain, chain_fixed}, 1, 128},
};

int main(int argc, char **argv) {
  static int input[N], results[2][N];
  for (int i = 0; i < N; i++) input[i] = i * 7919 % 1009;
  int *in, *out, wrong = 0;
  cudaMalloc(&in, sizeof input);
  cudaMalloc(&out, sizeof input);
  cudaMemcpy(in, input, sizeof input, cudaMemcpyHostToDevice);
  for (const auto &pair : pairs) {
    bool wanted = argc == 1;
    for (int i = 1; i < argc; i++) wanted |= strcmp(argv[i], pair.name) == 0;
    if (!wanted) continue;
    for (int fixed = 0; fixed < 2; fixed++) {
      cudaMemset(out, 0, sizeof input);
      pair.kernels[fixed]<<<pair.blocks, pair.threads, pair.shared_bytes[fixed]>>>(in, out);
      cudaMemcpy(results[fixed], out, sizeof input, cudaMemcpyDeviceToHost);
    }
    bool same = cudaGetLastError() == cudaSuccess && !memcmp(results[0], results[1], sizeof input);
    printf("%s: the results %s\n", pair.name, same ? "agree" : "DIFFER");
    wrong += !same;
  }
  return wrong;
}
