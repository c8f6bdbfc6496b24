#include "tb/debug/cursor.h"

#include "cmodel/util/alloc.h"

ws_cursor_t ws_cursor_make(const ws_journal_t *journal, const ws_config_t *config, uint32_t sm) {
  return (ws_cursor_t){journal, config, sm, .model = ws_alloc_aligned(1, sizeof(ws_sm_t))};
}

static void restore(ws_cursor_t *r, ws_journal_snapshot_t snapshot) {
  r->cycle = snapshot.cycle;
  r->awake = true;
  *r->model = *snapshot.model;
  ws_sm_eval(r->model, r->config);
}

void ws_cursor_step(ws_cursor_t *r) {
  if (r->awake) {
    ws_sm_tick(r->model, r->config, ws_journal_input(r->journal, r->sm, r->cycle));
    ws_sm_eval(r->model, r->config);
  }
  ws_journal_snapshot_t snapshot = ws_journal_snapshot(r->journal, r->sm, ++r->cycle);
  if (!snapshot.model)
    r->awake = false;
  else if (!r->awake)
    restore(r, snapshot);
}

void ws_cursor_seek(ws_cursor_t *r, uint64_t cycle) {
  ws_journal_snapshot_t snapshot = ws_journal_snapshot(r->journal, r->sm, cycle);
  if (!snapshot.model) {
    r->awake = false;
    r->cycle = cycle;
  } else if (!r->awake || r->cycle < snapshot.cycle || r->cycle > cycle) {
    restore(r, snapshot);
  }
  while (r->cycle < cycle) ws_cursor_step(r);
}

bool ws_cursor_warp(const ws_cursor_t *r, uint32_t slot, ws_warp_t *warp) {
  *warp = ws_warp_in(r->config, r->model, r->sm, slot);
  return r->awake && ws_warp_state(warp) != WARP_IDLE;
}
