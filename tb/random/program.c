// The frame of a random kernel: its launch, its set-up, a loop of statements, and the dump of its
// state.
#include <stdlib.h>

#include "tb/random/generator.h"

enum {
  DUMP_QUADS = R_DATA / 4 + 1,
  FRAME_LENGTH = 60, // about what set-up and dump take of each warp
  LEAST_LENGTH = 40, // of each warp's statements
  USUAL_LENGTH = 400,
  MOST_WARPS = 40,
};

static const uint32_t quad_wide = WS_MOD_SET(WIDTH, WS_WIDTH_B128);

// ---- The launch ----

static void factorise(generator_t *g, uint32_t count, uint32_t dim[3]) {
  dim[0] = dim[1] = dim[2] = 1;
  bool flat = one_in(g, 2);
  for (uint32_t factor = 2; count > 1; factor++)
    for (; count % factor == 0; count /= factor) {
      uint32_t axis = flat ? 0 : below(g, 3);
      dim[axis == 2 && dim[2] * factor > 64 ? 0 : axis] *= factor;
    }
}

static uint32_t resident_blocks(const generator_t *g, const ws_demand_t *demand) {
  return ws_occupancy(g->config, demand).blocks;
}

static ws_demand_t needs(const generator_t *g) {
  return (ws_demand_t){
      g->threads, g->first_register + (uint32_t)R_COUNT, SHARED_OWN + g->threads * OWN_BYTES, {0}};
}

static bool cluster_fits(const generator_t *g, const ws_demand_t *demand, uint32_t sms) {
  return ws_resident_clusters(g->config, sms, resident_blocks(g, demand),
                              g->kernel->cluster_blocks);
}

static uint32_t block_warps(const generator_t *g) {
  return (g->threads + WS_WARP_SIZE - 1) / WS_WARP_SIZE;
}

static void choose_block(generator_t *g, uint32_t warps) {
  g->threads = WS_WARP_SIZE * (1 + below(g, warps < 32 ? warps : 32));
  if (one_in(g, 4)) g->threads -= below(g, WS_WARP_SIZE);
  g->first_register = one_in(g, 4) ? (uint8_t)(4 * below(g, (WS_RZ - R_COUNT) / 4 + 1)) : 0;
  for (ws_demand_t d = needs(g); !resident_blocks(g, &d); d = needs(g)) {
    if (g->first_register)
      g->first_register = (uint8_t)(g->first_register / 8 * 4);
    else
      g->threads = (g->threads + 1) / 2;
  }
  factorise(g, g->threads, g->kernel->block_dim);
}

// A cluster is the grid's whole width, so a block's rank is its CTAID_X.
static void choose_grid(generator_t *g, uint32_t blocks, uint32_t sms) {
  ws_random_kernel_t *kernel = g->kernel;
  ws_demand_t demand = needs(g);
  uint32_t widest = blocks < WS_MOST_CLUSTER_BLOCKS ? blocks : WS_MOST_CLUSTER_BLOCKS;
  kernel->cluster_blocks = g->config->clusters && one_in(g, 2) ? 1 + below(g, widest) : 1;
  while (!cluster_fits(g, &demand, sms)) kernel->cluster_blocks--;
  factorise(g, blocks / kernel->cluster_blocks, kernel->grid_dim);
  if (kernel->cluster_blocks > 1) {
    kernel->grid_dim[1] *= kernel->grid_dim[0];
    kernel->grid_dim[0] = kernel->cluster_blocks;
  }
  g->blocks = kernel->grid_dim[0] * kernel->grid_dim[1] * kernel->grid_dim[2];
}

// Launches that differ in size leave holes in the allocators, and change the size of L1.
static ws_demand_t padded_needs(generator_t *g, uint32_t sms) {
  ws_demand_t demand = needs(g);
  if (one_in(g, 3)) demand.registers += below(g, WS_RZ + 1 - demand.registers) / 2;
  if (one_in(g, 3)) demand.shared_bytes += QUAD * below(g, g->config->shared_kib * 1024 / QUAD / 2);
  if (one_in(g, 3)) demand.carveout = (ws_carveout_t){true, (uint8_t)below(g, 101)};
  return cluster_fits(g, &demand, sms) ? demand : needs(g);
}

// Returns the warps of all launches.
static uint32_t choose_launches(generator_t *g, uint32_t sms, uint32_t length) {
  ws_random_kernel_t *kernel = g->kernel;
  kernel->launch_count = one_in(g, 5) ? 2 + below(g, WS_RANDOM_LAUNCHES - 1) : 1;
  uint32_t most = WS_RANDOM_LAUNCHES + length / USUAL_LENGTH;
  if (most > MOST_WARPS || one_in(g, 24)) most = MOST_WARPS;
  uint32_t warps = 1 + below(g, most / kernel->launch_count);
  choose_block(g, warps);
  choose_grid(g, (warps + block_warps(g) / 2) / block_warps(g), sms);
  for (uint32_t i = 0; i < kernel->launch_count; i++) kernel->launches[i] = padded_needs(g, sms);
  return kernel->launch_count * g->blocks * block_warps(g);
}

// ---- Memory ----

static uint32_t grid_threads(const generator_t *g) { return g->blocks * g->threads; }
static uint32_t output_dump(const generator_t *g) {
  return OUTPUT_BLOCKS + g->blocks * BLOCK_BYTES;
}

static uint32_t output_own(const generator_t *g) {
  return output_dump(g) + DUMP_QUADS * QUAD * grid_threads(g);
}

// Threads' quads are interleaved, or else lie apart, and then fall in few banks and sets.
static void choose_memory(generator_t *g) {
  uint32_t apart = (uint32_t)OWN_BYTES << below(g, 7), count = grid_threads(g);
  g->shared = one_in(g, 5) ? (layout_t){OWN_BYTES, QUAD} : (layout_t){QUAD, QUAD * g->threads};
  g->global = one_in(g, 5) ? (layout_t){apart, QUAD} : (layout_t){QUAD, QUAD * count};
  g->local_bytes = one_in(g, 2) ? OWN_BYTES + QUAD * below(g, 64) : 0;
  g->kernel->output_bytes = output_own(g) + count * (g->global.quad == QUAD ? apart : OWN_BYTES);
  for (uint32_t words = 16u << below(g, 8); words; words--) {
    uint32_t word = ws_random_word(&g->state);
    ws_program_add_constants(&g->kernel->program, &word, sizeof word, sizeof word);
  }
}

// ---- The code ----

static void linear_index(generator_t *g, uint8_t rd, uint32_t special_x, const uint32_t dim[3]) {
  ws_put_special(g, rd, special_x);
  for (uint32_t axis = 1, stride = dim[0]; axis < 3; stride *= dim[axis++]) {
    if (dim[axis] == 1) continue;
    ws_put_special(g, R_SCRATCH, special_x + axis);
    ws_put_scale(g, rd, R_SCRATCH, stride, rd);
  }
}

static void write_own_memory(generator_t *g) {
  for (uint32_t quad = 0; quad < OWN_QUADS; quad++) {
    uint8_t data = data_group(g, 4);
    ws_put(g, transfer(WS_OP_STS, quad_wide, data, R_SHARED, quad * g->shared.quad));
    if (g->local_bytes)
      ws_put(g, transfer(WS_OP_STL, quad_wide, data, WS_RZ, g->local_bytes - QUAD * (quad + 1)));
  }
  for (uint32_t first = 0; first < SHARED_MBARRIER / QUAD; first += g->threads) {
    ws_put_scale(g, R_SCRATCH, R_TID, QUAD, WS_RZ);
    if (first) ws_put_add(g, R_SCRATCH, R_SCRATCH, first * QUAD);
    ws_put_compare(g, P_TEST, R_SCRATCH, WS_COMPARE_LT, SHARED_MBARRIER);
    ws_put(g, when(P_TEST, transfer(WS_OP_STS, quad_wide, 0, R_SCRATCH, SHARED_TOTALS)));
  }
}

// Everything that the kernel reads is written first.
static void set_up(generator_t *g) {
  linear_index(g, R_TID, WS_SPECIAL_TID_X, g->kernel->block_dim);
  linear_index(g, R_BLOCK, WS_SPECIAL_CTAID_X, g->kernel->grid_dim);
  ws_put_scale(g, R_INDEX, R_BLOCK, g->threads, R_TID);
  ws_put_pointer(g, R_ADDRESS, INPUT, R_INDEX, QUAD);
  for (uint8_t r = 0; r < g->pool; r += 4)
    ws_put(g, transfer(WS_OP_LDG, quad_wide, r, R_ADDRESS, 2048u * r));
  ws_put_scale(g, R_SHARED, R_TID, g->shared.thread, WS_RZ);
  ws_put_add(g, R_SHARED, R_SHARED, SHARED_OWN);
  ws_put_scale(g, R_SCRATCH, R_INDEX, g->global.thread, WS_RZ);
  ws_put_add(g, R_SCRATCH, R_SCRATCH, output_own(g));
  ws_put_pointer(g, R_GLOBAL, OUTPUT, R_SCRATCH, 1);
  ws_put(g, constant(R_SUM, 0));
  write_own_memory(g);
  for (uint8_t p = 0; p != P_TEST; p++)
    ws_put_compare(g, p, p, WS_COMPARE_LT, ws_random_word(&g->state));
  ws_put(g, ws_isa_blank(WS_OP_BAR));
}

// Each warp is to run about `length` instructions: in a short loop, or in code that overflows the
// caches.
static void statements(generator_t *g, uint32_t length) {
  uint32_t trips = 1 + below(g, 1 + length / 64 < 6 ? 1 + length / 64 : 6);
  ws_put(g, constant(R_TRIPS, trips));
  uint32_t top = ws_put_next(g);
  while (ws_put_next(g) - top < length / trips) ws_random_statement(g);
  uint32_t again = ws_statement_begin(g);
  ws_put_add(g, R_TRIPS, R_TRIPS, UINT32_MAX);
  ws_put_compare(g, P_TEST, R_TRIPS, WS_COMPARE_GT, 0);
  ws_put_branch_back(g, top);
  ws_statement_end(g, again);
}

static void statement_of(generator_t *g, ws_insn_t insn, uint32_t summed) {
  uint32_t statement = ws_statement_begin(g);
  ws_put(g, insn);
  ws_put_sum(g, insn.rd, summed);
  ws_statement_end(g, statement);
}

// The data registers go out as they are. The predicates and the other spaces go into the sum.
static void dump(generator_t *g) {
  uint32_t offset = output_dump(g), row = QUAD * grid_threads(g);
  ws_put(g, ws_isa_blank(WS_OP_BAR));
  ws_put_pointer(g, R_ADDRESS, OUTPUT, R_INDEX, QUAD);
  for (uint8_t r = 0; r < g->pool; r += 4)
    statement_of(g, transfer(WS_OP_STG, quad_wide, r, R_ADDRESS, offset + (r / 4u + 1) * row), 0);
  for (uint32_t quad = 0; quad < OWN_QUADS; quad++) {
    statement_of(g, transfer(WS_OP_LDS, quad_wide, 0, R_SHARED, quad * g->shared.quad), 4);
    if (g->local_bytes)
      statement_of(g, transfer(WS_OP_LDL, quad_wide, 4, WS_RZ, g->local_bytes - QUAD * (quad + 1)),
                   4);
  }
  ws_put_scale(g, R_SCRATCH, R_TID, 4, WS_RZ);
  ws_put_and(g, R_SCRATCH, R_SCRATCH, SHARED_MBARRIER - 1);
  statement_of(g, transfer(WS_OP_LDS, 0, R_SCRATCH, R_SCRATCH, SHARED_TOTALS), 1);
  ws_insn_t add = operation(WS_OP_IADD3, R_SUM, R_SUM, WS_RZ, WS_RZ);
  for (uint8_t p = 0; p != P_TEST; p++)
    statement_of(g, when(p, with_imm(add, 1, WS_IMM_VALUE, 1u << p)), 0);
  statement_of(g, transfer(WS_OP_STG, 0, R_SUM, R_ADDRESS, offset), 0);
}

// Some threads, or some warps, exit before a barrier that the others then complete without them.
static void end(generator_t *g) {
  uint32_t statement = ws_statement_begin(g);
  ws_put_compare(g, P_TEST, R_TID, WS_COMPARE_LT, below(g, g->threads));
  ws_put(g, when(one_in(g, 2) ? P_TEST : data_predicate(g), ws_isa_blank(WS_OP_EXIT)));
  if (g->config->clusters && one_in(g, 3)) {
    ws_put(g, plain(WS_OP_BAR_CLUSTER, WS_MOD_SET(ARRIVE, 1)));
    ws_put(g, ws_isa_blank(WS_OP_BAR_CLUSTER));
  } else {
    ws_put(g, ws_isa_blank(WS_OP_BAR));
  }
  ws_put(g, transfer(WS_OP_STG, 0, R_TID, R_ADDRESS, output_dump(g) + 4));
  ws_statement_end(g, statement);
  ws_put(g, ws_isa_blank(WS_OP_EXIT));
}

static void declare(generator_t *g) {
  ws_program_t *program = &g->kernel->program;
  uint32_t index = ws_program_add_symbol(program, "random", WS_SYMBOL_KERNEL);
  ws_symbol_t *symbol = &program->symbols[index];
  ws_demand_t demand = needs(g);
  symbol->size = (uint64_t)program->code_count * WS_INSN_BYTES;
  symbol->kernel = (ws_kernel_t){.registers = demand.registers,
                                 .shared_bytes = demand.shared_bytes,
                                 .local_bytes = g->local_bytes};
  for (uint32_t parameter = INPUT; parameter <= OUTPUT; parameter++)
    ws_program_add_param(&symbol->kernel, 8 * parameter, sizeof(uint64_t));
}

ws_random_kernel_t ws_random_kernel(uint64_t seed, const ws_config_t *config, uint32_t sms,
                                    uint32_t length) {
  ws_random_kernel_t kernel = {.seed = seed};
  generator_t g = {.state = seed, .config = config, .kernel = &kernel};
  // Loops and divergent paths repeat some of the code.
  uint32_t each = length * 71 / 100 / choose_launches(&g, sms, length);
  choose_memory(&g);
  g.pool = (uint8_t)(8 + 4 * below(&g, (R_DATA - 8) / 4 + 1));
  g.one_bank = one_in(&g, 4);
  g.first_barrier = below(&g, WS_BARRIERS - MOST_DEPTH + 1);
  ws_random_mix(&g);

  set_up(&g);
  statements(&g, each > FRAME_LENGTH + LEAST_LENGTH ? each - FRAME_LENGTH : LEAST_LENGTH);
  dump(&g);
  end(&g);
  declare(&g);
  return kernel;
}

void ws_random_kernel_free(ws_random_kernel_t *kernel) {
  ws_program_free(&kernel->program);
  free(kernel->statements);
}
