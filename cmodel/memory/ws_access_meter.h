// Measures how well accesses fit the hardware, for the counters.
#ifndef WS_ACCESS_METER_H
#define WS_ACCESS_METER_H

#include "cmodel/memory/ws_memory_pkg.h"

typedef struct {
  bool any_global_q, any_shared_q;
  uint8_t sectors_q;
  uint16_t bytes_q;
  uint64_t row_q;
} ws_access_meter_t;

// Call when the notes say that the pass is fresh. In other cycles the events are zeros.
access_events_t ws_access_meter_tick(ws_access_meter_t *m, const ws_config_t *c,
                                     pass_notes_t notes_i, const lsu_pass_t *pass_i,
                                     const lsu_others_t *others_i);

#endif
