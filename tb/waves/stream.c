#include "tb/waves/stream.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "tb/failure.h"
#include "tb/kernel_name.h"
#include "tb/output.h"

struct ws_wave_stream {
  ws_wave_t wave; // its fst is NULL after a failed write
  const ws_wave_options_t *chosen;
  ws_focus_t focus;
  bool started, full;
  bool taken;     // the layout, by the first failure that it shows
  uint64_t since; // the first cycle of the latest stretch that was recorded
};

// ---- What is chosen ----

static bool runs_chosen_kernel(const ws_wave_stream_t *stream) {
  const ws_session_t *session = stream->wave.session;
  const char *kernel = stream->chosen->kernel;
  for (uint32_t i = 0; kernel && i < session->running_count; i++)
    if (ws_names_kernel(ws_text(kernel), session->running[i]->name)) return true;
  return !kernel;
}

static uint64_t end_of_choice(const ws_wave_stream_t *stream) {
  return stream->chosen->cycles.end ? stream->chosen->cycles.end : UINT64_MAX;
}

static bool records(const ws_wave_stream_t *stream, uint64_t cycle) {
  return stream->wave.fst && !stream->full && cycle >= stream->chosen->cycles.first &&
         cycle < end_of_choice(stream) && runs_chosen_kernel(stream);
}

// ---- On an SM's thread ----

// Verilator reports its signals in the course of a cycle, so it must be told before.
static void prepare(ws_wave_stream_t *stream, const ws_twins_t *sm, uint64_t cycle) {
  if (!sm->rtl.shim || stream->chosen->probes_only) return;
  bool recorded = sm->kind == WS_CYCLE_COUNTED && records(stream, cycle);
  sm->rtl.shim->set_tracing(sm->rtl.rig, recorded);
  if (recorded) stream->wave.sms[sm->number].vcd.tick = ws_tick_of(cycle);
}

static void begin(void *self, const ws_twins_t *sm) {
  ws_wave_stream_t *stream = self;
  if (ws_set_has(&stream->wave.shown, sm->number)) prepare(stream, sm, sm->cycle);
}

static void cycle(void *self, const ws_twins_t *sm) {
  ws_wave_stream_t *stream = self;
  if (!ws_set_has(&stream->wave.shown, sm->number)) return;
  if ((sm->kind == WS_CYCLE_COUNTED || sm->failure.kind) && records(stream, sm->cycle))
    ws_wave_draw(&stream->wave, sm);
  prepare(stream, sm, sm->cycle + 1);
}

// ---- Between batches ----

static bool fail_to_write(ws_session_t *session) {
  return ws_failure_start(&session->failure, WS_FAILURE_SETUP, "cannot write the waveform %s: %s%s",
                          session->options.wave, strerror(errno),
                          errno == ENOSPC || errno == EDQUOT || errno == EFBIG
                              ? "\n  make room, or record less with --wave-cycles or --trace-limit"
                              : "");
}

static bool check_file(ws_wave_stream_t *stream, ws_session_t *session) {
  ws_fst_state_t state = ws_fst_state(stream->wave.fst);
  if (state.full && !stream->full)
    fprintf(stderr,
            "warpstep: the waveform has reached its limit, and ends at cycle %" PRIu64
            "; raise --trace-limit, or choose with --wave-cycles\n",
            state.end_tick / ws_tick_of(1));
  stream->full = state.full;
  if (!state.error || session->failure.kind) return true;
  ws_wave_discard(&stream->wave);
  errno = state.error;
  return fail_to_write(session);
}

static bool gather(void *self, ws_sms_t *sms) {
  ws_wave_stream_t *stream = self;
  if (!stream->wave.fst || stream->full) return true;
  bool failed = sms->twins[sms->suspect].failure.kind;
  uint64_t first = sms->batch.cycle, end = sms->session->totals.cycles + failed;
  if (first == end || first >= end_of_choice(stream)) return true;
  if (first < stream->chosen->cycles.first) first = stream->chosen->cycles.first;
  if (first < end && records(stream, first)) {
    if (!stream->started) stream->focus.marker = first;
    if (!stream->wave.drawing) stream->since = first;
    stream->started = true;
    ws_wave_pass(&stream->wave, first, end < end_of_choice(stream) ? end : end_of_choice(stream));
  } else {
    ws_wave_skip(&stream->wave, first > end ? first : end);
  }
  return check_file(stream, sms->session);
}

void ws_wave_stream_catch_up(ws_wave_stream_t *stream) {
  uint64_t now = stream->wave.session->totals.cycles;
  if (stream->wave.fst && now > stream->wave.end && now < end_of_choice(stream))
    ws_wave_skip(&stream->wave, now);
}

static void close_stream(void *self, ws_sms_t *sms) {
  ws_wave_stream_t *stream = self;
  const ws_wave_options_t *chosen = stream->chosen;
  if (stream->wave.fst && !stream->started && (chosen->kernel || chosen->cycles.first)) {
    ws_wave_discard(&stream->wave);
    fprintf(stderr, "warpstep: no waveform was written: in the run's %" PRIu64 " cycles, %s%s%s\n",
            sms->session->totals.cycles, chosen->kernel ? "no kernel named " : "none was chosen",
            chosen->kernel ? chosen->kernel : "", chosen->kernel ? " ran in a chosen one" : "");
  }
  if (stream->wave.fst && !ws_wave_close(&stream->wave, stream->focus)) fail_to_write(sms->session);
  free(stream);
}

bool ws_wave_stream_focus(ws_wave_stream_t *stream, ws_focus_t focus) {
  const ws_wave_t *wave = &stream->wave;
  bool shows = wave->fst && stream->started && !stream->full && !stream->chosen->blocks &&
               ws_set_has(&wave->shown, focus.sm) && focus.marker >= stream->since &&
               focus.marker < wave->end;
  if (!shows || stream->taken) return false;
  stream->focus = focus;
  stream->taken = true;
  return true;
}

// ---- Opening ----

bool ws_wave_stream_check(ws_session_t *session) {
  const char *path = session->options.wave;
  struct stat status;
  if (stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode))
    return ws_failure_start(&session->failure, WS_FAILURE_SETUP,
                            "cannot write the waveform %s: it must be a file, not a pipe or device",
                            path);
  return ws_can_write(path) || fail_to_write(session);
}

static void name_blocks(ws_failure_t *failure, const ws_probe_table_t *table) {
  ws_failure_add(failure, "  those with probes are: " WS_PORTS_BLOCK);
  for (uint32_t i = 0; i < table->count; i++) {
    uint32_t earlier = 0;
    while (strcmp(table->info[earlier].stem, table->info[i].stem) != 0) earlier++;
    const char *block = table->info[i].block, *dot = strrchr(block, '.');
    if (dot) block = dot + 1;
    if (earlier == i && *block) ws_failure_add(failure, ", %.*s", (int)strcspn(block, "["), block);
  }
  ws_failure_add(failure, "\n");
}

bool ws_wave_stream_open(ws_sms_t *sms) {
  ws_session_t *session = sms->session;
  const ws_wave_options_t *chosen = &session->options.wave_options;
  ws_wave_stream_t *stream = ws_alloc(1, sizeof *stream);
  stream->chosen = chosen;
  if (!ws_wave_open(&stream->wave, session->options.wave, session, &sms->probes, chosen->blocks)) {
    fail_to_write(session);
    free(stream);
    return false;
  }
  const ws_set_t *shown = ws_set_is_empty(&chosen->sms) ? &sms->with_rtl : &chosen->sms;
  for (uint32_t i = 0; i < sms->count; i++)
    if (ws_set_has(shown, i) || ws_set_is_empty(shown))
      ws_wave_add_sm(&stream->wave, &sms->twins[i], !chosen->probes_only);
  stream->focus.sm = ws_set_next(&stream->wave.shown, 0);

  const ws_text_t *unknown = ws_blocks_unmatched(&stream->wave.blocks);
  if (unknown) {
    ws_failure_start(&session->failure, WS_FAILURE_SETUP, "--wave-blocks: there is no block %.*s",
                     WS_TEXT_ARG(*unknown));
    name_blocks(&session->failure, &sms->probes.table[WS_TABLE_INSIDE]);
    ws_wave_discard(&stream->wave);
  }
  session->wave_stream = stream;
  ws_sms_observe(sms,
                 (ws_observer_t){stream, .every_cycle = true, .rtl_probes = true, .begin = begin,
                                 .cycle = cycle, .gather = gather, .close = close_stream});
  return !unknown;
}
