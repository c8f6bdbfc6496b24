// The SMs, as the rest of the chip sees them.
#ifndef WS_TB_PORTS_H
#define WS_TB_PORTS_H

#include "cmodel/sm/ws_sm_ports.h"
#include "cmodel/util/alloc.h"
#include "tb/device.h"

// After a cycle, `out` is what the SM showed in it, and `in` is to be changed for the next.
typedef struct {
  _Alignas(WS_HOST_LINE_BYTES) ws_sm_in_t in;
  const ws_sm_out_t *out;
} ws_sm_ports_t;

// An SM that has nothing to do is asleep, and nobody looks at its ports. Whoever has
// something for an SM wakes it, and keeps it awake for as long as it may answer.
typedef struct {
  ws_set_t awake;
  ws_sm_ports_t sm[WS_DEVICE_MAX_SMS];
} ws_ports_t;

static inline void ws_ports_wake(ws_ports_t *ports, uint32_t sm) { ws_set_add(&ports->awake, sm); }

#endif
