// The short sequences that random statements are made of.
#include "cmodel/util/alloc.h"
#include "tb/random/generator.h"

static uint8_t renumbered(const generator_t *g, uint8_t r) {
  return r == WS_RZ ? r : (uint8_t)(r + g->first_register);
}

uint32_t ws_put(generator_t *g, ws_insn_t insn) {
  insn.rd = renumbered(g, insn.rd);
  for (int s = 0; s < WS_SOURCES; s++) insn.rs[s] = renumbered(g, insn.rs[s]);
  if (ws_isa_info(insn.opcode)->traits & WS_TRAIT_E) insn.re = renumbered(g, insn.re);
  return ws_program_emit(&g->kernel->program, &insn) / WS_INSN_BYTES;
}

uint32_t ws_put_next(const generator_t *g) { return g->kernel->program.code_count; }

void ws_put_guarded(generator_t *g, ws_insn_t insn) {
  if (one_in(g, 4)) {
    insn.guard = data_predicate(g);
    insn.guard_not = one_in(g, 2);
  }
  ws_put(g, insn);
}

void ws_put_label(generator_t *g, uint32_t index) {
  ws_word_t *word = &g->kernel->program.code[index];
  ws_insn_t insn = with_offset(ws_isa_decode(*word), (ws_put_next(g) - index) * WS_INSN_BYTES);
  *word = ws_isa_encode(&insn);
}

void ws_put_branch_back(generator_t *g, uint32_t index) {
  uint32_t distance = (index - ws_put_next(g)) * WS_INSN_BYTES;
  ws_put(g, when(P_TEST, with_offset(ws_isa_blank(WS_OP_BRA), distance)));
}

uint32_t ws_statement_begin(generator_t *g) {
  ws_random_kernel_t *kernel = g->kernel;
  WS_APPEND(kernel->statements, kernel->statement_count, (ws_statement_t){ws_put_next(g), 0});
  return kernel->statement_count - 1;
}

void ws_statement_end(generator_t *g, uint32_t statement) {
  ws_statement_t *s = &g->kernel->statements[statement];
  s->count = ws_put_next(g) - s->first;
}

static ws_insn_t with_b(ws_opcode_e opcode, uint8_t rd, uint8_t ra, uint32_t b, uint8_t rc) {
  return with_imm(operation(opcode, rd, ra, WS_RZ, rc), 1, WS_IMM_VALUE, b);
}

void ws_put_and(generator_t *g, uint8_t rd, uint8_t ra, uint32_t mask) {
  ws_put(g, with_mods(with_b(WS_OP_LOP3, rd, ra, mask, WS_RZ), WS_MOD_SET(LUT, 0xf0 & 0xcc)));
}

void ws_put_add(generator_t *g, uint8_t rd, uint8_t ra, uint32_t value) {
  ws_put(g, with_b(WS_OP_IADD3, rd, ra, value, WS_RZ));
}

void ws_put_scale(generator_t *g, uint8_t rd, uint8_t ra, uint32_t factor, uint8_t rc) {
  ws_put(g, with_b(WS_OP_IMAD, rd, ra, factor, rc));
}

void ws_put_compare(generator_t *g, uint8_t pd, uint8_t ra, uint32_t compare, uint32_t value) {
  ws_insn_t test = with_b(WS_OP_ISETP, WS_RZ, ra, value, WS_RZ);
  test.pd = pd;
  ws_put(g, with_mods(test, WS_MOD_SET(COMPARE, compare)));
}

void ws_put_special(generator_t *g, uint8_t rd, uint32_t special) {
  ws_insn_t read = operation(WS_OP_S2R, rd, WS_RZ, WS_RZ, WS_RZ);
  ws_put(g, with_mods(read, WS_MOD_SET(SPECIAL, special)));
}

void ws_put_pointer(generator_t *g, uint8_t rd, parameter_e base, uint8_t index, uint32_t stride) {
  ws_put(g, with_imm(operation(WS_OP_MOV64, rd, WS_RZ, WS_RZ, WS_RZ), 0, WS_IMM_CONST0,
                     WS_PARAMS_OFFSET + 8 * base));
  if (index != WS_RZ) ws_put(g, with_b(WS_OP_IMAD_WIDE, rd, index, stride, rd));
}

// Lanes go where their data says, or in strides: those collide in banks and sets.
void ws_put_scatter(generator_t *g, uint32_t bytes, uint32_t bound) {
  switch (below(g, 6)) {
  case 0: ws_put_scale(g, R_SCRATCH, data_group(g, 1), bytes, WS_RZ); break;
  case 1: ws_put_scale(g, R_SCRATCH, R_TID, bytes << below(g, 12), WS_RZ); break;
  case 2: ws_put_scale(g, R_SCRATCH, R_TID, bytes / 2, WS_RZ); break; // lanes agree in pairs
  default:
    ws_put_scale(g, R_SCRATCH, R_TID, bytes, WS_RZ);
    ws_put_add(g, R_SCRATCH, R_SCRATCH, below(g, 4) * bound / 4 + bytes);
  }
  ws_put_and(g, R_SCRATCH, R_SCRATCH, bound - bytes);
}

void ws_put_input_pointer(generator_t *g, uint32_t bytes) {
  uint32_t bound = one_in(g, 4) ? WS_RANDOM_INPUT_BYTES : (uint32_t)STAGE_BYTES << below(g, 4);
  ws_put_scatter(g, bytes, bound);
  ws_put_pointer(g, R_ADDRESS, INPUT, R_SCRATCH, 1);
}

void ws_put_sum(generator_t *g, uint8_t first, uint32_t count) {
  for (uint32_t i = 0; first != WS_RZ && i < count; i++)
    ws_put_scale(g, R_SUM, R_SUM, 0x01000193, (uint8_t)(first + i));
}

void ws_put_meeting(generator_t *g) {
  ws_put(g, with_imm(ws_isa_blank(WS_OP_WARPSYNC), 0, WS_IMM_VALUE, UINT32_MAX));
}
