// The SM's job: a product of matrices in FP32, through shared memory.
#include <cstdio>
#include <initializer_list>

constexpr int N = 32, TILE = 16;

__global__ void multiply(const float *a, const float *b, float *c) {
  __shared__ float rows[TILE][TILE], columns[TILE][TILE];
  int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * TILE + y, column = blockIdx.x * TILE + x;
  float sum = 0;
  for (int first = 0; first < N; first += TILE) {
    rows[y][x] = a[row * N + first + x];
    columns[y][x] = b[(first + y) * N + column];
    __syncthreads();
    for (int k = 0; k < TILE; k++) sum += rows[y][k] * columns[k][x];
    __syncthreads();
  }
  c[row * N + column] = sum;
}

int main() {
  float *a, *b, *c;
  for (float **matrix : {&a, &b, &c}) cudaMallocManaged(matrix, N * N * sizeof(float));
  for (int i = 0; i < N * N; i++) a[i] = i % 7, b[i] = i % 5;
  multiply<<<dim3(N / TILE, N / TILE), dim3(TILE, TILE)>>>(a, b, c);
  cudaError_t error = cudaDeviceSynchronize();
  double total = 0;
  for (int i = 0; i < N * N; i++) total += c[i] * (i % 11);
  printf("%s: %.0f\n", cudaGetErrorName(error), total);
}
