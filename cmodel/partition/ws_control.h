// Control unit: branches, exits, convergence barriers, and a warp's side of block barriers.
#ifndef WS_CONTROL_H
#define WS_CONTROL_H

#include "cmodel/partition/ws_parked_threads.h"

typedef enum {
  WS_CONTROL_GATHER,
  WS_CONTROL_DECIDE,
  WS_CONTROL_SAVE,
  WS_CONTROL_PARK,
  WS_CONTROL_CHOOSE,
  WS_CONTROL_JOIN,
  WS_CONTROL_READY,
  WS_CONTROL_GROUP,
  WS_CONTROL_RELEASE,
  WS_CONTROL_FINISH
} ws_control_phase_e;

typedef struct {
  thread_mask_t ready, converging, syncing, at_bar, yielded;
  bar_t bar;
} ws_sets_t;

typedef struct {
  ws_control_phase_e phase_q;
  redirect_t redirect_o;
  result_t result_o;
  arrival_t arrival_q;
  fault_t fault_q;
  uop_t uop_q;
  thread_mask_t threads_q, path_q, parking_q, unchecked_q, named_q;
  uint32_t a_q;
  uint8_t expected_q, votes_q;
  pc_t pc_q, parking_pc_q;
  beat_t beat_q;
  ws_sets_t sets_q;
  warp_state_e state_q;
  bool arriving_q;
  lanes_t result_data_o;
  ws_sets_t sets[WS_MAX(warps)];
  thread_mask_t absent[WS_MAX(warps)][WS_BARRIERS];
  ws_parked_threads_t parked;
} ws_control_t;

static inline ready_t ws_control_uop_rdy(const ws_control_t *m) {
  return (ready_t){m->phase_q == WS_CONTROL_GATHER};
}

static inline bool ws_control_branch(const ws_control_t *m) {
  return m->phase_q == WS_CONTROL_DECIDE && m->uop_q.opcode == WS_OP_BRA;
}
static inline bool ws_control_divergent(const ws_control_t *m) {
  return ws_control_branch(m) && m->threads_q && m->path_q & ~m->threads_q;
}

// Whether a tick without a uop would change nothing.
static inline bool ws_control_idle(const ws_control_t *m) {
  return m->phase_q == WS_CONTROL_GATHER && !m->arrival_q.valid;
}

void ws_control_eval(ws_control_t *m, const ws_config_t *c);
void ws_control_tick(ws_control_t *m, const ws_config_t *c, const uop_t *uop_i,
                     const operands_t *operands_i, const thread_mask_t *path_i,
                     ready_t arrival_rdy_i, ready_t result_rdy_i);

#endif
