// The performance counters of counters.def, and the port that reads them. The RTL keeps a count in
// two parts, but a read always gives the whole, so here it is one number.
#ifndef WS_COUNTERS_H
#define WS_COUNTERS_H

#include "cmodel/pkg/ws_partition_pkg.h"
#include "cmodel/sm/ws_sm_ports.h"

typedef struct {
  counter_rsp_t rsp_o;
  bool asked_q;
  uint8_t read_row_q;
  uint32_t counts_q[WS_COUNTERS];
} ws_counters_t;

static inline ready_t ws_counters_req_rdy(const ws_counters_t *m) {
  return (ready_t){!m->asked_q && !m->rsp_o.valid};
}

// The tick: first the port, which reads the counts as they were,
void ws_counters_tick(ws_counters_t *m, counter_req_t req_i, ready_t rsp_rdy_i);
// and then the counting of the last cycle's events, for this many cycles with the same: the SM's,
// and each partition's. Only a partition that has no events but its warps' waiting can repeat them.
void ws_counters_add(ws_counters_t *m, bool active_i, const memory_events_t *memory_i,
                     uint32_t cycles);
void ws_counters_add_partition(ws_counters_t *m, const partition_events_t *events_i,
                               uint32_t cycles);

#endif
