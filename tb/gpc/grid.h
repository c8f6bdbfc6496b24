// A launch while the chip has it: the blocks that are still to go out, and those that are running.
#ifndef WS_TB_GRID_H
#define WS_TB_GRID_H

#include "cmodel/config/occupancy.h"
#include "cmodel/pkg/ws_pkg.h"
#include "tb/device.h"

typedef struct {
  ws_launch_t *launch; // NULL if this place is free
  launch_t block;      // what its blocks have in common
  ws_demand_t demand;
  uint32_t cluster_dim[3], cluster_size; // a plain launch has clusters of one block
  uint32_t corner[3];                    // of the next cluster
  uint64_t blocks, unsent, unfinished;
  uint64_t held_back, wave; // blocks that are not part of the sample; that the chip holds at once
  bool running; // from its first block's launch to its last one's report, as the counters know it
  uint32_t blocks_per_sm, carve_granules;
  ws_set_t visited; // the SMs that it has sent a block to
  uint8_t resident[WS_DEVICE_MAX_SMS];

  // Local memory belongs to the hardware's warps, not to blocks. The place keeps it for later
  // launches, and it only ever grows.
  uint64_t local_base, local_sm_bytes;
} ws_grid_t;

// Returns false, and fills in the failure, if the launch can never run.
bool ws_grid_open(ws_grid_t *grid, ws_launch_t *launch, const ws_device_options_t *options,
                  ws_failure_t *failure);
void ws_grid_free_local_memory(ws_grid_t *grid, ws_store_t *memory);

// Call it when a block has ended. Returns how many blocks the grid has gained.
uint64_t ws_grid_end_block(ws_grid_t *grid);

// The block of this rank in the next cluster, for this SM. The last rank moves on to the next.
launch_t ws_grid_next_block(ws_grid_t *grid, uint32_t rank, uint32_t sm);

#endif
