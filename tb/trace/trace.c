#include "tb/trace/trace.h"

#include "tb/engines/sms.h"

ws_trace_t *ws_trace_create(const ws_config_t *config, uint32_t sms) {
  ws_trace_t *trace = ws_alloc(1, sizeof *trace);
  *trace = (ws_trace_t){.config = config,
                        .sms = sms,
                        .watchers = ws_alloc_aligned(sms, sizeof *trace->watchers),
                        .warps = ws_alloc(sms, sizeof *trace->warps)};
  return trace;
}

void ws_trace_write_to(ws_trace_t *trace, ws_stream_t *konata, ws_stream_t *perfetto) {
  if (konata) trace->konata = ws_konata_begin(konata, trace->config, trace->sms);
  if (perfetto) trace->perfetto = ws_perfetto_begin(perfetto, trace->config, trace->sms);
}

static void look(void *self, const ws_twins_t *sm) {
  ws_watcher_look(&((ws_trace_t *)self)->watchers[sm->number], sm);
}

static void follow(ws_trace_t *trace, uint32_t sm, const ws_sighting_t *seen,
                   const ws_session_t *session) {
  ws_warps_t *warps = trace->warps[sm];
  if (!warps) {
    warps = trace->warps[sm] = ws_alloc(1, sizeof *warps);
    warps->sm = sm;
    warps->config = trace->config;
    warps->profile = &trace->profile;
    warps->perfetto = trace->perfetto;
  }
  warps->idle = trace->idle;
  ws_warps_follow(warps, seen, session);
  if (trace->konata) ws_konata_follow(trace->konata, warps, seen);
  if (trace->perfetto) ws_perfetto_count(trace->perfetto, sm, seen->cycle + trace->idle, seen);
}

// After a failure the SMs have stopped in different cycles, and only those before it count.
static bool gather(void *self, ws_sms_t *sms) {
  ws_trace_t *trace = self;
  uint32_t followed[WS_DEVICE_MAX_SMS] = {0};
  for (uint64_t cycle = 0, next; cycle < sms->session->totals.cycles; cycle = next) {
    next = UINT64_MAX;
    WS_EACH (sm, &sms->batch.running) {
      const ws_watcher_t *watcher = &trace->watchers[sm];
      if (followed[sm] < watcher->count && watcher->seen[followed[sm]].cycle == cycle)
        follow(trace, sm, &watcher->seen[followed[sm]++], sms->session);
      if (followed[sm] < watcher->count && watcher->seen[followed[sm]].cycle < next)
        next = watcher->seen[followed[sm]].cycle;
    }
  }
  WS_EACH (sm, &sms->batch.running) trace->watchers[sm].count = 0;
  return true;
}

static void abandon(ws_trace_t *trace) {
  if (trace->konata) ws_konata_abandon(trace->konata);
  for (uint32_t sm = 0; sm < trace->sms; sm++) {
    if (trace->warps[sm]) ws_warps_abandon(trace->warps[sm]);
    ws_watcher_clear(&trace->watchers[sm]);
  }
}

static void reset(void *self, ws_sms_t *sms) {
  (void)sms;
  abandon(self);
}

ws_observer_t ws_trace_observer(ws_trace_t *trace) {
  return (ws_observer_t){.self = trace,
                         .every_cycle = true,
                         .rtl_probes = true,
                         .cycle = look,
                         .reset = reset,
                         .gather = gather};
}

void ws_trace_finish(ws_trace_t *trace) {
  abandon(trace);
  if (trace->konata) ws_konata_end(trace->konata);
  if (trace->perfetto) ws_perfetto_end(trace->perfetto);
  trace->konata = NULL;
  trace->perfetto = NULL;
}
