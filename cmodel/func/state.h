// The state of a launch on func, which the files of this folder share.
#ifndef WS_FUNC_STATE_H
#define WS_FUNC_STATE_H

#include "cmodel/arith/vector.h"
#include "cmodel/func/observer.h"
#include "cmodel/pkg/ws_pkg.h"

enum {
  GROUP_ROWS = 4,      // the largest operand
  CODE_PAGE_BITS = 12, // of an instruction's index
  CODE_PAGES = (1 << WS_PC_BITS) / WS_INSN_BYTES >> CODE_PAGE_BITS,
  REMEMBERED_REGIONS = 8,
};

// Visits the lanes of a mask, from the lowest.
#define EACH_LANE(lane, mask)                                                                      \
  for (uint32_t left_##lane = (mask), lane = 0;                                                    \
       left_##lane && (lane = ws_lowest(left_##lane), true); left_##lane &= left_##lane - 1)

// One register of every lane.
typedef uint32_t row_t[WS_WARP_SIZE];

// An instruction, decoded once for the launch. Constants cannot change while a kernel runs, so a
// constant operand is read at that time too.
typedef struct {
  row_t imm_rows[2];
  ws_insn_t insn;
  ws_vector_kernel_t kernel; // NULL unless the host has one for it
  uint8_t unit;              // WS_UNIT_COUNT if it faults instead
  bool writes_pd;
  ws_sizes_t sizes;
  uint8_t imm_source;                            // WS_SOURCES if there is none
  uint16_t d_row, source_row[WS_SOURCES], e_row; // within func_warp_t.rows
} op_t;

typedef enum { WARP_FINISHED, WARP_RUNNABLE, WARP_AT_BARRIER, WARP_STUCK } warp_state_e;

typedef struct {
  warp_state_e state;
  uint32_t pc, path;
  uint32_t predicates[WS_PT + 1];
  // Its registers, then GROUP_ROWS of zeros that RZ reads, then as many that RZ's writes go to.
  row_t *rows;
  uint8_t *local;
  struct func_block *block;
  uint32_t index; // within the block

  // The sets of docs/divergence.md.
  uint32_t live, ready, converging, syncing, at_bar, yielded;
  row_t parked_pc, sync_mask;
  uint32_t absent[WS_BARRIERS];

  struct {
    uint32_t number, count, votes, pc;
    bool waits, cluster;
  } bar;          // what the at_bar threads have asked for
  bool pending;   // it has arrived at the cluster's barrier, which is not complete
  uint32_t votes; // of its last BAR
  uint64_t clock; // the last that it read
} func_warp_t;

typedef struct {
  uint32_t arrived, waiting; // masks of warps
  uint32_t arrivals, count, votes;
} barrier_t;

// A launch without clusters has one for each block.
typedef struct {
  struct func_block *blocks;    // by rank
  uint32_t unfinished, pending; // warps
} func_cluster_t;

typedef struct func_block {
  uint32_t slot, id[3];
  func_cluster_t *cluster;
  uint32_t unfinished; // a mask of warps
  func_warp_t *warps;
  uint8_t *shared;
  barrier_t barriers[WS_BARRIERS];
} func_block_t;

struct ws_func {
  ws_config_t config;
  ws_func_launch_t launch;
  ws_func_memory_t memory;
  ws_func_observer_t observer;

  // Sizes, rounded up as the hardware rounds them.
  uint32_t cluster_blocks, threads, block_warps, registers, shared_bytes, local_bytes;

  // Slot i is on SM i % sms, and has the warps from i * block_warps.
  func_cluster_t *clusters;
  func_block_t *blocks;
  func_warp_t *warps;
  uint32_t block_count, warp_count;
  uint64_t grid_blocks;
  _Atomic uint64_t next_block; // unless the grid is shared

  ws_func_status_e status;
  ws_func_fault_t fault;
  ws_func_progress_t progress;
  uint32_t turn, idle_turns; // the warp that runs next, and how many in a row could not
  uint32_t unfinished_warps;
  uint64_t counted; // the instructions that the clock includes

  op_t **code[CODE_PAGES];
  ws_func_region_t regions[REMEMBERED_REGIONS];
  uint32_t next_region;
};

static inline const row_t *source_rows(const func_warp_t *warp, const op_t *op, int source) {
  return source == op->imm_source ? op->imm_rows
                                  : (const row_t *)&warp->rows[op->source_row[source]];
}

static inline uint32_t predicate(const func_warp_t *warp, uint32_t index, bool negated) {
  return negated ? ~warp->predicates[index] : warp->predicates[index];
}

static inline void write_pd(func_warp_t *warp, const op_t *op, uint32_t active, uint32_t value) {
  uint32_t *pd = &warp->predicates[op->insn.pd];
  if (op->writes_pd) *pd = (*pd & ~active) | (value & active);
}

static inline ws_func_place_t place_of(const func_warp_t *warp) {
  const func_block_t *block = warp->block;
  return (ws_func_place_t){
      block->slot, {block->id[0], block->id[1], block->id[2]}, warp->index, warp->pc};
}

static inline void tell(const ws_func_t *func, const func_warp_t *warp, ws_func_sync_t sync) {
  if (!func->observer.sync) return;
  ws_func_place_t place = place_of(warp);
  func->observer.sync(func->observer.context, &place, &sync);
}

// func.c
void ws_func_raise(ws_func_t *func, const func_warp_t *warp, uint32_t lane, ws_fault_e fault,
                   uint64_t address);
uint64_t ws_func_read_clock(const ws_func_t *func, func_warp_t *warp);

// decode.c
const op_t *ws_func_decode(ws_func_t *func, uint32_t pc);
void ws_func_free_code(ws_func_t *func);

// blocks.c
void ws_func_create_slots(ws_func_t *func);
void ws_func_free_slots(ws_func_t *func);
// Does nothing if the grid has no more.
void ws_func_start_cluster(ws_func_t *func, func_cluster_t *cluster);
void ws_func_arrive(ws_func_t *func, func_warp_t *warp);
void ws_func_finish_warp(ws_func_t *func, func_warp_t *warp);

// Each of these runs one instruction for the `active` threads, of which there is at least one.
// Only ws_func_control moves the PC.
void ws_func_control(ws_func_t *func, func_warp_t *warp, const op_t *op, uint32_t active);
void ws_func_across(ws_func_t *func, func_warp_t *warp, const op_t *op, uint32_t active);
void ws_func_tensor(ws_func_t *func, func_warp_t *warp, const op_t *op, uint32_t active);
void ws_func_access(ws_func_t *func, func_warp_t *warp, const op_t *op, uint32_t active);

// spaces.c: a stretch of addresses, in the terms of one instruction.
typedef struct {
  ws_space_e space;
  uint64_t base, size;
  uint8_t *bytes;
  uint32_t lane_stride; // of local memory, where each lane has its own bytes
  uint64_t own_base;    // the base as the observer is told it
  uint32_t owner;       // of shared memory: its block's slot
} span_t;

const ws_func_region_t *ws_func_region(ws_func_t *func, uint64_t physical);
// The span that holds the `size` bytes at an address of this instruction's kind, or else the fault.
ws_fault_e ws_func_locate(ws_func_t *func, const func_warp_t *warp, uint8_t opcode,
                          uint64_t address, uint32_t size, span_t *span);

// Local memory is spaced out, so that the lanes do not share a few sets of the host's cache.
static inline uint32_t local_stride(const ws_func_t *func) { return func->local_bytes + 64; }

#endif
