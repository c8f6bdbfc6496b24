#include "cmodel/partition/ws_decode.h"

#include "cmodel/arith/mma.h"

static group_t group(uint8_t number, uint8_t size) {
  return (group_t){(phys_reg_t)(number & ~((size - 1) & 3)), number == WS_RZ ? 0 : size};
}

static instr_t decode(const ws_insn_t *insn, const ws_op_info_t *info) {
  ws_sizes_t sizes = ws_isa_sizes(insn->opcode, insn->mods);
  instr_t instr = {
      .opcode = insn->opcode,
      .unit = (uint8_t)info->unit,
      .mods = insn->mods,
      .imm = insn->imm,
      .imm_kind = insn->imm_kind,
      .imm_source = insn->imm_source,
      .rd = group(insn->rd, sizes.d),
      .results = sizes.d,
      .has_e = info->traits & WS_TRAIT_E,
      .guard = insn->guard,
      .ps = info->traits & WS_TRAIT_PS ? insn->ps : WS_PT,
      .pq = info->traits & WS_TRAIT_PQ ? insn->re & WS_PT : WS_PT,
      .pd = info->traits & WS_TRAIT_PD ? insn->pd : WS_PT,
      .guard_not = insn->guard_not,
      .ps_not = insn->ps_not,
  };
  uint8_t steps = 1;
  for (int s = 0; s < WS_SOURCES; s++) {
    instr.rs[s] = group(insn->rs[s], sizes.s[s]);
    if (insn->imm_kind != WS_IMM_NONE && insn->imm_source == s) {
      instr.rs[s].size = 0;
      instr.imm_size = sizes.s[s];
    }
    if (sizes.s[s] > steps) steps = sizes.s[s];
  }
  if (insn->opcode == WS_OP_LEPC) {
    instr.opcode = WS_OP_MOV;
    instr.imm_kind = WS_IMM_VALUE;
    instr.imm_source = 0;
    instr.imm_size = 1;
  }
  instr.re = group(insn->re, instr.has_e);
  instr.last_step = instr.has_e ? steps : steps - 1;
  instr.tracked = instr.rd.size != 0 || instr.pd != WS_PT || info->traits & WS_TRAIT_HOLD;
  return instr;
}

// Opcode 0, unguarded and with no operands.
static const instr_t illegal = {
    .unit = WS_UNIT_CONTROL, .guard = WS_PT, .ps = WS_PT, .pq = WS_PT, .pd = WS_PT};

WS_SELDOM static ws_decode_memo_t read_word(const ws_config_t *c, word_t word) {
  ws_insn_t insn = ws_isa_decode(word);
  const ws_op_info_t *info = ws_isa_info(insn.opcode);
  bool legal = info->name && ws_unit_lanes(c, info->unit) != 0 &&
               (c->clusters || !ws_isa_needs_clusters(insn.opcode)) &&
               (info->unit != WS_UNIT_TENSOR || ws_tensor_supports(c, insn.opcode, insn.mods));
  if (!legal)
    return (ws_decode_memo_t){.word = word, .filled = true, .stop = true, .instr = illegal};
  return (ws_decode_memo_t){
      .word = word,
      .filled = true,
      .stop = info->traits & WS_TRAIT_REDIRECT,
      .target = info->traits & WS_TRAIT_TARGET,
      .ordering = {info->traits & WS_TRAIT_FENCE, info->traits & WS_TRAIT_HOLD,
                   info->traits & WS_TRAIT_ORDERED},
      .instr = decode(&insn, info),
  };
}

static void make_physical(group_t *group, const ws_config_t *c, const context_t *context) {
  group->first = (phys_reg_t)(((uint32_t)group->first + context->reg_base) & (c->registers - 1));
}

static const ws_decode_memo_t *recall(ws_decode_memos_t *memos, const ws_config_t *c, pc_t pc,
                                      const word_t *word) {
  ws_decode_memo_t *said = memos->said + pc % WS_DECODE_MEMOS;
  if (!said->filled || memcmp(&said->word, word, sizeof *word) != 0) *said = read_word(c, *word);
  return said;
}

static inline void place(instr_t *instr, const ws_config_t *c, const ws_decode_memo_t *said,
                         pc_t pc, const context_t *context) {
  *instr = said->instr;
  instr->pc = pc;
  make_physical(&instr->rd, c, context);
  make_physical(&instr->re, c, context);
  for (int s = 0; s < WS_SOURCES; s++) make_physical(&instr->rs[s], c, context);
  if (said->target) {
    instr->imm += pc * WS_INSN_BYTES;
  } else if (instr->imm_kind >= WS_IMM_CONST0) {
    const_base_t base = context->const_base[instr->imm_kind == WS_IMM_CONST1];
    instr->imm = base * WS_CONST_ALIGN + (instr->imm & ws_low_bits(WS_CONST_BANK_BIT));
  }
}

static bool is_plain_access(uint8_t opcode) {
  switch (opcode) {
  case WS_OP_LD:
  case WS_OP_LDG:
  case WS_OP_LDS:
  case WS_OP_LDL:
  case WS_OP_LDC:
  case WS_OP_LDSM:
  case WS_OP_ST:
  case WS_OP_STG:
  case WS_OP_STS:
  case WS_OP_STL:
  case WS_OP_STSM: return true;
  default: return false;
  }
}

// A plain load or store rides with a lane unit's instruction that takes as many steps, and whose
// results it does not touch. It may overwrite that one's sources, which are read before it leaves.
static bool may_ride(const instr_t *lead, const instr_t *access) {
  return lead->unit < WS_LANE_UNITS && access->imm_kind == WS_IMM_NONE &&
         is_plain_access(access->opcode) && access->last_step == lead->last_step &&
         (lead->pd == WS_PT || lead->pd != access->guard) && !ws_overlap(lead->rd, access->rd) &&
         !ws_overlap(lead->rd, access->rs[0]) && !ws_overlap(lead->rd, access->rs[1]);
}

ws_decode_out_t ws_decode_tick(ws_decode_t *m, const ws_config_t *c, ws_decode_memos_t *memos,
                               lookup_t fetched_i, const word_t *word_i, const word_t *next_word_i,
                               const context_t *context_i) {
  decoded_t *decoded = &m->decoded_q;
  decoded->valid = fetched_i.valid;
  if (!fetched_i.valid) return (ws_decode_out_t){0};
  pc_t pc = fetched_i.pc;
  const ws_decode_memo_t *said = recall(memos, c, pc, word_i);
  decoded->warp = fetched_i.warp;
  decoded->ordering = said->ordering;
  place(&decoded->instr, c, said, pc, context_i);

  decoded->rider.valid = false;
  // Only the first word's line has been checked.
  if (c->dual_issue && pc % WS_CODE_LINE_WORDS != WS_CODE_LINE_WORDS - 1) {
    place(&decoded->rider.instr, c, recall(memos, c, pc + 1, next_word_i), pc + 1, context_i);
    decoded->rider.valid = may_ride(&decoded->instr, &decoded->rider.instr);
  }
  return (ws_decode_out_t){{said->stop, fetched_i.warp}, {decoded->rider.valid, fetched_i.warp}};
}
