// The streaming multiprocessor: the partitions, and the blocks that they share.
// All zero is its state after reset. It holds no pointers, so a snapshot is a copy; allocate it
// with its alignment.
#ifndef WS_SM_H
#define WS_SM_H

#include "cmodel/memory/ws_memory.h"
#include "cmodel/partition/ws_partition.h"
#include "cmodel/sm/ws_barriers.h"
#include "cmodel/sm/ws_block_manager.h"
#include "cmodel/sm/ws_counters.h"

typedef struct {
  ws_sm_out_t out;
  uint64_t clock_q;
  uint32_t counted[WS_MAX(partitions)]; // the clock up to which `counters` has each one's events
  ws_block_manager_t block_manager;
  ws_barriers_t barriers;
  ws_counters_t counters;
  ws_partition_t partition[WS_MAX(partitions)];
  ws_memory_t memory;
  ws_decode_memos_t memos;
} ws_sm_t;

// A cycle is an eval, which fills `out`, and then a tick. No output depends on an input.
void ws_sm_eval(ws_sm_t *m, const ws_config_t *c);
void ws_sm_tick(ws_sm_t *m, const ws_config_t *c, const ws_sm_in_t *in);

// Between cycles: for how many more the SM does nothing but count, if no input is valid. In those,
// `out` stays as it is, and no output is valid. WS_SM_FOREVER means that only an input can wake
// it: it is empty, or every warp waits for memory or at a barrier.
#define WS_SM_FOREVER UINT64_MAX
uint64_t ws_sm_idle_cycles(const ws_sm_t *m, const ws_config_t *c);
// Does the evals and ticks of at most that many cycles at once.
void ws_sm_skip(ws_sm_t *m, const ws_config_t *c, uint64_t cycles);

#endif
