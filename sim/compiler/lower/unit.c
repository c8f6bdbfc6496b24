// Lowers a whole program: its variables, its kernels, and every function that they can reach.
#include <string.h>

#include "sim/compiler/lower/lower.h"
#include "sim/compiler/ptx/names.h"
#include "sim/compiler/stand_ins.h"

enum {
  MAX_CONSTANT_BYTES = 64 * 1024, // CUDA's own limits
  MAX_THREADS = 1024,
  MAX_SHARED_BYTES = 1 << 24, // that an address can reach; the launch checks the real limit
};

typedef struct {
  uint32_t index; // among the module's files
  bool is_system;
} file_t;

typedef struct ws_lower_tables {
  ws_ptx_names_t library; // a name's value is its symbol
  ws_ptx_names_t files;   // the value of a {module, file number} is a file_t
  ws_ptx_names_t paths;   // and so is that of a path
} tables_t;

static ws_arena_t *arena_of(const ws_unit_t *unit) { return unit->module->arena; }

static void **value_of(ws_ptx_names_t *table, const char *name) {
  return &ws_ptx_intern(table, name, strlen(name))->value;
}

// ---- Source lines ----

static void **numbered_file(ws_unit_t *unit, uint32_t source, uint32_t number) {
  uint32_t key[] = {source, number};
  return &ws_ptx_intern(&unit->tables->files, (const char *)key, sizeof key)->value;
}

// Toolkits keep theirs in targets/ARCH/include, in cuda-13.0/include or the like, or in /usr.
static bool is_system_header(const char *path) {
  for (const char *at = path; (at = strstr(at, "/cuda"));) {
    at += strlen("/cuda");
    if (strncmp(at + strspn(at, "-0123456789."), "/include/", strlen("/include/")) == 0)
      return true;
  }
  return strstr(path, "/targets/") || strstr(path, "/usr/include/");
}

static file_t *file_named(ws_unit_t *unit, const char *path) {
  void **slot = value_of(&unit->tables->paths, path);
  if (*slot) return *slot;
  file_t *file = WS_NEW(arena_of(unit), file_t, 1);
  file->index = unit->module->files.count;
  file->is_system = is_system_header(path);
  char *real = ws_arena_string(arena_of(unit), path, strlen(path));
  ws_take_out_stand_ins(real);
  WS_PUSH(arena_of(unit), unit->module->files, real);
  return *slot = file;
}

// Code from the toolkit's headers is charged to the user's line that it was inlined into. Without
// .loc, the PTX itself is the source.
ws_place_t ws_place_of(ws_unit_t *unit, uint32_t source, const ws_ptx_statement_t *statement) {
  ws_place_t place = {.ptx_source = source, .ptx_line = statement->line};
  if (!unit->ptx->modules.at[source].files.count) {
    place.file = file_named(unit, unit->sources[source].name)->index;
    place.line = statement->line;
  }
  const ws_ptx_location_t *location = statement->location;
  for (unsigned depth = 0; location && depth < WS_PTX_MAX_NESTING; depth++) {
    const file_t *file = *numbered_file(unit, source, location->file);
    if (!file) break;
    place.file = file->index;
    place.line = location->line;
    location = file->is_system ? location->inlined_at : NULL;
  }
  return place;
}

// ---- Symbols ----

bool ws_in_library(const ws_unit_t *unit, const ws_ptx_symbol_t *symbol) {
  return symbol->place.ptx_source == unit->ptx->modules.count - 1;
}

const ws_ptx_symbol_t *ws_library_symbol(const ws_unit_t *unit, const char *name) {
  return *value_of(&unit->tables->library, name);
}

static _Noreturn void fail_undefined(ws_unit_t *unit, const ws_ptx_symbol_t *symbol,
                                     ws_place_t user) {
  bool of_runtime =
      strncmp(symbol->name, "cuda", 4) == 0 || strncmp(symbol->name, "__cuda", 6) == 0;
  ws_fail(arena_of(unit)->failure, user, "'%s' is not defined; %s", symbol->name,
          of_runtime ? "CUDA runtime calls and launches from device code are not supported"
                     : "link the file that defines it, with -rdc=true");
}

static uint32_t threads_of(const uint32_t dim[3]) {
  uint64_t threads = (uint64_t)dim[0] * dim[1] * dim[2];
  return threads < MAX_THREADS ? (uint32_t)threads : MAX_THREADS;
}

static void set_bounds(const ws_ptx_function_t *from, ws_ir_function_t *function,
                       ws_kernel_t *kernel) {
  function->max_threads = threads_of(from->required_dim[0] ? from->required_dim : from->max_dim);
  function->min_blocks = from->min_blocks;
  function->max_registers = from->max_registers;
  kernel->max_threads = function->max_threads;
  kernel->min_blocks = from->min_blocks;
  memcpy(kernel->required_dim, from->required_dim, sizeof kernel->required_dim);
  memcpy(kernel->cluster_dim, from->cluster_dim, sizeof kernel->cluster_dim);
  kernel->max_cluster = from->max_cluster;
  kernel->needs_cluster = from->explicit_cluster;
}

ws_ir_function_t *ws_need_function(ws_unit_t *unit, const ws_ptx_symbol_t *symbol,
                                   ws_place_t user) {
  ws_ptx_symbol_t *definition = symbol->definition;
  ws_lowered_t *lowered = &unit->symbols[definition->id];
  if (lowered->function) return lowered->function;
  if (!definition->defined) fail_undefined(unit, symbol, user);
  const ws_ptx_function_t *from = definition->function;
  if (from->blocks_are_clusters)
    ws_fail(arena_of(unit)->failure, definition->place,
            ".blocksareclusters: a grid that counts clusters (__block_size__) is not supported");

  ws_ir_function_t *function = ws_ir_new_function(unit->module, definition->name);
  function->place = ws_in_library(unit, definition) ? user : definition->place;
  function->place.line = 0;
  function->is_kernel = from->is_kernel;
  if (from->is_kernel) {
    function->symbol = ws_program_add_symbol(unit->program, definition->name, WS_SYMBOL_KERNEL);
    set_bounds(from, function, &unit->program->symbols[function->symbol].kernel);
  }
  WS_PUSH(arena_of(unit), unit->queue, definition);
  return lowered->function = function;
}

// Shared memory is laid out by the back end, so a shared variable is made when it is first used.
const ws_lowered_t *ws_need_variable(ws_unit_t *unit, const ws_ptx_symbol_t *symbol,
                                     ws_place_t user) {
  const ws_ptx_symbol_t *definition = symbol->definition;
  ws_lowered_t *lowered = &unit->symbols[definition->id];
  if (symbol->space != WS_PTX_SHARED) {
    if (!definition->defined) fail_undefined(unit, symbol, user);
  } else if (!lowered->variable) {
    if (definition->size > MAX_SHARED_BYTES)
      ws_fail(arena_of(unit)->failure, definition->place, "'%s' is too large for shared memory",
              symbol->name);
    ws_ir_variable_t variable = {.space = WS_IR_DYNAMIC_SHARED, .align = definition->align};
    if (definition->defined) {
      variable.space = WS_IR_SHARED;
      variable.size = (uint32_t)definition->size;
    }
    lowered->variable = ws_ir_new_variable(unit->module, variable);
  }
  return lowered;
}

// ---- Global and constant variables ----

static uint32_t add_symbol(ws_unit_t *unit, const ws_ptx_symbol_t *variable,
                           ws_symbol_kind_e kind) {
  uint32_t index = ws_program_add_symbol(unit->program, variable->name, kind);
  unit->program->symbols[index].size = variable->size;
  unit->program->symbols[index].align = variable->align;
  return unit->symbols[variable->id].index = index;
}

static void define_constant(ws_unit_t *unit, const ws_ptx_symbol_t *variable) {
  ws_program_t *program = unit->program;
  if (variable->size + program->constants_size > MAX_CONSTANT_BYTES)
    ws_fail(arena_of(unit)->failure, variable->place,
            "'%s' takes constant memory past its %d bytes; move it to global memory",
            variable->name, MAX_CONSTANT_BYTES);
  uint32_t index = add_symbol(unit, variable, WS_SYMBOL_CONSTANT);
  // The bank is read in whole words.
  uint32_t offset = ws_program_add_constants(program, NULL, ((uint32_t)variable->size + 3) / 4 * 4,
                                             variable->align < 4 ? 4 : variable->align);
  program->symbols[index].offset = offset;
  if (variable->data.count)
    memcpy(program->constants + offset, variable->data.at, variable->data.count);
}

static void define_global(ws_unit_t *unit, const ws_ptx_symbol_t *variable) {
  uint32_t index =
      add_symbol(unit, variable, variable->managed ? WS_SYMBOL_MANAGED : WS_SYMBOL_GLOBAL);
  if (variable->data.count)
    ws_program_set_data(&unit->program->symbols[index], 0, variable->data.at, variable->data.count);
  unit->symbols[variable->id].variable =
      ws_ir_new_variable(unit->module, (ws_ir_variable_t){.space = WS_IR_GLOBAL, .symbol = index});
}

static void define_variable(ws_unit_t *unit, const ws_ptx_symbol_t *symbol) {
  if (symbol->space == WS_PTX_CONST) define_constant(unit, symbol);
  if (symbol->space == WS_PTX_GLOBAL) define_global(unit, symbol);
}

// A constant's own address is known now; every other waits for the loader.
static void fill_reference(ws_unit_t *unit, const ws_ptx_symbol_t *variable,
                           const ws_ptx_reference_t *reference) {
  const ws_ptx_symbol_t *target = reference->target->definition;
  ws_program_t *program = unit->program;
  uint32_t holder = unit->symbols[variable->id].index;
  const ws_lowered_t *lowered = &unit->symbols[target->id];
  uint32_t index = lowered->function ? lowered->function->symbol : lowered->index;
  bool in_bank = variable->space == WS_PTX_CONST;
  uint32_t offset = reference->offset + (in_bank ? program->symbols[holder].offset : 0);
  if (target->space == WS_PTX_CONST && !reference->generic) {
    uint8_t *site = (in_bank ? program->constants : program->symbols[holder].data) + offset;
    uint32_t address =
        WS_LOWER_BANK_1 + program->symbols[index].offset + (uint32_t)reference->addend;
    memcpy(site, &address, sizeof address);
    return;
  }
  ws_program_add_relocation(program,
                            (ws_relocation_t){
                                .site = in_bank ? WS_SITE_CONSTANTS : WS_SITE_VARIABLE,
                                .variable = holder,
                                .offset = offset,
                                .part = reference->bytes == 8 ? WS_PART_WHOLE : WS_PART_LOW,
                                .symbol = index,
                                .addend = reference->addend,
                            });
}

// ---- The program ----

static void need_kernel(ws_unit_t *unit, const ws_ptx_symbol_t *symbol) {
  if (symbol->kind == WS_PTX_FUNCTION && symbol->function->is_kernel)
    ws_need_function(unit, symbol, symbol->place);
}

static void need_targets(ws_unit_t *unit, const ws_ptx_symbol_t *symbol) {
  for (uint32_t i = 0; i < symbol->references.count; i++) {
    const ws_ptx_symbol_t *target = symbol->references.at[i].target;
    if (target->kind == WS_PTX_FUNCTION) {
      ws_ir_function_t *function = ws_need_function(unit, target, symbol->place);
      function->address_taken = !function->is_kernel;
    } else {
      ws_need_variable(unit, target, symbol->place);
    }
  }
}

static void fill_references(ws_unit_t *unit, const ws_ptx_symbol_t *symbol) {
  for (uint32_t i = 0; i < symbol->references.count; i++)
    fill_reference(unit, symbol, &symbol->references.at[i]);
}

static void for_each_definition(ws_unit_t *unit,
                                void (*visit)(ws_unit_t *, const ws_ptx_symbol_t *)) {
  for (uint32_t m = 0; m < unit->ptx->modules.count; m++) {
    ws_ptx_symbols_t symbols = unit->ptx->modules.at[m].symbols;
    for (uint32_t i = 0; i < symbols.count; i++)
      if (symbols.at[i]->defined && symbols.at[i]->definition == symbols.at[i])
        visit(unit, symbols.at[i]);
  }
}

static void build_tables(ws_unit_t *unit) {
  ws_ptx_names_t empty = {.arena = arena_of(unit)};
  unit->tables = WS_NEW(arena_of(unit), tables_t, 1);
  *unit->tables = (tables_t){empty, empty, empty};
  const ws_ptx_module_t *modules = unit->ptx->modules.at;
  uint32_t library = unit->ptx->modules.count - 1;
  for (uint32_t m = 0; m < library; m++) {
    for (uint32_t i = 0; i < modules[m].files.count; i++) {
      ws_ptx_file_t file = modules[m].files.at[i];
      *numbered_file(unit, m, file.number) = file_named(unit, file.path);
    }
  }
  for (uint32_t i = 0; i < modules[library].symbols.count; i++) {
    ws_ptx_symbol_t *symbol = modules[library].symbols.at[i];
    *value_of(&unit->tables->library, symbol->name) = symbol;
  }
}

void ws_lower_unit(ws_unit_t *unit) {
  unit->symbols = WS_NEW(arena_of(unit), ws_lowered_t, unit->ptx->symbol_count);
  build_tables(unit);
  for_each_definition(unit, define_variable);
  for_each_definition(unit, need_kernel);
  for_each_definition(unit, need_targets);
  for (uint32_t i = 0; i < unit->queue.count; i++) ws_lower_function(unit, unit->queue.at[i]);
}

void ws_fill_references(ws_unit_t *unit) { for_each_definition(unit, fill_references); }
