// Decodes an instruction the first time that a warp reaches it.
#include <stdlib.h>
#include <string.h>

#include "cmodel/arith/mma.h"
#include "cmodel/func/state.h"
#include "cmodel/util/alloc.h"

// Code and constants that are not allocated read as zeros, as they do through the caches.
static void read_words(ws_func_t *func, uint64_t address, uint32_t *words, size_t count) {
  const ws_func_region_t *region = ws_func_region(func, address);
  if (region && address - region->base + 4 * count <= region->size)
    memcpy(words, region->bytes + (address - region->base), 4 * count);
}

static bool can_run(const ws_func_t *func, const ws_insn_t *insn) {
  if (ws_isa_problem(insn) || ws_isa_registers(insn) > func->registers) return false;
  if (ws_isa_needs_clusters(insn->opcode)) return func->config.clusters;
  switch (ws_isa_info(insn->opcode)->unit) {
  case WS_UNIT_HALF: return func->config.half_lanes;
  case WS_UNIT_FP64: return func->config.fp64_lanes;
  case WS_UNIT_TENSOR: return ws_tensor_supports(&func->config, insn->opcode, insn->mods);
  default: return true;
  }
}

static void spread_immediate(ws_func_t *func, op_t *op, uint32_t pc) {
  const ws_insn_t *insn = &op->insn;
  uint32_t words[2] = {0, 0};
  op->imm_source = insn->imm_source;
  if (insn->opcode == WS_OP_LEPC) {
    op->imm_source = 0;
    words[0] = pc + insn->imm;
  } else if (insn->imm_kind == WS_IMM_NONE) {
    op->imm_source = WS_SOURCES;
  } else if (insn->imm_kind != WS_IMM_VALUE) {
    uint64_t bank = func->launch.const_base[insn->imm_kind - WS_IMM_CONST0];
    read_words(func, bank + insn->imm, words, op->sizes.s[insn->imm_source]);
  } else if (op->unit == WS_UNIT_FP64) {
    words[1] = insn->imm;
  } else {
    words[0] = insn->imm;
    words[1] = 0u - (insn->imm >> 31);
  }
  for (int lane = 0; lane < WS_WARP_SIZE; lane++) {
    op->imm_rows[0][lane] = words[0];
    op->imm_rows[1][lane] = words[1];
  }
}

static uint16_t row_of(uint8_t reg, bool used, uint32_t rz_row) {
  return (uint16_t)(used && reg != WS_RZ ? reg : rz_row);
}

static op_t *decode(ws_func_t *func, uint32_t pc) {
  ws_word_t word = {{0}};
  read_words(func, pc, word.w, WS_COUNT_OF(word.w));
  op_t *op = ws_alloc_aligned(1, sizeof *op);
  const ws_insn_t *insn = &op->insn;
  op->insn = ws_isa_decode(word);
  if (!can_run(func, insn)) {
    op->insn = ws_isa_blank(WS_OP_NOP); // so that it faults whatever its guard
    op->unit = WS_UNIT_COUNT;
    return op;
  }
  const ws_op_info_t *info = ws_isa_info(insn->opcode);
  op->unit = (uint8_t)info->unit;
  op->writes_pd = info->traits & WS_TRAIT_PD && insn->pd != WS_PT;
  op->sizes = ws_isa_sizes(insn->opcode, insn->mods);
  op->kernel = ws_vector_kernel(insn->opcode, insn->mods);
  spread_immediate(func, op, pc);
  op->d_row = row_of(insn->rd, op->sizes.d, func->registers + GROUP_ROWS);
  op->e_row = row_of(insn->re, info->traits & WS_TRAIT_E, func->registers);
  for (int i = 0; i < WS_SOURCES; i++)
    op->source_row[i] = row_of(insn->rs[i], op->sizes.s[i], func->registers);
  return op;
}

const op_t *ws_func_decode(ws_func_t *func, uint32_t pc) {
  uint32_t index = pc / WS_INSN_BYTES;
  op_t ***page = &func->code[(index >> CODE_PAGE_BITS) % CODE_PAGES];
  if (!*page) *page = ws_alloc(1 << CODE_PAGE_BITS, sizeof(op_t *));
  op_t **op = &(*page)[index % (1 << CODE_PAGE_BITS)];
  if (!*op) *op = decode(func, pc);
  return *op;
}

void ws_func_free_code(ws_func_t *func) {
  for (int page = 0; page < CODE_PAGES; page++) {
    for (int i = 0; func->code[page] && i < 1 << CODE_PAGE_BITS; i++)
      if (func->code[page][i]) free(func->code[page][i]);
    free((void *)func->code[page]);
  }
}
