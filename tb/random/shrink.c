// It leaves out statements, in ever smaller runs, then single instructions, and then constants.
// Twins must agree on any program, so there any instruction may go. A difference from func counts
// only without races, so there an instruction may go only if nothing reads what it writes.
#include "tb/random/shrink.h"

#include <stdlib.h>
#include <string.h>

#include "cmodel/util/alloc.h"

enum { CONSTANT_PIECE = 16, SPARE_CYCLES = 20000, MOST_TRIES = 4000 };

// What is left out: a flag for each instruction, and then for each piece of the constants.
typedef bool *gone_t;

typedef struct {
  ws_bench_t *bench;
  ws_random_kernel_t *kernel;
  ws_outcome_t *outcome;
  uint64_t max_cycles;
  uint32_t instructions, pieces, tries;
  gone_t gone;
} shrinker_t;

// ---- Trying a candidate ----

static void copy_code(const ws_program_t *from, const bool *gone, ws_program_t *to) {
  uint32_t *place = ws_alloc(from->code_count + 1, sizeof *place);
  for (uint32_t i = 0; i < from->code_count; i++)
    place[i + 1] = place[i] + (gone[i] ? 0 : WS_INSN_BYTES);
  for (uint32_t i = 0; i < from->code_count; i++) {
    ws_insn_t insn = ws_isa_decode(from->code[i]);
    if (ws_isa_info(insn.opcode)->traits & WS_TRAIT_TARGET)
      insn.imm = place[(i * WS_INSN_BYTES + insn.imm) / WS_INSN_BYTES] - place[i];
    if (!gone[i]) ws_program_emit(to, &insn);
  }
  free(place);
}

static ws_program_t program_without(const shrinker_t *s, const bool *gone) {
  const ws_program_t *whole = &s->kernel->program;
  ws_program_t program = {0};
  copy_code(whole, gone, &program);
  for (uint32_t i = 0; i < s->pieces; i++) {
    const uint8_t *piece = &whole->constants[(size_t)i * CONSTANT_PIECE];
    ws_program_add_constants(&program, gone[s->instructions + i] ? NULL : piece, CONSTANT_PIECE, 1);
  }
  const ws_kernel_t *kernel = &whole->symbols[0].kernel;
  ws_program_add_symbol(&program, whole->symbols[0].name, WS_SYMBOL_KERNEL);
  ws_symbol_t *symbol = &program.symbols[0];
  symbol->size = (uint64_t)program.code_count * WS_INSN_BYTES;
  symbol->kernel = (ws_kernel_t){.registers = kernel->registers,
                                 .shared_bytes = kernel->shared_bytes,
                                 .local_bytes = kernel->local_bytes};
  for (uint32_t i = 0; i < kernel->param_count; i++)
    ws_program_add_param(&symbol->kernel, kernel->params[i].offset, kernel->params[i].size);
  return program;
}

// Whether the reports' first lines differ only in their numbers.
static bool is_same_failure(const ws_outcome_t *a, const ws_outcome_t *b) {
  if (a->verdict != b->verdict) return false;
  for (const char *x = a->failure.report, *y = b->failure.report;; x++, y++) {
    x += strspn(x, "0123456789");
    y += strspn(y, "0123456789");
    if (*x != *y || *x == '\n' || !*x) return *x == *y;
  }
}

// Leaves these ranges of flags out too, if the kernel then still fails.
static bool try_without(shrinker_t *s, const ws_statement_t *ranges, uint32_t count) {
  size_t flags = (size_t)s->instructions + s->pieces;
  gone_t gone = memcpy(ws_alloc(flags, sizeof *gone), s->gone, flags * sizeof *gone);
  for (uint32_t r = 0; r < count; r++)
    for (uint32_t i = 0; i < ranges[r].count; i++) gone[ranges[r].first + i] = true;
  bool shorter = memcmp(gone, s->gone, flags * sizeof *gone) != 0 && s->tries++ < MOST_TRIES;
  if (shorter) {
    ws_random_kernel_t candidate = *s->kernel;
    candidate.program = program_without(s, gone);
    ws_outcome_t outcome = ws_bench_run(s->bench, &candidate, s->max_cycles);
    ws_program_free(&candidate.program);
    shorter = is_same_failure(&outcome, s->outcome);
    if (shorter) *s->outcome = outcome;
  }
  if (shorter) memcpy(s->gone, gone, flags * sizeof *gone);
  free(gone);
  return shorter;
}

// From the last to the first, because what follows a failure matters least.
static bool thin_out(shrinker_t *s, const ws_statement_t *ranges, uint32_t count) {
  bool any = false;
  for (uint32_t run = count; run; run = run == 1 ? 0 : (run + 1) / 2)
    for (uint32_t end = count, first; end; end = first) {
      first = end > run ? end - run : 0;
      any |= try_without(s, &ranges[first], end - first);
    }
  return any;
}

// ---- Instructions that nothing depends on ----

static bool overlap(uint8_t a, uint32_t a_size, uint8_t b, uint32_t b_size) {
  return a != WS_RZ && b != WS_RZ && a_size && b_size && a < b + b_size && b < a + a_size;
}

static bool reads_result(const ws_insn_t *reader, const ws_insn_t *writer) {
  uint32_t size = ws_isa_sizes(writer->opcode, writer->mods).d;
  uint16_t traits = ws_isa_info(reader->opcode)->traits;
  ws_sizes_t sizes = ws_isa_sizes(reader->opcode, reader->mods);
  for (int i = 0; i < WS_SOURCES; i++)
    if (overlap(writer->rd, size, reader->rs[i], sizes.s[i])) return true;
  if (traits & WS_TRAIT_E && overlap(writer->rd, size, reader->re, 1)) return true;
  return writer->pd != WS_PT && (writer->pd == reader->guard || writer->pd == reader->ps ||
                                 (traits & WS_TRAIT_PQ && writer->pd == reader->re));
}

static bool may_read_block_memory(const ws_insn_t *insn) {
  const ws_op_info_t *info = ws_isa_info(insn->opcode);
  return info->unit == WS_UNIT_MEMORY && insn->opcode != WS_OP_LDG &&
         (info->sizes.d || ws_isa_needs_clusters(insn->opcode));
}

static bool is_dead(const shrinker_t *s, uint32_t index) {
  const ws_word_t *code = s->kernel->program.code;
  ws_insn_t insn = ws_isa_decode(code[index]);
  ws_unit_e unit = ws_isa_info(insn.opcode)->unit;
  bool stores = insn.opcode == WS_OP_STS || insn.opcode == WS_OP_STL;
  if (unit == WS_UNIT_CONTROL || (unit == WS_UNIT_MEMORY && !stores && insn.opcode != WS_OP_LDG))
    return false;
  for (uint32_t i = 0; i < s->instructions; i++) {
    ws_insn_t other = ws_isa_decode(code[i]);
    if (i == index || s->gone[i]) continue;
    if (stores ? may_read_block_memory(&other) : reads_result(&other, &insn)) return false;
  }
  return true;
}

// ---- The passes ----

// The last instruction, EXIT, always stays.
static bool thin_out_instructions(shrinker_t *s) {
  ws_statement_t *singles = ws_alloc(s->instructions, sizeof *singles);
  uint32_t count = 0;
  for (uint32_t i = 0; i + 1 < s->instructions; i++)
    if (!s->gone[i] && (s->outcome->verdict == WS_VERDICT_TWINS || is_dead(s, i)))
      singles[count++] = (ws_statement_t){i, 1};
  bool any = thin_out(s, singles, count);
  free(singles);
  return any;
}

static void thin_out_constants(shrinker_t *s) {
  ws_statement_t *pieces = ws_alloc(s->pieces, sizeof *pieces);
  for (uint32_t i = 0; i < s->pieces; i++) pieces[i] = (ws_statement_t){s->instructions + i, 1};
  thin_out(s, pieces, s->pieces);
  free(pieces);
}

void ws_shrink(ws_bench_t *bench, ws_random_kernel_t *kernel, ws_outcome_t *outcome,
               uint64_t max_cycles) {
  // Without some instructions a loop may never end.
  if (!max_cycles && outcome->verdict == WS_VERDICT_TWINS)
    max_cycles = 2 * outcome->cycles + outcome->warp_instructions + SPARE_CYCLES;
  shrinker_t s = {.bench = bench,
                  .kernel = kernel,
                  .outcome = outcome,
                  .max_cycles = max_cycles,
                  .instructions = kernel->program.code_count,
                  .pieces = kernel->program.constants_size / CONSTANT_PIECE};
  s.gone = ws_alloc((size_t)s.instructions + s.pieces, sizeof *s.gone);
  while (thin_out(&s, kernel->statements, kernel->statement_count)) continue;
  while (thin_out_instructions(&s)) continue;
  thin_out_constants(&s);
  ws_program_t shrunk = program_without(&s, s.gone);
  ws_program_free(&kernel->program);
  kernel->program = shrunk;
  kernel->statement_count = 0;
  free(s.gone);
}
