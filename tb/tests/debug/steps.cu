// Kernels to step through. The first word of stdin is a factor; an argument picks a failure.
#include <cstdio>
#include <cstring>

__device__ int total;

__global__ void scale(int *data, int factor) {
  __shared__ int tile[64];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  tile[threadIdx.x] = data[i] * factor;
  __syncthreads();
  int sum = tile[threadIdx.x ^ 32];
#pragma unroll 1
  for (int k = threadIdx.x % 4; k > 0; k--)
    sum = sum * 3 + k;
  data[i] = sum;
  if (i == 70)
    atomicAdd(&total, sum);
}

__global__ void stray(int *data, int far) { data[threadIdx.x == 37 ? far : threadIdx.x] = 1; }

__global__ void spin(volatile int *flag) {
  while (*flag != -1) {
  }
}

int main(int argc, char **argv) {
  int host[256], *data, factor = 0, sum = 0;
  if (scanf("%d", &factor) != 1) factor = 2;
  printf("factor %d\n", factor);
  for (int i = 0; i < 256; i++) host[i] = i;
  cudaMalloc(&data, sizeof host);
  cudaMemcpy(data, host, sizeof host, cudaMemcpyHostToDevice);
  if (argc > 1 && strcmp(argv[1], "stray") == 0) stray<<<1, 64>>>(data, 300);
  if (argc > 1 && strcmp(argv[1], "spin") == 0) spin<<<1, 32>>>(data);
  scale<<<4, 64>>>(data, factor);
  scale<<<4, 64>>>(data, 1);
  cudaMemcpyFromSymbol(&sum, total, sizeof sum);
  printf("total %d\n", sum);
}
