// Runs the random programs of one group of seeds, and reports their failures.
#include <inttypes.h>
#include <stdlib.h>

#include "cmodel/util/alloc.h"
#include "sim/asm/asm.h"
#include "sim/cli/fuzz/fuzz.h"
#include "tb/random/bits.h"
#include "tb/random/shrink.h"

typedef struct {
  const ws_fuzz_request_t *request;
  ws_config_t config;
  char *config_name;
  ws_device_options_t options;
  ws_bench_t bench;
  uint64_t opened_at; // the first seed that the bench ran
} group_t;

static ws_device_options_t draw_device(const group_t *group, uint64_t number) {
  static const uint32_t sms[] = {1, 1, 1, 1, 1, 1, 2, 3}, stalls[] = {0, 0, 5, 10, 20, 30, 50, 75};
  const ws_options_t *given = &group->request->options;
  ws_device_options_t options = {.config = &group->config,
                                 .engine = given->engine,
                                 .seed = number,
                                 .wave = given->wave,
                                 .wave_options = given->wave_options,
                                 .rtl_dir = given->rtl_dir};
  options.sms = sms[ws_random_below(&number, WS_COUNT_OF(sms))];
  options.stalls = stalls[ws_random_below(&number, WS_COUNT_OF(stalls))];
  if (given->sms != WS_FUZZ_DRAWN) options.sms = (uint32_t)given->sms;
  if (given->stalls != WS_FUZZ_DRAWN) options.stalls = (uint32_t)given->stalls;
  return options;
}

static void open_bench(group_t *group, uint64_t seed) {
  static ws_failure_t failure;
  if (!ws_bench_open(&group->bench, group->options, &failure)) {
    fputs(failure.report, stderr);
    if (failure.kind != WS_FAILURE_SETUP)
      ws_fuzz_print_repeat(group->request, "repeat:", (ws_range_t){seed, seed}, NULL);
    ws_exit(failure.status);
  }
  group->opened_at = seed;
}

static void close_bench(group_t *group) {
  static ws_failure_t failure;
  if (!ws_bench_close(&group->bench, &failure)) ws_die(WS_STATUS_USAGE, "%s", failure.report);
}

// The launch stays the seed's, so the file's kernel must fit it.
static void replace_program(ws_random_kernel_t *kernel, const char *path) {
  ws_program_t program = {0};
  ws_asm_error_t error;
  if (!ws_read_program_file(path, &program, &error)) ws_die(WS_STATUS_COMPILE, "%s", error.text);
  const ws_kernel_t *drawn = &kernel->program.symbols[0].kernel;
  const ws_symbol_t *symbol = program.symbols;
  if (!program.symbol_count || symbol->kind != WS_SYMBOL_KERNEL || program.relocation_count ||
      symbol->kernel.registers > drawn->registers ||
      symbol->kernel.shared_bytes > drawn->shared_bytes)
    ws_die(WS_STATUS_USAGE,
           "%s does not suit this seed: it must start with a kernel of at most %u registers and %u "
           "shared bytes, and take no symbol's address\n  use the command that its report gave",
           path, drawn->registers, drawn->shared_bytes);
  ws_program_free(&kernel->program);
  kernel->program = program;
}

// ---- Reports ----

static char *save_program(const group_t *group, const ws_random_kernel_t *kernel) {
  const uint32_t *grid = kernel->grid_dim, *block = kernel->block_dim;
  char *text = NULL;
  size_t length = 0;
  FILE *out = open_memstream(&text, &length);
  fprintf(out,
          "// Seed %" PRIu64 ". Launches: %u; grid: %u, %u, %u; block: %u, %u, %u; cluster: %u.\n",
          kernel->seed, kernel->launch_count, grid[0], grid[1], grid[2], block[0], block[1],
          block[2], kernel->cluster_blocks);
  ws_write_assembly(out, &kernel->program);
  fclose(out);
  char *path = ws_fuzz_save(group->request, kernel->seed, "wsa", text);
  free(text);
  return path;
}

static void save_config(const group_t *group, uint64_t seed) {
  char *text = ws_fuzz_config_text(&group->config);
  char *path = ws_fuzz_save(group->request, seed, "cfg", text);
  if (path) fprintf(stderr, "  config: %s\n", path);
  free(path);
  free(text);
}

static bool runs_in_place(const ws_fuzz_request_t *r) { return r->chained || r->options.wave; }

static void report(group_t *group, ws_random_kernel_t *kernel, ws_outcome_t *outcome) {
  const ws_fuzz_request_t *r = group->request;
  uint32_t length = kernel->program.code_count;
  bool shrinks = !r->no_shrink && !r->program && !runs_in_place(r);
  fprintf(stderr, "warpstep: seed %" PRIu64 " fails on %s, with --sms %u --stalls %u%s\n",
          kernel->seed, group->config_name, group->options.sms, group->options.stalls,
          shrinks ? "; shrinking it" : "");
  if (shrinks) ws_shrink(&group->bench, kernel, outcome, r->options.max_cycles);
  fputs(outcome->failure.report, stderr);
  if (r->random_configs) save_config(group, kernel->seed);

  ws_range_t seeds = {r->chained ? group->opened_at : kernel->seed, kernel->seed};
  char *path = r->program ? ws_format("%s", r->program) : save_program(group, kernel);
  if (path && !r->program)
    fprintf(stderr, "  saved:  %s, with %u of its %u instructions\n", path,
            kernel->program.code_count, length);
  bool from_file = path && (shrinks || r->program);
  char *with_file[] = {(char[]){"--program"}, path, NULL};
  if (from_file) ws_fuzz_print_repeat(r, "whole:", seeds, NULL);
  ws_fuzz_print_repeat(r, "repeat:", seeds, from_file ? with_file : NULL);
  free(path);
}

// ---- Running ----

static void run_seed(group_t *group, uint64_t seed, ws_fuzz_totals_t *totals) {
  const ws_fuzz_request_t *r = group->request;
  ws_random_kernel_t kernel =
      ws_random_kernel(seed, &group->config, group->options.sms, (uint32_t)r->length);
  if (r->program) replace_program(&kernel, r->program);
  if (!group->bench.device) open_bench(group, seed);
  ws_outcome_t outcome = (runs_in_place(r) ? ws_bench_run_in_place : ws_bench_run)(
      &group->bench, &kernel, r->options.max_cycles);
  if (outcome.failure.kind == WS_FAILURE_SETUP)
    ws_die(WS_STATUS_USAGE, "%s", outcome.failure.report);
  totals->programs++;
  totals->warp_instructions += outcome.warp_instructions;
  totals->cycles += outcome.cycles;
  totals->cycles_compared += outcome.cycles_compared;
  if (outcome.verdict != WS_VERDICT_PASSED) {
    ws_fuzz_fail(totals, outcome.failure.status);
    report(group, &kernel, &outcome);
    if (runs_in_place(r)) close_bench(group);
  }
  ws_random_kernel_free(&kernel);
}

void ws_fuzz_programs(const ws_fuzz_request_t *r, ws_range_t seeds, ws_fuzz_totals_t *totals) {
  group_t group = {.request = r};
  group.config = ws_fuzz_config(r, seeds.first, &group.config_name);
  group.options = draw_device(&group, seeds.first / ws_fuzz_group(r));
  for (uint64_t seed = seeds.first; seed <= seeds.last && ws_fuzz_goes_on(r, totals); seed++)
    run_seed(&group, seed, totals);
  close_bench(&group);
  free(group.config_name);
}
