#include "cmodel/exec/ws_special_registers.h"

// Those that are the same for all threads of a warp.
static uint32_t uniform(const ws_special_registers_t *m, const ws_config_t *c,
                        const ws_identity_t *identity_i, warp_t warp_i, uint32_t which_i) {
  switch (which_i) {
  case WS_SPECIAL_CTAID_X: return m->block_ids[warp_i][0];
  case WS_SPECIAL_CTAID_Y: return m->block_ids[warp_i][1];
  case WS_SPECIAL_CTAID_Z: return m->block_ids[warp_i][2];
  case WS_SPECIAL_WARPID: return warp_i * c->partitions + identity_i->partition;
  case WS_SPECIAL_SMID: return identity_i->sm_id;
  case WS_SPECIAL_CLOCK: return (uint32_t)identity_i->clock;
  case WS_SPECIAL_VOTES: return m->votes_q[warp_i];
  default: return 0;
  }
}

void ws_special_registers_read(const ws_special_registers_t *m, const ws_config_t *c,
                               const ws_identity_t *identity_i, warp_t warp_i, uint32_t which_i,
                               lanes_t *values_o) {
  const tid_t *tids = m->tids[warp_i];
  switch (which_i) {
  case WS_SPECIAL_TID_X:
    WS_EACH_WORD (t) values_o->lane[t] = tids[t].x;
    break;
  case WS_SPECIAL_TID_Y:
    WS_EACH_WORD (t) values_o->lane[t] = tids[t].y;
    break;
  case WS_SPECIAL_TID_Z:
    WS_EACH_WORD (t) values_o->lane[t] = tids[t].z;
    break;
  case WS_SPECIAL_LANEID:
    WS_EACH_WORD (t) values_o->lane[t] = t;
    break;
  default: ws_fill_lanes(values_o, uniform(m, c, identity_i, warp_i, which_i));
  }
}

void ws_special_registers_tick(ws_special_registers_t *m, const ws_config_t *c,
                               const start_t *start_i, const tid_t *start_tids_i,
                               resume_t resume_i) {
  for (warp_mask_t warps = resume_i.warps; warps; warps &= warps - 1)
    m->votes_q[ws_lowest(warps)] = resume_i.votes;
  if (!start_i) return;
  m->votes_q[start_i->warp] = 0;
  memcpy(m->block_ids[start_i->warp], start_i->block_id, sizeof start_i->block_id);
  memcpy(&m->tids[start_i->warp][(size_t)start_i->beat * c->lanes], start_tids_i,
         c->lanes * sizeof(tid_t));
}
