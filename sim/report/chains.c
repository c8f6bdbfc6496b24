// It walks the code in order, and through each loop a few times more, noting for every register how
// many loads in a row lie behind its value.
#include "sim/report/chains.h"

enum { LONG_CHAIN = 5 }; // a sparse matrix's row, column and element are only 3

typedef struct {
  const ws_program_t *program;
  uint32_t loads[UINT8_MAX + 1 + 4]; // by register; a group may start at the last
  uint32_t longest;
} walk_t;

const ws_symbol_t *ws_kernel_symbol(const ws_launch_t *launch) {
  if (!launch->program) return NULL;
  return ws_program_symbol_at(launch->program, (uint32_t)(launch->pc - launch->code_base));
}

static void step(walk_t *walk, uint32_t index) {
  ws_insn_t insn = ws_isa_decode(walk->program->code[index]);
  ws_sizes_t sizes = ws_isa_sizes(insn.opcode, insn.mods);
  uint32_t loads = 0;
  for (int s = 0; s < WS_SOURCES; s++) {
    bool is_register = insn.rs[s] != WS_RZ && !(insn.imm_kind && insn.imm_source == s);
    for (int r = 0; is_register && r < sizes.s[s]; r++)
      if (walk->loads[insn.rs[s] + r] > loads) loads = walk->loads[insn.rs[s] + r];
  }
  loads += insn.opcode == WS_OP_LDG || insn.opcode == WS_OP_LD || insn.opcode == WS_OP_LDS;
  if (loads > walk->longest) walk->longest = loads;
  for (int r = 0; r < sizes.d; r++) walk->loads[insn.rd + r] = loads;
}

bool ws_chases_pointers(const ws_launch_t *launch) {
  const ws_symbol_t *kernel = ws_kernel_symbol(launch);
  if (!kernel) return false;
  walk_t walk = {.program = launch->program};
  uint32_t first = kernel->offset / WS_INSN_BYTES;
  for (uint32_t i = first; i < first + kernel->size / WS_INSN_BYTES; i++) {
    step(&walk, i);
    ws_insn_t insn = ws_isa_decode(walk.program->code[i]);
    int64_t target = (int64_t)i + (int32_t)insn.imm / WS_INSN_BYTES;
    if (insn.opcode != WS_OP_BRA || target < first) continue;
    for (int trip = 0; trip < LONG_CHAIN; trip++)
      for (int64_t j = target; j < i; j++) step(&walk, (uint32_t)j);
  }
  return walk.longest >= LONG_CHAIN;
}
