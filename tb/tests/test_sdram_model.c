// The virtual board's SDRAM keeps data, and objects to each rule that is broken.
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "cmodel/util/alloc.h"
#include "tb/board/virtual/sdram.h"

enum { CLOCK_KHZ = 1000000, MOST_READ = 4 }; // a cycle is a nanosecond

static const char power_up[] = "200000 P 21 F 66 F 66 F 66 F 66 F 66 F 66 F 66 F 66 M 2 ";

typedef struct {
  ws_sdram_t *sdram;
  uint16_t read[MOST_READ]; // what the data pins held at each "?"
  size_t reads;
} bench_t;

// Mode, reFresh, Precharge, Activate (B for another bank), Write and Read. A "d" drives data with
// no command, an "m" does so with its low byte masked, and a "?" looks at the pins.
static void step(bench_t *b, char letter) {
  static const char commands[] = "MFPAWR";
  const char *known = strchr(commands, letter == 'B' ? 'A' : letter);
  long code = known ? known - commands : 7;
  ws_sdram_pins_t pins = {.cke = true,
                          .ras_n = code & 4,
                          .cas_n = code & 2,
                          .we_n = code & 1,
                          .bank = letter == 'B',
                          .dqm = letter == 'm',
                          .address = letter == 'M'   ? 0x21
                                     : letter == 'P' ? 0x400
                                                     : 6,
                          .driving = strchr("Wdm", letter),
                          .data = (uint16_t)(letter * 0x101)};
  uint16_t data = ws_sdram_cycle(b->sdram, &pins);
  if (letter == '?') b->read[b->reads++] = data;
}

// A number is the nanoseconds from one letter to the next.
static void play(bench_t *b, const char *script) {
  for (char *rest; *script; script = rest + (*rest != '\0')) {
    for (long gap = strtol(script, &rest, 10); gap > 1; gap--) step(b, '.');
    if (*rest && *rest != ' ') step(b, *rest);
  }
}

static void data_is_kept_and_masks_work(void **state) {
  (void)state;
  bench_t b = {.sdram = ws_sdram_create(CLOCK_KHZ)};
  play(&b, power_up);
  play(&b, "A 21 Wd Wm 21 P 21 F 66 A 21 R.??");
  assert_null(ws_sdram_violation(b.sdram));
  assert_int_equal(b.read[0], 'W' * 0x101);
  assert_int_equal(b.read[1], 'm' << 8 | 'd');
  ws_sdram_destroy(b.sdram);
}

static void expect_verdict(const char *start, const char *script, const char *rule) {
  bench_t b = {.sdram = ws_sdram_create(CLOCK_KHZ)};
  play(&b, start);
  play(&b, script);
  const char *violation = ws_sdram_violation(b.sdram);
  if (rule ? !violation || !strstr(violation, rule) : violation != NULL)
    fail_msg("\"%s\" gave %s", script, violation ? violation : "no violation");
  ws_sdram_destroy(b.sdram);
}

static void each_rule_is_kept_to_the_nanosecond(void **state) {
  (void)state;
  static const struct {
    const char *rule, *good, *bad;
  } cases[] = {
      {"tRCD", "A 21 R", "A 20 R"},
      {"tRAS", "A 44 P", "A 43 P"},
      {"tRC", "A 44 P 22 A", "A 44 P 21 A"},
      {"tRP", "A 50 P 21 A", "A 50 P 20 A"},
      {"tRRD", "A 15 B", "A 14 B"},
      {"tRFC", "F 66 A", "F 65 A"},
      {"tWR", "A 50 Wd 15 P", "A 50 Wd 14 P"},
      {"tMRD", "M 2 A", "MA"},
      {"tREF", "70000 F", "71000 F"},
      {"no row open", "A 21 R", "B 21 R"},
      {"not been precharged", "A 63 P 21 F", "A 84 F"},
      {"both sides drive", "A 21 R....d", "A 21 R..d"},
      {"no idle cycle", "A 21 R....Wd", "A 21 R...Wd"},
      {"WRITE without data", "A 21 Wd", "A 21 W."},
  };
  for (size_t i = 0; i < WS_COUNT_OF(cases); i++) {
    expect_verdict(power_up, cases[i].good, NULL);
    expect_verdict(power_up, cases[i].bad, cases[i].rule);
  }
  expect_verdict("199999", "P", "first 200 us");
  expect_verdict("200000", "P 21 F 66 M", "eight refreshes");
  expect_verdict("200000", "P 21 A", "before MODE");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(data_is_kept_and_masks_work),
      cmocka_unit_test(each_rule_is_kept_to_the_nanosecond),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
