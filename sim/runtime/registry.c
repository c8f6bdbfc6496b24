// Before main, each object file registers its PTX, then the host's names for its kernels and
// variables. The PTX is compiled there and then, so nothing unsupported gets as far as main.
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "cmodel/util/alloc.h"
#include "sim/common/files.h"
#include "sim/runtime/hooks.h"

// Each is allocated apart, because its address serves as a handle.
static ws_function_t **functions;
static ws_variable_t **variables;
static size_t function_count, variable_count;

static void lock(void) { pthread_mutex_lock(&ws_runtime.lock); }
static void unlock(void) { pthread_mutex_unlock(&ws_runtime.lock); }

static void add_function(ws_module_t *module, uint32_t symbol) {
  ws_function_t *function = ws_alloc(1, sizeof *function);
  *function = (ws_function_t){
      .module = module, .symbol = symbol, .dynamic_shared_limit = -1, .carveout = -1};
  WS_APPEND(functions, function_count, function);
}

static void add_variable(ws_module_t *module, uint32_t index) {
  const ws_symbol_t *symbol = &module->image.program.symbols[index];
  uint64_t address = ws_module_address(module, index) - ws_runtime.memory->window_base;
  ws_variable_t *variable = ws_alloc(1, sizeof *variable);
  *variable = (ws_variable_t){NULL, module, symbol->name, ws_generic(address), symbol->size};
  WS_APPEND(variables, variable_count, variable);
}

static ws_module_t *add_symbols(ws_module_t *module) {
  const ws_program_t *program = &module->image.program;
  for (uint32_t i = 0; i < program->symbol_count; i++) {
    if (program->symbols[i].kind == WS_SYMBOL_KERNEL)
      add_function(module, i);
    else if (!ws_symbol_is_code(&program->symbols[i]))
      add_variable(module, i);
  }
  return module;
}

// These look in one module, or in all if it is NULL.
static ws_function_t *function_named(const ws_module_t *module, const char *name) {
  for (size_t i = 0; i < function_count; i++)
    if ((!module || functions[i]->module == module) &&
        strcmp(ws_function_symbol(functions[i])->name, name) == 0)
      return functions[i];
  return NULL;
}

static ws_variable_t *variable_named(const ws_module_t *module, const char *name) {
  for (size_t i = 0; i < variable_count; i++)
    if ((!module || variables[i]->module == module) && strcmp(variables[i]->name, name) == 0)
      return variables[i];
  return NULL;
}

ws_function_t *ws_function_at(size_t index) {
  return index < function_count ? functions[index] : NULL;
}

ws_function_t *ws_find_function(const void *handle) {
  for (size_t i = 0; handle && i < function_count; i++)
    if (functions[i]->host == handle || functions[i] == handle) return functions[i];
  return NULL;
}

cudaError_t ws_decline_function(const void *handle) {
  return ws_decline(handle ? cudaErrorInvalidResourceHandle : cudaErrorInvalidDeviceFunction,
                    "%p is not a kernel", handle);
}

const ws_variable_t *ws_find_variable(const void *handle) {
  for (size_t i = 0; handle && i < variable_count; i++)
    if (variables[i]->host == handle || variables[i] == handle) return variables[i];
  ws_decline(cudaErrorInvalidSymbol, "pass the __device__ or __constant__ variable itself, not its "
                                     "address or its name");
  return NULL;
}

// ---- Names ----

// Cuts "void f<int>(int *)" down to "f<int>".
static char *without_signature(const char *full) {
  const char *start = ws_starts_with(full, "void ") ? full + strlen("void ") : full;
  size_t length = strlen(start);
  for (int depth = 0; length > 0 && (depth > 0 || start[length] == '\0');) {
    length--;
    depth += (start[length] == ')') - (start[length] == '(');
  }
  return ws_ends_with(full, ")") ? ws_copy_text(start, length) : ws_format("%s", start);
}

char *ws_demangle(const char *symbol) {
  char *(*demangler)(const char *, char *, size_t *, int *) = NULL;
  void *library = dlopen("libstdc++.so.6", RTLD_LAZY);
  if (library) *(void **)&demangler = dlsym(library, "__cxa_demangle");
  // Under -rdc=true, a static kernel's name has a prefix that makes it unique.
  const char *mangled = ws_starts_with(symbol, "__nv_static_") ? strstr(symbol, "_Z") : symbol;
  int status;
  bool is_mangled = demangler && mangled && ws_starts_with(mangled, "_Z");
  char *full = is_mangled ? demangler(mangled, NULL, NULL, &status) : NULL;
  char *name = without_signature(full ? full : symbol);
  free(full);
  return name;
}

const char *ws_function_name(ws_function_t *function) {
  if (!function->short_name) function->short_name = ws_demangle(ws_function_symbol(function)->name);
  return function->short_name;
}

// ---- What nvcc's generated code calls ----

ws_module_t *warpstepLink(const ws_fatbin_wrapper_t *const *wrappers) {
  size_t count = 0;
  while (wrappers[count]) count++;
  ws_fatbin_t *sources = ws_alloc(count, sizeof *sources);
  lock();
  for (size_t i = 0; i < count; i++) {
    if (!ws_fatbin_read(wrappers[i]->fatbin, SIZE_MAX, &sources[i]))
      ws_die(WS_STATUS_COMPILE,
             "an object file in this program has no uncompressed PTX, so nvcc itself compiled it\n"
             "  compile every .cu file with `warpstep cc`");
    ws_runtime.cuda_version = sources[i].cuda_version;
  }
  ws_module_t *module = add_symbols(ws_module_compile(sources, count));
  unlock();
  return module;
}

ws_module_t *__cudaRegisterFatBinary(const ws_fatbin_wrapper_t *wrapper) {
  return warpstepLink((const ws_fatbin_wrapper_t *[]){wrapper, NULL});
}

// A module is complete from the start, and lasts as long as the process.
void __cudaRegisterFatBinaryEnd(ws_module_t *module) { (void)module; }
void __cudaUnregisterFatBinary(ws_module_t *module) { (void)module; }
char __cudaInitModule(ws_module_t *module) { return (char)(module != NULL); }

void __cudaRegisterFunction(ws_module_t *module, const void *host, const char *unused,
                            const char *name) {
  (void)unused;
  lock();
  ws_function_t *function = function_named(module, name);
  if (function) function->host = host;
  unlock();
}

// Under -rdc=true several objects may each register a host copy of one variable.
static const ws_variable_t *bind_variable(const ws_variable_t *variable, const void *host) {
  ws_variable_t *copy = ws_alloc(1, sizeof *copy);
  *copy = *variable;
  copy->host = host;
  WS_APPEND(variables, variable_count, copy);
  return copy;
}

void __cudaRegisterVar(ws_module_t *module, const void *host, const char *unused,
                       const char *name) {
  (void)unused;
  lock();
  const ws_variable_t *variable = variable_named(module, name);
  if (variable) bind_variable(variable, host);
  unlock();
}

void __cudaRegisterManagedVar(ws_module_t *module, void **host, const char *unused,
                              const char *name) {
  (void)unused;
  lock();
  const ws_variable_t *variable = variable_named(module, name);
  if (variable) *host = bind_variable(variable, variable->pointer)->pointer;
  unlock();
}

// ---- Hand-written kernels ----

void warpstepLoad(const char *name, const char *text, size_t length) {
  lock();
  if (strcasecmp(ws_extension(name), "ptx") == 0) {
    ws_fatbin_t *source = ws_alloc(1, sizeof *source);
    source->ptx = (ws_ptx_source_t){ws_format("%s", name), text, length};
    add_symbols(ws_module_compile(source, 1));
  } else {
    add_symbols(ws_module_assemble(name, text, length));
  }
  unlock();
}

const void *warpstepKernel(const char *name) {
  lock();
  const ws_function_t *found = function_named(NULL, name);
  for (size_t i = 0; !found && i < function_count; i++)
    if (strcmp(ws_function_name(functions[i]), name) == 0) found = functions[i];
  unlock();
  return found;
}

const void *warpstepVariable(const char *name) {
  lock();
  const ws_variable_t *variable = variable_named(NULL, name);
  unlock();
  return variable;
}

const char *warpstepKernelName(size_t index) {
  lock();
  const char *name = index < function_count ? ws_function_symbol(functions[index])->name : NULL;
  unlock();
  return name;
}

// ---- Symbols ----

static cudaError_t give_address(void **pointer, const ws_variable_t *variable) {
  return variable ? WS_GIVE(pointer, variable->pointer) : cudaErrorInvalidSymbol;
}

static cudaError_t give_size(size_t *size, const ws_variable_t *variable) {
  return variable ? WS_GIVE(size, variable->size) : cudaErrorInvalidSymbol;
}

cudaError_t cudaGetSymbolAddress(void **pointer, const void *symbol) {
  return WS_CALL(give_address(pointer, ws_find_variable(symbol)));
}

cudaError_t cudaGetSymbolSize(size_t *size, const void *symbol) {
  return WS_CALL(give_size(size, ws_find_variable(symbol)));
}
