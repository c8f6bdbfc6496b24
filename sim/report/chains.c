// It walks the code in order, noting for every register how many links of a chain lie behind its
// value.
#include "sim/report/chains.h"

enum { LONG_CHAIN = 5 }; // a sparse matrix's row, column and element are only 3

typedef struct {
  const ws_program_t *program;
  bool only_loads;                   // are links; otherwise every instruction is
  uint32_t links[UINT8_MAX + 1 + 4]; // by register; a group may start at the last
  uint32_t longest;
} walk_t;

typedef struct {
  uint32_t first, end;
} span_t;

const ws_symbol_t *ws_kernel_symbol(const ws_launch_t *launch) {
  if (!launch->program) return NULL;
  return ws_program_symbol_at(launch->program, (uint32_t)(launch->pc - launch->code_base));
}

static void step(walk_t *walk, uint32_t index) {
  ws_insn_t insn = ws_isa_decode(walk->program->code[index]);
  ws_sizes_t sizes = ws_isa_sizes(insn.opcode, insn.mods);
  uint32_t links = 0;
  for (int s = 0; s < WS_SOURCES; s++) {
    bool is_register = insn.rs[s] != WS_RZ && !(insn.imm_kind && insn.imm_source == s);
    for (int r = 0; is_register && r < sizes.s[s]; r++)
      if (walk->links[insn.rs[s] + r] > links) links = walk->links[insn.rs[s] + r];
  }
  links += !walk->only_loads || insn.opcode == WS_OP_LDG || insn.opcode == WS_OP_LD ||
           insn.opcode == WS_OP_LDS;
  if (links > walk->longest) walk->longest = links;
  for (int r = 0; r < sizes.d; r++) walk->links[insn.rd + r] = links;
}

static void go_round(walk_t *walk, span_t loop, int trips) {
  for (int trip = 0; trip < trips; trip++)
    for (uint32_t i = loop.first; i < loop.end; i++) step(walk, i);
}

static span_t code_of(const ws_launch_t *launch) {
  const ws_symbol_t *kernel = ws_kernel_symbol(launch);
  if (!kernel) return (span_t){0, 0};
  uint32_t first = kernel->offset / WS_INSN_BYTES;
  return (span_t){first, first + (uint32_t)(kernel->size / WS_INSN_BYTES)};
}

// The loop that this instruction closes; empty if it is no branch backwards.
static span_t loop_before(const ws_program_t *program, span_t code, uint32_t index) {
  ws_insn_t insn = ws_isa_decode(program->code[index]);
  int64_t target = (int64_t)index + (int32_t)insn.imm / WS_INSN_BYTES;
  bool closes = insn.opcode == WS_OP_BRA && target >= code.first && target < index;
  return (span_t){closes ? (uint32_t)target : index, index};
}

bool ws_chases_pointers(const ws_launch_t *launch) {
  walk_t walk = {.program = launch->program, .only_loads = true};
  span_t code = code_of(launch);
  for (uint32_t i = code.first; i < code.end; i++) {
    step(&walk, i);
    go_round(&walk, loop_before(walk.program, code, i), LONG_CHAIN);
  }
  return walk.longest >= LONG_CHAIN;
}

bool ws_indexes_constants(const ws_launch_t *launch) {
  span_t code = code_of(launch);
  for (uint32_t i = code.first; i < code.end; i++) {
    ws_insn_t insn = ws_isa_decode(launch->program->code[i]);
    if (insn.opcode == WS_OP_LDC && insn.rs[0] != WS_RZ) return true;
  }
  return false;
}

bool ws_loops_on_a_chain(const ws_launch_t *launch) {
  span_t code = code_of(launch);
  for (uint32_t i = code.first; i < code.end; i++) {
    span_t loop = loop_before(launch->program, code, i);
    if (loop.first == loop.end) continue;
    // The first trips also count chains that end within a trip.
    walk_t walk = {.program = launch->program};
    go_round(&walk, loop, LONG_CHAIN);
    uint32_t before = walk.longest;
    go_round(&walk, loop, 1);
    if (2 * (walk.longest - before) > loop.end - loop.first) return true;
  }
  return false;
}
