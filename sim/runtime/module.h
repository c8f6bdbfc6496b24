// Modules: the kernels and variables of one source file, or of several that were linked together.
#ifndef WS_RUNTIME_MODULE_H
#define WS_RUNTIME_MODULE_H

#include "sim/common/fatbin.h"
#include "sim/runtime/runtime.h"

// A module's machine code, in device memory.
typedef struct ws_image {
  ws_program_t program;
  uint64_t code, constants; // physical
  uint32_t max_registers;   // the limit that it was compiled again for, or 0
  bool launched;
  struct ws_image *next; // the same module, compiled with fewer registers
} ws_image_t;

typedef struct ws_module {
  ws_fatbin_t *sources; // none for assembly
  size_t source_count;
  ws_image_t image;
  uint64_t *variables; // generic addresses by symbol index, shared by all images
  struct ws_module *next;
} ws_module_t;

// What cudaFuncSetAttribute has said about a kernel's clusters.
typedef struct {
  uint32_t dim[3];
  int non_portable, policy;
} ws_cluster_wishes_t;

typedef struct {
  const void *host; // the stub by which the program names it, or NULL
  ws_module_t *module;
  uint32_t symbol;
  int dynamic_shared_limit, carveout; // as cudaFuncSetAttribute gave them, or -1
  enum cudaFuncCache cache_preference;
  ws_cluster_wishes_t cluster;
  char *short_name; // made when it is first needed
  uint64_t launches, cycles, warp_instructions;
  bool estimated; // those cycles are
} ws_function_t;

typedef struct {
  const void *host;
  const ws_module_t *module;
  const char *name;
  void *pointer;
  size_t size;
} ws_variable_t;

// ---- Loading (module.c). These report a mistake in the program, and exit. ----

// The module takes over the array.
ws_module_t *ws_module_compile(ws_fatbin_t *sources, size_t count);
ws_module_t *ws_module_assemble(const char *name, const char *text, size_t length);
// The module compiled with at most this many registers, or NULL if it cannot be.
ws_image_t *ws_module_narrowed(ws_module_t *module, uint32_t max_registers);
// Gives an image the current values of the module's __constant__ variables.
void ws_module_refresh_constants(const ws_module_t *module, const ws_image_t *image);
uint64_t ws_module_address(const ws_module_t *module, uint32_t symbol);
// Whether a variable starts at this physical address.
bool ws_module_owns(uint64_t address);
// Gives every variable its initial value again.
void ws_reset_modules(void);

// ---- What the program has registered (registry.c) ----

// These take the program's handle. If it is no kernel, the first gives NULL and the second the
// error.
ws_function_t *ws_find_function(const void *handle);
cudaError_t ws_decline_function(const void *handle);
// This one warns before it returns NULL.
const ws_variable_t *ws_find_variable(const void *handle);
// NULL after the last.
ws_function_t *ws_function_at(size_t index);
// As the source has it, without the parameters.
const char *ws_function_name(ws_function_t *function);
// The same for any symbol, to be freed.
char *ws_demangle(const char *symbol);

static inline const ws_symbol_t *ws_function_symbol(const ws_function_t *function) {
  return &function->module->image.program.symbols[function->symbol];
}

#endif
