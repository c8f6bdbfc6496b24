#include "tb/engines/sms.h"

#include <assert.h>
#include <stdlib.h>

#include "cmodel/util/alloc.h"
#include "tb/debug/journal.h"
#include "tb/rtl/build.h"
#include "tb/trace/trace.h"
#include "tb/waves/postmortem.h"
#include "tb/waves/stream.h"

// ---- Opening and closing ----

static bool open_rtl(ws_sms_t *sms) {
  const ws_device_options_t *options = &sms->session->options;
  const ws_shim_t *shim = ws_rtl_load(options, &sms->probes, &sms->session->failure);
  if (!shim) return false;
  WS_EACH (i, &sms->with_rtl) {
    ws_rtl_sm_t *rtl = &sms->twins[i].rtl;
    rtl->shim = shim;
    rtl->rig = shim->create(i, options->seed + i);
    for (int table = 0; table < WS_TABLES; table++)
      rtl->samples[table] = shim->sample(rtl->rig, table);
  }
  sms->suspect = ws_set_next(&sms->with_rtl, 0);
  return true;
}

bool ws_sms_open(ws_sms_t *sms, ws_session_t *session) {
  const ws_device_options_t *options = &session->options;
  *sms = (ws_sms_t){.session = session,
                    .count = options->sms,
                    .with_rtl = options->rtl_sms,
                    .lockstep = options->engine == WS_ENGINE_LOCKSTEP,
                    .twins = ws_alloc_aligned(options->sms, sizeof *sms->twins),
                    .models = ws_alloc_pages(options->sms, sizeof *sms->models),
                    .seen = ws_alloc(options->sms, sizeof *sms->seen)};
  bool all_rtl = options->engine != WS_ENGINE_MODEL && ws_set_is_empty(&options->rtl_sms);
  for (uint32_t i = 0; i < sms->count; i++) {
    if (all_rtl) ws_set_add(&sms->with_rtl, i);
    bool has_model = sms->lockstep || !ws_set_has(&sms->with_rtl, i);
    sms->twins[i] = (ws_twins_t){.number = i,
                                 .config = &session->config,
                                 .probes = &sms->probes,
                                 .comparer = &sms->comparer,
                                 .observers = &sms->observers,
                                 .ports = &sms->ports.sm[i],
                                 .model = has_model ? &sms->models[i] : NULL,
                                 .seen = &sms->seen[i]};
  }
  if (options->engine != WS_ENGINE_RTL) session->models = sms->models;
  uint32_t threads = options->threads < sms->count ? options->threads : sms->count;
  sms->pool = ws_pool_create(threads);
  ws_probes_init(&sms->probes, &session->config);
  sms->comparer = ws_comparer_make(&sms->probes, &session->config);
  if (options->journal) ws_sms_observe(sms, ws_journal_observer(options->journal));
  if (options->wave && !ws_wave_stream_check(session)) return false;
  if (options->engine != WS_ENGINE_MODEL && !open_rtl(sms)) return false;
  if (options->wave && !ws_wave_stream_open(sms)) return false;
  if (options->out_dir && !options->no_replay) ws_postmortem_open(sms);
  if (options->trace) ws_sms_observe(sms, ws_trace_observer(options->trace));
  if (options->observer) ws_sms_observe(sms, *options->observer);
  return true;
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
  for (ws_twins_t *sm = sms->twins; sm < sms->twins + sms->count; sm++)
    if (sm->rtl.rig) sm->rtl.shim->destroy(sm->rtl.rig);
  ws_pool_destroy(sms->pool);
  ws_comparer_free(&sms->comparer);
  ws_probes_free(&sms->probes);
  free(sms->twins);
  ws_free_pages(sms->models, sms->count, sizeof *sms->models);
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

// Whoever has anything for an SM, or awaits anything of it, wakes it again.
static void let_sleep(ws_sms_t *sms) {
  WS_EACH (i, &sms->ports.awake) {
    const ws_twins_t *sm = &sms->twins[i];
    if (sm->rtl.shim || ws_twins_idle_cycles(sm) == WS_SM_FOREVER)
      ws_set_remove(&sms->ports.awake, i);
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
  enum { BETWEEN_LOOKS = WS_SCRUB_CYCLES / 32 }; // many RTL SMs take a minute over the whole
  while (sms->clock < WS_SCRUB_CYCLES && !ws_is_stopping(&sms->session->options))
    if (!ws_sms_run(sms, WS_CYCLE_HIDDEN, BETWEEN_LOOKS, drive_nothing, NULL)) return false;
  ws_pool_take_seconds(sms->pool); // not the time of any launch
  return true;
}
