// Random memory accesses that cannot race: on a thread's own bytes, on the input that nobody
// writes, or atomics whose order does not matter.
#include "cmodel/util/alloc.h"
#include "tb/random/generator.h"

static const layout_t one_quad = {0, 0}, side_by_side = {0, QUAD};

static width_t any_width(generator_t *g) {
  return one_in(g, 3) ? width_of(g, WS_WIDTH_U8 + below(g, 4)) : word_width(g);
}

static uint32_t own_offset(generator_t *g, layout_t layout, uint32_t bytes) {
  uint32_t quad = below(g, OWN_QUADS);
  return quad * layout.quad + below(g, QUAD / bytes) * bytes;
}

static void emit_and_observe(generator_t *g, ws_insn_t insn) {
  ws_put_guarded(g, insn);
  if (one_in(g, 2)) ws_put_sum(g, insn.rd, 1);
}

// A few in a row, so that they meet in the queues.
static void loads_and_stores(generator_t *g, ws_opcode_e load, ws_opcode_e store, uint8_t address,
                             uint32_t base, layout_t layout) {
  do {
    width_t width = any_width(g);
    uint32_t offset = base + own_offset(g, layout, width.bytes);
    uint32_t mods = width.mods | (load == WS_OP_LDL ? 0 : maybe_strong(g));
    emit_and_observe(g, transfer(one_in(g, 2) ? load : store, mods, width.data, address, offset));
  } while (one_in(g, 3));
}

void ws_random_global(generator_t *g) {
  loads_and_stores(g, WS_OP_LDG, WS_OP_STG, R_GLOBAL, 0, g->global);
}

void ws_random_shared(generator_t *g) {
  loads_and_stores(g, WS_OP_LDS, WS_OP_STS, R_SHARED, 0, g->shared);
}

void ws_random_local(generator_t *g) {
  if (!g->local_bytes) return;
  loads_and_stores(g, WS_OP_LDL, WS_OP_STL, WS_RZ, g->local_bytes - OWN_BYTES, side_by_side);
}

// Points each lane at its own bytes, in the space that its predicates choose.
static void point_anywhere(generator_t *g, bool local_too) {
  uint8_t to_shared = data_predicate(g), to_local = data_predicate(g);
  ws_put(g, operation(WS_OP_MOV64, R_ADDRESS, R_GLOBAL, WS_RZ, WS_RZ));
  ws_put(g, when(to_shared, operation(WS_OP_MOV, R_ADDRESS, R_SHARED, WS_RZ, WS_RZ)));
  ws_put(g, when(to_shared, constant(R_ADDRESS + 1, WS_SHARED_WINDOW)));
  if (!local_too) return;
  ws_put(g, when(to_local, constant(R_ADDRESS, g->local_bytes - OWN_BYTES)));
  ws_put(g, when(to_local, constant(R_ADDRESS + 1, WS_LOCAL_WINDOW)));
}

void ws_random_generic(generator_t *g) {
  point_anywhere(g, g->local_bytes);
  loads_and_stores(g, WS_OP_LD, WS_OP_ST, R_ADDRESS, 0, one_quad);
}

void ws_random_gather(generator_t *g) {
  width_t width = any_width(g);
  ws_put_input_pointer(g, width.bytes);
  emit_and_observe(g, transfer(WS_OP_LDG, width.mods | maybe_strong(g), width.data, R_ADDRESS, 0));
}

void ws_random_constant(generator_t *g) {
  width_t width = any_width(g);
  ws_put_scatter(g, width.bytes, g->kernel->program.constants_size);
  emit_and_observe(
      g, transfer(WS_OP_LDC, width.mods, width.data, R_SCRATCH, UINT32_C(1) << WS_CONST_BANK_BIT));
}

uint32_t ws_random_atomic_mods(generator_t *g, bool shared) {
  uint32_t atomic = below(g, (shared ? WS_ATOMIC_CAS : WS_ATOMIC_BADD2) + 1);
  bool swaps = atomic == WS_ATOMIC_EXCH || atomic == WS_ATOMIC_CAS;
  bool may_be_wide = swaps || (!shared && atomic <= WS_ATOMIC_FADD);
  return WS_MOD_SET(ATOMIC, atomic) | WS_MOD_SET(WIDTH, may_be_wide && one_in(g, 2));
}

void ws_random_atomic(generator_t *g) {
  const struct {
    ws_opcode_e opcode, load;
    uint8_t address;
    layout_t layout;
  } spaces[] = {{WS_OP_ATOMG, WS_OP_LDG, R_GLOBAL, g->global},
                {WS_OP_ATOMS, WS_OP_LDS, R_SHARED, g->shared},
                {WS_OP_ATOM, WS_OP_LD, R_ADDRESS, one_quad}},
    *space = &spaces[below(g, WS_COUNT_OF(spaces))];
  if (space->opcode == WS_OP_ATOM) point_anywhere(g, false);
  uint32_t mods = ws_random_atomic_mods(g, space->opcode != WS_OP_ATOMG);
  width_t old = width_of(g, WS_MOD(mods, WIDTH)), operand = width_of(g, WS_MOD(mods, WIDTH));
  uint32_t offset = own_offset(g, space->layout, old.bytes);
  uint8_t compare = WS_RZ;
  if (WS_MOD(mods, ATOMIC) == WS_ATOMIC_CAS) { // some lanes are to find what they expect
    compare = data_group(g, old.bytes / 4);
    ws_put_guarded(g, transfer(space->load, old.mods, compare, space->address, offset));
  }
  ws_insn_t insn = operation(space->opcode, one_in(g, 4) ? WS_RZ : old.data, space->address,
                             operand.data, compare);
  emit_and_observe(g, with_offset(with_mods(insn, mods), offset));
}

void ws_random_total(generator_t *g) {
  static const uint32_t atomics[] = {WS_ATOMIC_ADD,  WS_ATOMIC_MIN, WS_ATOMIC_MAX, WS_ATOMIC_UMIN,
                                     WS_ATOMIC_UMAX, WS_ATOMIC_AND, WS_ATOMIC_OR,  WS_ATOMIC_XOR};
  uint32_t part = below(g, WS_COUNT_OF(atomics));
  bool shared = one_in(g, 2), wide = !shared && one_in(g, 2);
  width_t width = width_of(g, wide ? WS_WIDTH_B64 : WS_WIDTH_B32);
  ws_insn_t insn = shared ? operation(WS_OP_ATOMS, WS_RZ, R_SCRATCH, width.data, WS_RZ)
                          : operation(WS_OP_ATOMG, WS_RZ, R_ADDRESS, width.data, WS_RZ);
  insn.mods = width.mods | WS_MOD_SET(ATOMIC, atomics[part]);
  insn.imm = shared ? SHARED_TOTALS + part * QUAD : OUTPUT_TOTALS + (2 * part + wide) * 2 * QUAD;
  ws_put_scatter(g, width.bytes, shared ? QUAD : 2 * QUAD);
  if (!shared) ws_put_pointer(g, R_ADDRESS, OUTPUT, R_SCRATCH, 1);
  ws_put_guarded(g, insn);
}

void ws_random_fence(generator_t *g) {
  ws_put_guarded(g, plain(WS_OP_MEMBAR, WS_MOD_SET(SCOPE, below(g, WS_SCOPE_ACQUIRE + 1))));
}
