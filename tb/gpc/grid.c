#include "tb/gpc/grid.h"

#include <inttypes.h>

#include "tb/failure.h"
#include "tb/gpc/topology.h"

static uint64_t divide_up(uint64_t a, uint64_t b) { return (a + b - 1) / b; }

static launch_t common_fields(const ws_launch_t *launch, const ws_store_t *memory) {
  launch_t block = {
      .valid = true,
      .pc = (pc_t)(launch->pc / WS_INSN_BYTES),
      .threads = (uint16_t)(launch->block_dim[0] * launch->block_dim[1] * launch->block_dim[2]),
      .reg_granules = (uint8_t)divide_up(launch->registers ? launch->registers : 1, WS_REG_GRANULE),
      .shared_granules = (uint16_t)divide_up(launch->shared_bytes, WS_SHARED_GRANULE),
      .window = (uint16_t)(memory->window_base >> 32),
      .local_log2 = 2, // lanes are interleaved by the word
  };
  for (int bank = 0; bank < 2; bank++)
    block.const_base[bank] = (const_base_t)(launch->const_base[bank] / WS_CONST_ALIGN);
  for (int axis = 0; axis < 3; axis++) block.block_dim[axis] = (uint16_t)launch->block_dim[axis];
  while (UINT64_C(1) << block.local_log2 < launch->local_bytes) block.local_log2++;
  return block;
}

void ws_grid_free_local_memory(ws_grid_t *grid, ws_store_t *memory) {
  if (grid->local_base) ws_store_free(memory, grid->local_base);
  grid->local_base = grid->local_sm_bytes = 0;
}

static bool provide_local_memory(ws_grid_t *grid, const ws_launch_t *launch,
                                 const ws_device_options_t *options, ws_failure_t *failure) {
  const ws_config_t *c = options->config;
  uint64_t sm_bytes = (uint64_t)c->partitions * c->warps * WS_WARP_SIZE << grid->block.local_log2;
  if (!launch->local_bytes || sm_bytes <= grid->local_sm_bytes) return true;
  ws_grid_free_local_memory(grid, options->memory);
  uint64_t bytes = sm_bytes * options->sms;
  grid->local_base = ws_store_allocate(options->memory, WS_ALLOC_LOCAL, bytes);
  if (!grid->local_base)
    return ws_failure_start(failure, WS_FAILURE_RESOURCES,
                            "kernel %s needs %" PRIu64
                            " bytes of local memory (%u a thread), which the "
                            "device does not have; use a smaller stack or fewer SMs",
                            launch->name, bytes, launch->local_bytes);
  grid->local_sm_bytes = sm_bytes;
  return true;
}

// The blocks that the chip holds at once, if each SM takes this many.
static uint64_t chip_holds(const ws_grid_t *grid, const ws_device_options_t *options,
                           uint32_t per_sm) {
  uint64_t clusters = 0;
  for (uint32_t gpc = 0; gpc < ws_gpc_count(options->config, options->sms); gpc++)
    clusters += ws_gpc_size(options->config, options->sms, gpc) * per_sm / grid->cluster_size;
  return clusters * grid->cluster_size;
}

// A small grid is spread thin, and leaves the shared memory that it cannot use to L1.
static bool share_out(ws_grid_t *grid, const ws_launch_t *launch,
                      const ws_device_options_t *options, ws_failure_t *failure) {
  uint32_t most = ws_occupancy(options->config, &grid->demand).blocks;
  uint64_t held = chip_holds(grid, options, most);
  if (!most)
    return ws_failure_start(failure, WS_FAILURE_RESOURCES,
                            "a block of kernel %s does not fit an SM", launch->name);
  if (!held)
    return ws_failure_start(failure, WS_FAILURE_RESOURCES,
                            "a cluster of %u blocks of kernel %s does not fit a GPC, whose SMs "
                            "hold %u each; raise --sms or sms_per_gpc",
                            grid->cluster_size, launch->name, most);
  if (launch->cooperative && held < grid->blocks)
    return ws_failure_start(failure, WS_FAILURE_RESOURCES,
                            "the %" PRIu64 " blocks of cooperative kernel %s do not fit the chip, "
                            "which holds %" PRIu64 "; raise --sms",
                            grid->blocks, launch->name, held);
  grid->blocks_per_sm = 1;
  while (grid->blocks_per_sm < most &&
         chip_holds(grid, options, grid->blocks_per_sm) < grid->blocks)
    grid->blocks_per_sm++;
  grid->carve_granules = ws_carve_granules(options->config, &grid->demand, grid->blocks_per_sm);
  return true;
}

// ---- A sample: the first blocks of a grid ----

// It must fill the chip for three readings of the counters.
enum { LEAST_SAMPLE_CYCLES = 3 * WS_READING_INTERVAL };

// Whole waves are held back, so that the sample's last wave is as full as the grid's.
static void choose_sample(ws_grid_t *grid, const ws_device_options_t *options) {
  grid->wave = chip_holds(grid, options, grid->blocks_per_sm);
  uint64_t least = grid->blocks / 100 * options->sample_percent +
                   grid->blocks % 100 * options->sample_percent / 100;
  if (least < grid->wave) least = grid->wave;
  if (options->sample_percent && least < grid->blocks)
    grid->held_back = (grid->blocks - least) / grid->wave * grid->wave;
  grid->blocks -= grid->held_back;
}

uint64_t ws_grid_end_block(ws_grid_t *grid) {
  ws_launch_t *launch = grid->launch;
  launch->blocks_ended++;
  grid->unfinished--;
  if (grid->unsent || !grid->held_back) return 0;
  launch->draining = launch->cycles > LEAST_SAMPLE_CYCLES;
  if (launch->draining) return 0;
  grid->held_back -= grid->wave;
  grid->unsent += grid->wave;
  grid->unfinished += grid->wave;
  launch->timed_blocks = grid->blocks += grid->wave;
  return grid->wave;
}

// ---- Opening, and the order of the blocks ----

bool ws_grid_open(ws_grid_t *grid, ws_launch_t *launch, const ws_device_options_t *options,
                  ws_failure_t *failure) {
  *grid = (ws_grid_t){.block = common_fields(launch, options->memory),
                      .cluster_size = 1,
                      .blocks = 1,
                      .local_base = grid->local_base,
                      .local_sm_bytes = grid->local_sm_bytes};
  grid->demand =
      (ws_demand_t){grid->block.threads, launch->registers, launch->shared_bytes, launch->carveout};
  for (int axis = 0; axis < 3; axis++) {
    grid->cluster_dim[axis] = launch->cluster_dim[axis] ? launch->cluster_dim[axis] : 1;
    grid->cluster_size *= grid->cluster_dim[axis];
    grid->blocks *= launch->grid_dim[axis];
  }
  if (!share_out(grid, launch, options, failure) ||
      !provide_local_memory(grid, launch, options, failure))
    return false;
  choose_sample(grid, options);
  launch->timed_blocks = grid->unsent = grid->unfinished = grid->blocks;
  grid->launch = launch;
  return true;
}

launch_t ws_grid_next_block(ws_grid_t *grid, uint32_t rank, uint32_t sm) {
  launch_t block = grid->block;
  block.local_base = grid->local_base + sm * grid->local_sm_bytes;
  block.cluster_rank = (uint8_t)rank;
  block.cluster_last = (uint8_t)(grid->cluster_size - 1);
  for (uint32_t axis = 0, rest = rank; axis < 3; rest /= grid->cluster_dim[axis++])
    block.block_id[axis] = grid->corner[axis] + rest % grid->cluster_dim[axis];

  grid->unsent--;
  grid->launch->blocks_started++;
  for (int axis = 0; axis < 3 && rank == block.cluster_last; axis++) {
    grid->corner[axis] += grid->cluster_dim[axis];
    if (grid->corner[axis] < grid->launch->grid_dim[axis]) break;
    grid->corner[axis] = 0;
  }
  return block;
}
