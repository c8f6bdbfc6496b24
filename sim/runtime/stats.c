#include "sim/runtime/stats.h"

#include <inttypes.h>
#include <string.h>

#include "cmodel/util/alloc.h"
#include "sim/common/files.h"
#include "sim/report/verdict.h"
#include "sim/runtime/profiling.h"
#include "sim/runtime/timing.h"
#include "tb/board/board.h"
#include "tb/counter_names.h"
#include "tb/escape.h"

enum { SUMMARY_KERNELS = 5, SUMMARY_NAME = 60 };

typedef struct {
  const char *symbol;
  ws_launch_t launch;
} record_t;

static record_t *records; // kept only for --stats
static size_t record_count;
static uint64_t launches, warp_instructions, thread_instructions;
static bool estimated;

void ws_stats_add(ws_function_t *function, const ws_launch_t *launch) {
  uint64_t instructions = launch->counters[WS_DEVICE_COUNTER_WARP_INSTRUCTIONS];
  function->estimated |= launch->estimated;
  estimated |= launch->estimated;
  function->launches++;
  function->cycles += launch->cycles;
  function->warp_instructions += instructions;
  launches++;
  warp_instructions += instructions;
  thread_instructions += launch->counters[WS_DEVICE_COUNTER_THREAD_INSTRUCTIONS];
  if (ws_runtime.options.stats)
    WS_APPEND(records, record_count, (record_t){ws_function_symbol(function)->name, *launch});
}

// ---- The summary ----

static void print_count(uint64_t count, const char *one, const char *many, const char *after) {
  fprintf(stderr, "%" PRIu64 " %s%s", count, count == 1 ? one : many, after);
}

static void print_cost(uint64_t count, uint64_t cycles, bool is_estimate, uint64_t instructions) {
  print_count(count, "launch", "launches", ", ");
  if (ws_runtime.options.engine != WS_ENGINE_FUNC)
    print_count(cycles, "cycle", "cycles", is_estimate ? " (an estimate), " : ", ");
  print_count(instructions, "warp instruction", "warp instructions", "");
}

// The kernel that took the most cycles and has not been listed.
static ws_function_t *next_costliest(ws_function_t *const *listed, size_t count) {
  ws_function_t *best = NULL, *function;
  for (size_t i = 0; (function = ws_function_at(i)); i++) {
    bool skip = function->launches == 0;
    for (size_t j = 0; j < count; j++) skip |= listed[j] == function;
    if (!skip && (!best || function->cycles > best->cycles)) best = function;
  }
  return best;
}

static void list_kernels(void) {
  ws_function_t *listed[SUMMARY_KERNELS], *function;
  for (size_t count = 0; (function = next_costliest(listed, count)); count++) {
    if (count == SUMMARY_KERNELS) {
      fputs("  and other kernels, which --stats lists\n", stderr);
      return;
    }
    listed[count] = function;
    const char *name = ws_function_name(function);
    fputs("  ", stderr);
    ws_put_escaped(stderr, (ws_text_t){name, strnlen(name, SUMMARY_NAME)}, WS_AS_PLAIN);
    fputs(strlen(name) > SUMMARY_NAME ? "...: " : ": ", stderr);
    print_cost(function->launches, function->cycles, function->estimated,
               function->warp_instructions);
    fputc('\n', stderr);
    // A verdict weighs the traffic of L2 and DRAM, which a board does not count.
    if (!ws_runtime.board) ws_profiling_print_verdict(name);
  }
}

void ws_stats_summarise(const ws_device_totals_t *totals) {
  const ws_options_t *options = &ws_runtime.options;
  fprintf(stderr, "warpstep: %s, %s, ", ws_engine_name(options->engine), options->config_name);
  print_count(options->sms, "SM", "SMs", ": ");
  print_cost(launches, totals->cycles, estimated, warp_instructions);
  fprintf(stderr, ", %s in %.2f s\n", ws_runtime.board ? "run" : "simulated", totals->wall_seconds);
  list_kernels();
  ws_timing_summarise();
  if (ws_runtime.board) ws_link_summarise(&ws_runtime.board->link);
  if (options->check) {
    fputs("  --check: ", stderr);
    print_count(totals->findings, "finding", "findings", "\n");
  }
  if (totals->cycles_compared > 0 && ws_runtime.status != WS_STATUS_MISMATCH)
    fprintf(stderr, "  the RTL and the C model agreed in all %" PRIu64 " cycles compared%s\n",
            totals->cycles_compared, ws_set_is_empty(&options->rtl_sms) ? "" : ", on --rtl-sms");
}

// ---- JSON ----

static void put_text(FILE *out, const char *key, const char *text, const char *after) {
  fprintf(out, "\"%s\": \"", key);
  ws_put_escaped(out, ws_text(text), WS_AS_JSON);
  fprintf(out, "\"%s", after);
}

static void put_number(FILE *out, const char *key, uint64_t number, const char *after) {
  fprintf(out, "\"%s\": %" PRIu64 "%s", key, number, after);
}

// Not with %f, because the program may have chosen a locale with a decimal comma.
static void put_seconds(FILE *out, const char *key, double seconds, const char *after) {
  uint64_t micro = (uint64_t)(seconds * 1e6);
  fprintf(out, "\"%s\": %" PRIu64 ".%06" PRIu64 "%s", key, micro / 1000000, micro % 1000000, after);
}

static void put_flag(FILE *out, const char *key, bool value, const char *after) {
  fprintf(out, "\"%s\": %s%s", key, value ? "true" : "false", after);
}

static void put_dim(FILE *out, const char *key, const uint32_t dim[3]) {
  fprintf(out, "\"%s\": [%u, %u, %u], ", key, dim[0], dim[1], dim[2]);
}

static void put_verdict(FILE *out, const ws_launch_t *launch) {
  ws_metrics_t metrics =
      ws_metrics_of(launch, (ws_chip_t){&ws_runtime.config, (uint32_t)ws_runtime.options.sms});
  ws_verdict_t verdict = ws_judge(&metrics);
  if (!verdict.count) return;
  put_text(out, "bound", ws_bound_name(metrics.bound), ", ");
  put_text(out, "verdict", ws_cause_key(verdict.findings[0].cause), ", ");
}

static void put_launch(FILE *out, const record_t *record) {
  const ws_launch_t *launch = &record->launch;
  fputs("\n    {", out);
  put_text(out, "name", launch->name, ", ");
  put_text(out, "symbol", record->symbol, ",\n     ");
  put_dim(out, "grid", launch->grid_dim);
  put_dim(out, "block", launch->block_dim);
  put_number(out, "registers", launch->registers, ", ");
  put_number(out, "shared_bytes", launch->shared_bytes, ", ");
  put_number(out, "local_bytes", launch->local_bytes, ",\n     ");
  put_verdict(out, launch);
  put_number(out, "start_cycle", launch->start_cycle, ", ");
  put_flag(out, "overlapped", launch->overlapped, ", ");
  put_flag(out, "estimated", launch->estimated, ", ");
  put_flag(out, "cut_short", launch->cut_short, ", ");
  put_number(out, "timed_blocks", launch->timed_blocks, ", ");
  put_number(out, "cycles", launch->cycles, ", ");
  put_number(out, "warp_instructions", launch->counters[WS_DEVICE_COUNTER_WARP_INSTRUCTIONS],
             ",\n     \"counters\": {");
  for (size_t i = 0; i < WS_DEVICE_COUNTERS; i++)
    put_number(out, ws_counter_names[i].key, launch->counters[i],
               i + 1 < WS_DEVICE_COUNTERS ? ", " : "}}");
}

bool ws_stats_write(const char *path, const ws_device_totals_t *totals) {
  ws_output_t output;
  if (!ws_output_open(&output, path)) return false;
  FILE *out = output.stream;
  const char *next = ",\n  ";
  fputs("{\n  ", out);
  put_number(out, "format", WS_STATS_FORMAT, next);
  put_text(out, "engine", ws_engine_name(ws_runtime.options.engine), next);
  put_text(out, "config", ws_runtime.options.config_name, next);
  put_number(out, "sms", ws_runtime.options.sms, next);
  put_number(out, "cycles", totals->cycles, next);
  put_flag(out, "estimated", estimated, next);
  put_number(out, "warp_instructions", warp_instructions, next);
  put_number(out, "thread_instructions", thread_instructions, next);
  put_number(out, "cycles_compared", totals->cycles_compared, next);
  put_seconds(out, "sim_cpu_seconds", totals->cpu_seconds, next);
  put_seconds(out, "sim_wall_seconds", totals->wall_seconds, next);
  put_number(out, "status", (uint64_t)ws_runtime.status, ",\n  \"settings\": {");
  for (const ws_setting_t *setting = ws_settings; setting->key; setting++)
    put_number(out, setting->key, ws_config_get(&ws_runtime.config, setting),
               setting[1].key ? ", " : "},\n  \"kernels\": [");
  for (size_t i = 0; i < record_count; i++) {
    if (i > 0) fputc(',', out);
    put_launch(out, &records[i]);
  }
  fputs("\n  ]\n}\n", out);
  return ws_output_commit(&output);
}
