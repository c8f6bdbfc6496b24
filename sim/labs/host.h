// What the labs' main.c files share. Each gives a kernel random data, and checks what it returns.
#ifndef LAB_HOST_H
#define LAB_HOST_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <warpstep.h>

static inline uint32_t random_word(void) {
  static uint64_t state;
  const char *seed = state ? NULL : getenv("DATA_SEED");
  state = (seed ? strtoull(seed, NULL, 10) : state) * 6364136223846793005u + 1442695040888963407u;
  return (uint32_t)((state ^ state >> 29) * 0xbf58476d1ce4e5b9u >> 32);
}

// Zeroed memory, which the host and the kernels share.
static inline void *shared_words(size_t count) {
  void *words = NULL;
  if (cudaMallocManaged(&words, 4 * count, cudaMemAttachGlobal) != cudaSuccess) exit(1);
  return memset(words, 0, 4 * count);
}

static inline void launch(const char *name, dim3 grid, dim3 block, size_t shared,
                          void **arguments) {
  const void *kernel = warpstepKernel(name);
  if (!kernel) {
    printf("There is no kernel %s; keep its name, and extern \"C\".\n", name);
    exit(1);
  }
  cudaError_t error = cudaLaunchKernel(kernel, grid, block, arguments, shared, NULL);
  if (error == cudaSuccess) error = cudaDeviceSynchronize();
  if (error == cudaSuccess) return;
  printf("%s failed: %s\n", name, cudaGetErrorString(error));
  exit(1);
}

static inline dim3 along_x(unsigned x) { return (dim3){x, 1, 1}; }

// Compares bit for bit, and returns main's status.
static inline int compare(const void *results, const void *expected, size_t count) {
  for (size_t i = 0; i < count; i++) {
    uint32_t ours, right;
    memcpy(&ours, (const char *)results + 4 * i, 4);
    memcpy(&right, (const char *)expected + 4 * i, 4);
    if (ours == right) continue;
    printf("Result %zu is 0x%08x, and should be 0x%08x.\n", i, ours, right);
    return 1;
  }
  printf("All %zu results are right.\n", count);
  return 0;
}

#endif
