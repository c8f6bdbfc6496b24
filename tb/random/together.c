// Random statements in which threads use each other's memory, kept in order by barriers and locks.
#include "tb/random/generator.h"

static void observe(generator_t *g, ws_opcode_e load, uint32_t mods, uint8_t address,
                    uint32_t offset) {
  width_t width = width_of(g, WS_MOD(mods, WIDTH));
  ws_put(g, transfer(load, mods, width.data, address, offset));
  ws_put_sum(g, width.data, width.bytes / 4);
}

// Reads the first quad of one of the block's first threads. It has ordered its stores.
static void read_neighbour(generator_t *g, uint32_t threads) {
  uint32_t mods = word_width(g).mods;
  ws_put_scatter(g, 1, power_of_two_within(threads));
  if (one_in(g, 2)) {
    ws_put_scale(g, R_SCRATCH, R_SCRATCH, g->shared.thread, WS_RZ);
    observe(g, WS_OP_LDS, mods, R_SCRATCH, SHARED_OWN);
    return;
  }
  ws_insn_t distance = operation(WS_OP_IADD3, R_SCRATCH, R_SCRATCH, R_TID, WS_RZ);
  ws_insn_t point = operation(WS_OP_IMAD_WIDE, R_ADDRESS, R_SCRATCH, WS_RZ, R_GLOBAL);
  ws_put(g, with_mods(distance, WS_MOD_SET(NEG_B, 1)));
  ws_put(g, with_imm(point, 1, WS_IMM_VALUE, g->global.thread));
  observe(g, WS_OP_LDG, mods, R_ADDRESS, 0);
}

static ws_insn_t voting_barrier(generator_t *g, uint32_t number) {
  ws_insn_t bar = plain(WS_OP_BAR, WS_MOD_SET(BARRIER, number));
  bar.ps = data_predicate(g);
  bar.ps_not = one_in(g, 2);
  return bar;
}

static void observe_votes(generator_t *g) {
  uint8_t votes = data_group(g, 1);
  ws_put_special(g, votes, WS_SPECIAL_VOTES);
  ws_put_sum(g, votes, 1);
}

static uint32_t matrix_mods(generator_t *g) {
  uint32_t width = word_width(g).mods;
  return width | WS_MOD_SET(TRANS, below(g, 2));
}

void ws_random_exchange(generator_t *g) {
  bool whole_warps = g->threads % WS_WARP_SIZE == 0;
  uint32_t written = OWN_BYTES * power_of_two_within(g->threads);
  if (whole_warps && one_in(g, 2)) {
    uint32_t mods = matrix_mods(g);
    ws_put_meeting(g);
    ws_put(g, transfer(WS_OP_STSM, mods, data_group(g, 4), R_SHARED, 0));
  }
  ws_put(g, voting_barrier(g, below(g, WS_BARRIERS)));
  observe_votes(g);
  do {
    uint32_t kind = below(g, whole_warps ? 3 : 2);
    width_t width = word_width(g);
    if (kind) ws_put_scatter(g, kind == 1 ? width.bytes : QUAD, written);
    if (kind == 0) read_neighbour(g, g->threads);
    if (kind == 1) observe(g, WS_OP_LDS, width.mods, R_SCRATCH, SHARED_OWN);
    if (kind == 2) observe(g, WS_OP_LDSM, matrix_mods(g), R_SCRATCH, SHARED_OWN);
  } while (one_in(g, 2));
  ws_put(g, ws_isa_blank(WS_OP_BAR));
}

// The block's first warps and the others each have a barrier of their own. Then the first produce
// and only arrive at a third, while the others wait there and consume.
void ws_random_named_barriers(generator_t *g) {
  uint32_t warps = (g->threads + WS_WARP_SIZE - 1) / WS_WARP_SIZE;
  if (warps < 2) return;
  uint32_t all = warps * WS_WARP_SIZE, first = (1 + below(g, warps - 1)) * WS_WARP_SIZE;
  uint32_t number = 4 * (1 + below(g, 3));
  ws_insn_t own = voting_barrier(g, number);
  ws_insn_t third = with_imm(voting_barrier(g, number + 2), 1, WS_IMM_VALUE, all);
  own.rs[0] = R_SCRATCH;
  own.rs[1] = R_SCRATCH + 1;
  ws_put_compare(g, P_TEST, R_TID, WS_COMPARE_LT, first);
  ws_put(g, constant(R_SCRATCH, 0));
  ws_put(g, constant(R_SCRATCH + 1, all - first));
  ws_put(g, when(P_TEST, constant(R_SCRATCH, 1)));
  ws_put(g, when(P_TEST, constant(R_SCRATCH + 1, first)));
  ws_put(g, own);
  observe_votes(g);
  ws_random_shared(g);
  ws_put(g, when(P_TEST, with_mods(third, third.mods | WS_MOD_SET(ARRIVE, 1))));
  uint32_t to_end = ws_put(g, when(P_TEST, ws_isa_blank(WS_OP_BRA)));
  ws_put(g, third);
  observe_votes(g);
  read_neighbour(g, first);
  ws_put_label(g, to_end);
  ws_put(g, ws_isa_blank(WS_OP_BAR));
}

static void fence(generator_t *g, uint32_t scope) {
  ws_put(g, plain(WS_OP_MEMBAR, WS_MOD_SET(SCOPE, scope)));
}

static void cluster_barrier(generator_t *g) {
  fence(g, WS_SCOPE_GPU);
  ws_put(g, plain(WS_OP_BAR_CLUSTER, WS_MOD_SET(ARRIVE, 1)));
  while (one_in(g, 2)) ws_random_integer(g);
  ws_put(g, ws_isa_blank(WS_OP_BAR_CLUSTER));
  fence(g, WS_SCOPE_ACQUIRE);
}

// For a while, a thread's own shared bytes are those of its like in the block of opposite rank.
void ws_random_cluster_visit(generator_t *g) {
  static void (*const accesses[])(generator_t *) = {ws_random_shared, ws_random_shared,
                                                    ws_random_generic, ws_random_atomic,
                                                    ws_random_bulk_copies};
  uint32_t blocks = g->kernel->cluster_blocks;
  if (!g->config->clusters || (blocks == 1 && !one_in(g, 4))) return;
  cluster_barrier(g);
  ws_put_add(g, R_SHARED, R_SHARED, (WS_RANK_FLAG + blocks - 1) << WS_RANK_SHIFT);
  if (blocks > 1) {
    ws_put_special(g, R_SCRATCH, WS_SPECIAL_CTAID_X);
    ws_put_scale(g, R_SHARED, R_SCRATCH, -(UINT32_C(1) << WS_RANK_SHIFT), R_SHARED);
  }
  do {
    uint32_t statement = ws_statement_begin(g);
    accesses[below(g, sizeof accesses / sizeof *accesses)](g);
    ws_statement_end(g, statement);
  } while (one_in(g, 2));
  ws_put_and(g, R_SHARED, R_SHARED, (1u << WS_RANK_SHIFT) - 1);
  cluster_barrier(g);
}

// A thread of each block takes the grid's lock, and adds to a sum through L1.
void ws_random_lock(generator_t *g) {
  ws_insn_t swap =
      with_offset(plain(WS_OP_ATOMG, WS_MOD_SET(ATOMIC, WS_ATOMIC_EXCH)), WS_RANDOM_LOCK);
  swap.rs[0] = R_ADDRESS;
  ws_insn_t take = swap;
  take.rd = take.rs[1] = R_SCRATCH;
  ws_put_meeting(g);
  ws_put_compare(g, P_TEST, R_TID, WS_COMPARE_NE, below(g, g->threads));
  uint32_t to_end = ws_put(g, when(P_TEST, ws_isa_blank(WS_OP_BRA)));
  ws_put_pointer(g, R_ADDRESS, OUTPUT, WS_RZ, 0);
  uint32_t top = ws_put(g, constant(R_SCRATCH, 1));
  ws_put(g, ws_isa_blank(WS_OP_YIELD));
  ws_put(g, take);
  ws_put_compare(g, P_TEST, R_SCRATCH, WS_COMPARE_NE, 0);
  ws_put_branch_back(g, top);
  fence(g, WS_SCOPE_ACQUIRE);
  ws_put(g, transfer(WS_OP_LDG, 0, R_SCRATCH, R_ADDRESS, OUTPUT_LOCKED));
  ws_put_scale(g, R_SCRATCH, R_SUM, 1, R_SCRATCH);
  ws_put(g, transfer(WS_OP_STG, 0, R_SCRATCH, R_ADDRESS, OUTPUT_LOCKED));
  fence(g, WS_SCOPE_GPU);
  ws_put(g, swap);
  ws_put_label(g, to_end);
  ws_put_meeting(g);
  g->kernel->polls = true;
}
