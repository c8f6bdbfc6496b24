// Seeded random kernels, drawn from the instruction table (docs/fuzzing.md). They always end and
// have no races, so every engine must leave the same output.
#ifndef WS_RANDOM_PROGRAM_H
#define WS_RANDOM_PROGRAM_H

#include "cmodel/config/occupancy.h"
#include "cmodel/isa/program.h"

enum {
  WS_RANDOM_INPUT_BYTES = 1 << 18,
  WS_RANDOM_LOCK = 512, // the one word of the output that must start as zero
  WS_RANDOM_LAUNCHES = 3,
  WS_RANDOM_LENGTH = 2000,
};

// Instructions that can be left out together, and leave a kernel that ends and has no races.
typedef struct {
  uint32_t first, count;
} ws_statement_t;

// The kernel takes two pointers: to the input, which nobody writes, and to the output.
typedef struct {
  uint64_t seed;
  ws_program_t program;       // its first symbol is the kernel
  ws_statement_t *statements; // in order of their starts, each before those within it
  uint32_t statement_count;
  uint32_t grid_dim[3], block_dim[3], cluster_blocks;
  uint32_t output_bytes;
  bool polls; // so the count of its instructions depends on timing

  // These run at once. Each has an output of its own, and may ask for more than the kernel needs.
  ws_demand_t launches[WS_RANDOM_LAUNCHES];
  uint32_t launch_count;
} ws_random_kernel_t;

// The kernel uses only what the chip has. On average it runs `length` warp instructions, or a few
// more.
ws_random_kernel_t ws_random_kernel(uint64_t seed, const ws_config_t *config, uint32_t sms,
                                    uint32_t length);
void ws_random_kernel_free(ws_random_kernel_t *kernel);

#endif
