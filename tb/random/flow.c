// Random control flow, in which threads part by their data. Every loop counts down.
#include "tb/random/generator.h"

static ws_insn_t on_barrier(const generator_t *g, ws_opcode_e opcode) {
  return plain(opcode, WS_MOD_SET(BARRIER, g->first_barrier + g->depth));
}

static uint8_t nested_register(const generator_t *g) { return (uint8_t)(R_NESTED + g->depth); }

static void body(generator_t *g) {
  g->depth++;
  for (uint32_t count = 1 + below(g, 5); count; count--) ws_random_statement(g);
  g->depth--;
}

static void if_else(generator_t *g) {
  uint32_t to_else = ws_put(g, when(data_predicate(g), ws_isa_blank(WS_OP_BRA)));
  body(g);
  bool meets = g->depth == 0 && one_in(g, 3); // at different WARPSYNCs
  if (meets) ws_put_meeting(g);
  uint32_t to_end = ws_put(g, ws_isa_blank(WS_OP_BRA));
  ws_put_label(g, to_else);
  if (one_in(g, 2)) body(g);
  if (meets) ws_put_meeting(g);
  ws_put_label(g, to_end);
}

// Each thread makes up to four trips, or two if it is deeply nested, and some leave early.
static void loop(generator_t *g) {
  uint8_t counter = nested_register(g), leaving = data_predicate(g);
  ws_put_and(g, counter, data_group(g, 1), g->depth ? 1 : 3);
  uint32_t top = ws_put_next(g);
  body(g);
  if (one_in(g, 3)) ws_put(g, when(leaving, on_barrier(g, WS_OP_BREAK)));
  uint32_t to_end = ws_put(g, when(leaving, ws_isa_blank(WS_OP_BRA)));
  if (one_in(g, 3)) ws_put_guarded(g, ws_isa_blank(WS_OP_YIELD));
  ws_put_add(g, counter, counter, UINT32_MAX);
  ws_put_compare(g, P_TEST, counter, WS_COMPARE_GE, 0);
  ws_put_branch_back(g, top);
  ws_put_label(g, to_end);
}

// Each thread jumps to one of three places, with its barrier's mask saved meanwhile.
static void indirect(generator_t *g) {
  ws_insn_t save = on_barrier(g, WS_OP_BSAVE), restore = on_barrier(g, WS_OP_BRESTORE);
  ws_insn_t address = operation(WS_OP_LEPC, R_SCRATCH, WS_RZ, WS_RZ, WS_RZ);
  save.rd = restore.rs[0] = nested_register(g);
  ws_put(g, save);
  uint32_t places[3];
  for (int i = 0; i < 3; i++) places[i] = ws_put(g, when(i ? data_predicate(g) : WS_PT, address));
  ws_put_guarded(g, operation(WS_OP_BRX, WS_RZ, R_SCRATCH, WS_RZ, WS_RZ));
  ws_put_label(g, places[1]);
  body(g);
  ws_put_label(g, places[0]);
  ws_put_sum(g, save.rd, 1);
  ws_put_label(g, places[2]);
  ws_put(g, restore);
}

void ws_random_divergence(generator_t *g) {
  if (g->depth == MOST_DEPTH) return;
  uint32_t kind = below(g, 5);
  // Without a barrier, the paths stay apart until something else brings them together.
  bool converges = kind == 0 || !one_in(g, 6);
  if (converges) ws_put(g, on_barrier(g, WS_OP_BSSY));
  if (kind == 0)
    indirect(g);
  else if (kind < 3)
    loop(g);
  else
    if_else(g);
  if (converges) ws_put(g, on_barrier(g, WS_OP_BSYNC));
  // Paths that never meet again would make a long kernel 32 times as long.
  if (g->depth == 0 && one_in(g, 2)) ws_put_meeting(g);
}

// The warp falls into two groups. After some divergence, each meets under its own mask.
void ws_random_groups(generator_t *g) {
  uint8_t mask = nested_register(g);
  ws_insn_t ballot =
      with_imm(operation(WS_OP_VOTE, mask, WS_RZ, WS_RZ, WS_RZ), 0, WS_IMM_VALUE, UINT32_MAX);
  ws_insn_t invert = operation(WS_OP_LOP3, mask, mask, WS_RZ, WS_RZ);
  ballot.ps = data_predicate(g);
  ws_put_meeting(g);
  ws_put(g, ballot);
  ws_put(g, unless(ballot.ps, with_mods(invert, WS_MOD_SET(LUT, 0x0f))));
  g->depth++;
  if_else(g);
  g->depth--;
  ws_put(g, operation(WS_OP_WARPSYNC, WS_RZ, mask, WS_RZ, WS_RZ));
  ws_random_across(g);
  ws_put_meeting(g);
}
