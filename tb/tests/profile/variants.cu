// The flaws of sim/examples/flaws.cu, written in other ways, and some kernels with no flaw. A
// comment "KERNEL: VERDICT" marks the line that the verdict should name.
#include <cstdio>

enum { N = 8192 };

struct particle {
  float x, y, z, mass;
};

__global__ void structures(particle *p) {
  p[blockIdx.x * blockDim.x + threadIdx.x].x += 1; // structures: uncoalesced
}

__global__ void transposes(const float *in, float *out) {
  int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y;
  float value = in[y * 64 + x];
  out[x * 128 + y] = value; // transposes: uncoalesced
}

__global__ void chunks(const float *in, float *out) {
  float sum = 0;
  for (int k = 0; k < 64; k++) sum += in[threadIdx.x * 64 + k]; // chunks: uncoalesced
  out[threadIdx.x] = sum;
}

__global__ void far_atomics(int *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(out + i * 8, 1); // far_atomics: atomics
}

__global__ void one_counter(float *out) {
  atomicAdd(out, threadIdx.x); // one_counter: atomics
}

__global__ void near_atomics(int *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int k = 0; k < 8; k++) atomicAdd(out + i, k); // near_atomics: bandwidth
}

__constant__ float table[1024];

__global__ void looks_up(float *out) {
  float value = table[threadIdx.x * 4]; // looks_up: constants
  out[blockIdx.x * blockDim.x + threadIdx.x] = value;
}

__global__ void tiles(const float *in, float *out) {
  __shared__ float tile[32][32];
  int x = threadIdx.x, first = blockIdx.x * 1024;
  for (int y = threadIdx.y; y < 32; y += 8) tile[y][x] = in[first + y * 32 + x];
  __syncthreads();
  for (int y = threadIdx.y; y < 32; y += 8) {
    float value = tile[x][y]; // tiles: bank_conflicts
    out[first + y * 32 + x] = value;
  }
}

__global__ void four_apart(float *out, int trips) {
  volatile __shared__ float words[1024];
  for (int k = 0; k < trips; k++) words[threadIdx.x * 4] += k; // four_apart: bank_conflicts
  out[threadIdx.x] = words[threadIdx.x];
}

__global__ void trip_counts(float *out) {
  float x = threadIdx.x;
#pragma unroll 1
  for (int k = 0; k < threadIdx.x % 32 * 2; k++) // trip_counts: divergence
    x = x * 0.5f + 1;
  out[blockIdx.x * blockDim.x + threadIdx.x] = x;
}

__global__ void one_in_eight(float *out) {
  float x = out[threadIdx.x];
  if (threadIdx.x % 8 == 0) // one_in_eight: divergence
    for (int k = 0; k < 100; k++) x = __sinf(x) + 1;
  out[threadIdx.x] = x;
}

__global__ void indexed_array(int *out, int trips) {
  int bins[32] = {};
  for (int k = 0; k < trips; k++) bins[(k * 7 + blockIdx.x) % 32] += k; // indexed_array: spills
  out[blockIdx.x * blockDim.x + threadIdx.x] = bins[trips % 32];
}

__global__ void one_block(const float *in, float *out) {
  for (int i = threadIdx.x; i < N / 4; i += blockDim.x) out[i] = in[i] + 1; // one_block: low_occupancy
}

__global__ void shared_hog(float *out, int trips) {
  __shared__ float hog[12000];
  float x = hog[threadIdx.x] = out[threadIdx.x];
  __syncthreads();
  for (int k = 0; k < trips; k++) x = x * x + 0.1f; // shared_hog: low_occupancy
  out[threadIdx.x] = x + hog[threadIdx.x ^ 1];
}

__global__ void horner(float *out, int trips) {
  float x = out[threadIdx.x];
  for (int k = 0; k < trips; k++) x = fmaf(x, 0.999f, 0.5f); // horner: dependent_chain
  out[threadIdx.x] = x;
}

// These two have all but the same counters.
__global__ void short_loop(float *out, int trips) {
  float x = threadIdx.x;
#pragma unroll 4
  for (int k = 0; k < trips; k++) x = x * 0.999f + 3; // short_loop: dependent_chain
  out[threadIdx.x] = x;
}

__global__ void four_sums(float *out, int trips) {
  float x[4] = {threadIdx.x + 0.f, threadIdx.x + 1.f, threadIdx.x + 2.f, threadIdx.x + 3.f};
#pragma unroll 1
  for (int k = 0; k < trips; k++) // four_sums: low_occupancy
    for (float &each : x) each = each * 0.999f + 3;
  out[threadIdx.x] = x[0] + x[1] + x[2] + x[3];
}

__global__ void roots(float *out, int trips) {
  float x = out[threadIdx.x] + 2;
  for (int k = 0; k < trips; k++) x = 3 / sqrtf(x + 1); // roots: dependent_chain
  out[threadIdx.x] = x;
}

__global__ void chases(const int *next, int *out, int trips) {
  int at = 0;
  for (int k = 0; k < trips; k++) at = next[at]; // chases: dependent_chain
  out[threadIdx.x] = at;
}

__global__ void multiplies(float *out, int trips) {
  float x = threadIdx.x;
  for (int k = 0; k < trips; k++) x = fmaf(x, 0.999f, 0.5f); // multiplies: compute
  out[blockIdx.x * blockDim.x + threadIdx.x] = x;
}

__global__ void copies(const float4 *in, float4 *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[i]; // copies: bandwidth
}

int main() {
  float *a, *b;
  cudaMalloc(&a, 16 * N);
  cudaMalloc(&b, 16 * N);
  cudaMemset(a, 0, 16 * N);
  cudaMemset(b, 0, 16 * N);
  structures<<<N / 256, 256>>>((particle *)b);
  transposes<<<dim3(2, 16), dim3(32, 8)>>>(a, b);
  chunks<<<1, 128>>>(a, b);
  far_atomics<<<16, 256>>>((int *)b);
  one_counter<<<8, 256>>>(b);
  near_atomics<<<16, 256>>>((int *)b);
  looks_up<<<2, 256>>>(b);
  tiles<<<8, dim3(32, 8)>>>(a, b);
  four_apart<<<1, 256>>>(b, 50);
  trip_counts<<<4, 256>>>(b);
  one_in_eight<<<1, 128>>>(b);
  indexed_array<<<4, 128>>>((int *)b, 64);
  one_block<<<1, 32>>>(a, b);
  shared_hog<<<8, 64>>>(b, 200);
  horner<<<1, 32>>>(b, 1000);
  short_loop<<<1, 128>>>(b, 2000);
  four_sums<<<1, 128>>>(b, 500);
  roots<<<1, 32>>>(b, 100);
  chases<<<1, 1>>>((int *)a, (int *)b, 200);
  multiplies<<<4, 256>>>(b, 1000);
  copies<<<N / 256, 256>>>((float4 *)a, (float4 *)b);
  return cudaDeviceSynchronize();
}
