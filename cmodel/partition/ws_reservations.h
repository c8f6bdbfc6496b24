// Reservations: books the result bus for the lane units, and wakes the scoreboard early.
#ifndef WS_RESERVATIONS_H
#define WS_RESERVATIONS_H

#include "cmodel/pkg/ws_partition_pkg.h"

enum { WS_HORIZON = 64 }; // a power of two, beyond the longest latency

typedef struct {
  bool leaving; // the candidate is valid, and the RTL's candidate_rdy_o is set
  wake_t wake_o;
  uint8_t wake_in, passes; // cycles
  uint64_t needed, booked_q;
  ws_rests_t rests;
  uint8_t now;
  wake_t wakes_q[WS_HORIZON]; // a ring, where the RTL shifts
} ws_reservations_t;

// Every rest and every wake ends before its result's cycle.
static inline bool ws_reservations_idle(const ws_reservations_t *m) { return !m->booked_q; }

// candidate_i is NULL when there is none.
void ws_reservations_eval(ws_reservations_t *m, const ws_config_t *c, const uop_t *candidate_i);
void ws_reservations_tick(ws_reservations_t *m, const uop_t *candidate_i);

#endif
