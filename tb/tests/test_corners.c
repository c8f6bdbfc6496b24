// Corners that random programs seldom reach, in whole SMs and in lockstep. Each is here because
// `make coverage` or `make mutate` showed a hole without it.
//
//   build/tests/test_corners [FILTER]
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "cmodel/util/alloc.h"
#include "tb/tests/support/mma_cases.h"
#include "tb/tests/support/trial.h"

// r0 is the thread's index, r1 its block's, and r2 points to the data.
#define KERNEL                                                                                     \
  ".kernel k\n.param data, 8\n.registers 32\n.local spill, 64\n.shared tile, 4096\n"               \
  "S2R.TID_X r0; S2R.CTAID_X r1; MOV.64 r2, c[0][data]\n"

static ws_trial_t in_lockstep(const char *config) {
  ws_trial_t trial = ws_trial(config, "");
  trial.options.engine = WS_ENGINE_LOCKSTEP;
  return trial;
}

static void expect_what_func_gives(ws_trial_t *trial, const char *assembly) {
  ws_trial_t func = *trial;
  func.options.engine = WS_ENGINE_FUNC;
  ws_trial_run(trial, assembly);
  ws_trial_run(&func, assembly);
  assert_memory_equal(trial->data, func.data, sizeof func.data);
}

// ---- Arithmetic. The operands are r4, r8 and r12, and the result is r20. ----

static void write_instruction(FILE *out, uint8_t opcode, uint32_t mods, uint8_t guard) {
  ws_insn_t insn = ws_isa_blank(opcode);
  ws_sizes_t sizes = ws_isa_sizes(opcode, mods);
  insn.mods = mods;
  insn.guard = guard;
  insn.ps = 0;
  insn.pd = 1;
  insn.rd = sizes.d ? 20 : WS_RZ;
  insn.re = ws_isa_info(opcode)->unit == WS_UNIT_TENSOR ? 16 : 1;
  for (int s = 0; s < WS_SOURCES; s++) insn.rs[s] = sizes.s[s] ? (uint8_t)(4 + 4 * s) : WS_RZ;
  ws_word_t word = ws_isa_encode(&insn);
  if (!ws_isa_problem(&insn))
    fprintf(out, ".insn %u, %u, %u, %u\n", word.w[0], word.w[1], word.w[2], word.w[3]);
}

// One warp's operands serve several instructions that read them in the same format.
static void write_lane_cases(FILE *out, ws_trial_t *trial, ws_cases_t *cases) {
  enum { PAIRS = WS_SOURCES * WS_WARP_SIZE, VARIANTS = 5 };
  fputs("ISETP.LT p0, r0, 13; IMAD.WIDE r2, r0, 8, r2\n", out);
  for (size_t first = 0; 2 * (first + PAIRS) <= WS_TRIAL_WORDS;) {
    uint8_t opcode = ws_cases_opcode(cases);
    ws_unit_e unit = ws_isa_info(opcode)->unit;
    bool absent = unit == WS_UNIT_FP64 && !trial->config.fp64_lanes;
    if (absent || opcode == WS_OP_LEPC || (unit == WS_UNIT_INT && ws_cases_below(cases, 3)))
      continue;
    uint32_t mods = ws_cases_mods(cases, opcode), format = 0;
    if (ws_isa_takes(ws_isa_info(opcode), WS_MOD_FROM)) format = WS_MOD_SET(FROM, 15);
    if (unit == WS_UNIT_HALF) format = WS_MOD_SET(BF16, 1);
    for (size_t t = 0; t < WS_WARP_SIZE; t++) {
      uint64_t x[WS_SOURCES];
      ws_cases_operands(cases, opcode, mods, x);
      for (size_t s = 0; s < WS_SOURCES; s++)
        memcpy(&trial->data[2 * (first + s * WS_WARP_SIZE + t)], &x[s], sizeof *x);
    }
    for (size_t s = 0; s < WS_SOURCES && ws_isa_sizes(opcode, mods).s[s]; s++)
      fprintf(out, "LDG.64 r%zu, [r2+%zu]\n", 4 + 4 * s, 8 * (first + s * WS_WARP_SIZE));
    for (int v = 0; v < VARIANTS; v++) {
      write_instruction(out, opcode, (ws_cases_mods(cases, opcode) & ~format) | (mods & format),
                        WS_PT);
      fputs("IMAD r24, r24, 33, r20\n", out);
    }
    first += PAIRS;
  }
  fputs("STG [r2], r24\n", out);
}

// Each thread has 16 bytes of A, of B and of C, and then its metadata and whether it is active.
static void write_mma_cases(FILE *out, ws_trial_t *trial, ws_cases_t *cases) {
  enum { PART = WS_MMA_REGS * WS_WARP_SIZE, WORDS = (WS_SOURCES + 1) * PART };
  fputs("IMAD.WIDE r2, r0, 16, r2\n", out);
  for (size_t first = 0; first < WS_TRIAL_WORDS / (trial->config.lanes > 2 ? 1 : 8);) {
    uint8_t opcode = (uint8_t)(WS_MMA_OPCODES | ws_cases_bits(cases));
    if (!ws_isa_info(opcode)->name) continue;
    ws_mma_case_t c;
    ws_mma_random_case(cases, opcode, &c);
    if (!ws_tensor_supports(&trial->config, opcode, c.mods)) continue;
    for (uint32_t t = 0; t < WS_WARP_SIZE; t++) {
      uint32_t *words = &trial->data[first + (size_t)t * WS_MMA_REGS];
      for (int s = 0; s < WS_SOURCES; s++)
        for (int r = 0; r < WS_MMA_REGS; r++) words[s * PART + r] = c.fragments.source[s][r][t];
      words[WORDS - PART] = c.fragments.metadata[t];
      words[WORDS - PART + 1] = c.active >> t & 1;
    }
    for (size_t s = 0; s <= WS_SOURCES; s++)
      fprintf(out, "LDG.128 r%zu, [r2+%zu]\n", 4 + 4 * s, 4 * (first + s * PART));
    fputs("ISETP.NE p2, r17, 0\n", out);
    write_instruction(out, opcode, c.mods, 2);
    fprintf(out, "STG.128 [r2+%zu], r20\n", 4 * first);
    first += WORDS;
  }
}

static void run_cases(const char *config, void (*write)(FILE *, ws_trial_t *, ws_cases_t *)) {
  ws_cases_t cases = {1};
  for (uint64_t round = ws_cases_count(1); round > 0; round--) {
    ws_trial_t trial = in_lockstep(config);
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    fputs(KERNEL, out);
    write(out, &trial, &cases);
    fputs("EXIT\n", out);
    fclose(out);
    expect_what_func_gives(&trial, text);
    free(text);
  }
}

static void lane_units_take_corner_values(void **state) { run_cases(*state, write_lane_cases); }
static void tensor_core_takes_corner_values(void **state) { run_cases(*state, write_mma_cases); }

// ---- Faults ----

// The last thread of all faults in the first launch, and in the second it leaves a mark instead.
static void faults_are_placed_and_the_sm_recovers(void **state) {
  static const char *const faults[] = {"TRAP r6",
                                       ".insn 0x07ff, 0, 0, 0",
                                       "LDG.U16 r4, [r6]",
                                       "LDS r4, [r6-3]",
                                       "STL [r6-3], r0",
                                       "ST [r6-3], r0",
                                       "ATOMS.FADD r4, [rz], r0",
                                       "LDGSTS [r2], r6, rz, 0"};
  for (size_t i = 0; i < WS_COUNT_OF(faults); i++) {
    ws_trial_t trial = in_lockstep(*state);
    uint32_t threads = trial.config.partitions * trial.config.warps * WS_WARP_SIZE;
    trial.threads = threads >> i % 4;
    trial.blocks = 1U << i % 4;
    trial.launches = 2;
    char assembly[512];
    snprintf(assembly, sizeof assembly,
             KERNEL "ISETP.NE p0, r0, %u; ISETP.NE.OR p0, r1, %u, p0; @p0 EXIT\n"
                    "MOV r4, 1; ATOMG.ADD r4, [r2], r4; ISETP.NE p0, r4, 0; @p0 EXIT\n"
                    "MOV.64 r6, -1\n%s\nEXIT\n",
             trial.threads - 1, trial.blocks - 1, faults[i]);
    ws_trial_t func = trial;
    func.options.engine = WS_ENGINE_FUNC;
    assert_int_equal(ws_trial_try(&func, assembly), WS_FAILURE_FAULT);
    if (ws_trial_try(&trial, assembly) != WS_FAILURE_FAULT) fail_msg("%s", trial.failure.report);
    assert_int_equal(trial.failure.fault, func.failure.fault);
    assert_int_equal(trial.failure.pc, func.failure.pc);
    assert_int_equal(trial.failure.address, func.failure.address);
    assert_int_equal(trial.failure.block[0], trial.blocks - 1);
    assert_int_equal(trial.failure.thread[0], trial.threads - 1);
    assert_int_equal(trial.data[0], 2);
  }
}

// ---- Kernels for one corner each ----

static void expect_kernel(const char *config, uint32_t threads, uint32_t dynamic_shared,
                          const char *assembly) {
  ws_trial_t trial = in_lockstep(config);
  trial.threads = threads;
  trial.dynamic_shared = dynamic_shared;
  for (uint32_t i = 0; i < WS_TRIAL_WORDS; i++) trial.data[i] = i * 0x9e3779b9U;
  expect_what_func_gives(&trial, assembly);
}

// It does so after 64 invalidations.
static void l1_sweeps_its_tags_between_loads(void **state) {
  expect_kernel(*state, 64, 0,
                KERNEL
                "IMAD.WIDE r4, r0, 4, r2; MOV r8, 0; MOV r9, 0\n"
                "again: MEMBAR.GPU; LDG r7, [r4+1024]; IADD3 r9, r9, r7, rz; IADD3 r8, r8, 1, rz\n"
                "ISETP.LT p0, r8, 70; @p0 BRA again\n"
                "STG [r4], r9; EXIT");
}

static void loads_pass_a_set_that_is_all_shared_memory(void **state) {
  ws_config_t c = ws_trial(*state, "").config;
  expect_kernel(*state, 128, (c.shared_kib - c.reserved_kib - 4) * 1024,
                KERNEL
                "IMAD.WIDE r4, r0, 132, r2; LDG r6, [r4]; LDG r7, [r4+32]; IADD3 r6, r6, r7, rz\n"
                "LDG r7, [r4+4]; IADD3 r6, r6, r7, rz; STG [r4+0x20000], r6; EXIT");
}

// Each load of one address for all threads has more registers to write than passes to make.
static void results_wait_for_room(void **state) {
  expect_kernel(*state, 256, 0,
                KERNEL
                "SHL r4, r0, 2; STS [r4], r0; BAR; MOV r5, 3\n"
                "again: LDS.128 r8, [tile]; LDS.128 r12, [tile+16]; LDS.128 r16, [tile+32]\n"
                "LDS.128 r20, [tile+48]; IADD3 r5, r5, -1, rz; ISETP.NE p0, r5, 0; @p0 BRA again\n"
                "IADD3 r8, r11, r15, r19; IMAD.WIDE r2, r0, 4, r2; STG [r2], r8; EXIT");
}

// Random values are never equal, so only here does the value that is compared matter.
static void a_swap_finds_what_it_expects(void **state) {
  expect_kernel(*state, 32, 0,
                KERNEL "IMAD.WIDE r4, r0, 8, r2; LDG.64 r6, [r4]; LDG r8, [r4+1024]\n"
                       "ATOMG.CAS.64 r10, [r4], r0, r6; ATOMG.CAS r9, [r4+1024], r0, r8; EXIT");
}

#define ON(config, test)                                                                           \
  { #test " on " #config, test, NULL, NULL, config }
#define ON_BOTH(test) ON(lab, test), ON(toy, test)

int main(int argc, char **argv) {
  static char toy[] = "toy", lab[] = "lab";
  const struct CMUnitTest tests[] = {
      ON_BOTH(lane_units_take_corner_values),
      ON_BOTH(tensor_core_takes_corner_values),
      ON_BOTH(faults_are_placed_and_the_sm_recovers),
      ON_BOTH(l1_sweeps_its_tags_between_loads),
      ON_BOTH(a_swap_finds_what_it_expects),
      ON(lab, loads_pass_a_set_that_is_all_shared_memory),
      ON(lab, results_wait_for_room),
  };
  if (argc > 1) cmocka_set_test_filter(argv[1]);
  return cmocka_run_group_tests(tests, NULL, NULL);
}
