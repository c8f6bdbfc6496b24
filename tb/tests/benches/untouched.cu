// Allocates some GiB and a word, and touches only the word. Usage: untouched GIB
#include <cstdio>
#include <cstdlib>

__global__ void mark(int *word) { *word = 7; }

int main(int argc, char **argv) {
  size_t words = (argc > 1 ? strtoull(argv[1], NULL, 10) : 0) << 28;
  int *memory, last = 0;
  if (cudaMalloc(&memory, (words + 1) * sizeof(int))) return 1;
  mark<<<1, 1>>>(memory + words);
  if (cudaMemcpy(&last, memory + words, sizeof last, cudaMemcpyDeviceToHost)) return 1;
  printf("mismatches %d\n", last != 7);
  return cudaFree(memory);
}
