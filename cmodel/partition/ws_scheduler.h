// Warp scheduler: issues from a warp that has no hazard and whose unit has room.
#ifndef WS_SCHEDULER_H
#define WS_SCHEDULER_H

#include "cmodel/partition/ws_guard_link.h"
#include "cmodel/partition/ws_policy.h"

typedef struct {
  issue_t issue_o;
  warp_mask_t unordered_o; // the warps whose accesses_q is not 0
  warp_mask_t eligible_o, guarded_o, queueing_o;
  bool paired_o;
  uint8_t unit;
  uint8_t tensor_pending_q;
  ws_rests_t rests;
  uint8_t accesses_q[WS_MAX(warps)];
  ws_policy_t policy;
} ws_scheduler_t;

// Whether a tick with no input would change nothing.
static inline bool ws_scheduler_idle(const ws_scheduler_t *m) {
  return !m->eligible_o && !m->rests.resting;
}

void ws_scheduler_eval(ws_scheduler_t *m, const ws_config_t *c, const heads_t *head_i,
                       const ws_guard_link_t *fresh_i, unit_mask_t room_i, uint8_t tensor_room_i,
                       ready_t issue_rdy_i);
void ws_scheduler_tick(ws_scheduler_t *m, const ws_config_t *c, issue_t started_i,
                       bool tensor_took_i, issue_t ordered_i);

#endif
