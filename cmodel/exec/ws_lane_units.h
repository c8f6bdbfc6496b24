// The five fixed-latency units of a partition: the twin of rtl/exec/ws_lane_units.sv.
// A beat is computed at once, when its last step arrives, and waits in a ring until it is due.
#ifndef WS_LANE_UNITS_H
#define WS_LANE_UNITS_H

#include "cmodel/pkg/ws_partition_pkg.h"

enum { WS_LANE_RING = 64 }; // a power of two, above the longest latency

typedef struct {
  result_t result_o;     // `pred` is zero for inactive lanes, and if pd is not written
  uint8_t now;           // the ring's next slot; it moves only while results are pending
  uint64_t pending;      // the places of `data` that hold a result
  lanes_t result_data_o; // defined in active lanes; zero if there is no result
  operands_t low_q;      // step 0 of an instruction with 64-bit sources
  struct {
    result_t result;
    uint8_t place;
  } ring[WS_LANE_RING];
  lanes_t data[WS_LANE_RING]; // the lowest free place is taken, so few are ever used
} ws_lane_units_t;

// All outputs are registers, so there is no eval.
void ws_lane_units_tick(ws_lane_units_t *m, const ws_config_t *config, const uop_t *uop_i,
                        const operands_t *operands_i);

// Whether a tick without a uop would change nothing.
static inline bool ws_lane_units_idle(const ws_lane_units_t *m) {
  return m->pending == 0 && !m->result_o.valid;
}

#endif
