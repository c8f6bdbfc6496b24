// What the generators of random kernels and configurations reach. test_fuzz.sh runs the kernels.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

#include "tb/random/config.h"
#include "tb/random/program.h"

enum { KERNELS = 1500, CONFIGS = 3000, OPCODES = 256 };

// For each opcode and field, a bit for each value below 32 that was seen.
static uint32_t seen[OPCODES][WS_MOD_COUNT];
static bool generated[OPCODES];

static int take_census(void **state) {
  (void)state;
  ws_config_t lab = ws_config_default();
  for (uint64_t seed = 0; seed < KERNELS; seed++) {
    ws_random_kernel_t kernel = ws_random_kernel(seed, &lab, 1, WS_RANDOM_LENGTH);
    for (uint32_t i = 0; i < kernel.program.code_count; i++) {
      ws_insn_t insn = ws_isa_decode(kernel.program.code[i]);
      if (ws_isa_problem(&insn)) return -1;
      generated[insn.opcode] = true;
      for (ws_mod_e field = 0; field < WS_MOD_COUNT; field++)
        if (ws_isa_takes(ws_isa_info(insn.opcode), field))
          seen[insn.opcode][field] |= 1u << ws_isa_field(insn.mods, field) % 32;
    }
    ws_random_kernel_free(&kernel);
  }
  return 0;
}

// A kernel that traps leaves no result to compare.
static void only_trap_is_never_generated(void **state) {
  (void)state;
  char missing[4096] = "";
  for (int opcode = 0; opcode < OPCODES; opcode++) {
    const char *name = ws_isa_info((uint8_t)opcode)->name;
    size_t used = strlen(missing);
    if (name && !generated[opcode]) snprintf(missing + used, sizeof missing - used, "%s ", name);
  }
  assert_string_equal(missing, "TRAP ");
}

static void every_field_of_every_instruction_varies(void **state) {
  (void)state;
  for (int opcode = 0; opcode < OPCODES; opcode++)
    for (ws_mod_e field = 0; field < WS_MOD_COUNT; field++)
      if (__builtin_popcount(seen[opcode][field]) == 1)
        fail_msg("%s of %s is always the same", ws_isa_mods[field].name,
                 ws_isa_info((uint8_t)opcode)->name);
}

static void every_choice_of_every_modifier_is_generated(void **state) {
  (void)state;
  for (const ws_choice_t *choice = ws_isa_choices; choice->name; choice++) {
    uint32_t values = 0;
    for (int opcode = 0; opcode < OPCODES; opcode++) values |= seen[opcode][choice->field];
    if (!(values >> choice->value & 1))
      fail_msg("%s is never %s", ws_isa_mods[choice->field].name, choice->name);
  }
}

static void configurations_vary_every_setting_and_each_has_a_kernel(void **state) {
  (void)state;
  static ws_config_t configs[CONFIGS];
  ws_config_error_t error;
  for (int i = 0; i < CONFIGS; i++) {
    assert_true(ws_random_config((uint64_t)i, NULL, 0, &configs[i], &error));
    ws_random_kernel_t kernel = ws_random_kernel((uint64_t)i, &configs[i], 1, 1);
    assert_true(ws_occupancy(&configs[i], &kernel.launches[0]).blocks > 0);
    ws_random_kernel_free(&kernel);
  }
  for (const ws_setting_t *s = ws_settings; s->key; s++) {
    int least = 0;
    for (int i = 0; i < CONFIGS; i++) least += ws_config_get(&configs[i], s) == s->least;
    if (least == CONFIGS || (least == 0 && *s->parameter))
      fail_msg("%s is %u in %d of %d", s->key, s->least, least, CONFIGS);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(only_trap_is_never_generated),
      cmocka_unit_test(every_field_of_every_instruction_varies),
      cmocka_unit_test(every_choice_of_every_modifier_is_generated),
      cmocka_unit_test(configurations_vary_every_setting_and_each_has_a_kernel),
  };
  return cmocka_run_group_tests(tests, take_census, NULL);
}
