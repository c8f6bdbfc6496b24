// The SMs and all that lies around them, run in batches of cycles.
//
// Whatever leaves an SM takes Q cycles to reach anything else. So in a batch of up to Q cycles the
// rest of the chip runs first, on what the SMs sent before the batch. Then each SM runs the same
// cycles alone, on any host thread, with its own ends of its queues. An item in a queue bears the
// cycle in which it arrives, so the result is that of running everything a cycle at a time.
// While everything only waits, nothing leaves any SM, and so the batch is longer by that time.
#ifndef WS_TB_CHIP_H
#define WS_TB_CHIP_H

#include "tb/engines/sms.h"
#include "tb/gpc/counters.h"
#include "tb/gpc/distributor.h"
#include "tb/gpc/fabric.h"

// Keep it in place, and allocate it with its alignment.
typedef struct {
  ws_sms_t sms;
  ws_distributor_t distributor;
  ws_fabric_t fabric;
  ws_peers_t peers;
  ws_counter_reader_t counters;
  uint64_t now; // unlike the session's cycles, this includes those between launches
  bool jumps;   // whether in this batch an SM may jump over cycles in which it only waits
} ws_chip_t;

// These are for all but the SMs.
void ws_chip_connect(ws_chip_t *chip, const ws_device_options_t *options);
void ws_chip_disconnect(ws_chip_t *chip);

// The first fault that any part has seen, or NULL.
const ws_fault_site_t *ws_chip_fault(const ws_chip_t *chip);

// Runs a batch of from 1 to `most` cycles. A reading of the counters can end only in its last, and
// if the cycles count, so can a grid, and a fault be seen. Returns false if an SM has failed.
bool ws_chip_run(ws_chip_t *chip, ws_cycle_e kind, uint32_t most);

#endif
