// The queue of launches, the cycle limit and the ends of reports: what all engines have in common.
#include "tb/device.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "cmodel/util/alloc.h"
#include "tb/aftermath.h"
#include "tb/check/check.h"
#include "tb/engines/engine.h"
#include "tb/failure.h"
#include "tb/inspect.h"
#include "tb/reference/reference.h"

struct ws_device {
  ws_session_t session;
  const ws_engine_ops_t *ops;
  void *engine;
  ws_check_t *check;         // NULL without --check
  ws_reference_t *reference; // NULL unless results are checked against func
  ws_launch_t *first, *last; // waiting
};

const char *ws_engine_name(ws_engine_e engine) {
  static const char *const names[WS_ENGINES] = {"func", "model", "rtl", "lockstep", "board"};
  return names[engine];
}

static bool check_options(const ws_device_options_t *o, ws_failure_t *failure) {
  if (o->sms < 1 || o->sms > WS_DEVICE_MAX_SMS)
    return ws_failure_start(failure, WS_FAILURE_SETUP, "--sms %u: it must be from 1 to %d", o->sms,
                            WS_DEVICE_MAX_SMS);
  uint32_t beyond = ws_set_next(&o->rtl_sms, o->sms);
  if (beyond < WS_SET_SIZE)
    return ws_failure_start(failure, WS_FAILURE_SETUP,
                            "--rtl-sms names SM %u, but with --sms %u they are numbered 0 to %u",
                            beyond, o->sms, o->sms - 1);
  if (o->stalls > WS_DEVICE_MAX_STALLS)
    return ws_failure_start(failure, WS_FAILURE_SETUP, "--stalls %u: it must be from 0 to %d",
                            o->stalls, WS_DEVICE_MAX_STALLS);
  if (o->engine == WS_ENGINE_BOARD && !o->board)
    return ws_failure_start(failure, WS_FAILURE_SETUP,
                            "only `warpstep run` can use --engine board");
  bool has_rtl = o->engine == WS_ENGINE_RTL || o->engine == WS_ENGINE_LOCKSTEP;
  if (!has_rtl && (o->rtl_dir || !ws_set_is_empty(&o->rtl_sms)))
    return ws_failure_start(failure, WS_FAILURE_SETUP,
                            "%s the RTL, which --engine %s does not run; use rtl or lockstep",
                            o->rtl_dir ? "--rtl replaces" : "--rtl-sms chooses where to run",
                            ws_engine_name(o->engine));
  if (o->wave && o->engine == WS_ENGINE_FUNC)
    return ws_failure_start(failure, WS_FAILURE_SETUP,
                            "--wave records a pipeline, which --engine func does not have");
  return true;
}

ws_device_t *ws_device_create(const ws_device_options_t *options, ws_failure_t *failure) {
  if (!check_options(options, failure)) return NULL;
  ws_device_t *device = ws_alloc(1, sizeof *device);
  ws_session_t *session = &device->session;
  session->config = *options->config;
  session->options = *options;
  session->options.config = &session->config;
  device->ops = options->engine == WS_ENGINE_FUNC ? &ws_func_engine : &ws_gpc_engine;
  if (device->ops == &ws_gpc_engine && (options->some_untimed || options->sample_percent))
    device->ops = &ws_hybrid_engine;
  if (options->engine == WS_ENGINE_BOARD) device->ops = &ws_board_engine;
  device->engine = device->ops->create(session);
  if (device->engine && options->check) device->check = ws_check_create(session);
  if (device->engine && options->against_func) device->reference = ws_reference_create(session);
  if (device->engine && session->failure.kind) ws_aftermath(session);
  if (device->engine) return device;
  *failure = session->failure;
  free(device);
  return NULL;
}

bool ws_device_finish(ws_device_t *device, ws_failure_t *failure) {
  ws_failure_t *late = &device->session.failure;
  late->kind = WS_FAILURE_NONE;
  device->ops->destroy(device->engine);
  ws_check_destroy(device->check);
  ws_reference_destroy(device->reference);
  bool written = late->kind == WS_FAILURE_NONE;
  if (!written && failure) *failure = *late;
  free(device);
  return written;
}

void ws_device_destroy(ws_device_t *device) {
  if (device) ws_device_finish(device, NULL);
}

void ws_device_submit(ws_device_t *device, ws_launch_t *launch) {
  launch->done = launch->overlapped = launch->cut_short = false;
  launch->draining = launch->estimated = false;
  launch->cycles = launch->blocks_started = launch->blocks_ended = launch->timed_blocks = 0;
  launch->next = NULL;
  for (int i = 0; i < WS_DEVICE_COUNTERS; i++) launch->counters[i] = 0;
  *(device->first ? &device->last->next : &device->first) = launch;
  device->last = launch;
}

// As under a profiler, a launch that must find the caches empty, or be checked, runs alone.
uint32_t ws_device_concurrency(const ws_device_t *device) {
  const ws_device_options_t *o = &device->session.options;
  if (o->engine == WS_ENGINE_BOARD || device->ops == &ws_hybrid_engine) return 1;
  return o->engine == WS_ENGINE_FUNC || o->cold || o->check ? 1 : o->config->concurrent_kernels;
}

void ws_device_note_write(ws_device_t *device, uint64_t address, uint64_t size) {
  if (device->ops->note_write) device->ops->note_write(device->engine, address, size);
}

const ws_failure_t *ws_device_expose(ws_device_t *device, uint64_t address, uint64_t size,
                                     bool overwrites) {
  bool exposed =
      !device->ops->expose || device->ops->expose(device->engine, address, size, overwrites);
  return exposed ? NULL : &device->session.failure;
}

ws_device_totals_t ws_device_totals(const ws_device_t *device) { return device->session.totals; }

const ws_sm_t *ws_device_model(const ws_device_t *device, uint32_t sm) {
  const ws_sm_t *models = device->session.models;
  return models ? &models[sm] : NULL;
}

// ---- Failures ----

static bool has_code_at(const ws_launch_t *launch, uint64_t pc) {
  return launch->program && (pc - launch->code_base) / WS_INSN_BYTES < launch->program->code_count;
}

// Of one program's kernels, that is the last to start at or before it.
const ws_launch_t *ws_launch_at(const ws_session_t *session, uint64_t pc) {
  const ws_launch_t *best = session->running[0];
  for (uint32_t i = 1; i < session->running_count; i++) {
    const ws_launch_t *launch = session->running[i];
    if (has_code_at(launch, pc) && (!has_code_at(best, pc) || pc - launch->pc < pc - best->pc))
      best = launch;
  }
  return best;
}

static bool is_final(ws_failure_e kind) {
  return kind != WS_FAILURE_NONE && kind != WS_FAILURE_FAULT && kind != WS_FAILURE_RESOURCES;
}

// ---- Running ----

static bool start_next(ws_device_t *device) {
  ws_session_t *session = &device->session;
  session->launch = session->running[session->running_count++] = device->first;
  device->first = device->first->next;
  session->launch->start_cycle = session->totals.cycles;
  for (uint32_t i = 0; session->running_count > 1 && i < session->running_count; i++)
    session->running[i]->overlapped = true;
  if (device->reference) ws_reference_rehearse(device->reference);
  return (!device->check || ws_check_launch(device->check)) && device->ops->start(device->engine);
}

static void forget_done(ws_session_t *session) {
  uint32_t kept = 0;
  for (uint32_t i = 0; i < session->running_count; i++)
    if (!session->running[i]->done) session->running[kept++] = session->running[i];
  session->running_count = kept;
  session->launch = kept ? session->running[kept - 1] : NULL;
}

static bool run_launches(ws_device_t *device, uint64_t cycles) {
  ws_session_t *session = &device->session;
  while (device->first && session->running_count < ws_device_concurrency(device))
    if (!start_next(device)) return false;
  uint64_t limit = session->options.max_cycles ? session->options.max_cycles : UINT64_MAX;
  uint64_t now = session->totals.cycles, left = now < limit ? limit - now : 0;
  if (!device->ops->run(device->engine, cycles < left ? now + cycles : limit)) return false;
  if (device->reference && !ws_reference_compare(device->reference)) return false;
  forget_done(session);
  return !session->running_count || session->totals.cycles < limit ||
         ws_failure_start(&session->failure, WS_FAILURE_CYCLE_LIMIT,
                          "kernel %s is still running at the cycle limit (--max-cycles %" PRIu64
                          ")",
                          session->running[0]->name, limit);
}

static void drop_waiting(ws_device_t *device) {
  for (; device->first; device->first = device->first->next) device->first->done = true;
}

static void abandon_launches(ws_device_t *device) {
  ws_session_t *session = &device->session;
  device->ops->abandon(device->engine);
  if (device->reference) ws_reference_abandon(device->reference);
  ws_aftermath(session);
  for (uint32_t i = 0; i < session->running_count; i++)
    session->running[i]->done = session->running[i]->cut_short = true;
  drop_waiting(device);
  forget_done(session);
}

// A board's counters are read twice a second anyway, and its link is slow.
void ws_device_interrupt(ws_device_t *device) {
  if (device->session.launch && !device->session.options.board)
    device->ops->abandon(device->engine);
}

static double seconds_on(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

const ws_failure_t *ws_device_advance(ws_device_t *device, uint64_t cycles) {
  ws_session_t *session = &device->session;
  if (is_final(session->failure.kind)) {
    drop_waiting(device);
    return &session->failure;
  }
  session->failure.kind = WS_FAILURE_NONE;
  if (!session->launch && !device->first) return NULL;

  double cpu = seconds_on(CLOCK_THREAD_CPUTIME_ID), wall = seconds_on(CLOCK_MONOTONIC);
  bool passed = run_launches(device, cycles);
  session->totals.cpu_seconds += seconds_on(CLOCK_THREAD_CPUTIME_ID) - cpu;
  session->totals.wall_seconds += seconds_on(CLOCK_MONOTONIC) - wall;
  if (passed) return NULL;
  abandon_launches(device);
  return &session->failure;
}
