// Block manager: holds a launch until its block fits, starts its warps, and reports their end.
#ifndef WS_BLOCK_MANAGER_H
#define WS_BLOCK_MANAGER_H

#include "cmodel/cells/ws_round_robin.h"
#include "cmodel/pkg/ws_partition_pkg.h"
#include "cmodel/sm/ws_register_allocator.h"
#include "cmodel/sm/ws_shared_allocator.h"

typedef enum {
  WS_MANAGER_SCRUB,
  WS_MANAGER_IDLE,
  WS_MANAGER_SHAPE,
  WS_MANAGER_FLUSH,
  WS_MANAGER_FIT,
  WS_MANAGER_PLACE,
  WS_MANAGER_START,
  WS_MANAGER_SETTLE
} ws_manager_phase_e;

// A mask of the SM's warp slots, with `warps` bits for each partition.
typedef uint64_t slots_t;

static inline slots_t ws_slots_of(const ws_config_t *c, uint32_t p, warp_mask_t warps) {
  return (slots_t)warps << (p * c->warps);
}

// What the other blocks drive, as it was before any of them ticked.
typedef struct {
  bool flushed, barriers_idle;
  slots_t resident;
  fault_t fault;
} ws_block_manager_in_t;

typedef struct {
  ws_manager_phase_e phase_q;
  uint16_t scrubbed_q;
  launch_t launch_q;
  shape_t shape_q;
  flush_t flush_q;
  start_t start_q;
  report_t report_q;
  uint8_t new_warps_o;
  bool faulted_q;
  bool crowded; // the launch lacks warp slots or registers, so only the end of a block can help
  uint32_t used_q, running_q;
  slots_t taken_q, members_q[WS_MAX(blocks)];
  block_t block_q;
  uint8_t started_q;
  uint16_t left_q;
  tid_t tid_q;
  beat_t beat_q;
  ws_round_robin_t turn;
  ws_register_allocator_t registers[WS_MAX(partitions)];
  ws_shared_allocator_t shared;
  uint16_t tag_q[WS_MAX(blocks)];
  block_t owner_q[WS_MAX(partitions)][WS_MAX(warps)];
  uint8_t rank_q[WS_MAX(partitions)][WS_MAX(warps)];
  tid_t start_tids_o[WS_WARP_SIZE];
} ws_block_manager_t;

// The first running block none of whose warps is resident, as a mask.
static inline uint32_t ws_block_manager_emptied(const ws_block_manager_t *m, slots_t resident_i) {
  for (uint32_t blocks = resident_i == m->taken_q ? 0 : m->running_q; blocks; blocks &= blocks - 1)
    if (!(m->members_q[ws_lowest(blocks)] & resident_i)) return ws_bit(ws_lowest(blocks));
  return 0;
}

// For how many cycles it would only count, if its inputs stayed the same and no launch came.
uint64_t ws_block_manager_idle_cycles(const ws_block_manager_t *m, const ws_block_manager_in_t *in);
static inline void ws_block_manager_skip(ws_block_manager_t *m, uint64_t cycles) {
  if (m->phase_q == WS_MANAGER_SCRUB) m->scrubbed_q = (uint16_t)(m->scrubbed_q + cycles);
}

// All outputs follow from registers, so there is no eval.
void ws_block_manager_tick(ws_block_manager_t *m, const ws_config_t *c, const launch_t *launch_i,
                           ready_t report_rdy_i, const ws_block_manager_in_t *in);

#endif
