#include "tb/engines/sms.h"

#include <assert.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cmodel/util/alloc.h"
#include "tb/failure.h"
#include "tb/probes/layout.h"
#include "tb/rtl/build.h"

// ---- The waveform ----

static bool fail_wave(const ws_sms_t *sms) {
  return ws_failure_start(&sms->session->failure, WS_FAILURE_SETUP,
                          "cannot write the waveform %s: %s", sms->session->options.wave,
                          strerror(errno));
}

// Leaves the file as it was, or absent.
static bool can_write(const char *path) {
  bool existed = access(path, F_OK) == 0;
  FILE *file = fopen(path, "a");
  return file && fclose(file) == 0 && (existed || remove(path) == 0);
}

static bool write_layout(const ws_sms_t *sms) {
  const ws_session_t *session = sms->session;
  ws_layout_t layout = {session->options.wave, &sms->probes, .sm = sms->suspect,
                        .marker = session->failure.cycle};
  for (int table = 0; table < WS_TABLES; table++)
    layout.widths[table] = sms->shim->widths(sms->wave_rig, table);
  return ws_layout_write(&layout);
}

static void record(const ws_sms_t *sms, bool high) {
  uint64_t halves = 2 * sms->batch.cycle + 1 + high;
  sms->shim->record(sms->wave_rig, halves * WS_WAVE_CYCLE_TIME / 2);
}

// ---- Opening and closing ----

static bool open_rtl(ws_sms_t *sms) {
  const ws_device_options_t *options = &sms->session->options;
  // A bad path is to be found before a long build.
  if (options->wave && !can_write(options->wave)) return fail_wave(sms);
  sms->shim = ws_rtl_load(options->config, &sms->probes, options->wave, &sms->session->failure);
  if (!sms->shim) return false;
  if (options->wave) sms->wave_rig = sms->shim->create(options->seed);
  WS_EACH (i, &sms->with_rtl) {
    ws_rtl_sm_t *rtl = &sms->twins[i].rtl;
    rtl->shim = sms->shim;
    rtl->rig = sms->wave_rig ? sms->wave_rig : sms->shim->create(options->seed + i);
    rtl->instance = sms->shim->add(rtl->rig, i);
    for (int table = 0; table < WS_TABLES; table++)
      rtl->samples[table] = sms->shim->sample(rtl->rig, rtl->instance, table);
  }
  sms->suspect = ws_set_next(&sms->with_rtl, 0);
  sms->recording = options->wave && sms->shim->open_wave(sms->wave_rig, options->wave);
  return sms->recording || !options->wave || fail_wave(sms);
}

bool ws_sms_open(ws_sms_t *sms, ws_session_t *session) {
  const ws_device_options_t *options = &session->options;
  *sms = (ws_sms_t){.session = session,
                    .count = options->sms,
                    .with_rtl = options->rtl_sms,
                    .lockstep = options->engine == WS_ENGINE_LOCKSTEP,
                    .twins = ws_alloc_aligned(options->sms, sizeof *sms->twins),
                    .models = ws_alloc_aligned(options->sms, sizeof *sms->models),
                    .seen = ws_alloc(options->sms, sizeof *sms->seen)};
  bool all_rtl = options->engine != WS_ENGINE_MODEL && ws_set_is_empty(&options->rtl_sms);
  for (uint32_t i = 0; i < sms->count; i++) {
    if (all_rtl) ws_set_add(&sms->with_rtl, i);
    bool has_model = sms->lockstep || !ws_set_has(&sms->with_rtl, i);
    sms->twins[i] = (ws_twins_t){.number = i,
                                 .config = &session->config,
                                 .probes = &sms->probes,
                                 .observers = &sms->observers,
                                 .ports = &sms->ports.sm[i],
                                 .model = has_model ? &sms->models[i] : NULL,
                                 .seen = &sms->seen[i]};
  }
  if (options->engine != WS_ENGINE_RTL) session->models = sms->models;
  uint32_t threads = options->threads < sms->count ? options->threads : sms->count;
  sms->pool = ws_pool_create(options->wave ? 1 : threads);
  ws_probes_init(&sms->probes, &session->config);
  return options->engine == WS_ENGINE_MODEL || open_rtl(sms);
}

void ws_sms_observe(ws_sms_t *sms, ws_observer_t observer) {
  ws_observers_t *observers = &sms->observers;
  assert(observers->count < WS_MOST_OBSERVERS);
  observers->list[observers->count++] = observer;
  observers->every_cycle |= observer.every_cycle;
  observers->rtl_probes |= observer.rtl_probes;
}

void ws_sms_close(ws_sms_t *sms) {
  WS_EACH_OBSERVER (o, &sms->observers, close) o->close(o->self, sms);
  if (sms->recording) write_layout(sms); // again, now that the marker has a place
  if (sms->wave_rig) sms->shim->destroy(sms->wave_rig);
  for (uint32_t i = 0; !sms->wave_rig && i < sms->count; i++)
    if (sms->twins[i].rtl.rig) sms->shim->destroy(sms->twins[i].rtl.rig);
  ws_pool_destroy(sms->pool);
  ws_probes_free(&sms->probes);
  free(sms->twins);
  free(sms->models);
  free(sms->seen);
}

// ---- A batch ----

static void run_one(void *self, uint32_t number) {
  ws_sms_t *sms = self;
  const ws_batch_t *batch = &sms->batch;
  ws_twins_t *sm = &sms->twins[number];
  ws_twins_begin(sm, batch->clock, batch->cycle, batch->kind);
  batch->driver(batch->context, sm, batch->cycles);
}

// Verilator records all of its SMs at once, so this is for a batch of one cycle.
static void run_recorded(ws_sms_t *sms) {
  WS_EACH (i, &sms->with_rtl) ws_twins_fall(&sms->twins[i]);
  record(sms, false);
  WS_EACH (i, &sms->batch.running) run_one(sms, i);
  record(sms, true);
}

// An SM that has had no block and no answer for this long has ended its last prefetch, and its
// sweep of L1's tags. Only its clock still moves.
static void let_sleep(ws_sms_t *sms) {
  uint32_t settled = 256 + ws_bit(ws_l1_set_bits(&sms->session->config));
  WS_EACH (i, &sms->ports.awake) {
    sms->ports.sm[i].quiet += sms->batch.cycles;
    if (sms->ports.sm[i].quiet > settled) ws_set_remove(&sms->ports.awake, i);
  }
}

static const ws_twins_t *first_to_fail(const ws_sms_t *sms) {
  const ws_twins_t *first = NULL;
  WS_EACH (i, &sms->with_rtl) {
    const ws_twins_t *sm = &sms->twins[i];
    if (sm->failure.kind && (!first || sm->clock < first->clock)) first = sm;
  }
  return first;
}

static bool fail(ws_sms_t *sms, const ws_twins_t *sm) {
  sms->suspect = sm->number;
  ws_twins_explain(sm, sms->session);
  return false;
}

// The RTL and the models beside it are clocked even while they sleep.
bool ws_sms_run(ws_sms_t *sms, ws_cycle_e kind, uint32_t cycles, ws_driver_t *driver,
                void *context) {
  ws_device_totals_t *totals = &sms->session->totals;
  bool counted = kind == WS_CYCLE_COUNTED;
  sms->batch = (ws_batch_t){
      sms->clock, totals->cycles, cycles, kind, ws_set_union(&sms->ports.awake, &sms->with_rtl),
      driver,     context};
  if (counted && sms->recording)
    run_recorded(sms);
  else
    ws_pool_run(sms->pool, &sms->batch.running, run_one, sms);
  let_sleep(sms);

  const ws_twins_t *failed = first_to_fail(sms);
  uint64_t completed = failed ? failed->clock - sms->clock : cycles;
  sms->clock += completed;
  totals->cycles += counted ? completed : 0;
  totals->cycles_compared += counted && sms->lockstep ? completed : 0;
  bool passed = !failed || fail(sms, failed);
  WS_EACH_OBSERVER (o, &sms->observers, gather) passed &= o->gather(o->self, sms);
  return passed;
}

static void drive_nothing(void *unused, ws_twins_t *sm, uint32_t cycles) {
  (void)unused;
  while (cycles && ws_twins_cycle(sm)) cycles--;
}

bool ws_sms_reset(ws_sms_t *sms) {
  WS_EACH_OBSERVER (o, &sms->observers, reset) o->reset(o->self, sms);
  sms->clock = 0;
  sms->ports.awake = (ws_set_t){0};
  for (ws_twins_t *sm = sms->twins; sm < sms->twins + sms->count; sm++)
    if (!ws_twins_reset(sm)) return fail(sms, sm);
  if (!ws_sms_run(sms, WS_CYCLE_HIDDEN, WS_SCRUB_CYCLES, drive_nothing, NULL)) return false;
  ws_pool_take_seconds(sms->pool); // not the time of any launch
  return !sms->recording || write_layout(sms) || fail_wave(sms);
}
