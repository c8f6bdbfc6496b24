// Every warp slot at work, and addresses and indices that use all their bits, in lockstep and
// against func. Random programs are small, and stay near their first address.
//
//   build/tests/test_extremes [FILTER]
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "cmodel/util/alloc.h"
#include "sim/asm/asm.h"
#include "tb/loader.h"
#include "tb/tests/support/trial.h"

enum { DATA_WORDS = 16384, MOST_PLACES = 4 };

// Addresses that rise, whatever their width, and between them take each bit both ways.
static const uint64_t patterns[MOST_PLACES] = {0x5555555000, 0xaaaaaaa000, 0xd5dd555000,
                                               0xeeeeeee000};

// r0 is the thread's index, and r2 points to the data.
#define KERNEL                                                                                     \
  ".kernel k\n.param data, 8\n.registers 32\n.local spill, 64\n.shared tile, 8192\n"               \
  "S2R.TID_X r0; MOV.64 r2, c[0][data]\n"

// One device, on which copies of a program lie at several addresses.
typedef struct {
  ws_trial_t trial; // for its configuration and options
  ws_device_t *device;
  ws_program_t programs[MOST_PLACES];
  ws_loaded_t loaded[MOST_PLACES];
  uint64_t data[MOST_PLACES];
  uint32_t places, digest; // of the data after each launch
} rig_t;

static rig_t *open_rig(const char *config, ws_engine_e engine, uint32_t sms) {
  rig_t *rig = ws_alloc(1, sizeof *rig);
  rig->trial = ws_trial(config, "");
  ws_device_options_t *options = &rig->trial.options;
  options->config = &rig->trial.config;
  options->memory = ws_store_create(options->config->address_bits);
  options->engine = engine;
  options->sms = sms;
  rig->device = ws_device_create(options, &rig->trial.failure);
  if (!rig->device) fail_msg("%s", rig->trial.failure.report);
  return rig;
}

static uint32_t close_rig(rig_t *rig) {
  uint32_t digest = rig->digest;
  ws_device_destroy(rig->device);
  ws_store_destroy(rig->trial.options.memory);
  for (uint32_t i = 0; i < rig->places; i++) ws_program_free(&rig->programs[i]);
  free(rig);
  return digest;
}

static void skip_to(ws_store_t *memory, ws_alloc_kind_e kind, uint64_t address) {
  uint64_t here = ws_store_allocate(memory, kind, 1);
  if (address > here) ws_store_free(memory, ws_store_allocate(memory, kind, address - here));
}

// The code and the data go to about this pattern of bits, which must rise from call to call.
static void place(rig_t *rig, const char *assembly, uint64_t pattern) {
  ws_store_t *memory = rig->trial.options.memory;
  uint32_t i = rig->places++;
  ws_asm_error_t error;
  if (!ws_assemble(assembly, strlen(assembly), "k.wsa", &rig->programs[i], &error))
    fail_msg("%s", error.text);
  skip_to(memory, WS_ALLOC_CODE, pattern % (UINT64_C(1) << WS_PC_BITS));
  skip_to(memory, WS_ALLOC_DEVICE, pattern % memory->size);
  assert_true(ws_place_program(memory, &rig->programs[i], &rig->loaded[i]));
  uint32_t words[DATA_WORDS];
  for (uint32_t w = 0; w < DATA_WORDS; w++) words[w] = w * 0x9e3779b9U;
  rig->data[i] = ws_upload(memory, WS_ALLOC_DEVICE, words, sizeof words);
}

static void prepare(rig_t *rig, uint32_t i, ws_call_t call, ws_launch_t *launch) {
  uint64_t parameter = rig->trial.options.memory->window_base + rig->data[i];
  call.kernel = ws_program_find(&rig->programs[i], "k");
  call.params = &parameter;
  call.param_bytes = sizeof parameter;
  assert_true(ws_prepare_launch(&rig->loaded[i], &call, rig->trial.options.sms, launch));
}

static ws_failure_e try_launch(rig_t *rig, uint32_t i, ws_call_t call) {
  ws_store_t *memory = rig->trial.options.memory;
  ws_launch_t *launch = &rig->trial.launch;
  prepare(rig, i, call, launch);
  ws_device_submit(rig->device, launch);
  const ws_failure_t *failure = NULL;
  while (!launch->done) failure = ws_device_advance(rig->device, UINT64_MAX);
  rig->trial.failure = failure ? *failure : (ws_failure_t){0};
  rig->digest = rig->digest * 31 + ws_checksum(ws_store_host(memory, rig->data[i]), 4 * DATA_WORDS);
  return rig->trial.failure.kind;
}

static void launch(rig_t *rig, uint32_t i, ws_call_t call) {
  if (try_launch(rig, i, call)) fail_msg("%s", rig->trial.failure.report);
}

static void expect_what_func_gives(const char *config, uint32_t sms, void (*run)(rig_t *rig)) {
  rig_t *timed = open_rig(config, WS_ENGINE_LOCKSTEP, sms);
  rig_t *plain = open_rig(config, WS_ENGINE_FUNC, sms);
  run(timed);
  run(plain);
  assert_int_equal(close_rig(timed), close_rig(plain));
}

// ---- Every warp ----

static void write_every_resource(FILE *out) {
  fputs(KERNEL "IMAD.WIDE r2, r0, 16, r2; SHL r1, r0, 2; STS [r1], r0; MOV r4, r0\n", out);
  for (int p = 0; p < 7; p++)
    fprintf(out, "ISETP.NE p%d, r0, %d; @p%d IADD3 r4, r4, %d, rz\n", p, p, p, p);
  // A full scoreboard of each kind of wait, and then a use of each entry.
  for (int kind = 0; kind < 2; kind++) {
    for (int r = 0; r < 8; r++)
      fprintf(out, "%s r%d, [%s]\n", kind ? "LDS" : "LDG", 8 + r, kind ? "r1" : "r2");
    for (int r = 7; r >= 0; r--) fprintf(out, "LOP3 r4, r4, r%d, r0, 0x96\n", 8 + r);
  }
  fputs("STL [spill], r4; LDL r5, [spill]; FADD r5, r5, 1.0; HADD2 r5, r5, r4; POPC r5, r5\n"
        "SHFL.BFLY pt, r5, r5, 1, rz; LDC r6, [rz]\n",
        out);
  for (int group = 0; group < 9; group++) fputs("LDGSTS [r2], r1, rz, 0; LDGDEPBAR\n", out);
  fputs("DEPBAR 7; DEPBAR 0\n", out);
  // Votes of all threads but one, of all, and of none, at barriers whose numbers differ in each
  // bit.
  fputs("BAR rz, rz, p0, 5; S2R.VOTES r7; BAR rz, rz, pt, 10; S2R.VOTES r8; BAR rz, rz, !pt, 5\n"
        "HMMA.16816.F32 r16, r8, r12, r12; IADD3 r4, r5, r7, r8; MOV r5, r16\n"
        "BAR rz, rz, pt, 0; STG.64 [r2], r4; EXIT\n",
        out);
}

static void run_every_warp(rig_t *rig) {
  char *text;
  size_t length;
  FILE *out = open_memstream(&text, &length);
  write_every_resource(out);
  fclose(out);
  const ws_config_t *c = &rig->trial.config;
  ws_call_t call = {.grid_dim = {1, 1, 1},
                    .block_dim = {c->partitions * c->warps * WS_WARP_SIZE, 1, 1}};
  for (uint32_t i = 0; i < 3; i++) {
    place(rig, text, patterns[i]);
    launch(rig, i, call);
  }
  launch(rig, 0, call);
  free(text);
}

static void every_warp_uses_everything(void **state) {
  expect_what_func_gives(*state, 1, run_every_warp);
}

// ---- Indices ----

static void run_long_sides(rig_t *rig) {
  place(rig,
        KERNEL "S2R.TID_Y r4; S2R.TID_Z r5; S2R.CTAID_X r6; S2R.CTAID_Y r7; S2R.CTAID_Z r8\n"
               "IADD3 r4, r4, r5, r0; IADD3 r6, r6, r7, r8; IMAD r4, r6, 1024, r4\n"
               "ATOMG.ADD rz, [r2], r4; EXIT",
        0);
  for (int axis = 2; axis >= 0; axis--) {
    ws_call_t many = {.grid_dim = {1, 1, 1}, .block_dim = {1, 1, 1}}, large = many;
    many.grid_dim[axis] = 513;
    large.block_dim[axis] = axis == 2 ? 64 : 1024;
    launch(rig, 0, many);
    launch(rig, 0, large);
  }
}

static void indices_run_along_each_axis(void **state) {
  expect_what_func_gives(*state, 1, run_long_sides);
}

// ---- Room that is in pieces ----

// Two blocks leave the registers, or the shared memory, in pieces that are too small for the third.
// The distributor sees room enough, so the third waits in the SM.
static void a_block_waits_for_room_in_one_piece(void **state) {
  rig_t *rig = open_rig(*state, WS_ENGINE_LOCKSTEP, 1);
  const ws_config_t *c = &rig->trial.config;
  place(rig, ".kernel k\n.param data, 8\nEXIT", 0);
  place(rig,
        ".kernel k\n.param data, 8\nMOV r0, 150\n"
        "again: IADD3 r0, r0, -1, rz; ISETP.NE p0, r0, 0; @p0 BRA again; EXIT",
        0);
  for (int shared = 0; shared < 2; shared++) {
    const uint32_t registers[] = {16, c->registers / 8 + 16, c->registers / 4 - 16};
    const uint32_t kib[] = {c->shared_kib / 3, 1, c->shared_kib * 3 / 4};
    ws_launch_t launches[3];
    for (uint32_t i = 0; i < 3; i++) {
      uint32_t warps = c->partitions * (i == 2 ? 3 : 1);
      ws_call_t call = {.grid_dim = {1, 1, 1},
                        .block_dim = {warps * WS_WARP_SIZE, 1, 1},
                        .dynamic_shared = shared ? kib[i] * 1024 : 0};
      prepare(rig, i == 1 || (i == 0 && !shared), call, &launches[i]);
      launches[i].carveout = (ws_carveout_t){true, 100};
      if (!shared) launches[i].registers = registers[i];
      ws_device_submit(rig->device, &launches[i]);
    }
    while (!launches[2].done) assert_null(ws_device_advance(rig->device, UINT64_MAX));
    assert_true(launches[0].done && launches[1].done);
  }
  close_rig(rig);
}

// ---- Clusters ----

// Each block reads the word of the block opposite. Half then end at once, and half of the warps of
// the others end between arriving and waiting.
static void run_largest_cluster(rig_t *rig) {
  place(rig,
        KERNEL "S2R.CTAID_X r1; STS [tile], r1; BAR.CLUSTER.ARRIVE; BAR.CLUSTER\n"
               "LOP3 r4, r1, 15, rz, 0x0c; IADD3 r4, r4, 0x80, rz; SHL r4, r4, 24; LDS r5, [r4]\n"
               "IMAD.WIDE r2, r1, 4, r2; STG [r2], r5; BAR.CLUSTER.ARRIVE; BAR.CLUSTER\n"
               "ISETP.LT p0, r1, 8; @p0 BRA late\n"
               "BAR.CLUSTER.ARRIVE; ISETP.GE p0, r0, 32; @p0 EXIT; BAR.CLUSTER; EXIT\n"
               "late: LDG r6, [r2+4096]; LDG r6, [r2+8192]; LDG r6, [r2+12288]; EXIT",
        0);
  launch(rig, 0,
         (ws_call_t){.grid_dim = {32, 1, 1}, .block_dim = {256, 1, 1}, .cluster_dim = {16, 1, 1}});
}

static void a_cluster_has_sixteen_blocks(void **state) {
  expect_what_func_gives(*state, 4, run_largest_cluster);
}

// Some of block 0's loads are on their way as block 1 ends.
static void a_block_ends_under_its_peers_loads(void **state) {
  rig_t *rig = open_rig(*state, WS_ENGINE_LOCKSTEP, 2);
  place(rig,
        KERNEL "S2R.CTAID_X r1; MOV r4, 0x81000000; BAR.CLUSTER.ARRIVE; BAR.CLUSTER\n"
               "ISETP.NE p0, r1, 0; @p0 BRA peer\n"
               "again: LDS r5, [r4]; LDS r6, [r4]; LDS r7, [r4]; LDS r8, [r4]; BRA again\n"
               "peer: LDG r5, [r2]; STG [r2], r5; EXIT",
        0);
  ws_call_t call = {.grid_dim = {2, 1, 1}, .block_dim = {256, 1, 1}, .cluster_dim = {2, 1, 1}};
  assert_int_equal(try_launch(rig, 0, call), WS_FAILURE_FAULT);
  assert_int_equal(rig->trial.failure.fault, WS_FAULT_SHARED);
  close_rig(rig);
}

// ---- What must be forgotten, or ignored ----

static void run_with_new_constants(rig_t *rig) {
  place(rig, ".const word; .u32 1\n" KERNEL "MOV r1, 0x1000000; LDC r4, [r1]; STG [r2], r4; EXIT",
        0);
  for (uint32_t word = 7; word < 9; word++) {
    ws_store_write(rig->trial.options.memory, rig->loaded[0].constants, &word, sizeof word);
    launch(rig, 0, (ws_call_t){.grid_dim = {1, 1, 1}, .block_dim = {1, 1, 1}});
  }
}

static void a_launch_forgets_the_last_constant(void **state) {
  expect_what_func_gives(*state, 1, run_with_new_constants);
}

// func refuses such a word, so it runs the plain one.
static void run_with_stray_modifier(rig_t *rig) {
  ws_insn_t insn = ws_isa_blank(WS_OP_TMMA_1688);
  insn.rd = insn.rs[0] = insn.rs[1] = 8;
  insn.mods = WS_MOD_SET(BF16, rig->trial.options.engine != WS_ENGINE_FUNC);
  ws_word_t word = ws_isa_encode(&insn);
  char *text = ws_format(KERNEL "IMAD.WIDE r2, r0, 16, r2; LDG.128 r8, [r2]\n.insn %u, %u, %u, %u\n"
                                "STG.128 [r2], r8; EXIT",
                         word.w[0], word.w[1], word.w[2], word.w[3]);
  place(rig, text, 0);
  launch(rig, 0, (ws_call_t){.grid_dim = {1, 1, 1}, .block_dim = {32, 1, 1}});
  free(text);
}

static void another_formats_modifier_is_ignored(void **state) {
  expect_what_func_gives(*state, 1, run_with_stray_modifier);
}

// ---- The first and the last moment ----

// Nothing that the RTL held before its reset may reach the SRAM after it has been cleared.
static void all_of_shared_memory_starts_as_zeros(void **state) {
  ws_trial_t trial = ws_trial(*state, "");
  trial.options.engine = WS_ENGINE_LOCKSTEP;
  trial.dynamic_shared = (trial.config.shared_kib - trial.config.reserved_kib - 8) * 1024;
  trial.threads = 128;
  char *text = ws_format(
      KERNEL "SHL r1, r0, 4; MOV r8, 0\n"
             "again: LDS.128 r4, [r1]; LOP3 r8, r8, r4, r5, 0xfe; LOP3 r8, r8, r6, r7, 0xfe\n"
             "IADD3 r1, r1, 2048, rz; ISETP.LT p0, r1, %u; @p0 BRA again\n"
             "ATOMG.OR rz, [r2], r8; EXIT",
      trial.dynamic_shared + 8192);
  ws_trial_run(&trial, text);
  assert_int_equal(trial.data[0], 0);
  free(text);
}

// The threads that take it go first, so the others never get to their store.
static void a_branch_to_itself_keeps_the_warp(void **state) {
  ws_trial_t trial = ws_trial(*state, "");
  trial.options.engine = WS_ENGINE_LOCKSTEP;
  trial.options.max_cycles = 1000;
  const char *text = KERNEL "ISETP.EQ p0, r0, 0\nhere: @p0 BRA here\nSTG [r2], r0; EXIT";
  assert_int_equal(ws_trial_try(&trial, text), WS_FAILURE_CYCLE_LIMIT);
  assert_int_equal(trial.data[0], 0);
}

// ---- What does not exist ----

static void local_memory_has_no_atomics(void **state) {
  rig_t *rig = open_rig(*state, WS_ENGINE_LOCKSTEP, 1);
  place(rig, KERNEL "MOV r4, 0; MOV r5, 0x02000000; ATOM.ADD r6, [r4], r0; EXIT", 0);
  ws_call_t call = {.grid_dim = {1, 1, 1}, .block_dim = {1, 1, 1}};
  assert_int_equal(try_launch(rig, 0, call), WS_FAILURE_FAULT);
  assert_int_equal(rig->trial.failure.fault, WS_FAULT_SPACE);
  close_rig(rig);
}

static void an_absent_unit_faults(void **state) {
  static const char *const absent[] = {"DADD r4, r4, r4", "BAR.CLUSTER", "BULK.COMMIT",
                                       "TMMA.1688 r8, r8, r8, r8"};
  rig_t *rig = open_rig(*state, WS_ENGINE_LOCKSTEP, 1);
  for (uint32_t i = 0; i < WS_COUNT_OF(absent); i++) {
    char *text = ws_format(KERNEL "%s; EXIT", absent[i]);
    place(rig, text, patterns[i]);
    ws_call_t call = {.grid_dim = {1, 1, 1}, .block_dim = {128, 1, 1}};
    assert_int_equal(try_launch(rig, i, call), WS_FAILURE_FAULT);
    assert_int_equal(rig->trial.failure.fault, WS_FAULT_INSTRUCTION);
    assert_int_equal(rig->trial.failure.pc, rig->loaded[i].code + 2 * WS_INSN_BYTES);
    free(text);
  }
  assert_int_equal(try_launch(rig, 0, (ws_call_t){.grid_dim = {1, 1, 1}, .block_dim = {1, 1, 1}}),
                   WS_FAILURE_FAULT);
  close_rig(rig);
}

#define ON(config, test)                                                                           \
  { #test " on " #config, test, NULL, NULL, config }

int main(int argc, char **argv) {
  static char toy[] = "toy", lab[] = "lab";
  const struct CMUnitTest tests[] = {
      ON(lab, every_warp_uses_everything),           ON(toy, every_warp_uses_everything),
      ON(lab, indices_run_along_each_axis),          ON(lab, a_cluster_has_sixteen_blocks),
      ON(lab, a_block_ends_under_its_peers_loads),   ON(lab, a_block_waits_for_room_in_one_piece),
      ON(lab, all_of_shared_memory_starts_as_zeros), ON(toy, a_branch_to_itself_keeps_the_warp),
      ON(toy, a_launch_forgets_the_last_constant),   ON(lab, another_formats_modifier_is_ignored),
      ON(toy, local_memory_has_no_atomics),          ON(toy, an_absent_unit_faults),
  };
  if (argc > 1) cmocka_set_test_filter(argv[1]);
  return cmocka_run_group_tests(tests, NULL, NULL);
}
