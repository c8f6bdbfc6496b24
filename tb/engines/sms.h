// The SMs of a chip. Each is a C model, Verilated RTL, or both (twins.h). They all show the same at
// their ports, so any mix takes the same cycles.
#ifndef WS_TB_SMS_H
#define WS_TB_SMS_H

#include "tb/engines/engine.h"
#include "tb/engines/pool.h"
#include "tb/engines/twins.h"

// Runs one SM for some cycles, or until it fails, and drives its ports. It is called on any thread.
typedef void ws_driver_t(void *context, ws_twins_t *sm, uint32_t cycles);

// Some cycles that every SM runs without hearing from another.
typedef struct {
  uint64_t clock, cycle; // of the first: since reset, and as the session counts
  uint32_t cycles;
  ws_cycle_e kind;
  ws_set_t running; // the other SMs sleep through it
  ws_driver_t *driver;
  void *context;
} ws_batch_t;

struct ws_sms {
  ws_session_t *session;
  uint32_t count;
  uint64_t clock;   // cycles since reset
  ws_batch_t batch; // the latest
  ws_ports_t ports;
  ws_twins_t *twins; // by SM, and so are the next two
  ws_sm_t *models;
  ws_sightings_t *seen;
  ws_pool_t *pool;
  ws_probes_t probes;
  ws_comparer_t comparer;
  ws_observers_t observers;
  ws_set_t with_rtl;
  bool lockstep;    // whether those have a C model too
  uint32_t suspect; // the SM that failed, or else the first with RTL
};

// Those that return a bool return false after a failure, which they leave in the session.
// Close the SMs even if they did not open.
bool ws_sms_open(ws_sms_t *sms, ws_session_t *session);
void ws_sms_close(ws_sms_t *sms);
// Before the first reset.
void ws_sms_observe(ws_sms_t *sms, ws_observer_t observer);

// Leaves the SMs ready for a launch, and their inputs idle.
bool ws_sms_reset(ws_sms_t *sms);
// Runs a batch, and adds it to the session's cycles if it counts. Of several failures it reports
// the earliest, and of those the lowest SM's; the session's cycles then stand at that one.
bool ws_sms_run(ws_sms_t *sms, ws_cycle_e kind, uint32_t cycles, ws_driver_t *driver,
                void *context);

#endif
