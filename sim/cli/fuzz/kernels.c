// Runs the random CUDA kernels of one group of seeds. They share a file, because nvcc is slow to
// start; a file that fails is halved until one kernel is left.
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cmodel/util/alloc.h"
#include "sim/cli/fuzz/fuzz.h"
#include "sim/cli/host.h"
#include "sim/cli/stats_file.h"
#include "sim/common/files.h"
#include "tb/paths.h"
#include "tb/random/cuda.h"

enum { FUNC_CYCLES = 1 << 22, TIMED_CYCLES = 1 << 27 }; // the limit for each kernel

// Those that give nvcc the same option follow each other, and share its work.
typedef struct {
  const char *nvcc, *warpstep;
} variant_t;

static const variant_t variants[] = {
    {"", ""},
    {"", "--no-optimise"},
    {"", "--max-registers 16"},
    {"-G", ""},
    {"-G", "--no-optimise --max-registers 24"},
};

typedef struct {
  const ws_fuzz_request_t *request;
  ws_config_t config;
  char *warpstep, *source, *program, *config_file, *stats; // paths
} batch_t;

typedef struct {
  int status;
  const variant_t *variant; // that failed
  char *said;
  uint64_t warp_instructions, cycles;
} trial_t;

static void must_write(const char *path, char *text) {
  if (!ws_write_file(path, text, strlen(text)))
    ws_die(WS_STATUS_USAGE, "cannot write %s: %s", path, strerror(errno));
  free(text);
}

static char *source_of(const batch_t *b, ws_range_t seeds) {
  char *text = NULL;
  size_t length = 0;
  FILE *out = open_memstream(&text, &length);
  ws_random_cuda(out, seeds.first, seeds.last, b->config.fp64_lanes);
  fclose(out);
  return text;
}

// ---- Commands ----

static void add_words(ws_words_t *words, const char *text) { ws_words_split(words, text, " "); }

static void add_run_options(ws_words_t *words, const batch_t *b, const variant_t *variant,
                            const char *config_file) {
  const ws_options_t *given = &b->request->options;
  add_words(words, variant->warpstep);
  ws_words_addf(words, "--engine=%s", ws_engine_name(given->engine));
  ws_words_addf(words, "--config=%s", config_file);
  if (given->rtl_dir) ws_words_addf(words, "--rtl=%s", given->rtl_dir);
  if (given->sms != WS_FUZZ_DRAWN) ws_words_addf(words, "--sms=%" PRIu64, given->sms);
  if (given->stalls != WS_FUZZ_DRAWN) ws_words_addf(words, "--stalls=%" PRIu64, given->stalls);
}

static bool execute(ws_words_t *command, trial_t *trial) {
  free(trial->said);
  bool succeeded = ws_run_tool(command, &trial->said);
  ws_words_free(command);
  return succeeded;
}

static int compile(const batch_t *b, trial_t *trial) {
  ws_words_t command = {0};
  ws_words_add(&command, b->warpstep);
  add_words(&command, "cc " WS_RANDOM_CUDA_FLAGS);
  add_words(&command, trial->variant->nvcc);
  ws_words_extend(&command, (char *[]){b->source, (char[]){"-o"}, b->program, NULL});
  return execute(&command, trial) ? 0 : WS_STATUS_COMPILE;
}

// A run counts only if its statistics show that every kernel was launched.
static int run(const batch_t *b, uint64_t kernels, trial_t *trial) {
  const ws_options_t *given = &b->request->options;
  uint64_t each = given->engine == WS_ENGINE_FUNC ? FUNC_CYCLES : TIMED_CYCLES;
  if (given->max_cycles) each = given->max_cycles;
  ws_words_t command = {0};
  ws_words_extend(&command, (char *[]){b->warpstep, (char[]){"run"}, b->program, NULL});
  add_run_options(&command, b, trial->variant, b->config_file);
  ws_words_addf(&command, "--stats=%s", b->stats);
  ws_words_addf(&command, "--out=%s", given->out_dir);
  if (each < UINT64_MAX / kernels) ws_words_addf(&command, "--max-cycles=%" PRIu64, each * kernels);
  remove(b->stats);
  bool succeeded = execute(&command, trial);

  ws_stats_file_t stats = {0};
  char *unreadable = ws_stats_file_read(&stats, b->stats);
  int status = unreadable ? WS_STATUS_COMPILE : (int)stats.status;
  if (!status && (!succeeded || stats.kernel_count != kernels)) status = WS_STATUS_MISMATCH;
  if (!status && trial->variant == variants) {
    trial->warp_instructions = (uint64_t)stats.total.figures.items[WS_COST_INSTRUCTIONS].value;
    trial->cycles = (uint64_t)stats.total.figures.items[WS_COST_CYCLES].value;
  }
  if (!unreadable) ws_stats_file_free(&stats);
  free(unreadable);
  return status;
}

static trial_t try_variants(const batch_t *b, ws_range_t seeds) {
  trial_t trial = {0};
  must_write(b->source, source_of(b, seeds));
  for (size_t i = 0; i < WS_COUNT_OF(variants) && !trial.status; i++) {
    trial.variant = &variants[i];
    if (i == 0 || strcmp(variants[i].nvcc, variants[i - 1].nvcc) != 0)
      trial.status = compile(b, &trial);
    if (!trial.status) trial.status = run(b, seeds.last - seeds.first + 1, &trial);
  }
  return trial;
}

// ---- Failures ----

static void report(const batch_t *b, ws_range_t seeds, const trial_t *trial) {
  const ws_fuzz_request_t *r = b->request;
  if (seeds.first == seeds.last)
    fprintf(stderr, "warpstep: the CUDA kernel of seed %" PRIu64 " fails\n", seeds.first);
  else
    fprintf(stderr, "warpstep: the CUDA kernels of seeds %" PRIu64 "..%" PRIu64 " fail together\n",
            seeds.first, seeds.last);
  fputs(trial->said, stderr);
  ws_fuzz_print_repeat(r, "whole:", seeds, NULL);
  char *source = source_of(b, seeds), *settings = ws_fuzz_config_text(&b->config);
  char *path = ws_fuzz_save(r, seeds.first, "cu", source);
  char *config_file = path ? ws_fuzz_save(r, seeds.first, "cfg", settings) : NULL;
  if (config_file) {
    ws_words_t command = {0};
    add_words(&command, "warpstep run -O0 " WS_RANDOM_CUDA_FLAGS);
    add_words(&command, trial->variant->nvcc);
    add_run_options(&command, b, trial->variant, config_file);
    ws_words_add(&command, path);
    char *line = ws_words_quote(command.items);
    fprintf(stderr, "  repeat: %s\n", line);
    free(line);
    ws_words_free(&command);
  }
  free(config_file);
  free(path);
  free(settings);
  free(source);
}

static void try_seeds(const batch_t *b, ws_range_t seeds, ws_fuzz_totals_t *totals) {
  trial_t trial = try_variants(b, seeds);
  uint64_t failures = totals->failures, middle = seeds.first + (seeds.last - seeds.first) / 2;
  if (trial.status == WS_STATUS_USAGE) ws_die(WS_STATUS_USAGE, "%s", trial.said);
  if (trial.status && seeds.first < seeds.last) {
    try_seeds(b, (ws_range_t){seeds.first, middle}, totals);
    if (ws_fuzz_goes_on(b->request, totals))
      try_seeds(b, (ws_range_t){middle + 1, seeds.last}, totals);
  } else {
    totals->programs += seeds.last - seeds.first + 1;
    totals->warp_instructions += trial.warp_instructions;
    totals->cycles += trial.cycles;
  }
  if (trial.status && totals->failures == failures) {
    ws_fuzz_fail(totals, trial.status);
    report(b, seeds, &trial);
  }
  free(trial.said);
}

void ws_fuzz_kernels(const ws_fuzz_request_t *r, ws_range_t seeds, ws_fuzz_totals_t *totals) {
  char *name;
  free(ws_need_tool("nvcc"));
  batch_t b = {.request = r,
               .config = ws_fuzz_config(r, seeds.first, &name),
               .warpstep = ws_built_file("bin/warpstep"),
               .source = ws_scratch_file("random.cu"),
               .program = ws_scratch_file("random"),
               .config_file = ws_scratch_file("random.cfg"),
               .stats = ws_scratch_file("random.json")};
  must_write(b.config_file, ws_fuzz_config_text(&b.config));
  try_seeds(&b, seeds, totals);
  char *owned[] = {name, b.warpstep, b.source, b.program, b.config_file, b.stats};
  for (size_t i = 0; i < WS_COUNT_OF(owned); i++) free(owned[i]);
}
