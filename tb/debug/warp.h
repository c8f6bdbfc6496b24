// One warp, read out of a C model that is between eval and tick.
#ifndef WS_TB_DEBUG_WARP_H
#define WS_TB_DEBUG_WARP_H

#include "cmodel/sm/ws_sm.h"

typedef struct {
  const ws_config_t *config;
  const ws_sm_t *model;
  const ws_partition_t *partition;
  uint32_t sm, slot; // the slot is what %warpid reads
  warp_t index;      // within the partition
} ws_warp_t;

// Tells a warp from the others that use its slot before and after it.
typedef struct {
  uint32_t sm, slot;
  const_base_t bank; // of the parameters, which each launch has to itself
  uint32_t block[3], rank;
} ws_warp_id_t;

static inline uint32_t ws_warp_slots(const ws_config_t *c) { return c->partitions * c->warps; }
static inline bool ws_same_warp(ws_warp_id_t a, ws_warp_id_t b) {
  return memcmp(&a, &b, sizeof a) == 0;
}

ws_warp_t ws_warp_in(const ws_config_t *c, const ws_sm_t *model, uint32_t sm, uint32_t slot);
ws_warp_id_t ws_warp_id(const ws_warp_t *w);
tid_t ws_warp_thread(const ws_warp_t *w, uint32_t lane);

// ---- Control ----

warp_state_e ws_warp_state(const ws_warp_t *w);
thread_mask_t ws_warp_path(const ws_warp_t *w);
thread_mask_t ws_warp_live(const ws_warp_t *w);
bool ws_warp_issues(const ws_warp_t *w);
// Its oldest instruction that has not issued before this cycle, or NULL if none is decoded.
const instr_t *ws_warp_head(const ws_warp_t *w);
// The instruction that issues together with that one, or NULL.
const instr_t *ws_warp_rider(const ws_warp_t *w);
// That instruction's pc; or while fetch waits for a branch, the branch's.
pc_t ws_warp_pc(const ws_warp_t *w);
// The threads of the path for which an issuing instruction's guard holds.
thread_mask_t ws_warp_guarded(const ws_warp_t *w, const instr_t *instr);
// The scoreboard entries of instructions that have issued.
entry_mask_t ws_warp_in_flight(const ws_warp_t *w);
// Whether it has issued a load or a store that is not complete.
bool ws_warp_is_accessing(const ws_warp_t *w);

// ---- Storage, as it is in this cycle ----

// A physical register's number as the warp's instructions name it.
uint32_t ws_warp_register_name(const ws_warp_t *w, uint32_t physical);
typedef struct {
  uint32_t first, count;
  pred_t pd; // or WS_PT
} ws_result_names_t;

// What a scoreboard entry stands for.
ws_result_names_t ws_warp_result(const ws_warp_t *w, entry_t entry);
const uint32_t *ws_warp_register(const ws_warp_t *w, uint32_t number, beat_t beat);
thread_mask_t ws_warp_predicate(const ws_warp_t *w, pred_t which);
// Its block's. NULL once the block has ended.
const uint8_t *ws_warp_shared(const ws_warp_t *w);
// The physical address of a byte of a thread's local memory.
uint64_t ws_warp_local(const ws_warp_t *w, uint32_t lane, uint32_t offset);

#endif
