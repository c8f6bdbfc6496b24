// Random instructions through the memory system's C twin, against a flat memory that performs them
// one thread at a time. Each warp writes only memory of its own, so there is one right answer.
// It cannot catch mistakes of timing, or of order between warps: test_memory.c looks at those.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "cmodel/arith/atomic.h"
#include "cmodel/config/config.h"
#include "cmodel/util/alloc.h"
#include "tb/tests/support/memory_bench.h"

enum {
  INSTRUCTIONS = 6000,
  ENTRIES = 4, // instructions that a warp has in flight
  OWN_BASE = 0x10000,
  OWN_BYTES = 1024,
  COMMON_BASE = 0x20000, // global memory that all warps read; larger than L1
  COMMON_BYTES = 0x40000,
  COPY_BYTES = 512, // shared memory is a plain half, then four targets for copies
  COPY_BASE = BENCH_SHARED_BYTES / 2,
  COPY_TARGETS = 4,
};

typedef struct {
  bench_access_t access;
  lanes_t expected[4];
  bool in_use;
} slot_t;

typedef struct {
  uint32_t id; // within the SM
  slot_t slots[ENTRIES];
  uint32_t next, committed, landed;
  uint32_t target_group[COPY_TARGETS]; // the group of its latest copy, counted from 1
  uint8_t shared[BENCH_SHARED_BYTES];
} warp_state_t;

typedef struct {
  bench_t *bench;
  uint8_t memory[BENCH_MEMORY_BYTES];
  warp_state_t warps[BENCH_WARPS * WS_MAX(partitions)];
} world_t;

typedef enum { OWN, COMMON, SHARED, LOCAL, CONSTANT } region_e;

static uint32_t pick(world_t *w, uint32_t below) { return bench_random(w->bench, below); }

static uint32_t width_bytes(uint32_t mods) {
  static const uint32_t bytes[] = {4, 8, 16, 0, 1, 1, 2, 2};
  return bytes[WS_MOD(mods, WIDTH)];
}

// ---- The reference ----

static uint8_t *locate(world_t *w, warp_state_t *warp, uint64_t generic, uint32_t thread) {
  uint32_t low = (uint32_t)generic;
  if (generic >> 32 == WS_SHARED_WINDOW) return &warp->shared[low];
  if (generic >> 32 != WS_LOCAL_WINDOW) return &w->memory[low];
  return &w->memory[BENCH_LOCAL_BASE + (warp->id << (BENCH_LOCAL_LOG2 + 5)) + low / 4 * 128 +
                    4 * thread + low % 4];
}

static uint8_t *byte_of(lanes_t registers[], uint32_t thread, uint32_t i) {
  return (uint8_t *)&registers[i / 4].lane[thread] + i % 4;
}

static uint64_t pair_of(const lanes_t registers[], uint32_t thread) {
  return (uint64_t)registers[1].lane[thread] << 32 | registers[0].lane[thread];
}

static void perform_thread(world_t *w, warp_state_t *warp, slot_t *slot, uint64_t generic,
                           uint32_t t) {
  bench_access_t *x = &slot->access;
  ws_sizes_t sizes = ws_isa_sizes(x->opcode, x->mods);
  uint32_t bytes = width_bytes(x->mods), width = WS_MOD(x->mods, WIDTH);
  uint32_t *first = &slot->expected[0].lane[t];
  for (uint32_t i = 0; i < bytes; i++) {
    uint8_t *byte = locate(w, warp, generic + i, t);
    if (sizes.d) *byte_of(slot->expected, t, i) = *byte;
    if (!sizes.d) *byte = *byte_of(x->b, t, i);
  }
  if (width == WS_WIDTH_S8) *first = (uint32_t)(int8_t)*first;
  if (width == WS_WIDTH_S16) *first = (uint32_t)(int16_t)*first;
  if (!sizes.s[2]) return;
  for (uint32_t r = 0; r < sizes.d; r++)
    if (pick(w, 3)) x->c[r].lane[t] = slot->expected[r].lane[t];
  uint64_t value = ws_atomic_apply(WS_MOD(x->mods, ATOMIC), bytes == 8, pair_of(slot->expected, t),
                                   pair_of(x->b, t), pair_of(x->c, t));
  memcpy(locate(w, warp, generic, t), &value, bytes);
}

static void perform_matrices(warp_state_t *warp, slot_t *slot) {
  bench_access_t *x = &slot->access;
  for (uint32_t half = 0; half < 16 * width_bytes(x->mods); half++) {
    uint32_t matrix = half / 64, row = half / 8 % 8, column = half % 8;
    uint32_t place = WS_MOD(x->mods, TRANS) ? 8 * column + row : 8 * row + column;
    uint8_t *stored = &warp->shared[(uint32_t)x->a[8 * matrix + row] + x->imm + 2 * column];
    if (x->opcode == WS_OP_LDSM)
      memcpy(byte_of(&slot->expected[matrix], place / 2, place % 2 * 2), stored, 2);
    else
      memcpy(stored, byte_of(&x->b[matrix], place / 2, place % 2 * 2), 2);
  }
}

// ---- Random instructions ----

// Streams, strides, broadcasts and scatters over `span` bytes.
static void pick_offsets(world_t *w, uint32_t span, uint32_t bytes, uint32_t offsets[]) {
  static const uint32_t strides[] = {0, 1, 1, 1, 2, 3, 8, 32, 33};
  uint32_t elements = span / bytes, start = pick(w, elements), stride = strides[pick(w, 9)];
  uint32_t noise = pick(w, 4) ? 1 : 1 + pick(w, elements), together = 1U << pick(w, 2) * pick(w, 4);
  for (uint32_t t = 0; t < WS_WARP_SIZE; t++)
    offsets[t] = (start + t / together * stride + pick(w, noise)) % elements * bytes;
}

static uint64_t generic_of(const warp_state_t *warp, region_e region, uint32_t offset) {
  uint64_t global = (uint64_t)BENCH_WINDOW << 32;
  switch (region) {
  case OWN: return global + OWN_BASE + (uint64_t)warp->id * OWN_BYTES + offset % OWN_BYTES;
  case COMMON: return global + COMMON_BASE + offset;
  case SHARED: return (uint64_t)WS_SHARED_WINDOW << 32 | offset % COPY_BASE;
  case LOCAL: return (uint64_t)WS_LOCAL_WINDOW << 32 | offset % ws_bit(BENCH_LOCAL_LOG2);
  default: return global + BENCH_CONST_BASE + offset % (2 * BENCH_CONST_BYTES);
  }
}

static uint32_t pick_width(world_t *w) {
  uint32_t width = pick(w, 10);
  return WS_MOD_SET(WIDTH, width > WS_WIDTH_S16 || width == 3 ? WS_WIDTH_B32 : width);
}

static uint32_t pick_atomic(world_t *w) {
  if (pick(w, 3)) return WS_MOD_SET(ATOMIC, pick(w, WS_ATOMIC_FADD));
  return WS_MOD_SET(WIDTH, WS_WIDTH_B64) | WS_MOD_SET(ATOMIC, WS_ATOMIC_EXCH + pick(w, 2));
}

static void plain_access(world_t *w, warp_state_t *warp, slot_t *slot) {
  // By region, and then for a generic address; a region with no opcode is left out.
  static const uint8_t opcodes[3][6] = {
      {WS_OP_LDG, WS_OP_LDG, WS_OP_LDS, WS_OP_LDL, WS_OP_LDC, WS_OP_LD},
      {WS_OP_STG, 0, WS_OP_STS, WS_OP_STL, 0, WS_OP_ST},
      {WS_OP_ATOMG, 0, WS_OP_ATOMS, 0, 0, WS_OP_ATOM}};
  bench_access_t *x = &slot->access;
  uint32_t kind = pick(w, 8) ? pick(w, 5) / 3 : 2, choice = pick(w, 6), offsets[WS_WARP_SIZE];
  if (!opcodes[kind][choice]) choice = OWN;
  x->opcode = opcodes[kind][choice];
  x->mods = kind == 2 ? pick_atomic(w) : pick_width(w) | WS_MOD_SET(STRONG, pick(w, 12) == 0);
  pick_offsets(w, pick(w, 2) ? COMMON_BYTES : 256, width_bytes(x->mods), offsets);
  for (uint32_t t = 0; t < WS_WARP_SIZE; t++) {
    region_e region = (region_e)(choice <= CONSTANT ? choice : pick(w, CONSTANT));
    if (!opcodes[kind][region]) region = OWN;
    uint64_t generic = generic_of(warp, region, offsets[t]);
    uint32_t constant = (uint32_t)generic - BENCH_CONST_BASE;
    x->a[t] = region != CONSTANT ? generic
                                 : constant / BENCH_CONST_BYTES << WS_CONST_BANK_BIT |
                                       constant % BENCH_CONST_BYTES;
    x->a[t] -= (uint64_t)(int64_t)(int32_t)x->imm;
    if (ws_has(x->active, t)) perform_thread(w, warp, slot, generic, t);
  }
}

// Also reads the targets of copies that have landed.
static void matrix_access(world_t *w, warp_state_t *warp, slot_t *slot) {
  bench_access_t *x = &slot->access;
  uint32_t target = pick(w, COPY_TARGETS), start = pick(w, 128), stride = 1 + 2 * pick(w, 3);
  bool copied = warp->target_group[target] <= warp->landed;
  x->opcode = pick(w, 3) ? WS_OP_LDSM : WS_OP_STSM;
  x->mods = WS_MOD_SET(WIDTH, pick(w, 3)) | WS_MOD_SET(TRANS, pick(w, 2));
  x->active = UINT32_MAX;
  for (uint32_t t = 0; t < WS_WARP_SIZE; t++) {
    uint32_t row = 16 * (start + t * stride);
    x->a[t] =
        (copied ? COPY_BASE + target * COPY_BYTES + row % COPY_BYTES : row % COPY_BASE) - x->imm;
  }
  perform_matrices(warp, slot);
}

static void copy(world_t *w, warp_state_t *warp, bench_access_t *x, uint32_t target) {
  uint32_t words = pick(w, 9), stride = 1 + 2 * pick(w, 5), offsets[WS_WARP_SIZE];
  region_e region = pick(w, 2) ? OWN : COMMON;
  x->opcode = WS_OP_LDGSTS;
  x->mods = WS_MOD_SET(WIDTH, pick(w, 3)) | WS_MOD_SET(ZFILL, pick(w, 2)) |
            WS_MOD_SET(STRONG, pick(w, 2)) | WS_MOD_SET(WORDS, words);
  uint32_t bytes = width_bytes(x->mods);
  pick_offsets(w, COMMON_BYTES, bytes, offsets);
  warp->target_group[target] = warp->committed + 1;
  for (uint32_t t = 0; t < WS_WARP_SIZE; t++) {
    uint32_t to = COPY_BASE + target * COPY_BYTES + t * stride * bytes % COPY_BYTES;
    uint64_t from = generic_of(warp, region, offsets[t]);
    x->a[t] = from - (uint64_t)(int64_t)(int32_t)x->imm;
    x->b[0].lane[t] = to - 4 * words;
    x->c[0].lane[t] = pick(w, 3) ? pick(w, bytes + 1) : 0;
    if (!ws_has(x->active, t)) continue;
    memset(&warp->shared[to], 0, bytes);
    memcpy(&warp->shared[to], &w->memory[(uint32_t)from],
           WS_MOD(x->mods, ZFILL) ? x->c[0].lane[t] : bytes);
  }
}

static void control(world_t *w, warp_state_t *warp, bench_access_t *x) {
  static const uint8_t opcodes[] = {WS_OP_LDGDEPBAR, WS_OP_LDGDEPBAR, WS_OP_DEPBAR, WS_OP_MEMBAR};
  uint32_t pending = pick(w, 3);
  x->opcode = opcodes[pick(w, 4)];
  x->mods = x->opcode == WS_OP_MEMBAR ? WS_MOD_SET(SCOPE, pick(w, 2)) : pending;
  if (!x->active) return;
  warp->committed += x->opcode == WS_OP_LDGDEPBAR;
  if (x->opcode == WS_OP_DEPBAR && warp->committed > warp->landed + pending)
    warp->landed = warp->committed - pending;
}

static void generate(world_t *w, warp_state_t *warp, slot_t *slot) {
  uint32_t partitions = w->bench->config.partitions, kind = pick(w, 16);
  uint32_t target = pick(w, COPY_TARGETS);
  *slot = (slot_t){.in_use = true,
                   .access = {.partition = (partition_t)(warp->id % partitions),
                              .warp = (warp_t)(warp->id / partitions),
                              .entry = (entry_t)(slot - warp->slots),
                              .imm = pick(w, 2) * (pick(w, 512) - 256),
                              .active = pick(w, 3) ? UINT32_MAX : pick(w, UINT32_MAX)}};
  bench_access_t *x = &slot->access;
  if (!pick(w, 16)) x->active &= pick(w, 2) << pick(w, WS_WARP_SIZE);
  for (uint32_t i = 0; i < 4 * WS_WARP_SIZE; i++)
    x->b[i % 4].lane[i / 4] = pick(w, 4) ? pick(w, UINT32_MAX) : pick(w, 3);
  if (kind < 2) {
    matrix_access(w, warp, slot);
  } else if (kind < 4 && warp->target_group[target] <= warp->landed) {
    copy(w, warp, x, target);
  } else if (kind < 6) {
    control(w, warp, x);
  } else {
    plain_access(w, warp, slot);
  }
}

// ---- The test ----

static void check(const slot_t *slot) {
  const bench_access_t *x = &slot->access;
  for (uint32_t r = 0; r < 4; r++) {
    assert_int_equal(x->written[r], r < ws_isa_sizes(x->opcode, x->mods).d ? x->active : 0);
    for (uint32_t t = 0; t < WS_WARP_SIZE; t++) {
      if (!ws_has(x->written[r], t) || x->d[r].lane[t] == slot->expected[r].lane[t]) continue;
      fail_msg("%s, modifiers %#x: register %u of thread %u is %#x, not %#x",
               ws_isa_info(x->opcode)->name, x->mods, r, t, x->d[r].lane[t],
               slot->expected[r].lane[t]);
    }
  }
}

static bool can_issue(const world_t *w, const warp_state_t *warp) {
  const slot_t *next = &warp->slots[warp->next % ENTRIES];
  const slot_t *latest = &warp->slots[(warp->next - 1) % ENTRIES];
  bool holds = latest->in_use && (ws_isa_info(latest->access.opcode)->traits & WS_TRAIT_HOLD);
  return !w->bench->partition[warp->id % w->bench->config.partitions].sending &&
         (!next->in_use || next->access.done) && (!holds || latest->access.done);
}

static void run(const ws_config_t *config, uint64_t seed) {
  world_t *w = ws_alloc_aligned(1, sizeof *w);
  assert_non_null(w);
  bench_t *b = w->bench = bench_new(config, seed);
  uint32_t warps = BENCH_WARPS * config->partitions;
  memcpy(w->memory, b->memory, sizeof w->memory);
  for (uint32_t i = 0; i < warps; i++) w->warps[i].id = i;

  uint64_t issued_at = 0;
  for (uint32_t issued = 0; issued < INSTRUCTIONS; bench_cycle(b)) {
    assert_true(b->cycle - issued_at < 100000);
    if (!pick(w, 2000)) {
      b->stall_percent = pick(w, 3) * 30;
      b->jitter = pick(w, 3) * 60;
      b->refill_percent = pick(w, 3);
      b->flush = (flush_t){pick(w, 2), pick(w, 2)};
    }
    warp_state_t *warp = &w->warps[pick(w, warps)];
    if (!can_issue(w, warp)) continue;
    slot_t *slot = &warp->slots[warp->next++ % ENTRIES];
    if (slot->in_use) check(slot);
    generate(w, warp, slot);
    bench_submit(b, &slot->access);
    issued_at = b->cycle;
    issued++;
  }
  bench_drain(b);
  assert_int_equal(ws_memory_fault(&b->dut)->fault, WS_FAULT_NONE);
  assert_memory_equal(b->memory, w->memory, sizeof w->memory);
  assert_true(b->seen.l1_misses && b->seen.refills);
  free(b);
  free(w);
}

static ws_config_t small(uint32_t lanes, uint32_t partitions, uint32_t sram_kib) {
  return (ws_config_t){.partitions = partitions,
                       .lanes = lanes,
                       .address_bits = 32,
                       .sram_kib = sram_kib,
                       .l1_ways = 4,
                       .lsu_queue = 4,
                       .miss_entries = 16,
                       .store_entries = 2,
                       .icache_kib = 1,
                       .icache_prefetch = 2,
                       .const_kib = 1};
}

static void every_lane_count(void **state) {
  (void)state;
  for (uint32_t lanes = 2; lanes <= WS_WARP_SIZE; lanes *= 2) {
    ws_config_t config = small(lanes, 2, 23);
    run(&config, lanes);
  }
}

static void large_tables(void **state) {
  (void)state;
  ws_config_t config = small(32, 4, 128);
  config.address_bits = 40;
  config.l1_ways = config.lsu_queue = 8;
  config.miss_entries = 256;
  config.store_entries = 32;
  config.icache_kib = config.icache_prefetch = config.const_kib = 8;
  run(&config, 1);
}

static void several_lookups_twin_loads_and_long_links(void **state) {
  (void)state;
  for (uint32_t lanes = 2; lanes <= WS_WARP_SIZE; lanes *= 4) {
    ws_config_t config = small(lanes, 2, 23);
    config.l1_lookups = 4;
    config.twin_loads = true;
    config.shared_delay = config.reply_interval = 3;
    config.l1_delay = 40;
    run(&config, lanes);
  }
}

static void shared_memory_leaves_little_l1(void **state) {
  (void)state;
  ws_config_t config = small(8, 4, 33);
  config.l1_ways = 1;
  run(&config, 1);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(every_lane_count),
                                     cmocka_unit_test(large_tables),
                                     cmocka_unit_test(several_lookups_twin_loads_and_long_links),
                                     cmocka_unit_test(shared_memory_leaves_little_l1)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
