// What the device promises on every engine: results, cycles, and reports of faults and hangs.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "tb/tests/support/trial.h"

#define KERNEL ".kernel k\n.param data, 8\n"
#define EACH_ENGINE(engine) for (ws_engine_e engine = 0; engine <= WS_ENGINE_LOCKSTEP; engine++)

// Each block adds its index to word 0, and writes it to its own word through local memory.
static const char census[] = KERNEL ".local spare, 8\n"
                                    "S2R.CTAID_X r0; S2R.TID_X r1\n"
                                    "ISETP.NE p0, r1, 0; @p0 EXIT\n"
                                    "MOV.64 r2, c[0][data]\n"
                                    "STL [rz+4], r0\n"
                                    "ATOMG.ADD r4, [r2], r0\n"
                                    "LDL r5, [rz+4]\n"
                                    "IMAD.WIDE r2, r0, 4, r2\n"
                                    "STG [r2+4], r5\n"
                                    "EXIT\n";

static ws_trial_t trial_on(ws_engine_e engine, const char *config) {
  ws_trial_t trial = ws_trial(config, "");
  trial.options.engine = engine;
  return trial;
}

static uint64_t take_census(ws_trial_t *trial, uint32_t blocks) {
  trial->blocks = blocks;
  trial->threads = 40;
  trial->data[0] = 0;
  uint64_t cycles = ws_trial_run(trial, census);
  assert_int_equal(trial->data[0], blocks * (blocks - 1) / 2);
  for (uint32_t i = 0; i < blocks; i++) assert_int_equal(trial->data[1 + i], i);
  return cycles;
}

static void every_block_runs_once_on_any_number_of_sms(void **state) {
  (void)state;
  static const uint32_t counts[] = {1, 2, 7, 18, WS_DEVICE_MAX_SMS};
  for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
    ws_trial_t trial = trial_on(WS_ENGINE_MODEL, "lab");
    trial.options.sms = counts[i];
    take_census(&trial, 400);
  }
}

static void engines_agree_under_stalls_and_random_initial_values(void **state) {
  (void)state;
  for (uint32_t seed = 1; seed <= 4; seed++) {
    ws_trial_t model = trial_on(WS_ENGINE_MODEL, seed % 2 ? "toy" : "lab");
    model.options.sms = 2;
    uint64_t calm = take_census(&model, 24);
    model.options.seed = seed;
    model.options.stalls = 20 * seed;
    uint64_t cycles = take_census(&model, 24);
    assert_true(cycles > calm);
    for (ws_engine_e engine = WS_ENGINE_RTL; engine <= WS_ENGINE_LOCKSTEP; engine++) {
      ws_trial_t other = model;
      other.options.engine = engine;
      other.options.threads = 2;
      assert_int_equal(take_census(&other, 24), cycles);
      assert_memory_equal(other.launch.counters, model.launch.counters,
                          sizeof model.launch.counters);
      assert_int_equal(other.totals.cycles_compared, engine == WS_ENGINE_LOCKSTEP ? cycles : 0);
    }
  }
}

static void count_calls(ws_trial_t *trial, const ws_sm_t *sm, uint64_t cycle) {
  (void)sm;
  *(uint64_t *)trial->context = cycle + 1;
}

static void stepping_takes_as_many_cycles_as_running(void **state) {
  (void)state;
  ws_trial_t trial = trial_on(WS_ENGINE_MODEL, "toy");
  uint64_t cycles = take_census(&trial, 400), calls = 0;
  trial.each_cycle = count_calls;
  trial.context = &calls;
  assert_int_equal(take_census(&trial, 400), cycles);
  assert_int_equal(calls, cycles);
}

static void an_access_outside_any_allocation_is_placed(void **state) {
  (void)state;
  EACH_ENGINE(engine) {
    ws_trial_t trial = trial_on(engine, "toy");
    ws_trial_try(&trial, KERNEL "MOV.64 r2, c[0][data]\nSTG [r2+0x40004], rz\nEXIT");
    assert_int_equal(trial.failure.status, 123);
    assert_int_equal(trial.failure.fault, WS_FAULT_GLOBAL);
    if (engine == WS_ENGINE_LOCKSTEP)
      assert_int_equal(trial.totals.cycles_compared, trial.totals.cycles);
    ws_trial_expect_report(&trial, "4 bytes past the end");
    ws_trial_expect_report(&trial, "trial.wsa:4");
  }
}

static void a_fault_names_its_block_and_thread(void **state) {
  (void)state;
  EACH_ENGINE(engine) {
    ws_trial_t trial = trial_on(engine, "toy");
    trial.blocks = 11;
    trial.threads = 64;
    trial.options.sms = 2;
    ws_trial_try(&trial, KERNEL "S2R.CTAID_X r0; S2R.TID_X r1; IMAD r0, r0, 100, r1\n"
                                "ISETP.EQ p0, r0, 937; @p0 TRAP rz; EXIT");
    ws_trial_expect_report(&trial, "block (9, 0, 0), thread (37, 0, 0)");
    assert_int_equal(trial.failure.fault, WS_FAULT_TRAP);
  }
}

static void a_deadlock_names_what_the_warps_wait_for(void **state) {
  (void)state;
  EACH_ENGINE(engine) {
    ws_trial_t trial = trial_on(engine, "toy");
    trial.threads = 64;
    trial.options.max_cycles = 0;
    ws_trial_try(&trial, KERNEL "S2R.TID_X r0; ISETP.LT p0, r0, 32; @p0 BRA other\n"
                                "BAR 1\nEXIT\n"
                                "other: BAR 2\nEXIT");
    assert_int_equal(trial.failure.kind, WS_FAILURE_DEADLOCK);
    assert_int_equal(trial.failure.status, 124);
    ws_trial_expect_report(&trial, "barrier");
    ws_trial_expect_report(&trial, "trial.wsa:4");
    ws_trial_expect_report(&trial, "trial.wsa:6");
  }
}

static void an_endless_loop_stops_at_the_cycle_limit(void **state) {
  (void)state;
  EACH_ENGINE(engine) {
    ws_trial_t trial = trial_on(engine, "toy");
    trial.options.max_cycles = 40000; // past the time that a deadlock takes to be seen
    assert_int_equal(ws_trial_try(&trial, KERNEL "again: BRA again"), WS_FAILURE_CYCLE_LIMIT);
    assert_int_equal(trial.failure.status, 124);
    assert_true(trial.launch.cycles == 40000 || engine == WS_ENGINE_FUNC);
    ws_trial_expect_report(&trial, "running");
    ws_trial_expect_report(&trial, "trial.wsa:3");
  }
}

static void impossible_options_are_refused(void **state) {
  (void)state;
  ws_trial_t trial = trial_on(WS_ENGINE_FUNC, "toy");
  trial.options.wave = "/no such folder/wave.fst";
  assert_int_equal(ws_trial_try(&trial, census), WS_FAILURE_SETUP);
  ws_trial_expect_report(&trial, "--engine func does not have");
  trial.options.engine = WS_ENGINE_RTL;
  assert_int_equal(ws_trial_try(&trial, census), WS_FAILURE_SETUP);
  ws_trial_expect_report(&trial, "cannot write the waveform /no such folder/wave.fst");
  trial.options.sms = 0;
  assert_int_equal(ws_trial_try(&trial, census), WS_FAILURE_SETUP);
  ws_trial_expect_report(&trial, "--sms 0");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_block_runs_once_on_any_number_of_sms),
      cmocka_unit_test(stepping_takes_as_many_cycles_as_running),
      cmocka_unit_test(an_access_outside_any_allocation_is_placed),
      cmocka_unit_test(a_fault_names_its_block_and_thread),
      cmocka_unit_test(a_deadlock_names_what_the_warps_wait_for),
      cmocka_unit_test(an_endless_loop_stops_at_the_cycle_limit),
      cmocka_unit_test(engines_agree_under_stalls_and_random_initial_values),
      cmocka_unit_test(impossible_options_are_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
