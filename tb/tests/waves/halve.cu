// The example of docs/waves.md. It goes wrong on RTL that takes a sign from the wrong bit.
#include <cstdio>

__global__ void halve(int *x) {
  int i = threadIdx.x;
  x[i] = x[i] >> 1;
}

int main() {
  int *x;
  cudaMallocManaged(&x, 64 * sizeof *x);
  for (int i = 0; i < 64; i++) x[i] = i == 37 ? -2000000000 : 100 - 5 * i;
  halve<<<1, 64>>>(x);
  cudaDeviceSynchronize();
  printf("%d\n", x[37]);
}
