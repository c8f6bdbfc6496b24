// Seeded random CUDA kernels, for the compiler (docs/fuzzing.md). Each is a function that is also
// compiled for the host. Nothing in it is undefined or inexact, so the two must agree bit for bit.
#ifndef WS_RANDOM_CUDA_H
#define WS_RANDOM_CUDA_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

// The options of nvcc that keep a multiply and an add apart, on both sides.
#define WS_RANDOM_CUDA_FLAGS "--fmad=false -Xcompiler -ffp-contract=off -w"

// Writes a program with a kernel for each seed. It names the first wrong word of each kernel, and
// its status is 1 if there was any.
void ws_random_cuda(FILE *out, uint64_t first_seed, uint64_t last_seed, bool with_doubles);

#endif
