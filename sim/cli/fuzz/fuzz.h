// What the parts of `warpstep fuzz` share.
#ifndef WS_CLI_FUZZ_H
#define WS_CLI_FUZZ_H

#include "sim/common/options.h"

#define WS_FUZZ_DRAWN UINT64_MAX // as --sms or --stalls: not given, so drawn at random

typedef struct {
  uint64_t first, last;
} ws_range_t;

typedef struct {
  ws_options_t options;
  ws_range_t seeds;
  bool random_configs;
  ws_range_t configs;
  uint64_t length;
  const char *program;
  bool cuda, chained, keep_going, no_shrink;
  ws_words_t repeated; // the options that a command which repeats a failure needs too
} ws_fuzz_request_t;

typedef struct {
  uint64_t programs, failures, warp_instructions, cycles, cycles_compared;
  int status; // of the first failure
} ws_fuzz_totals_t;

// How many seeds have one configuration, and one device or one file.
static inline uint64_t ws_fuzz_group(const ws_fuzz_request_t *r) { return r->cuda ? 64 : 32; }

// The configuration of a seed, and its name for --config, which is to be freed.
ws_config_t ws_fuzz_config(const ws_fuzz_request_t *request, uint64_t seed, char **name);
// As a file, to be freed.
char *ws_fuzz_config_text(const ws_config_t *config);
// Prints the command that runs these seeds again, with these words, or NULL, at its end.
void ws_fuzz_print_repeat(const ws_fuzz_request_t *request, const char *label, ws_range_t seeds,
                          char *const *more);
// Saves a failure's file in --out. Returns its path, to be freed; or says why not, and gives NULL.
char *ws_fuzz_save(const ws_fuzz_request_t *request, uint64_t seed, const char *extension,
                   const char *text);
// Counts a failure.
void ws_fuzz_fail(ws_fuzz_totals_t *totals, int status);

static inline bool ws_fuzz_goes_on(const ws_fuzz_request_t *r, const ws_fuzz_totals_t *totals) {
  return r->keep_going || !totals->failures;
}

// These run seeds that all lie in one group.
void ws_fuzz_programs(const ws_fuzz_request_t *request, ws_range_t seeds, ws_fuzz_totals_t *totals);
void ws_fuzz_kernels(const ws_fuzz_request_t *request, ws_range_t seeds, ws_fuzz_totals_t *totals);

#endif
