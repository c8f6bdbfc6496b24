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

// What happened in the last cycle.
typedef struct {
  bool active;
  const memory_events_t *memory;
  const partition_events_t *partition[WS_MAX(partitions)];
} ws_counters_in_t;

static inline ready_t ws_counters_req_rdy(const ws_counters_t *m) {
  return (ready_t){!m->asked_q && !m->rsp_o.valid};
}

// The tick: first the port, which reads the counts as they were,
void ws_counters_tick(ws_counters_t *m, counter_req_t req_i, ready_t rsp_rdy_i);
// and then the counting, for this many cycles with the same events.
void ws_counters_add(ws_counters_t *m, const ws_config_t *c, const ws_counters_in_t *in,
                     uint32_t cycles);

#endif
