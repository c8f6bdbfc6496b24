#include "sim/runtime/profiling.h"

#include <errno.h>
#include <inttypes.h>
#include <locale.h>
#include <string.h>

#include "sim/report/report.h"
#include "sim/runtime/queue.h"
#include "tb/trace/trace.h"

static ws_trace_t *trace;
static ws_stream_t konata, perfetto;
static bool begun, estimated;
static ws_kernel_sums_t sums;

ws_trace_t *ws_profiling_trace(void) {
  const ws_options_t *options = &ws_runtime.options;
  if (!trace && (options->report || options->konata || options->perfetto))
    trace = ws_trace_create(&ws_runtime.config, (uint32_t)options->sms);
  return trace;
}

// ---- The streams ----

static void fail_output(const char *option, const char *path) {
  ws_complain("%s %s: cannot write it: %s", option, path, strerror(errno));
  if (!ws_runtime.status) ws_runtime.status = WS_STATUS_USAGE;
}

static bool is_open(const ws_stream_t *stream) { return stream->output.stream != NULL; }

static ws_stream_t *open_stream(ws_stream_t *stream, const char *option, const char *path) {
  if (path && !ws_stream_open(stream, path, ws_runtime.options.trace_limit << 20))
    fail_output(option, path);
  return is_open(stream) ? stream : NULL;
}

static void close_stream(ws_stream_t *stream, const char *option, const char *path) {
  if (!is_open(stream)) return;
  if (!ws_stream_close(stream))
    fail_output(option, path);
  else if (stream->cut && !ws_runtime.options.quiet)
    fprintf(stderr,
            "warning: %s %s ends early, at the limit of %" PRIu64 " MiB; --trace-limit raises it\n",
            option, path, ws_runtime.options.trace_limit);
}

static void open_streams(void) {
  const ws_options_t *options = &ws_runtime.options;
  if (begun || !ws_profiling_trace()) return;
  begun = true;
  ws_trace_write_to(trace, open_stream(&konata, "--konata", options->konata),
                    open_stream(&perfetto, "--perfetto", options->perfetto));
}

void ws_profiling_abandon(void) {
  if (is_open(&konata)) ws_output_discard(&konata.output);
  if (is_open(&perfetto)) ws_output_discard(&perfetto.output);
}

void ws_profiling_begin(void) {
  const ws_options_t *options = &ws_runtime.options;
  open_streams();
  if ((options->konata && !is_open(&konata)) || (options->perfetto && !is_open(&perfetto))) {
    ws_profiling_abandon();
    ws_exit(WS_STATUS_USAGE);
  }
}

// ---- As the run goes ----

// The two clocks drift apart only while no kernel runs.
void ws_profiling_note_start(void) {
  if (trace) trace->idle = ws_queue_now() - ws_device_totals(ws_runtime.device).cycles;
}

void ws_profiling_note_launch(const ws_launch_t *launch) {
  estimated |= launch->estimated;
  if (!launch->untimed) ws_kernel_sums_add(&sums, launch);
  if (trace && trace->perfetto && launch->cycles)
    ws_perfetto_kernel(trace->perfetto,
                       (ws_span_t){launch->start_cycle + trace->idle, ws_queue_now()}, launch);
}

void ws_profiling_note_copy(ws_copy_e kind, uint64_t bytes, uint64_t end) {
  if (!trace || !trace->perfetto) return;
  uint64_t alone = ws_book_copy(&(ws_copy_engines_t){0}, &ws_runtime.config, kind, bytes, 0);
  ws_perfetto_copy(trace->perfetto, (ws_span_t){end - alone, end}, kind, bytes);
}

// ---- The end ----

static ws_run_t run_of(uint64_t cycles) {
  const ws_options_t *options = &ws_runtime.options;
  return (ws_run_t){.command = ws_runtime.repeat,
                    .config_name = options->config_name,
                    .failure = ws_runtime.first_report,
                    .engine = options->engine,
                    .chip = {&ws_runtime.config, (uint32_t)options->sms},
                    .cycles = cycles,
                    .estimated = estimated,
                    .sums = &sums,
                    .profile = trace ? &trace->profile : NULL};
}

// The program may have chosen a locale with a decimal comma. Returns the one to go back to.
static locale_t use_decimal_point(void) {
  static locale_t plain;
  if (!plain) plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
  return uselocale(plain);
}

static bool write_report(const char *path, uint64_t cycles) {
  ws_output_t output;
  if (!ws_output_open(&output, path)) return false;
  ws_run_t run = run_of(cycles);
  locale_t programs = use_decimal_point();
  ws_write_page(output.stream, &run);
  uselocale(programs);
  return ws_output_commit(&output);
}

void ws_profiling_finish(const ws_device_totals_t *totals) {
  const ws_options_t *options = &ws_runtime.options;
  open_streams(); // a program that has made no call still leaves its files
  if (!trace) return;
  ws_trace_finish(trace);
  close_stream(&konata, "--konata", options->konata);
  close_stream(&perfetto, "--perfetto", options->perfetto);
  if (options->report && !write_report(options->report, totals->cycles))
    fail_output("--report", options->report);
}

void ws_profiling_print_verdict(const char *name) {
  uint32_t i = 0;
  while (i < sums.count && sums.kernels[i]->sum.name != name) i++;
  if (i == sums.count || sums.kernels[i]->sum.cut_short) return;
  ws_run_t run = run_of(0);
  locale_t programs = use_decimal_point();
  ws_print_verdict(stderr, &run, sums.kernels[i]);
  uselocale(programs);
}
