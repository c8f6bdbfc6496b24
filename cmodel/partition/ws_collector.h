// Operand collector: a ring of entries, each gathering the operands of one uop.
#ifndef WS_COLLECTOR_H
#define WS_COLLECTOR_H

#include "cmodel/partition/ws_bank_arbiter.h"
#include "cmodel/partition/ws_operand_slot.h"

typedef struct {
  ready_t reads_rdy_o;
  bool dispatch_stays, rider_stays; // their units refuse them
  bool offering; // the RTL's candidate_o.valid; the candidate is uops_q[oldest_q]
  collector_entry_t oldest_q, next_q, newest_q;
  uint32_t used_q, complete_q;
  uop_t dispatch_q, rider_q;
  wanted_t wanted_q;
  reads_t reads_q[WS_MAX(collector_entries)];
  uop_t uops_q[WS_MAX(collector_entries)], riders_q[WS_MAX(collector_entries)];
  operands_t operands_o, rider_operands_o;
} ws_collector_t;

// What the sequencer drives.
typedef struct {
  const reads_t *reads;
  const uop_t *uop, *rider;
} ws_collector_in_t;

static inline bool ws_collector_idle(const ws_collector_t *m) {
  return !(m->used_q | m->dispatch_q.valid | m->rider_q.valid);
}

void ws_collector_eval(ws_collector_t *m, ready_t dispatch_rdy_i, ready_t rider_rdy_i);
// Call after the ticks of the register file and the units.
void ws_collector_tick(ws_collector_t *m, const ws_config_t *c, const ws_collector_in_t *in,
                       read_mask_t granted_i, ws_register_file_t *banks_i, bool leaving_i);

#endif
