#include "tb/failure.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { SOURCE_COLUMNS = 100 };

static const int statuses[] = {
    [WS_FAILURE_MISMATCH] = 122, [WS_FAILURE_ASSERTION] = 122,   [WS_FAILURE_FAULT] = 123,
    [WS_FAILURE_DEADLOCK] = 124, [WS_FAILURE_CYCLE_LIMIT] = 124, [WS_FAILURE_RESOURCES] = 125,
    [WS_FAILURE_SETUP] = 125,    [WS_FAILURE_UNSUPPORTED] = 121, [WS_FAILURE_RESULTS] = 122,
};

__attribute__((format(printf, 2, 0))) static void add_list(ws_failure_t *failure,
                                                           const char *format, va_list arguments) {
  size_t used = strlen(failure->report), room = sizeof failure->report - used;
  if ((size_t)vsnprintf(failure->report + used, room, format, arguments) >= room)
    failure->report[sizeof failure->report - 2] = '\n';
}

void ws_failure_add(ws_failure_t *failure, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  add_list(failure, format, arguments);
  va_end(arguments);
}

bool ws_failure_start(ws_failure_t *failure, ws_failure_e kind, const char *format, ...) {
  *failure =
      (ws_failure_t){.kind = kind, .status = statuses[kind], .report = "error: ", .sm = WS_ANY_SM};
  va_list arguments;
  va_start(arguments, format);
  add_list(failure, format, arguments);
  va_end(arguments);
  ws_failure_add(failure, "\n");
  return false;
}

// The file may be gone, or never have been one; then the place is given without its text.
static void add_source_text(ws_location_t *place, const char *path, uint32_t line) {
  struct stat status;
  FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "r") : NULL;
  if (!file) return;
  char *text = NULL;
  size_t room = 0;
  while (line > 0 && getline(&text, &room, file) >= 0) line--;
  if (line == 0 && text) {
    text[strcspn(text, "\r\n")] = '\0';
    size_t used = strlen(place->source);
    snprintf(place->source + used, sizeof place->source - used, "  %.*s", SOURCE_COLUMNS,
             text + strspn(text, " \t"));
  }
  free(text);
  fclose(file);
}

// NULL if the launch has no program, or the pc is outside its code.
static const ws_word_t *word_at(const ws_launch_t *launch, uint64_t pc) {
  const ws_program_t *program = launch->program;
  uint64_t index = (pc - launch->code_base) / WS_INSN_BYTES;
  return program && index < program->code_count ? &program->code[index] : NULL;
}

static const ws_symbol_t *symbol_at(const ws_launch_t *launch, uint64_t pc) {
  if (!word_at(launch, pc)) return NULL;
  return ws_program_symbol_at(launch->program, (uint32_t)(pc - launch->code_base));
}

ws_location_t ws_locate(const ws_launch_t *launch, uint64_t pc) {
  const ws_program_t *program = launch->program;
  const ws_word_t *word = word_at(launch, pc);
  if (!word) return (ws_location_t){.pc = pc};
  uint32_t offset = (uint32_t)(word - program->code) * WS_INSN_BYTES;
  ws_location_t place = {true, offset, ws_disassemble(*word, offset), ""};
  const ws_line_t *line = ws_program_line_at(program, offset);
  const ws_symbol_t *symbol = symbol_at(launch, pc);
  if (line && line->line) {
    const char *path = program->files[line->file], *slash = strrchr(path, '/');
    snprintf(place.source, sizeof place.source, "%s:%u", slash ? slash + 1 : path, line->line);
    add_source_text(&place, path, line->line);
  } else if (symbol && symbol->kind == WS_SYMBOL_FUNCTION) {
    snprintf(place.source, sizeof place.source, "in %s", symbol->name);
  }
  return place;
}

void ws_failure_add_instruction(ws_failure_t *failure, const ws_launch_t *launch, uint64_t pc) {
  ws_location_t place = ws_locate(launch, pc);
  if (place.in_code)
    ws_failure_add(failure, "pc 0x%04" PRIx64 ": %s%s%s\n", place.pc, place.instruction.text,
                   *place.source ? "    " : "", place.source);
  else
    ws_failure_add(failure, "pc 0x%" PRIx64 ", outside the program's code\n", pc);
}

static bool names_rank(uint64_t address) {
  return ((uint32_t)address >> WS_RANK_SHIFT) - WS_RANK_FLAG < 4 * WS_MOST_CLUSTER_BLOCKS;
}

static bool reads_constants(const ws_launch_t *launch, const ws_fault_site_t *site) {
  const ws_word_t *word = word_at(launch, site->pc);
  return word && ws_isa_decode(*word).opcode == WS_OP_LDC;
}

// A stack grows down from the top of the thread's local memory, and so runs out below offset 0.
static bool overflows_stack(const ws_launch_t *launch, const ws_fault_site_t *site) {
  const ws_symbol_t *kernel = symbol_at(launch, launch->pc);
  return site->fault == WS_FAULT_LOCAL && (int32_t)site->address < 0 && kernel &&
         kernel->kernel.unbounded_stack;
}

static const char *cause_of(const ws_launch_t *launch, const ws_fault_site_t *site) {
  if (site->fault == WS_FAULT_INSTRUCTION && launch->program && !word_at(launch, site->pc))
    return "a jump out of its code, as through a null or wild function pointer";
  switch (site->fault) {
  case WS_FAULT_TRAP:
    if (site->address == WS_TRAP_BAD_FREE) return "a block is freed twice, or is not from malloc";
    return site->address == WS_TRAP_ASSERT ? "an assertion failed" : "a trap";
  case WS_FAULT_MISALIGNED: return "a misaligned access";
  case WS_FAULT_GLOBAL:
    return reads_constants(launch, site) ? "a read outside constant memory"
                                         : "an access outside any allocation";
  case WS_FAULT_SHARED:
    return names_rank(site->address)
               ? "an access outside the shared memory of the cluster's running blocks"
               : "an access outside the block's shared memory";
  case WS_FAULT_LOCAL: return "an access outside the thread's local memory, or a stack overflow";
  case WS_FAULT_SPACE: return "an operation that this address space does not have";
  default: return "an illegal instruction, or one that this configuration leaves out";
  }
}

static void add_cluster_address(ws_failure_t *failure, const ws_launch_t *launch,
                                uint32_t address) {
  uint32_t rank = (address >> WS_RANK_SHIFT) - WS_RANK_FLAG,
           offset = address % (1 << WS_RANK_SHIFT);
  uint32_t blocks = 1;
  for (int axis = 0; axis < 3; axis++)
    blocks *= launch->cluster_dim[axis] ? launch->cluster_dim[axis] : 1;
  ws_failure_add(failure, ": byte %u of the block of rank %u", offset, rank);
  if (rank >= blocks)
    ws_failure_add(failure, ", but the cluster has %u", blocks);
  else if (offset >= launch->shared_bytes)
    ws_failure_add(failure, ", which has %u bytes", launch->shared_bytes);
  else
    ws_failure_add(failure,
                   "\n  a block must outlive such accesses: end the kernel with cluster.sync(); "
                   "ldmatrix, stmatrix and cp.async never reach another block");
}

static void add_address(ws_failure_t *failure, const ws_launch_t *launch, const ws_store_t *memory,
                        const ws_fault_site_t *site) {
  if (site->fault == WS_FAULT_INSTRUCTION || site->fault == WS_FAULT_TRAP) return;
  ws_failure_add(failure, "  address 0x%" PRIx64, site->address);
  if (reads_constants(launch, site)) {
    ws_failure_add(failure, ": the program has %u bytes of constants",
                   launch->program->constants_size);
  } else if (site->fault == WS_FAULT_GLOBAL || site->address - memory->window_base < memory->size) {
    char place[256];
    ws_store_describe(memory, site->address, place, sizeof place);
    ws_failure_add(failure, ": %s", place);
  } else if (site->fault == WS_FAULT_SHARED && names_rank(site->address)) {
    add_cluster_address(failure, launch, (uint32_t)site->address);
  } else if (site->fault == WS_FAULT_SHARED) {
    ws_failure_add(failure, ": the block has %u bytes", launch->shared_bytes);
  } else if (site->fault == WS_FAULT_LOCAL) {
    ws_failure_add(failure, ": the thread has %u bytes", launch->local_bytes);
  }
  ws_failure_add(failure, "\n");
}

void ws_fail_fault(ws_failure_t *failure, const ws_launch_t *launch, const ws_store_t *memory,
                   const ws_fault_site_t *site) {
  ws_failure_start(failure, WS_FAILURE_FAULT, "kernel %s faulted: %s", launch->name,
                   cause_of(launch, site));
  failure->fault = site->fault;
  failure->pc = site->pc;
  failure->address = site->address;
  add_address(failure, launch, memory, site);
  ws_failure_add(failure, "  ");
  if (site->block) {
    const uint32_t *dim = launch->block_dim;
    uint32_t *block = memcpy(failure->block, site->block, sizeof failure->block);
    uint32_t *thread = failure->thread;
    thread[0] = site->thread % dim[0];
    thread[1] = site->thread / dim[0] % dim[1];
    thread[2] = site->thread / dim[0] / dim[1];
    ws_failure_add(failure, "block (%u, %u, %u), thread (%u, %u, %u), ", block[0], block[1],
                   block[2], thread[0], thread[1], thread[2]);
  }
  ws_failure_add_instruction(failure, launch, site->pc);
  if (overflows_stack(launch, site))
    ws_failure_add(failure, "  next:   if the recursion should be so deep, raise "
                            "cudaLimitStackSize with cudaDeviceSetLimit\n");
  if (!site->block)
    ws_failure_add(failure, "  look:   --engine func names the block and the thread\n");
}
