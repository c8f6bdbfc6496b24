// The outline of a PTX text: its directives, its functions and their statements.
#include "sim/compiler/ptx/parser.h"

#include <string.h>

enum { MAX_BOUND = 1 << 16 }; // of .maxntid and the like

static uint32_t parse_u32(ws_ptx_parser_t *p, const char *what) {
  return (uint32_t)ws_ptx_parse_count(p, what, UINT32_MAX);
}

static bool accept_pragma(ws_lexer_t *lexer) {
  if (!ws_lexer_accept(lexer, ".pragma")) return false;
  do ws_lexer_expect_kind(lexer, WS_TOKEN_STRING, "a string");
  while (ws_lexer_accept(lexer, ","));
  ws_lexer_expect(lexer, ";");
  return true;
}

// ---- Source lines ----

// Reads "file line column". The result's `value` is the latest .loc with that position.
static ws_ptx_name_t *parse_position(ws_ptx_parser_t *p, ws_ptx_location_t *location) {
  location->file = parse_u32(p, "a file number");
  location->line = (uint32_t)ws_ptx_parse_count(p, "a line number", INT32_MAX);
  uint32_t key[] = {location->file, location->line, parse_u32(p, "a column")};
  return ws_ptx_intern(&p->lexer.names, (const char *)key, sizeof key);
}

static void parse_location(ws_ptx_parser_t *p) {
  ws_ptx_location_t *location = WS_NEW(p->arena, ws_ptx_location_t, 1);
  ws_ptx_name_t *position = parse_position(p, location);
  if (ws_lexer_accept(&p->lexer, ",")) {
    ws_lexer_expect(&p->lexer, "function_name");
    ws_lexer_take(&p->lexer);
    ws_ptx_parse_offset(p);
    ws_lexer_expect(&p->lexer, ",");
    ws_lexer_expect(&p->lexer, "inlined_at");
    ws_ptx_location_t *caller = WS_NEW(p->arena, ws_ptx_location_t, 1);
    const ws_ptx_location_t *known = parse_position(p, caller)->value;
    location->inlined_at = known ? known : caller;
  }
  position->value = location;
  p->location = location;
}

static void parse_file(ws_ptx_parser_t *p) {
  ws_ptx_file_t file = {.number = parse_u32(p, "a file number")};
  file.path = ws_lexer_expect_kind(&p->lexer, WS_TOKEN_STRING, "a path").name->text;
  while (ws_lexer_accept(&p->lexer, ",")) ws_ptx_parse_count(p, "a time or size", UINT64_MAX);
  WS_PUSH(p->arena, p->module.files, file);
}

// Sections hold DWARF, which nothing here reads.
static void skip_section(ws_lexer_t *lexer) {
  ws_lexer_expect_kind(lexer, WS_TOKEN_DOTTED, "a section's name");
  ws_lexer_expect(lexer, "{");
  while (!ws_lexer_accept(lexer, "}")) {
    if (lexer->token.kind == WS_TOKEN_END) ws_lexer_expected(lexer, "'}'");
    ws_lexer_take(lexer);
  }
}

// ---- Statements ----

static void parse_instruction(ws_ptx_parser_t *p, const ws_token_t *name, ws_ptx_operand_t *guard) {
  ws_ptx_statement_t insn = {.name = name->name->text,
                             .guard = guard,
                             .line = name->place.ptx_line,
                             .location = p->location};
  const char *suffixes[WS_PTX_MAX_SUFFIXES];
  while (p->lexer.token.kind == WS_TOKEN_DOTTED) {
    if (insn.suffix_count == WS_PTX_MAX_SUFFIXES)
      WS_LEXER_FAIL(&p->lexer, "an instruction may have at most %d suffixes", WS_PTX_MAX_SUFFIXES);
    suffixes[insn.suffix_count++] = ws_lexer_take(&p->lexer).name->text;
  }
  insn.suffixes = WS_NEW(p->arena, const char *, insn.suffix_count);
  for (uint32_t i = 0; i < insn.suffix_count; i++) insn.suffixes[i] = suffixes[i];
  const ws_ptx_operand_t *operands = ws_ptx_parse_operands(p, strcmp(insn.name, "call") == 0);
  insn.operands = operands->items;
  insn.operand_count = operands->count;
  WS_PUSH(p->arena, p->function->body, insn);
}

static ws_ptx_function_t *parse_prototype(ws_ptx_parser_t *p) {
  ws_ptx_function_t *signature = WS_NEW(p->arena, ws_ptx_function_t, 1);
  ws_ptx_open_scope(p);
  signature->results = ws_ptx_parse_params(p, false);
  ws_lexer_expect(&p->lexer, "_");
  signature->params = ws_ptx_parse_params(p, true);
  ws_lexer_accept(&p->lexer, ".noreturn");
  ws_lexer_expect(&p->lexer, ";");
  ws_ptx_close_scope(p);
  return signature;
}

static void parse_labelled(ws_ptx_parser_t *p, const ws_token_t *name) {
  ws_ptx_symbol_t *symbol = ws_ptx_new_symbol(p, name, WS_PTX_PROTOTYPE);
  ws_ptx_bind(p, name->name, symbol);
  if (ws_lexer_accept(&p->lexer, ".callprototype")) {
    symbol->function = parse_prototype(p);
  } else if (ws_lexer_accept(&p->lexer, ".calltargets")) {
    symbol->targets = ws_ptx_parse_operands(p, false);
  } else if (ws_lexer_accept(&p->lexer, ".branchtargets")) {
    symbol->kind = WS_PTX_TARGETS;
    symbol->targets = ws_ptx_parse_operands(p, false);
  } else {
    symbol->kind = WS_PTX_LABEL;
    WS_PUSH(p->arena, p->function->body, (ws_ptx_statement_t){.label = symbol});
  }
}

static ws_ptx_linkage_e parse_linkage(ws_lexer_t *lexer) {
  if (ws_lexer_accept(lexer, ".extern")) return WS_PTX_EXTERN;
  if (ws_lexer_accept(lexer, ".visible")) return WS_PTX_VISIBLE;
  if (ws_lexer_accept(lexer, ".weak") || ws_lexer_accept(lexer, ".common")) return WS_PTX_WEAK;
  return WS_PTX_PRIVATE;
}

static void parse_statement(ws_ptx_parser_t *p) {
  ws_lexer_t *lexer = &p->lexer;
  if (lexer->token.kind == WS_TOKEN_DOTTED) {
    if (ws_lexer_accept(lexer, ".loc")) {
      parse_location(p);
    } else if (!accept_pragma(lexer) && !ws_ptx_parse_declaration(p, parse_linkage(lexer))) {
      ws_lexer_expected(lexer, "an instruction or a declaration");
    }
    return;
  }
  ws_ptx_operand_t *guard = NULL;
  if (ws_lexer_accept(lexer, "@")) guard = ws_ptx_parse_name(p, ws_lexer_accept(lexer, "!"));
  ws_token_t name = ws_lexer_expect_kind(lexer, WS_TOKEN_NAME, "an instruction");
  if (!guard && ws_lexer_accept(lexer, ":")) {
    parse_labelled(p, &name);
  } else {
    parse_instruction(p, &name, guard);
  }
}

// From after the opening brace. The parameters' scope is open, and the body's is within it.
static void parse_body(ws_ptx_parser_t *p, ws_ptx_function_t *function) {
  p->function = function;
  p->location = NULL;
  ws_ptx_open_scope(p);
  while (p->depth > 1) {
    if (ws_lexer_accept(&p->lexer, "{")) {
      ws_ptx_open_scope(p);
    } else if (ws_lexer_accept(&p->lexer, "}")) {
      ws_ptx_close_scope(p);
    } else if (!ws_lexer_accept(&p->lexer, ";")) {
      parse_statement(p);
    }
  }
}

// ---- Functions ----

static uint32_t parse_bound(ws_ptx_parser_t *p) {
  return (uint32_t)ws_ptx_parse_count(p, "a bound", MAX_BOUND);
}

static void parse_dimensions(ws_ptx_parser_t *p, uint32_t dim[3]) {
  for (unsigned i = 0; i < 3; i++)
    dim[i] = i == 0 || ws_lexer_accept(&p->lexer, ",") ? parse_bound(p) : 1;
}

static bool accept_tuning(ws_ptx_parser_t *p, ws_ptx_function_t *function) {
  ws_lexer_t *lexer = &p->lexer;
  if (ws_lexer_accept(lexer, ".maxntid")) {
    parse_dimensions(p, function->max_dim);
  } else if (ws_lexer_accept(lexer, ".reqntid")) {
    parse_dimensions(p, function->required_dim);
  } else if (ws_lexer_accept(lexer, ".minnctapersm")) {
    function->min_blocks = parse_bound(p);
  } else if (ws_lexer_accept(lexer, ".maxnreg")) {
    function->max_registers = parse_bound(p);
  } else if (ws_lexer_accept(lexer, ".maxnctapersm")) {
    parse_bound(p);
  } else if (ws_lexer_accept(lexer, ".maxclusterrank")) {
    function->max_cluster = parse_bound(p);
  } else if (ws_lexer_accept(lexer, ".reqnctapercluster")) {
    parse_dimensions(p, function->cluster_dim);
  } else if (ws_lexer_accept(lexer, ".explicitcluster")) {
    function->explicit_cluster = true;
  } else if (ws_lexer_accept(lexer, ".blocksareclusters")) {
    function->blocks_are_clusters = true;
  } else {
    return ws_lexer_accept(lexer, ".noreturn") || accept_pragma(lexer);
  }
  return true;
}

// A function may be declared many times, and defined once.
static ws_ptx_symbol_t *function_named(ws_ptx_parser_t *p, const ws_token_t *name) {
  ws_ptx_symbol_t *symbol = ws_ptx_lookup(p, name->name);
  if (symbol && symbol->kind == WS_PTX_FUNCTION) return symbol;
  symbol = ws_ptx_new_symbol(p, name, WS_PTX_FUNCTION);
  ws_ptx_bind(p, name->name, symbol);
  WS_PUSH(p->arena, p->module.symbols, symbol);
  return symbol;
}

// The results come before the name, which is outside their scope: so they are read in a scope of
// their own, and declared again with the parameters.
static ws_ptx_symbols_t parse_results(ws_ptx_parser_t *p) {
  ws_ptx_open_scope(p);
  ws_ptx_symbols_t results = ws_ptx_parse_params(p, false);
  ws_ptx_close_scope(p);
  return results;
}

static void parse_function(ws_ptx_parser_t *p, ws_ptx_linkage_e linkage, bool is_kernel) {
  ws_ptx_function_t *function = WS_NEW(p->arena, ws_ptx_function_t, 1);
  function->is_kernel = is_kernel;
  if (!is_kernel) function->results = parse_results(p);
  ws_token_t name = ws_lexer_expect_kind(&p->lexer, WS_TOKEN_NAME, "a function's name");
  ws_ptx_symbol_t *symbol = function_named(p, &name);

  ws_ptx_open_scope(p);
  for (uint32_t i = 0; i < function->results.count; i++) {
    ws_ptx_symbol_t *result = function->results.at[i];
    ws_ptx_bind(p, ws_ptx_intern(&p->lexer.names, result->name, strlen(result->name)), result);
  }
  function->params = ws_ptx_parse_params(p, !function->is_kernel);
  while (accept_tuning(p, function)) {
  }
  if (!symbol->defined) {
    symbol->function = function;
    symbol->linkage = linkage;
    symbol->place = name.place;
  }
  if (!ws_lexer_accept(&p->lexer, ";")) {
    if (symbol->defined)
      WS_PARSER_FAIL(p, name.place, "'%s' is already defined, on line %u", symbol->name,
                     symbol->place.ptx_line);
    ws_lexer_expect(&p->lexer, "{");
    parse_body(p, function);
    symbol->defined = true;
  }
  ws_ptx_close_scope(p);
}

static ws_ptx_symbol_t *parse_function_name(ws_ptx_parser_t *p) {
  ws_token_t name = ws_lexer_expect_kind(&p->lexer, WS_TOKEN_NAME, "a function's name");
  ws_ptx_symbol_t *symbol = ws_ptx_lookup(p, name.name);
  if (!symbol || symbol->kind != WS_PTX_FUNCTION || symbol->function->is_kernel)
    WS_PARSER_FAIL(p, name.place, "'%s' is not a declared .func", name.name->text);
  return symbol;
}

static void parse_alias(ws_ptx_parser_t *p) {
  ws_ptx_symbol_t *alias = parse_function_name(p);
  ws_lexer_expect(&p->lexer, ",");
  const ws_ptx_symbol_t *original = parse_function_name(p);
  if (alias->defined || !original->defined)
    WS_LEXER_FAIL(&p->lexer, "an alias must have no body, and must name a function that has one");
  ws_lexer_expect(&p->lexer, ";");
  alias->definition = original->definition;
  alias->defined = true;
}

// ---- The module ----

static void parse_header(ws_ptx_parser_t *p) {
  ws_lexer_t *lexer = &p->lexer;
  ws_lexer_expect(lexer, ".version");
  ws_lexer_expect_kind(lexer, WS_TOKEN_NUMBER, "a version");
  ws_lexer_expect(lexer, ".target");
  do ws_lexer_expect_kind(lexer, WS_TOKEN_NAME, "a target");
  while (ws_lexer_accept(lexer, ","));
  if (!ws_lexer_accept(lexer, ".address_size") || !ws_lexer_accept(lexer, "64"))
    ws_lexer_expected(lexer, "'.address_size 64' (32-bit addresses are not supported)");
}

static void parse_definition(ws_ptx_parser_t *p) {
  ws_ptx_linkage_e linkage = parse_linkage(&p->lexer);
  if (ws_lexer_accept(&p->lexer, ".entry")) {
    parse_function(p, linkage, true);
  } else if (ws_lexer_accept(&p->lexer, ".func")) {
    parse_function(p, linkage, false);
  } else if (!ws_ptx_parse_declaration(p, linkage)) {
    ws_lexer_expected(&p->lexer, "a function, a variable or a directive");
  }
}

void ws_ptx_parse(ws_ptx_program_t *program, const char *text, size_t length) {
  ws_ptx_parser_t parser = {.arena = program->arena, .program = program};
  ws_lexer_t *lexer = &parser.lexer;
  ws_lexer_start(lexer, program->arena, program->modules.count, text, length);
  parse_header(&parser);
  while (lexer->token.kind != WS_TOKEN_END) {
    if (ws_lexer_accept(lexer, ".file")) {
      parse_file(&parser);
    } else if (ws_lexer_accept(lexer, ".section")) {
      skip_section(lexer);
    } else if (ws_lexer_accept(lexer, ".alias")) {
      parse_alias(&parser);
    } else if (!accept_pragma(lexer)) {
      parse_definition(&parser);
    }
  }
  WS_PUSH(program->arena, program->modules, parser.module);
}
