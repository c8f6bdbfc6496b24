// What the parts of the random-kernel generator share.
#ifndef WS_RANDOM_GENERATOR_H
#define WS_RANDOM_GENERATOR_H

#include "cmodel/isa/abi.h"
#include "tb/random/bits.h"
#include "tb/random/program.h"

// Registers below DATA and predicates below TEST hold random values; the others have fixed roles.
enum {
  R_DATA = 24,
  R_TID = 24,     // the thread's index in its block
  R_SHARED = 25,  // its own bytes of shared memory
  R_GLOBAL = 26,  // a pair: its own bytes of the output
  R_ADDRESS = 28, // these three pairs are for scratch
  R_SCRATCH = 30,
  R_TARGET = 32,
  R_SUM = 34,   // a hash of results, which would otherwise be overwritten unseen
  R_INDEX = 35, // the thread's index in the grid
  R_BLOCK = 36, // the block's
  R_TRIPS = 37,
  R_NESTED = 38, // a loop counter or a saved mask for each depth
  MOST_DEPTH = 4,
  R_COUNT = R_NESTED + MOST_DEPTH,
  P_TEST = 6,
};

// In each space, a thread has four quads of 16 bytes that it may read and write freely.
enum { QUAD = 16, OWN_QUADS = 4, OWN_BYTES = OWN_QUADS * QUAD };

// Totals are where atomics gather, with a part for each operation whose order does not matter.
enum {
  SHARED_TOTALS = 0,
  SHARED_MBARRIER = 128,
  SHARED_STAGE = 256, // takes the block's bulk copies
  STAGE_BYTES = 1024,
  SHARED_OWN = SHARED_STAGE + STAGE_BYTES,

  OUTPUT_TOTALS = 0,
  OUTPUT_LOCKED = WS_RANDOM_LOCK + 128, // a sum that the lock guards
  OUTPUT_BLOCKS = 1024,                 // each block's bulk copies
  BLOCK_BYTES = 2048,
};

typedef enum { INPUT, OUTPUT } parameter_e;

// The strides of the threads' own quads.
typedef struct {
  uint32_t thread, quad;
} layout_t;

typedef struct generator generator_t;

// A kind of statement, and how often it comes. Those that need the whole block come at depth 0.
typedef struct {
  void (*emit)(generator_t *g);
  uint32_t weight;
  bool whole_block;
} kind_t;

enum { MOST_KINDS = 40 };

struct generator {
  uint64_t state;
  const ws_config_t *config;
  ws_random_kernel_t *kernel;
  uint32_t threads, blocks;
  uint32_t depth; // of divergent control flow
  uint32_t weights[MOST_KINDS];
  uint8_t pool;           // how many of the data registers it uses: fewer give more hazards
  bool one_bank;          // most operands are multiples of 4, so their reads conflict
  uint8_t first_register; // is added to every register's number
  uint32_t first_barrier; // the convergence barrier of depth 0
  layout_t shared, global;
  uint32_t local_bytes; // none, or its own bytes are the last
};

// ---- Drawing ----

static inline uint32_t below(generator_t *g, uint32_t bound) {
  return ws_random_below(&g->state, bound);
}

static inline bool one_in(generator_t *g, uint32_t n) { return below(g, n) == 0; }

static inline uint8_t data_group(generator_t *g, uint32_t size) {
  if (g->one_bank && !one_in(g, 4)) size = 4;
  return (uint8_t)(below(g, g->pool / size) * size);
}

static inline uint8_t data_predicate(generator_t *g) { return (uint8_t)below(g, P_TEST); }

typedef struct {
  uint32_t mods, bytes;
  uint8_t data; // a register group of that size
} width_t;

static inline width_t width_of(generator_t *g, uint32_t choice) {
  uint32_t bytes = ws_isa_width_bytes(choice);
  return (width_t){WS_MOD_SET(WIDTH, choice), bytes, data_group(g, (bytes + 3) / 4)};
}

static inline width_t word_width(generator_t *g) {
  return width_of(g, below(g, WS_WIDTH_B128 + 1));
}

static inline uint32_t maybe_strong(generator_t *g) { return WS_MOD_SET(STRONG, one_in(g, 4)); }

static inline uint32_t power_of_two_within(uint32_t n) { return 1u << (31 - __builtin_clz(n)); }

// ---- Making instructions. C does not order a call's arguments, so at most one of them draws. ----

static inline ws_insn_t operation(ws_opcode_e opcode, uint8_t rd, uint8_t ra, uint8_t rb,
                                  uint8_t rc) {
  ws_insn_t insn = ws_isa_blank(opcode);
  insn.rd = rd;
  insn.rs[0] = ra;
  insn.rs[1] = rb;
  insn.rs[2] = rc;
  return insn;
}

static inline ws_insn_t with_imm(ws_insn_t insn, uint8_t source, ws_imm_kind_e kind, uint32_t imm) {
  insn.imm_kind = (uint8_t)kind;
  insn.imm_source = source;
  insn.imm = imm;
  return insn;
}

static inline ws_insn_t with_mods(ws_insn_t insn, uint32_t mods) {
  insn.mods = mods;
  return insn;
}

static inline ws_insn_t with_offset(ws_insn_t insn, uint32_t offset) {
  insn.imm = offset;
  return insn;
}

static inline ws_insn_t when(uint8_t predicate, ws_insn_t insn) {
  insn.guard = predicate;
  return insn;
}

static inline ws_insn_t unless(uint8_t predicate, ws_insn_t insn) {
  insn.guard_not = true;
  return when(predicate, insn);
}

static inline ws_insn_t plain(ws_opcode_e opcode, uint32_t mods) {
  return with_mods(ws_isa_blank(opcode), mods);
}

static inline ws_insn_t constant(uint8_t rd, uint32_t value) {
  return with_imm(operation(WS_OP_MOV, rd, WS_RZ, WS_RZ, WS_RZ), 0, WS_IMM_VALUE, value);
}

// A load or a store, as the opcode says.
static inline ws_insn_t transfer(ws_opcode_e opcode, uint32_t mods, uint8_t data, uint8_t address,
                                 uint32_t offset) {
  ws_insn_t insn = ws_isa_info(opcode)->sizes.d ? operation(opcode, data, address, WS_RZ, WS_RZ)
                                                : operation(opcode, WS_RZ, address, data, WS_RZ);
  return with_offset(with_mods(insn, mods), offset);
}

// ---- Emitting (emit.c) ----

// These return its index in the code.
uint32_t ws_put(generator_t *g, ws_insn_t insn);
uint32_t ws_put_next(const generator_t *g);
// Some of the time, under a data predicate.
void ws_put_guarded(generator_t *g, ws_insn_t insn);
// Makes the branch or LEPC at this index lead to the next instruction.
void ws_put_label(generator_t *g, uint32_t index);
// Where P_TEST holds.
void ws_put_branch_back(generator_t *g, uint32_t index);
// A statement is what is emitted between these two.
uint32_t ws_statement_begin(generator_t *g);
void ws_statement_end(generator_t *g, uint32_t statement);

void ws_put_and(generator_t *g, uint8_t rd, uint8_t ra, uint32_t mask);
void ws_put_add(generator_t *g, uint8_t rd, uint8_t ra, uint32_t value);
// rd = ra * factor + rc
void ws_put_scale(generator_t *g, uint8_t rd, uint8_t ra, uint32_t factor, uint8_t rc);
void ws_put_compare(generator_t *g, uint8_t pd, uint8_t ra, uint32_t compare, uint32_t value);
void ws_put_special(generator_t *g, uint8_t rd, uint32_t special);
// The pair rd = the parameter + index * stride
void ws_put_pointer(generator_t *g, uint8_t rd, parameter_e base, uint8_t index, uint32_t stride);
// Leaves in R_SCRATCH a multiple of `bytes` below `bound`. Both are powers of two.
void ws_put_scatter(generator_t *g, uint32_t bytes, uint32_t bound);
// Points R_ADDRESS at so many bytes of the input.
void ws_put_input_pointer(generator_t *g, uint32_t bytes);
// Hashes these registers into R_SUM.
void ws_put_sum(generator_t *g, uint8_t first, uint32_t count);
// All of the warp's threads become one path.
void ws_put_meeting(generator_t *g);

// ---- Statements ----

// mix.c
void ws_random_mix(generator_t *g);
void ws_random_statement(generator_t *g);

// instruction.c. Each emits nothing if the configuration lacks what it needs.
void ws_random_integer(generator_t *g);
void ws_random_fp32(generator_t *g);
void ws_random_half(generator_t *g);
void ws_random_fp64(generator_t *g);
void ws_random_sfu(generator_t *g);
void ws_random_across(generator_t *g);
void ws_random_tensor(generator_t *g);
void ws_random_fresh_value(generator_t *g);

// flow.c
void ws_random_divergence(generator_t *g);
void ws_random_groups(generator_t *g);

// access.c
void ws_random_global(generator_t *g);
void ws_random_shared(generator_t *g);
void ws_random_local(generator_t *g);
void ws_random_generic(generator_t *g);
void ws_random_gather(generator_t *g);
void ws_random_constant(generator_t *g);
void ws_random_atomic(generator_t *g);
void ws_random_total(generator_t *g);
void ws_random_fence(generator_t *g);
// The modifiers of an atomic that this space has.
uint32_t ws_random_atomic_mods(generator_t *g, bool shared);

// copies.c
void ws_random_copies(generator_t *g);
void ws_random_bulk_copies(generator_t *g);
void ws_random_bulk_store(generator_t *g);
void ws_random_mbarrier(generator_t *g);

// together.c
void ws_random_exchange(generator_t *g);
void ws_random_named_barriers(generator_t *g);
void ws_random_cluster_visit(generator_t *g);
void ws_random_lock(generator_t *g);

#endif
