// Declarations of registers, variables and parameters, and the initialisers of variables.
#include <string.h>

#include "sim/asm/limits.h"
#include "sim/compiler/ptx/parser.h"

enum { MAX_RANGE = 999999999, BYTE_MASK = 0xff };

// What comes before the name.
typedef struct {
  ws_ptx_symbol_e kind;
  ws_ptx_space_e space;
  ws_ptx_type_e type;
  uint32_t vector, align;
  bool managed;
} specifier_t;

// Row-major. The first extent is 0 if the initialiser or the launch decides it.
typedef struct {
  uint64_t extents[WS_PTX_MAX_DIMENSIONS + 1];
  unsigned count;
} shape_t;

static ws_ptx_space_e accept_space(ws_lexer_t *lexer) {
  if (ws_lexer_accept(lexer, ".global")) return WS_PTX_GLOBAL;
  if (ws_lexer_accept(lexer, ".shared")) return WS_PTX_SHARED;
  if (ws_lexer_accept(lexer, ".local")) return WS_PTX_LOCAL;
  if (ws_lexer_accept(lexer, ".const")) return WS_PTX_CONST;
  return ws_lexer_accept(lexer, ".param") ? WS_PTX_PARAM : WS_PTX_GENERIC;
}

static uint32_t accept_alignment(ws_ptx_parser_t *p) {
  if (!ws_lexer_accept(&p->lexer, ".align")) return 0;
  uint32_t align = (uint32_t)ws_ptx_parse_count(p, "an alignment", WS_MOST_ALIGN);
  if (!align || (align & (align - 1)))
    WS_LEXER_FAIL(&p->lexer, "an alignment must be a power of two");
  return align;
}

static bool accept_attribute(ws_ptx_parser_t *p, specifier_t *specifier) {
  ws_lexer_t *lexer = &p->lexer;
  if (ws_lexer_at(lexer, ".align")) {
    specifier->align = accept_alignment(p);
  } else if (ws_lexer_accept(lexer, ".v2")) {
    specifier->vector = 2;
  } else if (ws_lexer_accept(lexer, ".v4")) {
    specifier->vector = 4;
  } else if (ws_lexer_accept(lexer, ".attribute")) {
    ws_lexer_expect(lexer, "(");
    ws_lexer_expect(lexer, ".managed");
    ws_lexer_expect(lexer, ")");
    specifier->managed = true;
  } else if (ws_lexer_accept(lexer, ".ptr")) { // only hints about what a parameter points to
    accept_space(lexer);
    accept_alignment(p);
  } else {
    return false;
  }
  return true;
}

static bool accept_specifier(ws_ptx_parser_t *p, specifier_t *specifier) {
  ws_lexer_t *lexer = &p->lexer;
  *specifier = (specifier_t){.kind = WS_PTX_VARIABLE, .space = accept_space(lexer)};
  if (specifier->space == WS_PTX_GENERIC) {
    if (!ws_lexer_accept(lexer, ".reg")) return false;
    specifier->kind = WS_PTX_REGISTER;
  }
  while (accept_attribute(p, specifier)) {
  }
  if (ws_lexer_at(lexer, ".texref") || ws_lexer_at(lexer, ".samplerref") ||
      ws_lexer_at(lexer, ".surfref"))
    WS_LEXER_FAIL(lexer, "textures and surfaces are not supported; use global memory");
  bool dotted = lexer->token.kind == WS_TOKEN_DOTTED;
  specifier->type = dotted ? ws_ptx_type_named(lexer->token.name->text) : WS_PTX_TYPES;
  if (specifier->type == WS_PTX_TYPES) ws_lexer_expected(lexer, "a type");
  if (specifier->type == WS_PTX_PRED && specifier->kind != WS_PTX_REGISTER)
    WS_LEXER_FAIL(lexer, "only a register can be a predicate");
  ws_lexer_take(lexer);
  while (accept_attribute(p, specifier)) {
  }
  return true;
}

// ---- Initialisers ----

static uint32_t element_bytes(const ws_ptx_symbol_t *variable) {
  return ws_ptx_types[variable->type].bits / 8;
}

static void set_element(ws_ptx_parser_t *p, ws_ptx_symbol_t *variable, uint64_t offset,
                        uint64_t bits) {
  uint32_t bytes = element_bytes(variable);
  if (offset + bytes > WS_MOST_DATA_BYTES)
    WS_LEXER_FAIL(&p->lexer, "an initialiser may cover at most %d bytes", WS_MOST_DATA_BYTES);
  while (variable->data.count < offset + bytes) WS_PUSH(p->arena, variable->data, 0);
  for (uint32_t i = 0; i < bytes; i++, bits >>= 8) variable->data.at[offset + i] = (uint8_t)bits;
}

// name + n, or generic(name) + n.
static ws_ptx_reference_t parse_reference(ws_ptx_parser_t *p) {
  ws_token_t name = ws_lexer_expect_kind(&p->lexer, WS_TOKEN_NAME, "a name");
  bool generic = strcmp(name.name->text, "generic") == 0 && ws_lexer_accept(&p->lexer, "(");
  if (generic) {
    name = ws_lexer_expect_kind(&p->lexer, WS_TOKEN_NAME, "a name");
    ws_lexer_expect(&p->lexer, ")");
  }
  ws_ptx_symbol_t *target = ws_ptx_lookup(p, name.name);
  if (!target) WS_PARSER_FAIL(p, name.place, "'%s' is not declared", name.name->text);
  if (target->kind != WS_PTX_FUNCTION && target->space != WS_PTX_GLOBAL &&
      target->space != WS_PTX_CONST)
    WS_PARSER_FAIL(p, name.place, "an initialiser cannot hold the address of '%s'", target->name);
  return (ws_ptx_reference_t){
      .target = target, .generic = generic, .addend = (int64_t)ws_ptx_parse_offset(p)};
}

// A packed structure spells a pointer byte by byte: 0xFF(name), 0xFF00(name), and so on. The first
// byte becomes a reference to all eight, and the others must follow it.
static void parse_address_byte(ws_ptx_parser_t *p, ws_ptx_symbol_t *variable, uint32_t offset,
                               uint64_t mask) {
  ws_ptx_reference_t reference = parse_reference(p);
  ws_lexer_expect(&p->lexer, ")");
  if (mask == BYTE_MASK && offset + 8 <= variable->size) {
    reference.offset = offset;
    reference.bytes = 8;
    WS_PUSH(p->arena, variable->references, reference);
    return;
  }
  uint32_t count = variable->references.count;
  uint32_t byte = count ? offset - variable->references.at[count - 1].offset : 8;
  if (byte >= 8 || mask != (uint64_t)BYTE_MASK << 8 * byte)
    WS_LEXER_FAIL(&p->lexer, "the eight bytes of an address must appear together, lowest first");
}

static void parse_element(ws_ptx_parser_t *p, ws_ptx_symbol_t *variable, uint64_t offset) {
  set_element(p, variable, offset, 0);
  if (p->lexer.token.kind == WS_TOKEN_NAME && !ws_lexer_at(&p->lexer, "WARP_SZ")) {
    ws_ptx_reference_t reference = parse_reference(p);
    reference.offset = (uint32_t)offset;
    reference.bytes = element_bytes(variable);
    if (reference.bytes != 4 && reference.bytes != 8)
      WS_LEXER_FAIL(&p->lexer, "an address needs an element of 32 or 64 bits");
    WS_PUSH(p->arena, variable->references, reference);
    return;
  }
  ws_ptx_operand_t number = ws_ptx_parse_number(p);
  uint64_t bits;
  if (ws_lexer_accept(&p->lexer, "(")) {
    parse_address_byte(p, variable, (uint32_t)offset, number.bits);
  } else if (ws_ptx_number(&number, variable->type, &bits)) {
    set_element(p, variable, offset, bits);
  } else {
    WS_LEXER_FAIL(&p->lexer, "a .%s element needs an integer", ws_ptx_types[variable->type].name);
  }
}

// Gives the offset after the last element.
static uint64_t parse_initialiser(ws_ptx_parser_t *p, ws_ptx_symbol_t *variable,
                                  const shape_t *shape, unsigned level, uint64_t offset) {
  if (level == shape->count) {
    parse_element(p, variable, offset);
    return offset + element_bytes(variable);
  }
  uint64_t stride = element_bytes(variable), count = 0;
  for (unsigned inner = level + 1; inner < shape->count; inner++) stride *= shape->extents[inner];
  ws_lexer_expect(&p->lexer, "{");
  do {
    if (count && count == shape->extents[level])
      WS_LEXER_FAIL(&p->lexer, "the initialiser of '%s' has too many elements", variable->name);
    parse_initialiser(p, variable, shape, level + 1, offset + stride * count++);
  } while (ws_lexer_accept(&p->lexer, ","));
  ws_lexer_expect(&p->lexer, "}");
  return offset + stride * count;
}

// ---- Declarators ----

static shape_t parse_shape(ws_ptx_parser_t *p, ws_ptx_symbol_t *variable, uint32_t vector) {
  shape_t shape = {0};
  variable->size = element_bytes(variable) * (vector ? vector : 1);
  while (ws_lexer_accept(&p->lexer, "[")) {
    if (shape.count == WS_PTX_MAX_DIMENSIONS)
      WS_LEXER_FAIL(&p->lexer, "an array may have at most %d dimensions", WS_PTX_MAX_DIMENSIONS);
    uint64_t extent = ws_lexer_at(&p->lexer, "]") ? 0 : ws_ptx_parse_number(p).bits;
    if (extent > WS_PTX_MAX_SIZE / variable->size || (!extent && shape.count))
      WS_LEXER_FAIL(&p->lexer, "'%s' must have from 1 to 2^40 bytes", variable->name);
    ws_lexer_expect(&p->lexer, "]");
    shape.extents[shape.count++] = extent;
    if (extent) variable->size *= extent;
  }
  if (shape.count && !shape.extents[0]) variable->size = 0;
  if (vector) shape.extents[shape.count++] = vector;
  return shape;
}

static ws_ptx_symbol_t *declare(ws_ptx_parser_t *p, const ws_token_t *name,
                                const specifier_t *specifier, shape_t *shape) {
  ws_ptx_symbol_t *symbol = ws_ptx_new_symbol(p, name, specifier->kind);
  symbol->type = specifier->type;
  symbol->space = specifier->space;
  symbol->managed = specifier->managed;
  symbol->defined = true;
  *shape = parse_shape(p, symbol, specifier->vector);
  uint32_t natural = element_bytes(symbol) * (specifier->vector ? specifier->vector : 1);
  symbol->align = specifier->align > natural ? specifier->align : natural;
  return symbol;
}

static void parse_register(ws_ptx_parser_t *p, const specifier_t *specifier) {
  ws_token_t name = ws_lexer_expect_kind(&p->lexer, WS_TOKEN_NAME, "a register's name");
  ws_ptx_symbol_t *symbol = ws_ptx_new_symbol(p, &name, WS_PTX_REGISTER);
  symbol->type = specifier->type;
  ws_ptx_add_parts(p, symbol, specifier->vector);
  if (ws_lexer_accept(&p->lexer, "<")) {
    uint64_t count = ws_ptx_parse_count(p, "a count of registers", MAX_RANGE);
    ws_ptx_bind_range(p, name.name, symbol, (uint32_t)count);
    ws_lexer_expect(&p->lexer, ">");
  } else {
    ws_ptx_bind(p, name.name, symbol);
  }
}

static void parse_variable(ws_ptx_parser_t *p, const specifier_t *specifier,
                           ws_ptx_linkage_e linkage) {
  ws_token_t name = ws_lexer_expect_kind(&p->lexer, WS_TOKEN_NAME, "a variable's name");
  shape_t shape;
  ws_ptx_symbol_t *variable = declare(p, &name, specifier, &shape);
  bool has_storage = variable->space == WS_PTX_GLOBAL || variable->space == WS_PTX_CONST;
  variable->linkage = linkage;
  variable->defined = linkage != WS_PTX_EXTERN;

  // A text may declare a variable .extern before it defines it, to let others point to it.
  ws_ptx_symbol_t *earlier = p->depth ? NULL : ws_ptx_lookup(p, name.name);
  if (!earlier || earlier->kind != WS_PTX_VARIABLE || (earlier->defined && variable->defined)) {
    ws_ptx_bind(p, name.name, variable);
  } else if (variable->defined) {
    earlier->definition = variable;
  }
  if (has_storage || !p->depth) WS_PUSH(p->arena, p->module.symbols, variable);

  if (variable->space == WS_PTX_PARAM && !variable->size)
    WS_PARSER_FAIL(p, name.place, "'%s' needs a size", variable->name);

  if (!ws_lexer_accept(&p->lexer, "=")) return;
  if (!has_storage || !variable->defined)
    WS_PARSER_FAIL(p, name.place, "only .global and .const definitions can have an initialiser");
  uint64_t end = parse_initialiser(p, variable, &shape, 0, 0);
  if (!variable->size) variable->size = end;
}

bool ws_ptx_parse_declaration(ws_ptx_parser_t *p, ws_ptx_linkage_e linkage) {
  specifier_t specifier;
  if (!accept_specifier(p, &specifier)) return false;
  bool per_thread = specifier.kind == WS_PTX_REGISTER || specifier.space == WS_PTX_LOCAL ||
                    specifier.space == WS_PTX_PARAM;
  if (per_thread && !p->depth)
    WS_LEXER_FAIL(&p->lexer, ".reg, .local and .param declarations belong inside a function");
  do {
    if (specifier.kind == WS_PTX_REGISTER) {
      parse_register(p, &specifier);
    } else {
      parse_variable(p, &specifier, linkage);
    }
  } while (ws_lexer_accept(&p->lexer, ","));
  ws_lexer_expect(&p->lexer, ";");
  return true;
}

static ws_ptx_symbol_t *parse_param(ws_ptx_parser_t *p) {
  specifier_t specifier;
  if (!ws_lexer_at(&p->lexer, ".param") && !ws_lexer_at(&p->lexer, ".reg"))
    ws_lexer_expected(&p->lexer, "'.param' or '.reg'");
  accept_specifier(p, &specifier);
  if (specifier.type == WS_PTX_PRED || (specifier.kind == WS_PTX_REGISTER && specifier.vector))
    WS_LEXER_FAIL(&p->lexer, "predicate and vector .reg parameters are not supported; use .param");
  ws_token_t name = ws_lexer_expect_kind(&p->lexer, WS_TOKEN_NAME, "a parameter's name");
  if (specifier.kind == WS_PTX_REGISTER && ws_lexer_at(&p->lexer, "["))
    WS_LEXER_FAIL(&p->lexer, "a register cannot be an array");
  shape_t shape;
  ws_ptx_symbol_t *param = declare(p, &name, &specifier, &shape);
  if (strcmp(param->name, "_") != 0) ws_ptx_bind(p, name.name, param);
  return param;
}

ws_ptx_symbols_t ws_ptx_parse_params(ws_ptx_parser_t *p, bool may_be_variadic) {
  ws_ptx_symbols_t params = {0};
  if (!ws_lexer_accept(&p->lexer, "(") || ws_lexer_accept(&p->lexer, ")")) return params;
  do {
    ws_ptx_symbol_t *param = parse_param(p);
    if (!param->size && !(may_be_variadic && ws_lexer_at(&p->lexer, ")")))
      WS_LEXER_FAIL(&p->lexer, "'%s' needs a size: only a .func's last parameter may have none",
                    param->name);
    WS_PUSH(p->arena, params, param);
  } while (ws_lexer_accept(&p->lexer, ","));
  ws_lexer_expect(&p->lexer, ")");
  return params;
}
