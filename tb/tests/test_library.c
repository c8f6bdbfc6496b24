// libwarpstep, through its header alone. test_library_examples.sh links the shared library.
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

#include "sim/library/libwarpstep.h"

static const uint32_t one[3] = {1, 1, 1}, warp[3] = {32, 1, 1};

#define assert_refused(call, text)                                                                 \
  do {                                                                                             \
    assert_false(call);                                                                            \
    if (!strstr(warpstep_error(), text)) fail_msg("no \"%s\" in: %s", text, warpstep_error());     \
  } while (0)

static bool load_text(warpstep_sm_t *sm, const char *assembly) {
  char path[] = "/tmp/warpstep-library-XXXXXX";
  FILE *file = fdopen(mkstemp(path), "w");
  fputs(assembly, file);
  fclose(file);
  bool loaded = warpstep_sm_load(sm, path);
  unlink(path);
  return loaded;
}

// Starts data[i] *= 3 on four words.
static uint64_t start_scale(warpstep_sm_t *sm) {
  int32_t data[4] = {1, 2, 3, 4}, factor = 3;
  uint64_t address = warpstep_sm_allocate(sm, sizeof data);
  assert_true(warpstep_sm_write(sm, address, data, sizeof data));
  assert_true(warpstep_sm_launch(sm, "scale", one, (uint32_t[]){4, 1, 1}, 0,
                                 (void *[]){&address, &factor}));
  return address;
}

static void steps_of_any_size_give_the_same_run(void **state) {
  (void)state;
  const uint64_t sizes[] = {1, 7, UINT64_MAX};
  uint64_t cycles[3], issues = 0, counted;
  for (int i = 0; i < 3; i++) {
    warpstep_sm_t *sm = warpstep_sm_open("toy", NULL);
    assert_true(warpstep_sm_load(sm, "tb/tests/runtime/scale.ptx"));
    uint64_t address = start_scale(sm);
    int issue = warpstep_probe_find(sm, "partition[0].scheduler.issue_o.warp");
    while (warpstep_sm_step(sm, sizes[i]) == WARPSTEP_RUNNING)
      issues += i == 0 && warpstep_probe_valid(sm, issue);
    int32_t data[4];
    assert_true(warpstep_sm_read(sm, address, data, sizeof data));
    assert_memory_equal(data, ((int32_t[]){3, 6, 9, 12}), sizeof data);
    assert_true(warpstep_sm_counter(sm, "smsp__inst_executed", &counted));
    assert_int_equal(issues, counted);
    cycles[i] = warpstep_sm_cycles(sm);
    assert_int_equal(cycles[i], cycles[0]);
    warpstep_sm_close(sm);
  }
}

static void variables_keep_their_values_between_launches(void **state) {
  (void)state;
  warpstep_sm_t *sm = warpstep_sm_open(NULL, NULL);
  assert_true(load_text(sm, ".global total; .u32 40\n"
                            ".kernel add; .param out, 8\n"
                            "MOV r2, lo(total); MOV r3, hi(total); LDG r0, [r2]\n"
                            "IADD3 r0, r0, 1, rz; STG [r2], r0\n"
                            "MOV.64 r2, c[0][out]; STG [r2], r0; EXIT\n"));
  uint64_t out = warpstep_sm_allocate(sm, 4);
  for (uint32_t expected = 41, total; expected <= 42; expected++) {
    assert_true(warpstep_sm_launch(sm, "add", one, one, 0, (void *[]){&out}));
    assert_int_equal(warpstep_sm_step(sm, UINT64_MAX), WARPSTEP_DONE);
    assert_true(warpstep_sm_read(sm, out, &total, sizeof total));
    assert_int_equal(total, expected);
  }
  warpstep_sm_close(sm);
}

static void mistakes_are_named(void **state) {
  (void)state;
  uint64_t value = 0;
  assert_refused(warpstep_sm_open("tou", NULL), "did you mean 'toy'");
  assert_refused(warpstep_sm_open("toy", "banks=3"), "banks");
  warpstep_sm_t *sm = warpstep_sm_open("toy", "");
  assert_refused(warpstep_sm_launch(sm, "k", one, warp, 0, NULL), "no program is loaded");
  assert_refused(warpstep_sm_load(sm, "absent.ptx"), "cannot read absent.ptx");
  assert_refused(load_text(sm, ".kernel k; FROB r0"), "FROB");
  assert_refused(load_text(sm, ".kernel k; MOV.64 r0, c[0][0x30]; EXIT"), "printf");
  assert_true(load_text(sm, ".kernel k; LDG r0, [rz]; STG [rz], r0; EXIT"));
  assert_refused(load_text(sm, ".kernel k; EXIT"), "has a program");
  assert_refused(warpstep_sm_launch(sm, "other", one, warp, 0, NULL), "no kernel other");
  assert_refused(warpstep_sm_launch(sm, "k", (uint32_t[]){0, 1, 1}, warp, 0, NULL), "empty");
  assert_refused(warpstep_sm_launch(sm, "k", one, (uint32_t[]){512, 1, 1}, 0, NULL), "not fit");
  assert_refused(warpstep_sm_launch(sm, "k", one, warp, UINT32_MAX, NULL), "not fit");
  assert_refused(warpstep_sm_read(sm, 8, &value, sizeof value), "not within one allocation");
  assert_refused(warpstep_sm_allocate(sm, UINT64_MAX), "no room");
  assert_refused(warpstep_probe_find(sm, "partition[0].scheduler.issue_o.wrap") >= 0, "o.warp?");
  assert_refused(warpstep_probe_valid(sm, warpstep_probe_count(sm)), "there is no probe");
  assert_true(warpstep_sm_launch(sm, "k", one, warp, 0, NULL));
  assert_refused(warpstep_sm_launch(sm, "k", one, warp, 0, NULL), "still running");
  assert_refused(warpstep_sm_counter(sm, "uops", &value), "when a launch is done");
  assert_refused(warpstep_sm_step(sm, UINT64_MAX) != WARPSTEP_FAILED, "LDG r0");
  warpstep_sm_close(sm);
}

static void set(warpstep_twin_t *twin, const char *port, uint64_t value) {
  if (!warpstep_twin_set(twin, port, value)) fail_msg("%s", warpstep_error());
}

static uint64_t get(warpstep_twin_t *twin, const char *port) {
  uint64_t value = 0;
  if (!warpstep_twin_get(twin, port, &value)) fail_msg("%s", warpstep_error());
  return value;
}

static void the_policy_is_greedy_and_then_oldest(void **state) {
  (void)state;
  uint64_t value;
  warpstep_twin_t *twin = warpstep_twin_open("policy", "toy", NULL);
  set(twin, "started_i.valid", 1);
  for (uint64_t w = 3; w-- > 0;) {
    set(twin, "started_i.warp", w);
    warpstep_twin_tick(twin);
  }
  set(twin, "started_i.valid", 0);
  set(twin, "eligible_i", 3);
  assert_int_equal(get(twin, "choice_o"), 2);
  set(twin, "taken_i", 1);
  warpstep_twin_tick(twin);
  set(twin, "eligible_i", 7);
  assert_int_equal(get(twin, "choice_o"), 2);
  set(twin, "eligible_i", 5);
  assert_int_equal(get(twin, "choice_o"), 4);
  set(twin, "eligible_i", 8);
  assert_refused(warpstep_twin_get(twin, "choice_o", &value), "warp 3");
  assert_refused(warpstep_twin_set(twin, "started_i.warp", 8), "at most 7");
  assert_refused(warpstep_twin_set(twin, "choice_o", 0), "is an output");
  assert_refused(warpstep_twin_set(twin, "clk_i", 0), "no port clk_i");
  assert_refused(warpstep_twin_open("cache", NULL, NULL), "no twin is named cache");
  warpstep_twin_close(twin);
}

static void the_oldest_entry_wins_a_bank(void **state) {
  (void)state;
  warpstep_twin_t *twin = warpstep_twin_open("bank_arbiter", NULL, NULL);
  set(twin, "reads_i[0].slot[0].number", 5);
  set(twin, "reads_i[0].slot[0].serves", 1);
  set(twin, "wanted_i[0]", 1);
  set(twin, "reads_i[2].slot[1].number", 9);
  set(twin, "reads_i[2].slot[1].serves", 6);
  set(twin, "wanted_i[2]", 2);
  set(twin, "oldest_i", 1);
  assert_int_equal(get(twin, "grant_o[1].entry"), 2);
  assert_int_equal(get(twin, "grant_o[1].row"), 2);
  assert_int_equal(get(twin, "granted_o[2]"), 6);
  assert_int_equal(get(twin, "granted_o[0]"), 0);
  assert_int_equal(get(twin, "conflict_o"), 1);
  warpstep_twin_close(twin);
}

static void a_lane_rounds_as_its_instruction_says(void **state) {
  (void)state;
  const char *const lines[] = {"FADD.RZ r0, r1, r2", "FADD.RP r0, r1, r2"};
  warpstep_twin_t *twin = warpstep_twin_open("lane", NULL, NULL);
  uint32_t opcode, mods;
  uint64_t value;
  assert_refused(warpstep_twin_get(twin, "d_o", &value), "opcode 0x00");
  set(twin, "a_i", 0x3f800000); // 1
  set(twin, "b_i", 0x30800000); // 2^-30
  for (uint32_t up = 0; up < 2; up++) {
    assert_true(warpstep_encode(lines[up], &opcode, &mods));
    set(twin, "opcode_i", opcode);
    set(twin, "mods_i", mods);
    assert_int_equal(get(twin, "d_o"), 0x3f800000 + up);
  }
  assert_refused(warpstep_encode("EXIT; EXIT", &opcode, &mods), "one instruction");
  warpstep_twin_close(twin);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(steps_of_any_size_give_the_same_run),
      cmocka_unit_test(variables_keep_their_values_between_launches),
      cmocka_unit_test(mistakes_are_named),
      cmocka_unit_test(the_policy_is_greedy_and_then_oldest),
      cmocka_unit_test(the_oldest_entry_wins_a_bank),
      cmocka_unit_test(a_lane_rounds_as_its_instruction_says),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
