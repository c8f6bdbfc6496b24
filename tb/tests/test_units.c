// The unit benches of tb/tests/unit: each block against its twin, in a narrow and a wide SM.
//
//   build/tests/test_units [BLOCK...]      or: make unit BLOCK=scoreboard
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "cmodel/util/alloc.h"
#include "tb/tests/support/lane_cases.h"
#include "tb/tests/support/trial.h"
#include "tb/tests/unit/bench.h"

enum { CYCLES = 4000 };

static const ws_bench_t benches[] = {
#define BENCH(block, parameters, clocked) {#block, parameters, clocked, ws_bench_##block, NULL},
#include "tb/tests/unit/benches.def"
};

static const struct {
  const char *preset, *settings;
} sizes[] = {
    {"toy", "miss_entries=8"},
    {"lab",
     "scheduler=rr dual_issue=on guard_delay=3 reuse_cache=pairs shared_lanes=on int_lanes=16 "
     "warp_interval=3 l1_lookups=4 miss_entries=8 fence_delay=9"},
};

static ws_bench_t chosen[WS_COUNT_OF(benches)];
static size_t chosen_count, size;

static int build(void **state) {
  (void)state;
  ws_config_t config = ws_trial(sizes[size].preset, sizes[size].settings).config;
  ws_bench_build(chosen, chosen_count, &config);
  return 0;
}

static void agrees_with_its_twin(void **state) {
  uint64_t cycles = ws_cases_count(CYCLES);
  assert_true(ws_bench_run((size_t)((const ws_bench_t *)*state - chosen), cycles) >= cycles);
}

static bool names(const char *argument, const ws_bench_t *bench) {
  return strcmp(argument + (strncmp(argument, "ws_", 3) == 0 ? 3 : 0), bench->block) == 0;
}

static bool choose(int argc, char **argv) {
  for (int a = 1; a < argc; a++) {
    size_t i = 0;
    while (i < WS_COUNT_OF(benches) && !names(argv[a], &benches[i])) i++;
    if (i < WS_COUNT_OF(benches)) continue;
    fprintf(stderr, "error: no bench is named \"%s\"\n  the benches are:", argv[a]);
    for (i = 0; i < WS_COUNT_OF(benches); i++) fprintf(stderr, " %s", benches[i].block);
    fputc('\n', stderr);
    return false;
  }
  for (size_t i = 0; i < WS_COUNT_OF(benches); i++) {
    bool named = argc == 1;
    for (int a = 1; a < argc; a++) named |= names(argv[a], &benches[i]);
    if (named) chosen[chosen_count++] = benches[i];
  }
  return true;
}

int main(int argc, char **argv) {
  if (!choose(argc, argv)) return 125;
  int failed = 0;
  for (size = 0; size < WS_COUNT_OF(sizes); size++) {
    struct CMUnitTest tests[WS_COUNT_OF(benches)];
    char titles[WS_COUNT_OF(benches)][64];
    for (size_t i = 0; i < chosen_count; i++) {
      snprintf(titles[i], sizeof titles[i], "ws_%s in %s", chosen[i].block, sizes[size].preset);
      tests[i] = (struct CMUnitTest){titles[i], agrees_with_its_twin, NULL, NULL, &chosen[i]};
    }
    failed |= _cmocka_run_group_tests(sizes[size].preset, tests, chosen_count, build, NULL);
  }
  return failed != 0;
}
