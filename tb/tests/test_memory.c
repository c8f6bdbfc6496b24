// The memory system's C twin, one behaviour at a time: passes, hits and misses, stale fills, what
// another SM's writes look like, rates and faults. A write to the bench's memory plays that SM.
#include <inttypes.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "cmodel/config/config.h"
#include "cmodel/util/alloc.h"
#include "tb/tests/support/between.h"
#include "tb/tests/support/memory_bench.h"

enum { X = 0x10000, Y = 0x20000, LATENCY = 300 };

#define B64 WS_MOD_SET(WIDTH, WS_WIDTH_B64)
#define B128 WS_MOD_SET(WIDTH, WS_WIDTH_B128)
#define STRONG WS_MOD_SET(STRONG, 1)
#define GLOBAL(physical) ((uint64_t)BENCH_WINDOW << 32 | (physical))

static bench_t *open_bench(const char *preset) {
  ws_config_t config;
  ws_config_error_t error;
  assert_true(ws_config_load(&config, preset, &error));
  bench_t *b = bench_new(&config, 1);
  b->latency = LATENCY;
  return b;
}

static int open_lab(void **state) {
  *state = open_bench("lab");
  return 0;
}

static int open_toy(void **state) {
  *state = open_bench("toy");
  return 0;
}

static int close_bench(void **state) {
  free(*state);
  return 0;
}

// Thread t's address is first + t * stride, and it stores 1000 + t.
static bench_access_t strided(uint8_t opcode, uint32_t mods, uint64_t first, uint32_t stride) {
  bench_access_t x = {.opcode = opcode, .mods = mods, .active = UINT32_MAX};
  for (uint32_t t = 0; t < WS_WARP_SIZE; t++) {
    x.a[t] = first + (uint64_t)t * stride;
    x.b[0].lane[t] = 1000 + t;
  }
  return x;
}

static bench_access_t control(uint8_t opcode, uint32_t mods) { return strided(opcode, mods, 0, 0); }

// Returns what thread 0 loaded.
static uint32_t run(bench_t *b, bench_access_t x) {
  bench_submit(b, &x);
  bench_drain(b);
  return x.d[0].lane[0];
}

static uint32_t load(bench_t *b, uint32_t mods, uint32_t physical) {
  return run(b, strided(WS_OP_LDG, mods, GLOBAL(physical), 4));
}

static void poke(bench_t *b, uint32_t physical, uint32_t value) {
  memcpy(&b->memory[physical], &value, sizeof value);
}

static uint32_t passes(bench_t *b, uint8_t opcode, uint32_t mods, uint32_t stride) {
  b->seen.shared_passes = 0;
  run(b, strided(opcode, mods, 0, stride));
  return b->seen.shared_passes;
}

static void idle(bench_t *b, uint32_t cycles) {
  while (cycles--) bench_cycle(b);
}

// ---- Shared memory ----

static void passes_follow_bank_conflicts(void **state) {
  bench_t *b = *state;
  for (uint32_t ways = 1; ways <= 32; ways *= 2) {
    assert_int_equal(passes(b, WS_OP_LDS, 0, 4 * ways), ways);
    assert_int_equal(passes(b, WS_OP_STS, 0, 4 * ways), ways);
  }
  assert_int_equal(passes(b, WS_OP_LDS, 0, 0), 1);
  assert_int_equal(passes(b, WS_OP_LDS, 0, 4 * 31), 1);
  assert_int_equal(passes(b, WS_OP_STS, WS_MOD_SET(WIDTH, WS_WIDTH_U8), 1), 1);
  assert_int_equal(passes(b, WS_OP_LDS, B64, 8), 2);
  assert_int_equal(passes(b, WS_OP_LDS, B128, 16), 4);
  assert_int_equal(passes(b, WS_OP_LDSM, B128, 16), 4);
  assert_int_equal(passes(b, WS_OP_LDSM, B128 | WS_MOD_SET(TRANS, 1), 16), 4);
  assert_int_equal(passes(b, WS_OP_LDSM, B128, 128), 32);
  assert_int_equal(passes(b, WS_OP_ATOMS, 0, 0), 32);
}

static void twin_lanes_share_a_wide_load(void **state) {
  bench_t *b = *state;
  assert_int_equal(passes(b, WS_OP_LDS, B128, 0), 4);
  b->config.twin_loads = true;
  assert_int_equal(passes(b, WS_OP_LDS, B64, 0), 1);
  assert_int_equal(passes(b, WS_OP_LDS, B128, 0), 2);
  assert_int_equal(passes(b, WS_OP_LDS, B128, 16), 4);
}

static void two_lanes_take_a_pass_for_each_beat(void **state) {
  bench_t *b = *state;
  assert_int_equal(passes(b, WS_OP_LDS, 0, 0), 16);
  assert_int_equal(passes(b, WS_OP_LDS, 0, 4), 16);
  assert_int_equal(passes(b, WS_OP_LDS, 0, 128), 32);
}

// ---- Rates ----

// Cycles for `count` instructions from all partitions in turn; each is `advance` bytes further on.
static uint64_t stream(bench_t *b, const bench_access_t *first, uint32_t count, uint32_t advance) {
  uint32_t partitions = b->config.partitions, warps = partitions * BENCH_WARPS;
  uint32_t slots = warps * WS_MAX(scoreboard_entries);
  bench_access_t *ring = ws_alloc_aligned(slots, sizeof *ring);
  assert_non_null(ring);
  uint64_t start = b->cycle;
  for (uint32_t i = 0; i < count; i++) {
    bench_access_t *x = &ring[i % slots];
    if (i >= slots) bench_await(b, x);
    *x = *first;
    x->partition = (partition_t)(i % partitions);
    x->warp = (warp_t)(i % warps / partitions);
    x->entry = (entry_t)(i % slots / warps);
    x->imm = i * advance;
    bench_submit(b, x);
  }
  bench_drain(b);
  free(ring);
  return b->cycle - start;
}

// What is left over a whole number of cycles for each instruction is the pipeline's depth.
static void assert_rate(bench_t *b, bench_access_t x, uint64_t cycles_each) {
  assert_between(stream(b, &x, 1000, 0), 1000 * cycles_each, 1000 * cycles_each + 30);
}

static void passes_and_hits_stream_at_one_a_cycle(void **state) {
  bench_t *b = *state;
  assert_rate(b, strided(WS_OP_LDS, 0, 0, 4), 1);
  assert_rate(b, strided(WS_OP_STS, 0, 0, 4), 1);
  assert_rate(b, strided(WS_OP_LDS, B128, 0, 16), 4);
  assert_rate(b, strided(WS_OP_LDSM, B128, 0, 16), 4);
  assert_rate(b, strided(WS_OP_LDS, 0, 0, 128), 32);
  run(b, strided(WS_OP_LDG, B128, GLOBAL(X), 16));
  assert_rate(b, strided(WS_OP_LDG, 0, GLOBAL(X), 4), 1);
  assert_rate(b, strided(WS_OP_LDG, B128, GLOBAL(X), 16), 4);
}

static void lines_in_different_banks_hit_together(void **state) {
  bench_t *b = *state;
  b->config.l1_lookups = 4;
  const bench_access_t spread = strided(WS_OP_LDG, 0, GLOBAL(X), 132);
  const bench_access_t stacked = strided(WS_OP_LDG, 0, GLOBAL(X), 128);
  run(b, spread);
  run(b, stacked);
  assert_rate(b, spread, 8);
  assert_rate(b, stacked, 32);
}

static void misses_stores_and_copies_fill_the_port(void **state) {
  bench_t *b = *state;
  static const uint8_t opcodes[] = {WS_OP_LDG, WS_OP_STG, WS_OP_LDGSTS};
  enum { COUNT = 1500, SECTORS = 16 * COUNT };
  b->latency = 600;
  for (size_t i = 0; i < sizeof opcodes; i++) {
    bench_access_t x = strided(opcodes[i], B128, GLOBAL(X), 16);
    for (uint32_t t = 0; t < WS_WARP_SIZE; t++) x.b[0].lane[t] = 16 * t;
    assert_between(stream(b, &x, COUNT, 512), SECTORS, SECTORS + b->latency + 50);
  }
}

// ---- L1 ----

static void sectors_miss_once_and_then_hit(void **state) {
  bench_t *b = *state;
  run(b, strided(WS_OP_LDG, 0, GLOBAL(X + 32), 0));
  assert_int_equal(b->seen.reads, 1);
  load(b, 0, X);
  assert_int_equal(b->seen.reads, 4);
  uint64_t start = b->cycle;
  load(b, 0, X);
  assert_true(b->cycle - start < 60);
  assert_int_equal(b->seen.reads, 4);
  assert_int_equal(b->seen.l1_misses, 4);
}

static void l1_is_what_shared_memory_leaves(void **state) {
  bench_t *b = *state;
  bench_access_t line = strided(WS_OP_LDG, 0, GLOBAL(X), 4);
  uint32_t lines = b->config.sram_kib * 8 / 4;
  b->shape.carve_granules = (uint16_t)(3 * lines);
  stream(b, &line, lines, 128);
  stream(b, &line, lines, 128);
  assert_int_equal(b->seen.reads, 4 * lines);
  stream(b, &line, 2 * lines, 128);
  stream(b, &line, 2 * lines, 128);
  assert_true(b->seen.reads >= 3 * 4 * lines);
}

// L1 has the whole SRAM, and is filling lines all over it, when shared memory takes its start back.
static void lines_become_shared_memory_under_way(void **state) {
  bench_t *b = *state;
  uint16_t carve_granules = b->shape.carve_granules;
  bench_access_t lines = strided(WS_OP_LDG, 0, GLOBAL(X), 128);
  b->shape.carve_granules = 0;
  bench_submit(b, &lines);
  idle(b, LATENCY / 3);
  b->shape.carve_granules = carve_granules;
  do bench_cycle(b);
  while (!ws_memory_flushed(&b->dut));

  bench_access_t store = strided(WS_OP_STS, 0, 0, 128);
  bench_submit(b, &store);
  bench_drain(b);
  bench_access_t shared = strided(WS_OP_LDS, 0, 0, 128),
                 again = strided(WS_OP_LDG, 0, GLOBAL(X), 128);
  again.entry = 1;
  bench_submit(b, &shared);
  bench_submit(b, &again);
  bench_drain(b);
  for (uint32_t t = 0; t < WS_WARP_SIZE; t++) {
    assert_int_equal(shared.d[0].lane[t], 1000 + t);
    assert_memory_equal(&lines.d[0].lane[t], &b->memory[X + 128 * t], 4);
    assert_int_equal(again.d[0].lane[t], lines.d[0].lane[t]);
  }
}

static void a_second_miss_merges_and_a_hit_overtakes(void **state) {
  bench_t *b = *state;
  load(b, 0, Y);
  bench_access_t first = strided(WS_OP_LDG, 0, GLOBAL(X), 4), second = first;
  bench_access_t hit = strided(WS_OP_LDG, 0, GLOBAL(Y), 4);
  second.entry = 1;
  hit.entry = 2;
  bench_submit(b, &first);
  bench_submit(b, &second);
  bench_submit(b, &hit);
  bench_await(b, &hit);
  assert_false(first.done);
  bench_drain(b);
  assert_memory_equal(&second.d[0], &b->memory[X], sizeof(lanes_t));
  assert_int_equal(b->seen.reads, 8);
}

static void stores_write_through_without_allocating(void **state) {
  bench_t *b = *state;
  run(b, strided(WS_OP_STG, 0, GLOBAL(X), 4));
  assert_int_equal(load(b, 0, X), 1000);
  assert_int_equal(b->seen.reads, 4);
  run(b, strided(WS_OP_STG, 0, GLOBAL(X + 124), 0));
  assert_int_equal(run(b, strided(WS_OP_LDG, 0, GLOBAL(X + 124), 0)), 1031);
  assert_int_equal(b->seen.reads, 4);
}

static void a_store_keeps_a_pending_fill_from_going_stale(void **state) {
  bench_t *b = *state;
  bench_access_t early = strided(WS_OP_LDG, 0, GLOBAL(X), 4);
  poke(b, X, 7);
  bench_submit(b, &early);
  run(b, strided(WS_OP_STG, 0, GLOBAL(X), 4));
  assert_int_equal(early.d[0].lane[0], 7);
  assert_int_equal(load(b, 0, X), 1000);
}

static void so_does_an_invalidation(void **state) {
  bench_t *b = *state;
  bench_access_t early = strided(WS_OP_LDG, 0, GLOBAL(X), 4);
  poke(b, X, 7);
  bench_submit(b, &early);
  idle(b, LATENCY / 2);
  poke(b, X, 8);
  b->flush.data = true;
  bench_drain(b);
  assert_int_equal(early.d[0].lane[0], 7);
  assert_int_equal(load(b, 0, X), 8);
}

static void old_lines_stay_invalid_when_the_epoch_wraps(void **state) {
  bench_t *b = *state;
  load(b, 0, X);
  poke(b, X, 7);
  for (int i = 0; i < WS_L1_EPOCHS; i++) run(b, control(WS_OP_MEMBAR, WS_SCOPE_GPU));
  assert_int_equal(load(b, 0, X), 7);
}

// ---- Other SMs ----

static void strong_accesses_and_fences_see_another_sm(void **state) {
  bench_t *b = *state;
  poke(b, X, 1);
  load(b, 0, X);
  poke(b, X, 2);
  run(b, control(WS_OP_MEMBAR, WS_SCOPE_CTA));
  assert_int_equal(load(b, 0, X), 1);
  assert_int_equal(load(b, STRONG, X), 2);
  assert_int_equal(load(b, 0, X), 2);
  poke(b, X, 3);
  run(b, control(WS_OP_MEMBAR, WS_SCOPE_GPU));
  assert_int_equal(load(b, 0, X), 3);
  poke(b, X, 4);
  assert_int_equal(run(b, strided(WS_OP_ATOMG, 0, GLOBAL(X), 4)), 4);
  assert_int_equal(load(b, 0, X), 1004);
}

// `waiter` must take a trip to memory, and must not hold up another warp's load meanwhile.
static void assert_waits_alone(bench_t *b, bench_access_t *waiter) {
  bench_access_t other = strided(WS_OP_LDS, 0, 0, 4);
  other.warp = !waiter->warp;
  uint64_t start = b->cycle;
  bench_submit(b, waiter);
  bench_submit(b, &other);
  bench_await(b, &other);
  assert_true(b->cycle - start < LATENCY / 2);
  bench_await(b, waiter);
  assert_true(b->cycle - start > LATENCY / 2);
}

static void a_fence_waits_for_other_warps_stores(void **state) {
  bench_t *b = *state;
  bench_access_t store = strided(WS_OP_STG, 0, GLOBAL(X), 4);
  bench_access_t fence = control(WS_OP_MEMBAR, WS_SCOPE_GPU);
  fence.warp = 1;
  bench_submit(b, &store);
  assert_waits_alone(b, &fence);
}

static void depbar_waits_only_for_older_groups(void **state) {
  bench_t *b = *state;
  bench_access_t copy = strided(WS_OP_LDGSTS, 0, GLOBAL(X), 4),
                 commit = control(WS_OP_LDGDEPBAR, 0);
  bench_access_t all_but_one = control(WS_OP_DEPBAR, 1), all = control(WS_OP_DEPBAR, 0);
  for (uint32_t t = 0; t < WS_WARP_SIZE; t++) copy.b[0].lane[t] = 4 * t;
  poke(b, X, 7);
  bench_submit(b, &copy);
  bench_submit(b, &commit);
  bench_submit(b, &all_but_one);
  bench_await(b, &all_but_one);
  assert_true(b->cycle < LATENCY / 2);
  assert_waits_alone(b, &all);
  assert_int_equal(run(b, strided(WS_OP_LDS, 0, 0, 4)), 7);
}

// ---- The instruction cache, and faults ----

static void straight_code_is_fetched_ahead(void **state) {
  bench_t *b = *state;
  enum { LINES = 90 };
  for (uint32_t line = 0; line < LINES; line++) {
    b->code[0] = (bench_refill_t){true, X + 128 * line, WS_CODE_LINE_WORDS};
    while (b->code[0].words_left) bench_cycle(b);
    idle(b, 16);
  }
  assert_true(b->cycle < LINES * LATENCY / 4);
}

static void faults_name_the_first_bad_thread(void **state) {
  (void)state;
  const uint64_t local = (uint64_t)WS_LOCAL_WINDOW << 32;
  const struct {
    uint8_t opcode;
    uint32_t mods;
    uint64_t first;
    uint32_t stride;
    ws_fault_e fault;
    uint32_t thread;
  } cases[] = {
      {WS_OP_LDG, B64, GLOBAL(X), 4, WS_FAULT_MISALIGNED, 1},
      {WS_OP_LDSM, 0, 0, 8, WS_FAULT_MISALIGNED, 1},
      {WS_OP_LD, 0, 0, 4, WS_FAULT_GLOBAL, 0},
      {WS_OP_STS, 0, BENCH_SHARED_BYTES - 20, 4, WS_FAULT_SHARED, 5},
      {WS_OP_LD, 0, local, 4, WS_FAULT_LOCAL, (1 << BENCH_LOCAL_LOG2) / 4},
      {WS_OP_ATOM, 0, local, 0, WS_FAULT_SPACE, 0},
      {WS_OP_ATOMS, WS_MOD_SET(ATOMIC, WS_ATOMIC_FADD), 0, 4, WS_FAULT_SPACE, 0},
      {WS_OP_ATOMS, B64, 0, 8, WS_FAULT_SPACE, 0},
  };
  for (size_t i = 0; i < 2 * sizeof cases / sizeof *cases; i++) {
    size_t k = i / 2;
    bench_t *b = open_bench(i % 2 ? "toy" : "lab");
    bench_access_t x = strided(cases[k].opcode, cases[k].mods, cases[k].first, cases[k].stride);
    run(b, x);
    const fault_t *fault = ws_memory_fault(&b->dut);
    assert_int_equal(fault->fault, cases[k].fault);
    assert_int_equal(fault->lane, cases[k].thread);
    assert_int_equal(fault->address, x.a[cases[k].thread]);
    free(b);
  }
}

#define ON_LAB(test) cmocka_unit_test_setup_teardown(test, open_lab, close_bench)
#define ON_TOY(test) cmocka_unit_test_setup_teardown(test, open_toy, close_bench)
#define ON_BOTH(test) ON_LAB(test), ON_TOY(test)

int main(void) {
  const struct CMUnitTest tests[] = {
      ON_LAB(passes_follow_bank_conflicts),
      ON_LAB(twin_lanes_share_a_wide_load),
      ON_TOY(two_lanes_take_a_pass_for_each_beat),
      ON_LAB(passes_and_hits_stream_at_one_a_cycle),
      ON_LAB(lines_in_different_banks_hit_together),
      ON_LAB(misses_stores_and_copies_fill_the_port),
      ON_BOTH(sectors_miss_once_and_then_hit),
      ON_BOTH(l1_is_what_shared_memory_leaves),
      ON_LAB(lines_become_shared_memory_under_way),
      ON_BOTH(a_second_miss_merges_and_a_hit_overtakes),
      ON_BOTH(stores_write_through_without_allocating),
      ON_BOTH(a_store_keeps_a_pending_fill_from_going_stale),
      ON_BOTH(so_does_an_invalidation),
      ON_BOTH(old_lines_stay_invalid_when_the_epoch_wraps),
      ON_BOTH(strong_accesses_and_fences_see_another_sm),
      ON_BOTH(a_fence_waits_for_other_warps_stores),
      ON_BOTH(depbar_waits_only_for_older_groups),
      ON_LAB(straight_code_is_fetched_ahead),
      cmocka_unit_test(faults_name_the_first_bad_thread),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
