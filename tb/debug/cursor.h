// A copy of one SM that can be at any cycle of the history, and what can be learnt by running it.
#ifndef WS_TB_DEBUG_CURSOR_H
#define WS_TB_DEBUG_CURSOR_H

#include "tb/debug/journal.h"
#include "tb/debug/warp.h"

// The model is always between the eval and the tick of `cycle`.
typedef struct {
  const ws_journal_t *journal;
  const ws_config_t *config;
  uint32_t sm;
  uint64_t cycle;
  bool awake; // otherwise the SM has no warps, and the model means nothing
  ws_sm_t *model;
} ws_cursor_t;

ws_cursor_t ws_cursor_make(const ws_journal_t *journal, const ws_config_t *config, uint32_t sm);
// Forgets where it is, as it must when the history has restarted.
static inline void ws_cursor_lose_place(ws_cursor_t *r) { r->awake = false; }
void ws_cursor_seek(ws_cursor_t *r, uint64_t cycle);
void ws_cursor_step(ws_cursor_t *r);
// False if the slot holds no warp.
bool ws_cursor_warp(const ws_cursor_t *r, uint32_t slot, ws_warp_t *warp);

// ---- Looking ahead and back (search.c). These run a second copy, `scratch`. ----

// A warp's registers in program order: with the results of all instructions that have issued, and
// of no later one.
typedef struct {
  uint32_t r[WS_RZ][WS_WARP_SIZE];
  thread_mask_t p[WS_PT];
  bool complete; // false if the history ends before some result arrives
} ws_registers_t;

void ws_cursor_registers(const ws_cursor_t *r, ws_cursor_t *scratch, uint32_t slot, uint32_t count,
                         ws_registers_t *registers);

// Describes a thread's instruction. What is zero or NULL matches anything.
typedef struct {
  pc_t pc;
  const uint32_t *block, *thread;
  uint32_t address, bytes; // it touches one of these; the address is the low word
  bool writes;
  // If the address is a shared one: the block that has it, and the shape of that launch's clusters.
  const ws_warp_id_t *owner;
  const uint32_t *cluster_dim;
} ws_deed_t;

typedef struct {
  uint64_t cycle; // of its dispatch
  ws_warp_id_t warp;
  uint32_t lane;
  tid_t thread;
  pc_t pc;
} ws_suspect_t;

typedef struct {
  bool found, several; // instructions of more than one warp or pc match
  ws_suspect_t first, last;
} ws_suspects_t;

// Looks at what an SM dispatches in the cycles [from, to], and adds it to the suspects.
void ws_cursor_find(ws_cursor_t *scratch, uint32_t sm, uint64_t from, uint64_t to,
                    const ws_deed_t *deed, ws_suspects_t *suspects);

#endif
