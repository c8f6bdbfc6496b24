// The `func` engine: runs a grid warp by warp, with no pipeline. It is the reference that both
// twins are held to. A ws_func_t is one launch; it stops and resumes between any two instructions.
#ifndef WS_FUNC_H
#define WS_FUNC_H

#include "cmodel/config/occupancy.h"
#include "cmodel/isa/abi.h"
#include "cmodel/isa/isa.h"

// A stretch of device memory that is contiguous on the host: an allocation, or a part of one.
typedef struct {
  uint64_t base, size; // physical
  uint8_t *bytes;
} ws_func_region_t;

// `find` gives the region around a physical address, or false if nothing is allocated there.
// Regions are remembered only until ws_func_run returns.
typedef struct {
  bool (*find)(void *context, uint64_t address, ws_func_region_t *region);
  void *context;
} ws_func_memory_t;

// How several interpreters, on any threads, share a grid. All zero is one that has it to itself.
typedef struct {
  _Atomic uint64_t *next_block; // each takes whole clusters from here,
  uint64_t end_block;           // up to this
  uint32_t members;             // each holds its part of what the chip would, or one cluster
} ws_func_share_t;

typedef struct {
  uint32_t pc;            // physical, in bytes
  uint64_t const_base[2]; // physical, in bytes
  uint32_t grid_dim[3], block_dim[3];
  uint32_t cluster_dim[3]; // zeros count as ones
  uint32_t registers;      // of each thread
  uint32_t shared_bytes;   // of each block, static and dynamic
  ws_carveout_t carveout;
  uint32_t local_bytes; // of each thread; func keeps local memory to itself
  uint16_t window;      // as in launch_t
  uint32_t sms;
  uint64_t clock; // the cycle at which the launch starts
  ws_func_share_t share;
} ws_func_launch_t;

typedef enum {
  WS_FUNC_RUNNING, // it reached the cycle that it was given
  WS_FUNC_DONE,
  WS_FUNC_FAULT,
  WS_FUNC_DEADLOCK,
} ws_func_status_e;

// The clock counts as if every partition that has a warp issued one instruction a cycle.
typedef struct {
  uint64_t clock, warp_instructions, thread_instructions;
  uint64_t blocks_started, blocks_ended;
} ws_func_progress_t;

typedef struct {
  ws_fault_e fault;
  uint32_t block[3], thread; // the thread's index within its block
  uint32_t pc;               // physical, in bytes
  uint64_t address;          // as the instruction computed it; for a trap, its code
} ws_func_fault_t;

typedef enum {
  WS_WAIT_NOTHING,  // the threads can run, so if the kernel never ends they are in a loop
  WS_WAIT_WARPSYNC, // for the threads in the mask `detail`
  WS_WAIT_WARP,     // at a BAR, for the threads of their own warp in the mask `detail`
  WS_WAIT_BARRIER,  // at block barrier `detail`, for other warps
  WS_WAIT_CLUSTER,  // at the cluster's barrier
  WS_WAIT_TURN,     // parked while another path of the warp runs
} ws_wait_e;

// Some threads of an unfinished warp that are at the same place.
typedef struct {
  uint32_t block[3], warp; // the warp's index within its block
  uint32_t threads;        // a mask
  uint32_t pc;             // physical, in bytes: of the instruction that they wait at, or run next
  ws_wait_e wait;
  uint32_t detail;
} ws_func_waiter_t;

typedef struct ws_func ws_func_t;

// At least one cluster of the launch must fit (ws_config_resident_blocks).
ws_func_t *ws_func_start(const ws_config_t *config, const ws_func_launch_t *launch,
                         ws_func_memory_t memory);
// Runs until the launch ends or the clock has reached `until`.
ws_func_status_e ws_func_run(ws_func_t *func, uint64_t until);
void ws_func_free(ws_func_t *func);

ws_func_progress_t ws_func_progress(const ws_func_t *func);
ws_func_fault_t ws_func_fault(const ws_func_t *func);
// Fills in up to `room` waiters, and returns how many there are in all.
uint32_t ws_func_waiters(const ws_func_t *func, ws_func_waiter_t *waiters, uint32_t room);

#endif
