// The rules of docs/divergence.md, each with the result that it must give on func and in lockstep.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "tb/tests/support/trial.h"

// r0 is the thread's index, and r2 points to its word of the data.
#define KERNEL                                                                                     \
  ".kernel k\n.param data, 8\n.shared lock, 8\n"                                                   \
  "S2R.TID_X r0; MOV.64 r2, c[0][data]; IMAD.WIDE r2, r0, 4, r2\n"
#define STORE_RUNNING_MASK "VOTE.ANY pt, r4, -1, pt; STG [r2], r4\n"

typedef uint32_t expected_t(uint32_t thread);

static void check(const char *assembly, uint32_t threads, expected_t *expected) {
  static const ws_engine_e engines[] = {WS_ENGINE_FUNC, WS_ENGINE_LOCKSTEP};
  for (size_t i = 0; i < 4; i++) {
    ws_trial_t trial = ws_trial(i < 2 ? "toy" : "lab", "");
    trial.options.engine = engines[i % 2];
    trial.threads = threads;
    ws_trial_run(&trial, assembly);
    for (uint32_t t = 0; t < threads; t++) assert_int_equal(trial.data[t], expected(t));
  }
}

static uint32_t whole_warp(uint32_t thread) { return thread < 32 ? 0xffffffff : 0xff; }

static void nested_paths_and_loops_reconverge(void **state) {
  (void)state;
  check(KERNEL "BSSY 0; ISETP.LT p0, r0, 5; @p0 BRA outer\n"
               "MOV r1, r0; BSSY 1\n"
               "loop: IADD3 r1, r1, -3, rz; ISETP.GT p1, r1, 0; @p1 BRA loop\n"
               "BSYNC 1\n"
               "outer: BSYNC 0\n" STORE_RUNNING_MASK "EXIT",
        40, whole_warp);
}

static uint32_t those_that_stayed(uint32_t thread) { return thread < 8 ? 0 : 0xffffff00; }

static void a_barrier_does_not_wait_for_threads_that_exit(void **state) {
  (void)state;
  check(KERNEL "BSSY 0; ISETP.LT p0, r0, 8; ISETP.LT p1, r0, 20; @p0 BRA away; @p1 BRA join; NOP\n"
               "join: BSYNC 0\n" STORE_RUNNING_MASK "away: EXIT",
        32, those_that_stayed);
}

static uint32_t own_half(uint32_t thread) { return thread < 16 ? 0xffff : 0xffff0000; }

static void warpsync_matches_by_mask(void **state) {
  (void)state;
  // The odd threads come late, by way of the end of the code.
  check(KERNEL "ISETP.LT p0, r0, 16; MOV r1, 0xffff; @!p0 MOV r1, 0xffff0000\n"
               "LOP3 r5, r0, 1, rz, 0xc0; ISETP.NE p1, r5, 0; @p1 BRA late\n"
               "meet: WARPSYNC r1; VOTE.ANY pt, r4, r1, pt; STG [r2], r4; EXIT\n"
               "late: BRA meet",
        32, own_half);
}

static uint32_t votes_of_the_living(uint32_t thread) { return thread < 70 ? 35 : 0; }

static void a_block_barrier_gathers_paths_and_forgets_ended_warps(void **state) {
  (void)state;
  check(KERNEL "ISETP.GE p0, r0, 70; @p0 EXIT; LOP3 r5, r0, 1, rz, 0xc0; ISETP.NE p1, r5, 0\n"
               "ISETP.LT p2, r0, 45; @p2 BRA other\n"
               "BAR rz, rz, p1; BRA count\n"
               "other: BAR rz, rz, p1\n"
               "count: S2R.VOTES r4; STG [r2], r4; EXIT",
        128, votes_of_the_living);
}

// Each thread takes a lock, and adds one to a count under it.
static const char spin_lock[] =
    KERNEL "STS.64 [lock], rz; BAR; MOV r1, 1; BSSY 0\n"
           "spin: YIELD; ATOMS.CAS r4, [lock], r1, rz; ISETP.NE p0, r4, 0; @p0 BRA spin\n"
           "BSYNC 0; LDS r4, [lock+4]; IADD3 r4, r4, 1, rz; STS [lock+4], r4; STS [lock], rz\n"
           "BAR; LDS r4, [lock+4]; STG [r2], r4; EXIT";

static uint32_t all_twelve(uint32_t thread) {
  (void)thread;
  return 12;
}

static void a_lock_inside_a_warp_makes_progress(void **state) {
  (void)state;
  check(spin_lock, 12, all_twelve);
}

static void without_yielding_it_hangs(void **state) {
  (void)state;
  ws_trial_t trial = ws_trial("lab", "yield=off");
  trial.options.max_cycles = 100000;
  assert_int_equal(ws_trial_try(&trial, spin_lock), WS_FAILURE_CYCLE_LIMIT);
}

static void masks_that_never_match_are_a_deadlock(void **state) {
  (void)state;
  ws_trial_t trial = ws_trial("toy", "");
  trial.options.engine = WS_ENGINE_LOCKSTEP;
  const char *kernel = KERNEL "ISETP.LT p0, r0, 16; @p0 BRA low; WARPSYNC -1; EXIT\n"
                              "low: WARPSYNC 0x1ffff; EXIT";
  assert_int_equal(ws_trial_try(&trial, kernel), WS_FAILURE_DEADLOCK);
}

// Warp 2 arrives and ends at once. Warp 1 must still wait for warp 0's word.
static void a_cluster_barrier_forgets_a_warp_that_arrives_and_ends(void **state) {
  (void)state;
  ws_trial_t trial = ws_trial("lab", "");
  trial.options.engine = WS_ENGINE_LOCKSTEP;
  trial.threads = 96;
  ws_trial_run(&trial, KERNEL "ISETP.GE p0, r0, 32; ISETP.GE p1, r0, 64; @p0 BRA arrive\n"
                              "LDG r4, [r2]; IADD3 r4, r4, 7, rz; STS [lock], r4\n"
                              "arrive: BAR.CLUSTER.ARRIVE; @p1 EXIT; BAR.CLUSTER\n"
                              "LDS r4, [lock]; STG [r2], r4; EXIT");
  assert_int_equal(trial.data[32], 7);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(nested_paths_and_loops_reconverge),
      cmocka_unit_test(a_barrier_does_not_wait_for_threads_that_exit),
      cmocka_unit_test(warpsync_matches_by_mask),
      cmocka_unit_test(a_block_barrier_gathers_paths_and_forgets_ended_warps),
      cmocka_unit_test(a_cluster_barrier_forgets_a_warp_that_arrives_and_ends),
      cmocka_unit_test(a_lock_inside_a_warp_makes_progress),
      cmocka_unit_test(without_yielding_it_hangs),
      cmocka_unit_test(masks_that_never_match_are_a_deadlock),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
