// Kernels whose results depend on the order of their threads, and some that only look so.
#include <cstdio>
#include <initializer_list>

// func can vouch for these.
__global__ void histogram(int *x) {
  __shared__ int bins[3];
  if (threadIdx.x < 3) bins[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(&bins[threadIdx.x % 3], threadIdx.x);
  __syncthreads();
  atomicAdd(&x[threadIdx.x % 3], bins[threadIdx.x % 3]);
}
__global__ void reverse(int *x) {
  __shared__ char s[64];
  s[threadIdx.x] = threadIdx.x;
  __syncthreads();
  x[blockIdx.x * 64 + threadIdx.x] = s[63 - threadIdx.x];
}
__global__ void last_one_wins(int *x) {
  x[0] = blockIdx.x * 64 + threadIdx.x;
  x[1 + blockIdx.x * 64 + threadIdx.x] = 7;
}
__global__ void prints(int *x) {
  if (threadIdx.x % 32 == 0) printf("hello\n");
  x[blockIdx.x * 64 + threadIdx.x] = 1;
}

// It cannot for these.
__global__ void tickets(int *x) { x[1 + atomicAdd(x, 1) % 128] = blockIdx.x * 64 + threadIdx.x; }
__global__ void racy_sum(int *x) { x[0] += threadIdx.x; }
__global__ void float_sum(int *x) { atomicAdd((float *)x, 1.0f / (1 + threadIdx.x * blockIdx.x)); }
__global__ void timer(int *x) { x[blockIdx.x * 64 + threadIdx.x] = clock(); }
__global__ void stale(int *x) {
  __shared__ volatile int s[64];
  x[blockIdx.x * 64 + threadIdx.x] = s[threadIdx.x];
}

int main() {
  int *x;
  cudaMalloc(&x, 256 * sizeof *x);
  for (auto kernel : {histogram, reverse, last_one_wins, prints, tickets, racy_sum, float_sum, timer,
                      stale}) {
    cudaMemset(x, 0, 256 * sizeof *x);
    kernel<<<2, 64>>>(x);
  }
  return cudaDeviceSynchronize();
}
