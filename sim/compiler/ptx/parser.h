// What the parts of the parser share.
#ifndef WS_PTX_PARSER_H
#define WS_PTX_PARSER_H

#include "sim/compiler/ptx/lexer.h"

// An operand whose name may be a label that is still to come.
typedef struct {
  ws_ptx_operand_t *operand;
  ws_ptx_name_t *name;
  ws_place_t place;
} ws_ptx_pending_t;

typedef struct {
  uint32_t first_binding, first_pending;
} ws_ptx_scope_t;

typedef struct {
  ws_lexer_t lexer;
  ws_arena_t *arena;
  ws_ptx_program_t *program;
  ws_ptx_module_t module;
  ws_ptx_function_t *function;       // whose body is being read
  const ws_ptx_location_t *location; // the last .loc

  ws_ptx_scope_t scopes[WS_PTX_MAX_NESTING];
  unsigned depth; // 0 outside functions
  WS_VECTOR(struct ws_ptx_binding *) bindings;
  WS_VECTOR(ws_ptx_pending_t) pending;
  WS_VECTOR(ws_ptx_operand_t *) stack; // of the operands in lists that are still open
} ws_ptx_parser_t;

#define WS_PARSER_FAIL(p, place, ...) ws_fail((p)->arena->failure, place, __VA_ARGS__)

// scope.c
ws_ptx_symbol_t *ws_ptx_new_symbol(ws_ptx_parser_t *p, const ws_token_t *name,
                                   ws_ptx_symbol_e kind);
void ws_ptx_open_scope(ws_ptx_parser_t *p);
void ws_ptx_close_scope(ws_ptx_parser_t *p);
// Gives the name its meaning in the current scope.
void ws_ptx_bind(ws_ptx_parser_t *p, ws_ptx_name_t *name, ws_ptx_symbol_t *symbol);
// Declares the registers name0 to name<count - 1>, each like `model`.
void ws_ptx_bind_range(ws_ptx_parser_t *p, ws_ptx_name_t *name, ws_ptx_symbol_t *model,
                       uint32_t count);
// Gives a register `count` components of its own type.
void ws_ptx_add_parts(ws_ptx_parser_t *p, ws_ptx_symbol_t *vector, uint32_t count);
ws_ptx_symbol_t *ws_ptx_lookup(ws_ptx_parser_t *p, ws_ptx_name_t *name);

// operand.c
ws_ptx_operand_t ws_ptx_parse_number(ws_ptx_parser_t *p);
// An integer token of at most `most`.
uint64_t ws_ptx_parse_count(ws_ptx_parser_t *p, const char *what, uint64_t most);
// An optional "+ n" or "- n".
uint64_t ws_ptx_parse_offset(ws_ptx_parser_t *p);
ws_ptx_operand_t *ws_ptx_parse_name(ws_ptx_parser_t *p, bool negated);
// Operands with commas between them, and then a semicolon, as a WS_PTX_LIST.
ws_ptx_operand_t *ws_ptx_parse_operands(ws_ptx_parser_t *p, bool in_call);

// declaration.c
// A statement that declares registers or variables. False, taking nothing, if this is none.
bool ws_ptx_parse_declaration(ws_ptx_parser_t *p, ws_ptx_linkage_e linkage);
// A list in parentheses, if there is one. The names go into the current scope.
ws_ptx_symbols_t ws_ptx_parse_params(ws_ptx_parser_t *p, bool may_be_variadic);

#endif
