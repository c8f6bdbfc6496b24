// Warp unit: shuffles, votes and special registers.
#ifndef WS_WARP_UNIT_H
#define WS_WARP_UNIT_H

#include "cmodel/exec/ws_special_registers.h"

typedef struct {
  result_t result_o;
  uop_t uop_q;
  bool far_o, full_q, sending_q, high_q;
  beat_t beat_q;
  thread_mask_t running_q, ballot_q, in_range_q;
  uint64_t clock_q;
  lanes_t a_q, result_data_o;
  lanes_t sources_q, values_q; // these have all beats, one after another
  ws_special_registers_t specials;
} ws_warp_unit_t;

static inline ready_t ws_warp_unit_uop_rdy(const ws_warp_unit_t *m) {
  return (ready_t){!m->full_q};
}

// Whether a tick without a uop would change nothing.
static inline bool ws_warp_unit_idle(const ws_warp_unit_t *m) {
  return !m->full_q && !m->uop_q.valid && !m->result_o.valid;
}

// All other outputs are registers, so there is no eval. Tick `specials` after this.
void ws_warp_unit_tick(ws_warp_unit_t *m, const ws_config_t *c, const ws_identity_t *identity_i,
                       const uop_t *uop_i, const operands_t *operands_i, ready_t result_rdy_i);

#endif
