// Random asynchronous copies. Each statement waits for all of its own before it ends, and reads a
// target as early as it may.
#include "tb/random/generator.h"

enum { MOST_GROUPS = 1 << WS_BITS_PENDING };

// ---- Of each thread, to one of its own quads ----

static void copy_in(generator_t *g, uint32_t quad) {
  width_t width = word_width(g);
  bool zero_fill = one_in(g, 3);
  ws_put_input_pointer(g, width.bytes);
  if (zero_fill) ws_put_and(g, R_SCRATCH, width.data, width.bytes - 1);
  uint32_t mods = width.mods | maybe_strong(g) | WS_MOD_SET(ZFILL, zero_fill) |
                  WS_MOD_SET(WORDS, quad * g->shared.quad / 4);
  ws_insn_t copy =
      operation(WS_OP_LDGSTS, WS_RZ, R_ADDRESS, R_SHARED, zero_fill ? R_SCRATCH : WS_RZ);
  ws_put_guarded(g, with_mods(copy, mods));
}

static void point_at_shared(generator_t *g, uint8_t rd, uint8_t base, uint32_t offset) {
  ws_put_add(g, rd, base, offset);
  ws_put(g, constant(rd + 1, WS_SHARED_WINDOW));
}

static void point_at_own(generator_t *g, uint8_t rd, bool shared, uint32_t quad) {
  ws_insn_t add = operation(WS_OP_IADD64, rd, R_GLOBAL, WS_RZ, WS_RZ);
  if (shared)
    point_at_shared(g, rd, R_SHARED, quad * g->shared.quad);
  else
    ws_put(g, with_imm(add, 1, WS_IMM_VALUE, quad * g->global.quad));
}

// From R_ADDRESS to R_TARGET; R_SCRATCH holds the bytes, and the mbarrier.
static ws_insn_t bulk(generator_t *g, bool to_shared, bool may_reduce, uint32_t signal) {
  uint32_t reduction = ws_random_atomic_mods(g, to_shared);
  bool reduces = may_reduce && WS_MOD(reduction, ATOMIC) != WS_ATOMIC_CAS && one_in(g, 2);
  return with_mods(
      operation(reduces ? WS_OP_BULK_RED : WS_OP_BULK, WS_RZ, R_ADDRESS, R_TARGET, R_SCRATCH),
      (reduces ? reduction : 0) | WS_MOD_SET(SIGNAL, signal));
}

static void set_bulk_size(generator_t *g, uint32_t bytes) {
  ws_put(g, constant(R_SCRATCH, bytes));
  ws_put(g, constant(R_SCRATCH + 1, SHARED_MBARRIER));
}

// Each thread makes a copy by itself, which is slow, so mostly few of them do.
static void copy_quad(generator_t *g, uint32_t quad) {
  ws_put_and(g, R_SCRATCH, R_TID, one_in(g, 8) ? 0 : below(g, 32) | 5);
  ws_put_compare(g, P_TEST, R_SCRATCH, WS_COMPARE_EQ, 0);
  bool to_shared = one_in(g, 2);
  if (to_shared && one_in(g, 2))
    ws_put_input_pointer(g, QUAD);
  else
    point_at_own(g, R_ADDRESS, !to_shared, quad);
  point_at_own(g, R_TARGET, to_shared, quad);
  set_bulk_size(g, QUAD);
  ws_put(g, when(P_TEST, bulk(g, to_shared, true, WS_SIGNAL_NONE)));
}

static void observe(generator_t *g, ws_opcode_e load, uint8_t address, uint32_t offset) {
  uint8_t data = data_group(g, 1);
  ws_put(g, transfer(load, 0, data, address, offset));
  ws_put_sum(g, data, 1);
}

// The first group goes to quad 0, which is read while the later groups may still be in flight.
static void copy_in_groups(generator_t *g, void (*copy)(generator_t *, uint32_t),
                           ws_opcode_e commit, ws_opcode_e wait) {
  uint32_t groups = 1 + below(g, MOST_GROUPS);
  for (uint32_t group = 0; group < groups; group++) {
    if (group == 0 || (group < OWN_QUADS && one_in(g, 2))) copy(g, group);
    ws_put(g, ws_isa_blank(commit));
  }
  ws_random_fp32(g);
  ws_put(g, plain(wait, WS_MOD_SET(PENDING, groups - 1)));
  observe(g, WS_OP_LDS, R_SHARED, 0);
  if (wait == WS_OP_BULK_WAIT) observe(g, WS_OP_LDG, R_GLOBAL, 0);
  ws_put(g, ws_isa_blank(wait));
}

void ws_random_copies(generator_t *g) { copy_in_groups(g, copy_in, WS_OP_LDGDEPBAR, WS_OP_DEPBAR); }

void ws_random_bulk_copies(generator_t *g) {
  if (g->config->clusters) copy_in_groups(g, copy_quad, WS_OP_BULK_COMMIT, WS_OP_BULK_WAIT);
}

// ---- Of the whole block, by one of its threads ----

static void elect(generator_t *g) {
  ws_put_compare(g, P_TEST, R_TID, WS_COMPARE_EQ, below(g, g->threads));
}

void ws_random_bulk_store(generator_t *g) {
  if (!g->config->clusters) return;
  uint32_t written = g->threads * OWN_BYTES, most = written < BLOCK_BYTES ? written : BLOCK_BYTES;
  ws_put(g, ws_isa_blank(WS_OP_BAR));
  elect(g);
  point_at_shared(g, R_ADDRESS, WS_RZ, SHARED_OWN);
  ws_put_scale(g, R_SCRATCH, R_BLOCK, BLOCK_BYTES, WS_RZ);
  ws_put_add(g, R_SCRATCH, R_SCRATCH, OUTPUT_BLOCKS);
  ws_put_pointer(g, R_TARGET, OUTPUT, R_SCRATCH, 1);
  set_bulk_size(g, QUAD * (1 + below(g, most / QUAD)));
  ws_put(g, when(P_TEST, bulk(g, false, true, WS_SIGNAL_NONE)));
  ws_put(g, ws_isa_blank(WS_OP_BULK_COMMIT));
  ws_put(g, ws_isa_blank(WS_OP_BULK_WAIT));
  ws_put(g, ws_isa_blank(WS_OP_BAR));
}

// Stores this value, or with ATOMS adds it.
static void change_mbarrier(generator_t *g, uint8_t guard, ws_opcode_e opcode, uint64_t value) {
  uint32_t mods = WS_MOD_SET(WIDTH, WS_WIDTH_B64) |
                  (opcode == WS_OP_ATOMS ? WS_MOD_SET(ATOMIC, WS_ATOMIC_MBAR) : 0);
  ws_insn_t insn = with_mods(operation(opcode, WS_RZ, WS_RZ, R_SCRATCH, WS_RZ), mods);
  ws_put(g, constant(R_SCRATCH, (uint32_t)value));
  ws_put(g, constant(R_SCRATCH + 1, (uint32_t)(value >> 32)));
  ws_put(g, when(guard, with_offset(insn, SHARED_MBARRIER)));
}

// The lanes of a narrow SM read at different times, so they vote, and the warp stays one path.
static void await_phase(generator_t *g) {
  ws_insn_t vote = with_imm(plain(WS_OP_VOTE, WS_MOD_SET(VOTE, WS_VOTE_ANY)), 0, WS_IMM_VALUE, ~0u);
  vote.pd = vote.ps = P_TEST;
  ws_put_meeting(g);
  uint32_t top = ws_put(g, ws_isa_blank(WS_OP_YIELD));
  ws_put(g, transfer(WS_OP_LDS, WS_MOD_SET(STRONG, 1), R_SCRATCH, WS_RZ, SHARED_MBARRIER + 4));
  ws_put_compare(g, P_TEST, R_SCRATCH, WS_COMPARE_GE, 0);
  ws_put(g, vote);
  ws_put_branch_back(g, top);
  g->kernel->polls = true;
}

// One thread fills the stage, and a quad of its own. All arrive, at once or when a copy of their
// own has landed.
void ws_random_mbarrier(generator_t *g) {
  if (!g->config->clusters) return;
  uint64_t threads = g->threads;
  uint32_t bytes = (uint32_t)STAGE_BYTES >> below(g, 7);
  elect(g);
  change_mbarrier(g, P_TEST, WS_OP_STS, threads << WS_MBAR_EXPECTED | threads << WS_MBAR_PENDING);
  ws_put(g, ws_isa_blank(WS_OP_BAR));
  change_mbarrier(g, P_TEST, WS_OP_ATOMS, bytes + QUAD);
  point_at_own(g, R_ADDRESS, false, 1);
  point_at_own(g, R_TARGET, true, 1);
  set_bulk_size(g, QUAD);
  ws_put(g, when(P_TEST, bulk(g, true, true, WS_SIGNAL_BYTES)));
  ws_put_input_pointer(g, bytes);
  point_at_shared(g, R_TARGET, WS_RZ, SHARED_STAGE);
  set_bulk_size(g, bytes);
  ws_put(g, when(P_TEST, bulk(g, true, false, WS_SIGNAL_BYTES)));
  if (one_in(g, 3)) {
    change_mbarrier(g, WS_PT, WS_OP_ATOMS, -(UINT64_C(1) << WS_MBAR_PENDING));
  } else {
    copy_in(g, 0);
    set_bulk_size(g, 0);
    ws_put(g, bulk(g, true, false, WS_SIGNAL_ARRIVE));
  }
  await_phase(g);
  observe(g, WS_OP_LDS, R_SHARED, 0);
  observe(g, WS_OP_LDS, WS_RZ, SHARED_MBARRIER);
  ws_put_scatter(g, 4, bytes);
  observe(g, WS_OP_LDS, R_SCRATCH, SHARED_STAGE);
  ws_put(g, ws_isa_blank(WS_OP_BAR));
}
