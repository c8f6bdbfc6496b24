// Every thread walks down its own path of a tree, for its own number of steps, and the three kinds
// of node do different work. Usage: divergent [threads]
#include <cstdio>
#include <cstdlib>
#include <vector>

__host__ __device__ unsigned walk(unsigned node) {
  unsigned sum = 0;
  for (node = node * 2654435761u + 1; node > 1; node >>= 1) {
    if (node % 4 == 0) {
      for (unsigned rest = node; rest % 2 == 0; rest /= 2) sum += rest;
    } else if (node % 4 == 1) {
      sum ^= node / (sum % 7 + 3);
    } else {
      sum = sum * 31 + node;
      if (sum % 16 == 0) break;
    }
  }
  return sum;
}

__global__ void divergent(unsigned *sums, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) sums[i] = walk(i);
}

int main(int argc, char **argv) {
  int count = argc > 1 ? atoi(argv[1]) : 2000, mismatches = 0;
  std::vector<unsigned> sums(count);
  unsigned *on_device;
  if (cudaMalloc(&on_device, count * sizeof(unsigned))) return 1;
  divergent<<<(count + 255) / 256, 256>>>(on_device, count);
  if (cudaMemcpy(sums.data(), on_device, count * sizeof(unsigned), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < count; i++) mismatches += sums[i] != walk(i);
  printf("mismatches %d\n", mismatches);
  return 0;
}
