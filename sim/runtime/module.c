// Compiles a module for the configuration, and places its code, constants and variables.
#include "sim/runtime/module.h"

#include <stdlib.h>
#include <string.h>

#include "cmodel/util/alloc.h"
#include "sim/asm/asm.h"
#include "sim/common/narrowing.h"
#include "sim/runtime/limits.h"

static ws_module_t *modules;

static ws_placement_t placement_of(const ws_module_t *module, const ws_image_t *image) {
  return (ws_placement_t){image->code, (uintptr_t)ws_generic(image->constants), module->variables};
}

uint64_t ws_module_address(const ws_module_t *module, uint32_t symbol) {
  ws_placement_t placement = placement_of(module, &module->image);
  return ws_program_address(&module->image.program, &placement, symbol);
}

static uint64_t variable_address(const ws_module_t *module, uint32_t symbol) {
  return module->variables[symbol] - ws_runtime.memory->window_base;
}

static void write_constants(const ws_image_t *image) {
  const ws_program_t *program = &image->program;
  ws_store_write(ws_runtime.memory, image->constants, program->constants, program->constants_size);
}

static void place_image(const ws_module_t *module, ws_image_t *image) {
  ws_program_t *program = &image->program;
  uint64_t code_bytes = program->code_count * sizeof *program->code;
  image->code = ws_must_allocate(WS_ALLOC_CODE, code_bytes);
  image->constants = ws_must_allocate(WS_ALLOC_CONSTANT, program->constants_size);
  ws_placement_t placement = placement_of(module, image);
  ws_program_relocate(program, &placement);
  ws_store_write(ws_runtime.memory, image->code, program->code, code_bytes);
  write_constants(image);
}

static void write_variables(const ws_module_t *module, bool clear_first) {
  const ws_program_t *program = &module->image.program;
  for (uint32_t i = 0; i < program->symbol_count; i++) {
    const ws_symbol_t *symbol = &program->symbols[i];
    if (!ws_symbol_is_variable(symbol)) continue;
    uint64_t address = variable_address(module, i);
    if (clear_first) memset(ws_store_host(ws_runtime.memory, address), 0, symbol->size);
    ws_store_write(ws_runtime.memory, address, symbol->data, symbol->data_size);
  }
}

static uint64_t place_variable(const ws_symbol_t *symbol) {
  uint64_t slack = symbol->align > WS_STORE_GRANULE ? symbol->align - 1 : 0;
  bool managed = symbol->kind == WS_SYMBOL_MANAGED;
  uint64_t address =
      ws_must_allocate(managed ? WS_ALLOC_MANAGED : WS_ALLOC_SYMBOL, symbol->size + slack);
  return (uintptr_t)ws_generic((address + slack) & ~slack);
}

static ws_module_t *load(ws_module_t *module) {
  const ws_program_t *program = &module->image.program;
  module->variables = ws_alloc(program->symbol_count, sizeof *module->variables);
  for (uint32_t i = 0; i < program->symbol_count; i++)
    if (ws_symbol_is_variable(&program->symbols[i]))
      module->variables[i] = place_variable(&program->symbols[i]);
  place_image(module, &module->image);
  write_variables(module, false);
  module->next = modules;
  return modules = module;
}

static void compile(const ws_module_t *module, uint32_t max_registers, ws_program_t *program) {
  ws_compile_options_t options = {.unoptimised = ws_runtime.options.unoptimised,
                                  .max_registers = max_registers,
                                  .report = ws_runtime.options.resources ? stderr : NULL};
  ws_fatbin_compile(module->sources, module->source_count, &ws_runtime.config, options, program);
}

ws_module_t *ws_module_compile(ws_fatbin_t *sources, size_t count) {
  ws_module_t *module = ws_alloc(1, sizeof *module);
  module->sources = sources;
  module->source_count = count;
  ws_program_t *program = &module->image.program;
  compile(module, (uint32_t)ws_runtime.options.max_registers, program);
  uint32_t safe = ws_must_narrow_now(program, &ws_runtime.config);
  if (safe) {
    ws_program_free(program);
    compile(module, safe, program);
  }
  return load(module);
}

ws_module_t *ws_module_assemble(const char *name, const char *text, size_t length) {
  ws_module_t *module = ws_alloc(1, sizeof *module);
  ws_asm_error_t error;
  if (!ws_read_program(text, length, name, &module->image.program, &error))
    ws_die(WS_STATUS_COMPILE, "%s", error.text);
  return load(module);
}

ws_image_t *ws_module_narrowed(ws_module_t *module, uint32_t max_registers) {
  if (module->source_count == 0) return NULL;
  ws_image_t *image = &module->image;
  for (; image->next; image = image->next)
    if (image->next->max_registers == max_registers) return image->next;
  image = image->next = ws_alloc(1, sizeof *image);
  image->max_registers = max_registers;
  compile(module, max_registers, &image->program);
  place_image(module, image);
  return image;
}

void ws_module_refresh_constants(const ws_module_t *module, const ws_image_t *image) {
  const ws_image_t *original = &module->image;
  if (image == original) return;
  for (uint32_t i = 0; i < original->program.symbol_count; i++) {
    const ws_symbol_t *symbol = &original->program.symbols[i];
    if (symbol->kind != WS_SYMBOL_CONSTANT) continue;
    ws_store_write(ws_runtime.memory, image->constants + image->program.symbols[i].offset,
                   ws_store_host(ws_runtime.memory, original->constants + symbol->offset),
                   symbol->size);
  }
}

bool ws_module_owns(uint64_t address) {
  const ws_allocation_t *a = ws_store_find(ws_runtime.memory, address);
  if (!a || a->kind != WS_ALLOC_MANAGED) return a && a->kind == WS_ALLOC_SYMBOL;
  for (const ws_module_t *module = modules; module; module = module->next)
    for (uint32_t i = 0; i < module->image.program.symbol_count; i++)
      if (variable_address(module, i) == address) return true;
  return false;
}

void ws_reset_modules(void) {
  for (const ws_module_t *module = modules; module; module = module->next) {
    write_constants(&module->image);
    write_variables(module, true);
  }
}
