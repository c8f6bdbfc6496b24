// A program in memory: what the compiler and the assembler make, and what the runtime loads.
// A zeroed ws_program_t is an empty program. It owns everything that it points to.
#ifndef WS_PROGRAM_H
#define WS_PROGRAM_H

#include <stddef.h>

#include "cmodel/isa/isa.h"

typedef enum {
  WS_SYMBOL_KERNEL,
  WS_SYMBOL_FUNCTION,
  WS_SYMBOL_CONSTANT, // a variable within the program's constants
  WS_SYMBOL_GLOBAL,   // a variable that the loader gives an allocation of its own
  WS_SYMBOL_MANAGED,  // the same, and the host may touch it
  WS_SYMBOL_KINDS
} ws_symbol_kind_e;

typedef struct {
  uint32_t offset, size; // in bytes; offset 0 is WS_PARAMS_OFFSET of bank 0
} ws_param_t;

// What a launch must know. The figures include the functions that the kernel calls.
typedef struct {
  uint32_t registers;    // of each thread, not rounded up to a granule
  uint32_t shared_bytes; // static, padded so that dynamic shared memory can follow at once
  uint32_t local_bytes;  // of each thread's stack, spills included
  uint32_t spill_bytes;
  bool unbounded_stack;     // recursion or indirect calls: the runtime adds its stack limit
  uint32_t max_threads;     // of a block, from __launch_bounds__; 0 for no bound
  uint32_t min_blocks;      // the same
  uint32_t required_dim[3]; // the only block shape allowed, or zeros
  uint32_t cluster_dim[3];  // the only cluster shape allowed, or zeros
  uint32_t max_cluster;     // blocks in a cluster; 0 for no bound
  uint32_t needs_cluster;   // 1 if a launch must have a cluster shape
  ws_param_t *params;
  uint32_t param_count;
} ws_kernel_t;

typedef struct {
  char *name;
  ws_symbol_kind_e kind;
  uint32_t offset; // in bytes, within the code or the constants
  uint64_t size;   // in bytes
  uint32_t align;  // of a variable
  uint8_t *data;   // the first data_size bytes of a global or managed variable; the rest are zero
  uint32_t data_size;
  ws_kernel_t kernel;
} ws_symbol_t;

// Where an address is needed, and which part of it.
typedef enum { WS_SITE_CODE, WS_SITE_CONSTANTS, WS_SITE_VARIABLE, WS_SITES } ws_site_e;
typedef enum { WS_PART_LOW, WS_PART_HIGH, WS_PART_WHOLE, WS_PARTS } ws_part_e;

// The address of a kernel or function is physical, as BRX takes it; that of a variable is generic.
typedef struct {
  ws_site_e site;
  uint32_t variable; // the symbol whose data holds the site, for WS_SITE_VARIABLE
  uint32_t offset;   // in bytes; in code, that of the instruction, whose imm is replaced
  ws_part_e part;    // 32, 32 or 64 bits; never WHOLE in code
  uint32_t symbol;
  int64_t addend;
} ws_relocation_t;

// The code from `offset` up to the next entry comes from this line; line 0 means "unknown".
typedef struct {
  uint32_t offset, file, line;
} ws_line_t;

// What the access at `offset` in the code is meant for, where the compiler can tell: a shared
// variable, or a local array. Only --check reads it.
typedef struct {
  uint32_t offset;
  bool is_local;
  uint32_t start, size; // of the shared variable
} ws_origin_t;

typedef struct {
  ws_word_t *code;
  uint32_t code_count; // instructions
  uint8_t *constants;  // bank 1
  uint32_t constants_size;
  ws_symbol_t *symbols;
  uint32_t symbol_count;
  ws_relocation_t *relocations;
  uint32_t relocation_count;
  char **files;
  uint32_t file_count;
  ws_line_t *lines; // in order of offset
  uint32_t line_count;
  ws_origin_t *origins; // likewise
  uint32_t origin_count;
} ws_program_t;

void ws_program_free(ws_program_t *program);

// ---- Building. Adding a symbol may move the others, so keep indices and not pointers. ----

// Returns the instruction's offset in bytes.
uint32_t ws_program_emit(ws_program_t *program, const ws_insn_t *insn);
// The instructions emitted from now on come from this line.
void ws_program_set_line(ws_program_t *program, const char *file, uint32_t line);
void ws_program_add_origin(ws_program_t *program, ws_origin_t origin);
// Returns their offset in bank 1. NULL bytes are zeros; align is a power of two.
uint32_t ws_program_add_constants(ws_program_t *program, const void *bytes, uint32_t size,
                                  uint32_t align);
// Returns the index of a symbol whose other fields are zero.
uint32_t ws_program_add_symbol(ws_program_t *program, const char *name, ws_symbol_kind_e kind);
// Initialises bytes of a global or managed variable. NULL bytes are zeros.
void ws_program_set_data(ws_symbol_t *variable, uint32_t offset, const void *bytes, uint32_t size);
void ws_program_add_param(ws_kernel_t *kernel, uint32_t offset, uint32_t size);
// A site in a variable lengthens its data as needed; any other site must exist before loading.
void ws_program_add_relocation(ws_program_t *program, ws_relocation_t relocation);

// ---- Looking up. Each returns NULL if there is none. ----

const ws_symbol_t *ws_program_find(const ws_program_t *program, const char *name);
// The kernel or function around an offset in the code.
const ws_symbol_t *ws_program_symbol_at(const ws_program_t *program, uint32_t offset);
const ws_line_t *ws_program_line_at(const ws_program_t *program, uint32_t offset);
const ws_origin_t *ws_program_origin_at(const ws_program_t *program, uint32_t offset);

static inline bool ws_symbol_is_code(const ws_symbol_t *s) { return s->kind <= WS_SYMBOL_FUNCTION; }
// Whether the loader gives it an allocation of its own.
static inline bool ws_symbol_is_variable(const ws_symbol_t *s) {
  return s->kind >= WS_SYMBOL_GLOBAL;
}
static inline uint32_t ws_part_bytes(ws_part_e part) { return part == WS_PART_WHOLE ? 8 : 4; }
// The bytes that all of a kernel's parameters span.
uint32_t ws_kernel_param_bytes(const ws_kernel_t *kernel);

// ---- Loading ----

typedef struct {
  uint64_t code;             // physical
  uint64_t constants;        // generic
  const uint64_t *variables; // generic, by symbol index; read for global and managed symbols only
} ws_placement_t;

uint64_t ws_program_address(const ws_program_t *program, const ws_placement_t *placement,
                            uint32_t symbol);
// Writes every address into the program's own code, constants and data, which are then ready to
// be copied to the device. It may be repeated with another placement.
void ws_program_relocate(ws_program_t *program, const ws_placement_t *placement);

#endif
