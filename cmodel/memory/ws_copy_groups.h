// Counts each warp's groups of copies, and keeps the ticket of a DEPBAR that has to wait.
#ifndef WS_COPY_GROUPS_H
#define WS_COPY_GROUPS_H

#include "cmodel/memory/ws_memory_pkg.h"

typedef struct {
  uint16_t groups_q[WS_SM_WARPS];
  uint64_t waiting_q;
  struct {
    uint8_t pending;
    ticket_t ticket;
  } waiters_q[WS_SM_WARPS];
} ws_copy_groups_t;

// Call as a wait or a commit goes into the banks. Returns the ticket to answer with.
static inline ticket_t ws_copy_groups_tick(ws_copy_groups_t *m, const ws_config_t *c,
                                           const lsu_job_t *job_i) {
  uint32_t warp = ws_sm_warp(c, job_i->step.partition, job_i->ticket.warp);
  uint64_t bit = UINT64_C(1) << warp;
  ticket_t ticket = job_i->ticket;
  if (job_i->kind == LSU_WAIT && m->groups_q[warp] > job_i->pending) {
    m->waiting_q |= bit;
    m->waiters_q[warp].pending = job_i->pending;
    m->waiters_q[warp].ticket = ticket;
    ticket.tracked = false;
  } else if (job_i->kind == LSU_COMMIT && !job_i->step.last) {
    m->groups_q[warp]++;
  } else if (job_i->kind == LSU_COMMIT) {
    m->groups_q[warp]--;
    if ((m->waiting_q & bit) && m->groups_q[warp] == m->waiters_q[warp].pending) {
      m->waiting_q &= ~bit;
      ticket = m->waiters_q[warp].ticket;
    }
  }
  return ticket;
}

#endif
