// Random instructions on the data registers, with any operands and modifiers that the table allows.
#include "cmodel/arith/mma.h"
#include "cmodel/pkg/ws_partition_pkg.h"
#include "tb/random/generator.h"

static uint8_t random_opcode(generator_t *g, ws_unit_e unit) {
  for (;;) {
    uint8_t opcode = (uint8_t)below(g, 256);
    const ws_op_info_t *info = ws_isa_info(opcode);
    if (info->name && info->unit == unit && opcode != WS_OP_LEPC) return opcode;
  }
}

static uint32_t random_mods(generator_t *g, const ws_op_info_t *info) {
  uint32_t mods = 0;
  for (ws_mod_e field = 0; field < WS_MOD_COUNT; field++) {
    const ws_mod_info_t *mod = &ws_isa_mods[field];
    if (ws_isa_takes(info, field) && (mod->style != WS_STYLE_FLAG || one_in(g, 2)))
      mods |= below(g, ws_bit(mod->bits)) << mod->lsb;
  }
  return mods;
}

static uint8_t random_register(generator_t *g, uint8_t size) {
  return size == 0 || one_in(g, 16) ? WS_RZ : data_group(g, size);
}

static ws_insn_t random_operands(generator_t *g, uint8_t opcode) {
  const ws_op_info_t *info = ws_isa_info(opcode);
  ws_insn_t insn = plain(opcode, random_mods(g, info));
  ws_sizes_t sizes = ws_isa_sizes(opcode, insn.mods);
  insn.rd = random_register(g, sizes.d);
  for (int s = 0; s < WS_SOURCES; s++) insn.rs[s] = random_register(g, sizes.s[s]);
  if (info->traits & WS_TRAIT_PD) insn.pd = one_in(g, 8) ? WS_PT : data_predicate(g);
  if (info->traits & WS_TRAIT_PS) {
    insn.ps = one_in(g, 4) ? WS_PT : data_predicate(g);
    insn.ps_not = one_in(g, 2);
  }
  if (info->traits & WS_TRAIT_PQ) insn.re = data_predicate(g);
  if (info->traits & WS_TRAIT_E) insn.re = data_group(g, 1);

  uint8_t source = (uint8_t)below(g, WS_SOURCES);
  if (sizes.s[source] == 0 || info->unit == WS_UNIT_TENSOR || !one_in(g, 3)) return insn;
  insn.rs[source] = WS_RZ;
  if (!one_in(g, 3)) return with_imm(insn, source, WS_IMM_VALUE, ws_random_word(&g->state));
  return with_imm(insn, source, WS_IMM_CONST1, below(g, g->kernel->program.constants_size / 8) * 8);
}

// Returns false if the configuration has no such unit.
static bool draw_instruction(generator_t *g, ws_unit_e unit, ws_insn_t *insn) {
  if (!(unit == WS_UNIT_TENSOR ? g->config->tensor_dots : ws_unit_lanes(g->config, unit)))
    return false;
  for (uint8_t opcode = random_opcode(g, unit);;) {
    *insn = random_operands(g, opcode);
    if (ws_isa_problem(insn)) continue;
    if (unit != WS_UNIT_TENSOR || ws_tensor_supports(g->config, opcode, insn->mods)) return true;
    opcode = random_opcode(g, unit);
  }
}

static void emit_and_observe(generator_t *g, ws_insn_t insn) {
  ws_put_guarded(g, insn);
  if (one_in(g, 2)) ws_put_sum(g, insn.rd, ws_isa_sizes(insn.opcode, insn.mods).d);
}

static void instruction(generator_t *g, ws_unit_e unit) {
  ws_insn_t insn;
  if (draw_instruction(g, unit, &insn)) emit_and_observe(g, insn);
}

void ws_random_integer(generator_t *g) { instruction(g, WS_UNIT_INT); }
void ws_random_fp32(generator_t *g) { instruction(g, WS_UNIT_FP32); }
void ws_random_half(generator_t *g) { instruction(g, WS_UNIT_HALF); }
void ws_random_fp64(generator_t *g) { instruction(g, WS_UNIT_FP64); }
void ws_random_sfu(generator_t *g) { instruction(g, WS_UNIT_SFU); }

// Whether the result depends on where or when it runs, or on a barrier that may not have been.
static bool is_circumstantial(const ws_insn_t *insn) {
  return insn->opcode == WS_OP_CS2R ||
         (insn->opcode == WS_OP_S2R && WS_MOD(insn->mods, SPECIAL) >= WS_SPECIAL_WARPID);
}

// Such a result goes where only lockstep sees it.
void ws_random_across(generator_t *g) {
  ws_insn_t insn;
  if (!draw_instruction(g, WS_UNIT_WARP, &insn)) return;
  if (!is_circumstantial(&insn)) {
    emit_and_observe(g, insn);
    return;
  }
  insn.rd = R_SCRATCH;
  ws_put_guarded(g, insn);
}

// One NaN spoils a whole row. Without bit 6 of each byte, every format is finite.
void ws_random_tensor(generator_t *g) {
  ws_insn_t insn;
  if (!draw_instruction(g, WS_UNIT_TENSOR, &insn)) return;
  ws_sizes_t sizes = ws_isa_sizes(insn.opcode, insn.mods);
  bool finite = one_in(g, 3);
  for (int s = 0; finite && s < WS_SOURCES; s++)
    for (uint8_t r = insn.rs[s]; r != WS_RZ && r < insn.rs[s] + sizes.s[s]; r++)
      ws_put_and(g, r, r, 0xbfbfbfbf);
  emit_and_observe(g, insn);
}

// Left to themselves, the registers end up as zeros and NaNs, and the predicates the same in all
// lanes.
void ws_random_fresh_value(generator_t *g) {
  uint8_t r = data_group(g, 1);
  ws_put_scale(g, r, R_INDEX, ws_random_word(&g->state), R_SUM);
  if (!one_in(g, 2)) return;
  uint8_t p = data_predicate(g);
  ws_put_compare(g, p, r, WS_COMPARE_LT, ws_random_word(&g->state));
}
