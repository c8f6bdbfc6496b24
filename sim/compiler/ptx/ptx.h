// A PTX module as the parser leaves it: symbols, and for each function a flat list of statements
// whose names are resolved. The parser knows no instruction: it keeps each one's name, suffixes and
// operands, and lowering gives them their meaning. Everything lives in the caller's arena.
#ifndef WS_PTX_H
#define WS_PTX_H

#include <stdbool.h>

#include "sim/compiler/ir/arena.h"

enum {
  WS_PTX_MAX_NESTING = 64, // of braces, and of parentheses in an expression
  WS_PTX_MAX_SUFFIXES = 16,
  WS_PTX_MAX_DIMENSIONS = 8,
};
#define WS_PTX_MAX_SIZE (UINT64_C(1) << 40) // bytes of one variable

typedef enum {
#define TYPE(name, ...) WS_PTX_##name,
#include "sim/compiler/ptx/types.def"
  WS_PTX_TYPES
} ws_ptx_type_e;

typedef enum {
  WS_PTX_PREDICATE,
  WS_PTX_BITS,
  WS_PTX_UNSIGNED,
  WS_PTX_SIGNED,
  WS_PTX_FLOAT
} ws_ptx_class_e;

typedef struct {
  const char *name;
  unsigned bits;
  ws_ptx_class_e kind;
  unsigned elements;
} ws_ptx_type_info_t;

extern const ws_ptx_type_info_t ws_ptx_types[WS_PTX_TYPES];
// WS_PTX_TYPES if the suffix, given without its dot, names no type.
ws_ptx_type_e ws_ptx_type_named(const char *suffix);

typedef enum {
  WS_PTX_GENERIC,
  WS_PTX_GLOBAL,
  WS_PTX_SHARED,
  WS_PTX_LOCAL,
  WS_PTX_CONST,
  WS_PTX_PARAM,
} ws_ptx_space_e;

typedef struct ws_ptx_symbol ws_ptx_symbol_t;
typedef WS_VECTOR(ws_ptx_symbol_t *) ws_ptx_symbols_t;

// ---- Instructions ----

typedef enum {
  WS_PTX_SYMBOL,  // a register, label or function, or a variable plus `bits`
  WS_PTX_SPECIAL, // %tid.x and the like: `name` and `selector`
  WS_PTX_INTEGER, // `bits`
  WS_PTX_SINGLE,  // the f32 in `bits`
  WS_PTX_DOUBLE,  // the f64 in `bits`
  WS_PTX_SINK,    // _
  WS_PTX_ADDRESS, // [item 0 + bits]; texture instructions have further items
  WS_PTX_VECTOR,  // {items}
  WS_PTX_LIST,    // (items)
  WS_PTX_PAIR,    // item 0|item 1
} ws_ptx_operand_e;

typedef struct ws_ptx_operand {
  ws_ptx_operand_e kind;
  bool negated; // by ! or -
  uint32_t count;
  uint64_t bits;
  ws_ptx_symbol_t *symbol;
  const char *name;
  const char *selector; // the suffix after a name, or ""
  struct ws_ptx_operand **items;
} ws_ptx_operand_t;

// From a .loc directive.
typedef struct ws_ptx_location {
  uint32_t file, line;
  const struct ws_ptx_location *inlined_at;
} ws_ptx_location_t;

// A label, or an instruction.
typedef struct {
  ws_ptx_symbol_t *label;
  const char *name; // "ld" of ld.global.f32
  const char **suffixes;
  uint32_t suffix_count;
  ws_ptx_operand_t *guard; // NULL if there is none
  ws_ptx_operand_t **operands;
  uint32_t operand_count;
  uint32_t line;
  const ws_ptx_location_t *location; // NULL if there is none
} ws_ptx_statement_t;

// ---- Symbols ----

typedef enum {
  WS_PTX_REGISTER,
  WS_PTX_VARIABLE,
  WS_PTX_FUNCTION,
  WS_PTX_LABEL,
  WS_PTX_TARGETS,   // of .branchtargets
  WS_PTX_PROTOTYPE, // of .callprototype or .calltargets
} ws_ptx_symbol_e;

// In order of strength, when two texts define one name.
typedef enum { WS_PTX_PRIVATE, WS_PTX_EXTERN, WS_PTX_WEAK, WS_PTX_VISIBLE } ws_ptx_linkage_e;

// An address within a variable's initialiser.
typedef struct {
  uint32_t offset, bytes;
  ws_ptx_symbol_t *target;
  int64_t addend;
  bool generic;
} ws_ptx_reference_t;

typedef struct {
  bool is_kernel;
  ws_ptx_symbols_t results, params;
  WS_VECTOR(ws_ptx_statement_t) body;
  uint32_t max_dim[3], required_dim[3], min_blocks, max_registers; // 0 where not declared
  uint32_t cluster_dim[3], max_cluster;                            // the same
  bool explicit_cluster, blocks_are_clusters;
} ws_ptx_function_t;

struct ws_ptx_symbol {
  const char *name;
  ws_ptx_symbol_e kind;
  uint32_t id; // counts through all the texts of one program
  ws_place_t place;
  ws_ptx_linkage_e linkage;
  bool defined;                // here: a function has a body, a variable has storage
  ws_ptx_symbol_t *definition; // itself, or what linking or .alias found

  ws_ptx_type_e type;     // of a register, or of a variable's elements
  ws_ptx_symbols_t parts; // the components of a vector register

  ws_ptx_space_e space;
  uint64_t size;
  uint32_t align;
  bool managed;
  WS_VECTOR(uint8_t) data; // the initialiser; the rest is zero
  WS_VECTOR(ws_ptx_reference_t) references;

  ws_ptx_function_t *function; // of a function or a .callprototype
  ws_ptx_operand_t *targets;   // of .branchtargets or .calltargets
};

typedef struct {
  uint32_t number;
  const char *path;
} ws_ptx_file_t;

typedef struct {
  ws_ptx_symbols_t symbols; // those outside functions, and global and constant ones inside them
  WS_VECTOR(ws_ptx_file_t) files;
} ws_ptx_module_t;

// Start with {.arena = &arena}. Errors go through the arena's failure.
typedef struct {
  ws_arena_t *arena;
  WS_VECTOR(ws_ptx_module_t) modules;
  uint32_t symbol_count;
} ws_ptx_program_t;

// Adds a module. Its index is the ptx_source of every place in it.
void ws_ptx_parse(ws_ptx_program_t *program, const char *text, size_t length);
// Points every shared name at its strongest definition. Names with none stay undefined.
void ws_ptx_link(ws_ptx_program_t *program);

// The bits of a number, as an operand or element of this type. False if the two do not go together.
bool ws_ptx_number(const ws_ptx_operand_t *number, ws_ptx_type_e type, uint64_t *bits);

#endif
