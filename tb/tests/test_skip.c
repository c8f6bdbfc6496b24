// ws_sm_skip against the cycles that it stands for.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "cmodel/util/alloc.h"
#include "tb/tests/support/trial.h"

enum { SKIPPED = 50, MOST_CHECKS = 12 };

typedef struct {
  ws_sm_t skipped, ticked;
  uint64_t cycles, idle_cycles, checks;
  bool was_idle;
} tally_t;

// Two warps chase a pointer through memory, which L1 does not keep, and meet at a barrier.
static const char chase[] = ".kernel chase\n.param data, 8\n"
                            "  MOV.64 r2, c[0][0x100]\n"
                            "  MOV r0, 8\n"
                            "again:\n"
                            "  LDG.64.STRONG r4, [r2]\n"
                            "  IADD.64 r2, r2, r4\n"
                            "  BAR\n"
                            "  IADD3 r0, r0, -1, rz\n"
                            "  ISETP.NE.AND p0, r0, rz\n"
                            "  @p0 BRA again\n"
                            "  EXIT\n";

// With nothing asleep, a cycle does all its work.
static void tick_awake(ws_sm_t *sm, const ws_config_t *c, const ws_sm_in_t *in) {
  sm->memory.asleep = false;
  for (uint32_t p = 0; p < c->partitions; p++) sm->partition[p].asleep = false;
  ws_sm_eval(sm, c);
  ws_sm_tick(sm, c, in);
}

static void compare_with_ticks(tally_t *t, const ws_sm_t *sm, const ws_config_t *c) {
  const ws_sm_in_t idle = {0};
  memcpy(&t->skipped, sm, sizeof *sm);
  memcpy(&t->ticked, sm, sizeof *sm);
  ws_sm_skip(&t->skipped, c, SKIPPED);
  for (int i = 0; i < SKIPPED; i++) tick_awake(&t->ticked, c, &idle);
  // One more brings the counters of a sleeping partition up to date.
  tick_awake(&t->skipped, c, &idle);
  tick_awake(&t->ticked, c, &idle);
  assert_int_equal(memcmp((const char *)&t->skipped, (const char *)&t->ticked, sizeof *sm), 0);
  assert_int_equal(t->skipped.clock_q, sm->clock_q + SKIPPED + 1);
  t->checks++;
}

static void watch(ws_trial_t *trial, const ws_sm_t *sm, uint64_t cycle) {
  (void)cycle;
  tally_t *t = trial->context;
  bool idle = sm->block_manager.used_q && ws_sm_idle_cycles(sm, &trial->config) >= SKIPPED;
  if (idle && !t->was_idle && t->checks < MOST_CHECKS) compare_with_ticks(t, sm, &trial->config);
  t->was_idle = idle;
  t->idle_cycles += idle;
  t->cycles++;
}

static void a_wait_for_memory_is_skipped_exactly(void **state) {
  static ws_trial_t trial;
  tally_t *t = ws_alloc_aligned(1, sizeof *t);
  trial = ws_trial(*state, "");
  trial.threads = 2 * WS_WARP_SIZE;
  trial.each_cycle = watch;
  trial.context = t;
  ws_trial_run(&trial, chase);
  assert_true(t->checks >= 8);
  assert_true(t->idle_cycles > t->cycles / 3);
  free(t);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test_prestate(a_wait_for_memory_is_skipped_exactly, (char[]){"lab"}),
      cmocka_unit_test_prestate(a_wait_for_memory_is_skipped_exactly, (char[]){"hopper"}),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
