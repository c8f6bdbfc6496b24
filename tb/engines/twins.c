#include "tb/engines/twins.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cmodel/util/alloc.h"
#include "tb/failure.h"

enum { RESET_CYCLES = 2 };

// ---- The RTL ----

static bool set_clock(ws_twins_t *sm, bool high, ws_shim_controls_t controls) {
  const char *said = sm->rtl.shim->clock(sm->rtl.rig, high, controls);
  if (!said) return true;
  sm->failure.kind = WS_FAILURE_ASSERTION;
  snprintf(sm->failure.assertion, sizeof sm->failure.assertion, "%s", said);
  return false;
}

static bool fall(ws_twins_t *sm, ws_shim_controls_t controls) {
  ws_sample_pack(&sm->probes->table[WS_TABLE_INPUTS], &sm->ports->in,
                 sm->rtl.samples[WS_TABLE_INPUTS]);
  return set_clock(sm, false, controls);
}

static ws_shim_controls_t controls_of(const ws_twins_t *sm) {
  return (ws_shim_controls_t){.running = true,
                              .compare = sm->model || sm->observers->rtl_probes,
                              .inspect = sm->kind == WS_CYCLE_WATCHED};
}

static bool cycle_rtl(ws_twins_t *sm) {
  ws_shim_controls_t controls = controls_of(sm);
  if (!fall(sm, controls) || !set_clock(sm, true, controls)) return false;
  if (sm->model) return true;
  const ws_probe_table_t *tables = sm->probes->table;
  ws_sample_unpack(&tables[WS_TABLE_OUTPUTS], sm->rtl.samples[WS_TABLE_OUTPUTS], &sm->rtl.out);
  if (controls.inspect)
    ws_sightings_add(sm->seen, &tables[WS_TABLE_INSIDE], sm->rtl.samples[WS_TABLE_INSIDE]);
  return true;
}

// ---- The model ----

static void watch_model(ws_twins_t *sm) {
  const ws_probe_table_t *table = &sm->probes->table[WS_TABLE_INSIDE];
  uint32_t *sample = ws_alloc(table->words, sizeof *sample);
  ws_sample_pack(table, sm->model, sample);
  ws_sightings_add(sm->seen, table, sample);
  free(sample);
}

// A model that has never run does not start out idle.
static void catch_up(ws_twins_t *sm) {
  const ws_sm_in_t nothing = {.sm_id_i = (uint8_t)sm->number};
  for (uint64_t behind; (behind = sm->clock - sm->model->clock_q);) {
    uint64_t idle = ws_sm_idle_cycles(sm->model, sm->config);
    if (idle) {
      ws_sm_skip(sm->model, sm->config, idle < behind ? idle : behind);
    } else {
      ws_sm_eval(sm->model, sm->config);
      ws_sm_tick(sm->model, sm->config, &nothing);
    }
  }
}

// ---- Lockstep ----

static const void *state_of(const ws_twins_t *sm, ws_table_e table) {
  return table == WS_TABLE_OUTPUTS ? (const void *)&sm->model->out : sm->model;
}

static bool agree(ws_twins_t *sm, ws_table_e table) {
  ws_difference_t difference =
      ws_sample_compare(&sm->probes->table[table], sm->rtl.samples[table], state_of(sm, table));
  if (difference.probe == WS_NO_PROBE) return true;
  sm->failure = (ws_twins_failure_t){WS_FAILURE_MISMATCH, table, difference, ""};
  return false;
}

// Verilator says "[0] %Error: ws_x.sv:12: Assertion failed in sm0.ws_wrapper.u_sm.Name: ...".
static void explain_assertion(const ws_twins_t *sm, ws_session_t *session) {
  const char *label = strstr(sm->failure.assertion, "%Error: ");
  const char *text = label ? label + strlen("%Error: ") : sm->failure.assertion;
  ws_failure_start(&session->failure, WS_FAILURE_ASSERTION,
                   "an RTL assertion fails at cycle %" PRIu64 " in sm%u\n  %.*s", sm->cycle,
                   sm->number, (int)strcspn(text, "\n"), text);
  ws_explain_kernels(session);
}

void ws_twins_explain(const ws_twins_t *sm, ws_session_t *session) {
  ws_table_e table = sm->failure.table;
  if (sm->failure.kind == WS_FAILURE_ASSERTION)
    explain_assertion(sm, session);
  else
    ws_explain_mismatch(session, sm->number, &sm->probes->table[table], sm->failure.difference,
                        sm->rtl.samples[table], state_of(sm, table));
  session->failure.timed = true;
  session->failure.sm = sm->number;
}

// ---- Running ----

bool ws_twins_reset(ws_twins_t *sm) {
  // A model that never woke costs no memory.
  if (sm->model && sm->model->clock_q) memset(sm->model, 0, sizeof *sm->model);
  *sm->ports = (ws_sm_ports_t){.in.sm_id_i = (uint8_t)sm->number,
                               .out = sm->model ? &sm->model->out : &sm->rtl.out};
  sm->clock = 0;
  const ws_shim_controls_t in_reset = {.running = false};
  for (int cycle = 0; sm->rtl.shim && cycle < RESET_CYCLES; cycle++)
    if (!fall(sm, in_reset) || !set_clock(sm, true, in_reset)) return false;
  return true;
}

void ws_twins_begin(ws_twins_t *sm, uint64_t clock, uint64_t cycle, ws_cycle_e kind) {
  sm->clock = clock;
  sm->cycle = cycle;
  sm->kind = kind;
  if (sm->model) catch_up(sm);
  WS_EACH_OBSERVER (o, sm->observers, begin) o->begin(o->self, sm);
}

static void count_cycles(ws_twins_t *sm, uint64_t cycles) {
  sm->clock += cycles;
  if (sm->kind == WS_CYCLE_COUNTED) sm->cycle += cycles;
}

bool ws_twins_cycle(ws_twins_t *sm) {
  bool passed = !sm->rtl.shim || cycle_rtl(sm);
  if (sm->model) ws_sm_eval(sm->model, sm->config);
  if (passed && sm->model && sm->rtl.shim &&
      !ws_samples_agree(sm->comparer, sm->rtl.samples, sm->model))
    passed = agree(sm, WS_TABLE_INSIDE) && agree(sm, WS_TABLE_OUTPUTS);
  WS_EACH_OBSERVER (o, sm->observers, cycle) o->cycle(o->self, sm);
  if (!passed) return false;

  if (sm->model && sm->kind == WS_CYCLE_WATCHED) watch_model(sm);
  if (sm->model) ws_sm_tick(sm->model, sm->config, &sm->ports->in);
  count_cycles(sm, 1);
  return true;
}

void ws_twins_skip(ws_twins_t *sm, uint64_t cycles) {
  ws_sm_skip(sm->model, sm->config, cycles);
  count_cycles(sm, cycles);
}
