// A hard case for sampling: the first blocks escape at once, and those in the middle never do.
#include <cstdio>
#include <vector>

constexpr int SIDE = 768, ROUNDS = 128;

__global__ void mandelbrot(int *rounds) {
  int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
  float re = 3.0f * column / SIDE - 2, im = 3.0f * row / SIDE - 1.5f, x = 0, y = 0;
  int n = 0;
  for (; n < ROUNDS && x * x + y * y < 4; n++) {
    float next = x * x - y * y + re;
    y = 2 * x * y + im;
    x = next;
  }
  rounds[row * SIDE + column] = n;
}

int main() {
  std::vector<int> host(SIDE * SIDE);
  int *rounds;
  cudaMalloc(&rounds, host.size() * sizeof(int));
  mandelbrot<<<dim3(SIDE / 16, SIDE / 16), dim3(16, 16)>>>(rounds);
  cudaMemcpy(host.data(), rounds, host.size() * sizeof(int), cudaMemcpyDeviceToHost);
  long sum = 0;
  for (int n : host) sum += n;
  printf("%ld rounds\n", sum);
}
