#include "cmodel/partition/ws_warp_table.h"

static void set_state(ws_warp_table_t *m, warp_t warp, warp_state_e state) {
  m->state_q[warp] = state;
  m->resident_o = ws_with_bit(m->resident_o, warp, state != WARP_IDLE);
  m->running_o = ws_with_bit(m->running_o, warp, state == WARP_RUNNING);
  m->at_barrier_o = ws_with_bit(m->at_barrier_o, warp, state == WARP_AT_BARRIER);
  m->ending_o = ws_with_bit(m->ending_o, warp, state == WARP_ENDING);
}

static void set_states(ws_warp_table_t *m, warp_mask_t warps, warp_state_e state) {
  for (; warps; warps &= warps - 1) set_state(m, ws_lowest(warps), state);
}

// Later writes win, as in the RTL.
void ws_warp_table_tick(ws_warp_table_t *m, const start_t *start_i, lookup_t pick_i,
                        lookup_t replay_i, issue_t stop_i, issue_t paired_i,
                        const redirect_t *redirect_i, warp_mask_t resume_i,
                        warp_mask_t unfinished_i) {
  if (stop_i.valid) set_state(m, stop_i.warp, WARP_REDIRECTING);
  set_states(m, resume_i, WARP_RUNNING);
  set_states(m, m->ending_o & ~unfinished_i, WARP_IDLE);
  if (paired_i.valid) m->pc_q[paired_i.warp] = ws_next_pc(m->pc_q[paired_i.warp]);
  if (pick_i.valid) m->pc_q[pick_i.warp] = ws_next_pc(pick_i.pc);
  if (replay_i.valid) m->pc_q[replay_i.warp] = replay_i.pc;
  if (redirect_i->valid) {
    set_state(m, redirect_i->warp, redirect_i->state);
    m->pc_q[redirect_i->warp] = redirect_i->pc;
    m->path_q[redirect_i->warp] = redirect_i->path;
  }
  if (start_i && start_i->last) {
    set_state(m, start_i->warp, WARP_RUNNING);
    m->pc_q[start_i->warp] = start_i->pc;
    m->path_q[start_i->warp] = start_i->threads;
    m->contexts[start_i->warp] =
        (context_t){start_i->reg_base, {start_i->const_base[0], start_i->const_base[1]}};
  }
}
