// One SM, as its C model, its Verilated RTL, or both, compared in every cycle. A cycle touches
// nothing but this SM, so any host thread may run it.
#ifndef WS_TB_TWINS_H
#define WS_TB_TWINS_H

#include "cmodel/sm/ws_sm.h"
#include "cmodel/util/alloc.h"
#include "tb/engines/observer.h"
#include "tb/gpc/ports.h"
#include "tb/probes/agree.h"
#include "tb/probes/explain.h"
#include "tb/rtl/shim.h"

typedef struct {
  const ws_shim_t *shim; // NULL if the SM has no RTL
  ws_rig_t *rig;
  uint32_t *samples[WS_TABLES];
  ws_sm_out_t out; // kept only if there is no model
} ws_rtl_sm_t;

// The SM stops in the cycle that fails, with its model between eval and tick.
typedef struct {
  ws_failure_e kind; // NONE, MISMATCH or ASSERTION
  ws_table_e table;
  ws_difference_t difference;
  char assertion[1024]; // in Verilator's words
} ws_twins_failure_t;

struct ws_twins {
  _Alignas(WS_HOST_LINE_BYTES) uint32_t number;
  const ws_config_t *config;
  const ws_probes_t *probes;
  const ws_comparer_t *comparer;
  const ws_observers_t *observers;
  ws_sm_ports_t *ports;
  ws_sm_t *model; // NULL if the SM is RTL alone
  ws_rtl_sm_t rtl;

  // Of the cycle that is running, or else of the next.
  uint64_t clock; // cycles since reset
  uint64_t cycle; // the session's count, which stands still in hidden cycles
  ws_cycle_e kind;

  ws_twins_failure_t failure;
  ws_sightings_t *seen;
};

// Those that return a bool return false after a failure, which they leave in the SM.
// Leaves the inputs idle. The SM is ready for a launch WS_SCRUB_CYCLES later.
bool ws_twins_reset(ws_twins_t *sm);
// Starts a batch. A model that has slept catches up with the clock.
void ws_twins_begin(ws_twins_t *sm, uint64_t clock, uint64_t cycle, ws_cycle_e kind);
// Runs a cycle on ports->in, and leaves what the SM showed in it in ports->out.
bool ws_twins_cycle(ws_twins_t *sm);

// For how many cycles from now it only waits, unless an input becomes valid: 0 if it is at work, or
// must be clocked all the same, and WS_SM_FOREVER if nothing else can wake it.
static inline uint64_t ws_twins_idle_cycles(const ws_twins_t *sm) {
  const ws_sm_in_t *in = &sm->ports->in;
  if (sm->rtl.shim || in->launch_i.valid || in->mem_rsp_i.valid || in->peer_i.valid ||
      in->counter_req_i.valid)
    return 0;
  return ws_sm_idle_cycles(sm->model, sm->config);
}
// Jumps over at most that many.
void ws_twins_skip(ws_twins_t *sm, uint64_t cycles);

// Moves the SM's failure into the session, as a report.
void ws_twins_explain(const ws_twins_t *sm, ws_session_t *session);

#endif
