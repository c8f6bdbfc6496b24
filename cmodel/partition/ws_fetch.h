// Fetch: picks a warp, round robin, and reads its next word from the L0 instruction cache.
#ifndef WS_FETCH_H
#define WS_FETCH_H

#include "cmodel/cells/ws_first_after.h"
#include "cmodel/partition/ws_l0_cache.h"
#include "cmodel/partition/ws_warp_table.h"

typedef struct {
  lookup_t pick, replay_o, fetched_o;
  bool missed_o;
  pc_t wanted; // in the line that the L0 is to fetch
  lookup_t lookup_q;
  warp_mask_t looking_q, decoding_q, asleep_q, after_q;
  warp_t owner_q;
  ws_l0_cache_t l0;
} ws_fetch_t;

// After the eval.
static inline bool ws_fetch_idle(const ws_fetch_t *m) {
  return !m->pick.valid && !m->lookup_q.valid && !m->decoding_q && ws_l0_cache_idle(&m->l0);
}

void ws_fetch_eval(ws_fetch_t *m, const ws_config_t *c, const ws_warp_table_t *warp_table_i,
                   const room_t *room_i);
void ws_fetch_tick(ws_fetch_t *m, const ws_config_t *c, bool stop_i, const ws_l0_in_t *l1_i);

#endif
