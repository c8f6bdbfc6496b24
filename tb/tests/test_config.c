// Reading, checking and printing configurations.
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "cmodel/config/config.h"
#include "cmodel/util/alloc.h"

static ws_config_t config;
static ws_config_error_t error;

static bool parse(const char *text) {
  return ws_config_parse(&config, text, strlen(text), "my.cfg", &error) &&
         ws_config_check(&config, &error);
}

static void expect_error(const char *part) {
  if (!strstr(error.text, part)) fail_msg("no \"%s\" in: %s", part, error.text);
}

static void presets_are_valid_and_print_as_they_read(void **state) {
  (void)state;
  for (const ws_preset_t *preset = ws_presets; preset->name; preset++) {
    ws_config_t loaded;
    char *text;
    size_t length;
    assert_true(ws_config_load(&loaded, preset->name, &error));
    FILE *out = open_memstream(&text, &length);
    ws_config_print(out, &loaded);
    fclose(out);
    assert_true(parse(text));
    assert_memory_equal(&config, &loaded, sizeof config);
    free(text);
  }
}

static void a_file_starts_from_lab_or_its_base(void **state) {
  (void)state;
  assert_true(parse("warps = 3"));
  assert_int_equal(config.warps, 3);
  assert_int_equal(config.partitions, 4);
  assert_true(parse("base = toy\nwarps = 3"));
  assert_int_equal(config.warps, 3);
  assert_int_equal(config.partitions, 1);
}

static void units_follow_lanes_unless_they_are_given(void **state) {
  (void)state;
  assert_true(parse("fp32_lanes = 2\nlanes = 8"));
  assert_int_equal(config.int_lanes, 8);
  assert_int_equal(config.fp32_lanes, 2);
  assert_int_equal(config.sfu_lanes, 4);
  assert_true(parse("int_lanes = 16\nint_depth = 2"));
  assert_true(ws_config_set(&config, "lanes=4", &error) && ws_config_check(&config, &error));
  assert_int_equal(config.int_depth, 3);
  assert_true(ws_config_set_all(&config, (const char *[]){"int_lanes=4", "lanes=2"}, 2, &error));
  assert_false(ws_config_check(&config, &error));
  expect_error("int_lanes is 4, but must be at most 2");
}

static void spelling_of_a_file_does_not_matter(void **state) {
  (void)state;
  assert_true(parse("\xef\xbb\xbf"
                    "FORMAT=1\r\n\r\n\tScheduler\t= RR # a comment\r\nbanks=0x2\ryield=0"));
  assert_int_equal(config.scheduler, 1);
  assert_int_equal(config.banks, 2);
  assert_int_equal(config.yield, 0);
  assert_true(parse("base = \"toy\"\nwarps\u00a0=\u00a0'3'\u00a0"));
  assert_int_equal(config.partitions, 1);
  assert_int_equal(config.warps, 3);
}

static void mistakes_are_named_and_placed(void **state) {
  static const char *const cases[][2] = {
      {"\nlnaes = 8", "my.cfg:2: there is no setting 'lnaes'; did you mean 'lanes'?"},
      {"lanes = 12", "lanes is '12', but must be a power of two from 2 to 32"},
      {"warps = 0", "warps is '0', but must be from 1 to 32"},
      {"warps = 4294967300", "must be from 1 to 32"},
      {"warps = -1", "must be from 1 to 32"},
      {"scheduler = best", "must be one of: gto rr"},
      {"warps 4", "expected KEY=VALUE"},
      {"warps = 4\nwarps = 5", "my.cfg:2: warps is also set on line 1"},
      {"format = 2", "reads format 1"},
      {"warps = 4\nbase = toy", "before the settings"},
      {"base = enormous", "the presets are toy, lab, mini, tesla"},
      {"base = amper", "there is no preset 'amper'; did you mean 'ampere'?"},
      {"warps = 17", "warps is 17, but must be at most 16"},
      {"least_shared_kib = 97", "least_shared_kib is 97, but must be at most 96"},
      {"base = toy\nfp32_lanes = 4", "fp32_lanes is 4, but must be at most 2"},
      {"int_depth = 2", "int_depth is 2, but must be at least 3"},
      {"sram_kib = 64\nshared_kib = 64", "shared_kib is 64, but must be at most"},
      {"base = toy\nbanks = 1\nregisters = 1024", "registers is 1024, but must be at most 512"},
  };
  (void)state;
  for (size_t i = 0; i < WS_COUNT_OF(cases); i++) {
    assert_false(parse(cases[i][0]));
    expect_error(cases[i][1]);
  }
  assert_false(ws_config_load(&config, "no such.cfg", &error));
  expect_error("'no such.cfg' is neither a preset nor a readable file");
  assert_false(ws_config_load(&config, "hoper", &error));
  expect_error("did you mean 'hopper'?");
  assert_false(ws_config_set(&config, "bank=2", &error));
  expect_error("--set: there is no setting 'bank'; did you mean 'banks'?");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(presets_are_valid_and_print_as_they_read),
      cmocka_unit_test(a_file_starts_from_lab_or_its_base),
      cmocka_unit_test(units_follow_lanes_unless_they_are_given),
      cmocka_unit_test(spelling_of_a_file_does_not_matter),
      cmocka_unit_test(mistakes_are_named_and_placed),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
