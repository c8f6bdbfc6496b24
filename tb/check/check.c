// Rehearses a launch on func, and hands each of its events to the checks.
#include <stdlib.h>

#include "cmodel/util/alloc.h"
#include "tb/check/state.h"
#include "tb/engines/func.h"

ws_check_t *ws_check_create(ws_session_t *session) {
  ws_check_t *check = ws_alloc(1, sizeof *check);
  check->session = session;
  return check;
}

void ws_check_destroy(ws_check_t *check) { free(check); }

static void free_block(checked_block_t *block) {
  for (int warp = 0; warp < BLOCK_WARPS; warp++) free(block->copies[warp].pending);
  for (size_t i = 0; i < WS_COUNT_OF(block->local_written); i++) free(block->local_written[i]);
  free(block->shadow);
  free(block);
}

// Slots are first used in order.
static void start_block(ws_check_t *check, uint32_t slot) {
  checked_block_t *block = ws_alloc(1, sizeof *block);
  block->shadow = ws_alloc(check->session->launch->shared_bytes, sizeof *block->shadow);
  if (slot == check->block_count)
    WS_APPEND(check->blocks, check->block_count, NULL);
  else
    free_block(check->blocks[slot]);
  check->blocks[slot] = block;
}

static void on_sync(void *context, const ws_func_place_t *place, const ws_func_sync_t *sync) {
  ws_check_t *check = context;
  if (sync->kind == WS_SYNC_BLOCK_STARTS) start_block(check, place->slot);
  check->place = place;
  check->block = check->blocks[place->slot];
  ws_check_barriers(check, sync);
  if (!check->session->launch->shared_bytes) return;
  ws_check_copies(check, sync);
  ws_order_sync(&check->block->order, place->warp, sync);
}

static void on_access(void *context, const ws_func_place_t *place, const ws_func_access_t *access) {
  ws_check_t *check = context;
  check->place = place;
  check->block = check->blocks[place->slot];
  if (access->space == WS_SPACE_LOCAL) {
    ws_check_local(check, access);
    return;
  }
  if (access->space == WS_SPACE_SHARED)
    ws_check_shared(check, access);
  else
    ws_check_global(check, access);
  if (writes(access->kind)) ws_check_skipped_barriers(check, access->lane);
  if (access->strong) ws_order_strong_access(&check->block->order, place->warp, access->kind);
}

// A hang is left for the engine to meet again, and to describe.
static ws_func_status_e run_launch(const ws_session_t *session, ws_func_t *func) {
  enum { CYCLES_AT_A_TIME = 1 << 10 };
  uint64_t limit = session->options.max_cycles ? session->options.max_cycles : UINT64_MAX;
  for (uint64_t until = session->totals.cycles + CYCLES_AT_A_TIME;; until += CYCLES_AT_A_TIME) {
    ws_func_status_e status = ws_func_run(func, until < limit ? until : limit);
    if (status != WS_FUNC_RUNNING || until >= limit || ws_is_stopping(&session->options))
      return status;
  }
}

bool ws_check_launch(ws_check_t *check) {
  ws_session_t *session = check->session;
  ws_func_t *func = ws_func_for_launch(session);
  ws_func_observe(func, (ws_func_observer_t){on_access, on_sync, check});
  bool faulted = run_launch(session, func) == WS_FUNC_FAULT;
  if (faulted) ws_heed_func_status(session, func, WS_FUNC_FAULT);
  ws_func_free(func);
  ws_check_undo(check, !faulted);
  while (check->block_count) free_block(check->blocks[--check->block_count]);
  free((void *)check->blocks);
  check->blocks = NULL;
  ws_check_forget_heap(&check->heap);
  return !faulted;
}
