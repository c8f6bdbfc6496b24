// What the names and addresses in an expression stand for, in the cycle that the user is at.
#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "sim/runtime/debug/state.h"

static const ws_scalar_t int_type = {WS_SIGNED, 4}, long_type = {WS_SIGNED, 8},
                         address_type = {WS_UNSIGNED, 8};

static bool lacks_warp(void) {
  return ws_reject("no warp is on sm %u in this cycle; `stepi` goes on to one", ws_debug.sm);
}

// ---- Memory ----

// LDS and STS take a bare offset, so a register holds one.
bool ws_is_shared_address(uint64_t address) {
  return address >> 32 == WS_SHARED_WINDOW || address < UINT64_C(1) << WS_RANK_SHIFT;
}

static bool read_global(uint64_t address, uint8_t *bytes, uint32_t size) {
  const ws_store_t *memory = ws_runtime.memory;
  if (ws_journal_read(ws_debug.journal, memory, ws_debug.cycle, address - memory->window_base,
                      bytes, size))
    return true;
  char place[256];
  ws_store_describe(memory, address, place, sizeof place);
  return ws_reject("cannot read 0x%" PRIx64 ": %s", address, place);
}

static bool read_memory(uint64_t address, ws_scope_t *scope, uint8_t *bytes, uint32_t size) {
  bool shared = ws_is_shared_address(address);
  if (!shared && address >> 32 != WS_LOCAL_WINDOW) return read_global(address, bytes, size);
  if (!scope->warp) return lacks_warp();
  const ws_launch_t *launch = &ws_launch_of(scope->warp)->launch;
  uint32_t offset = (uint32_t)address, limit = shared ? launch->shared_bytes : launch->local_bytes;
  if ((uint64_t)offset + size > limit)
    return ws_reject("cannot read byte %u of %s memory, which has %u", offset + size - 1,
                     shared ? "the block's shared" : "the thread's local", limit);
  if (shared) memcpy(bytes, ws_warp_shared(scope->warp) + offset, size);
  scope->by_lane |= !shared;
  for (uint32_t i = 0; !shared && i < size; i++) {
    uint64_t physical = ws_warp_local(scope->warp, scope->lane, offset + i);
    if (!read_global((uintptr_t)ws_generic(physical), &bytes[i], 1)) return false;
  }
  return true;
}

bool ws_peek(uint64_t address, ws_scalar_t type, ws_scope_t *scope, ws_value_t *value) {
  uint64_t bits = 0;
  if (!scope->dry && !read_memory(address, scope, (uint8_t *)&bits, type.bytes)) return false;
  *value = ws_value_of(type, bits);
  value->in_memory = true;
  value->address = address;
  return true;
}

// ---- Registers ----

// Finding them costs a run ahead, so the last warp's are kept.
const ws_registers_t *ws_registers_of(const ws_warp_t *warp) {
  static ws_registers_t registers;
  static ws_warp_id_t owner;
  static uint64_t cycle;
  if (!registers.complete || cycle != ws_debug.cycle || !ws_same_warp(owner, ws_warp_id(warp)))
    ws_cursor_registers(&ws_debug.sms[warp->sm], &ws_debug.scratch, warp->slot,
                        ws_launch_of(warp)->launch.registers, &registers);
  owner = ws_warp_id(warp);
  cycle = ws_debug.cycle;
  return &registers;
}

static bool read_register(uint64_t number, ws_scalar_t type, ws_scope_t *scope, ws_value_t *value) {
  uint32_t words = type.bytes / 4, lane = scope->lane;
  uint64_t bits = 0;
  if (!scope->dry && !scope->warp) return lacks_warp();
  uint32_t count = scope->dry ? WS_RZ : ws_launch_of(scope->warp)->launch.registers;
  if (number >= count || number + words > count)
    return ws_reject("the kernel's registers are r0 to r%u", count ? count - 1 : 0);
  for (uint32_t i = 0; !scope->dry && i < words; i++) {
    uint32_t lanes = scope->warp->config->lanes, index = (uint32_t)number + i;
    uint32_t word = ws_registers_of(scope->warp)->r[index][lane];
    scope->ahead |=
        word != ws_warp_register(scope->warp, index, (beat_t)(lane / lanes))[lane % lanes];
    bits |= (uint64_t)word << 32 * i;
  }
  scope->by_lane = true;
  *value = ws_value_of(type, bits);
  return true;
}

static bool read_predicate(uint64_t number, ws_scope_t *scope, ws_value_t *value) {
  if (number >= WS_PT) return ws_reject("the predicates are p0 to p%d", WS_PT - 1);
  if (!scope->dry && !scope->warp) return lacks_warp();
  thread_mask_t holds = scope->dry ? 0 : ws_registers_of(scope->warp)->p[number];
  scope->ahead |=
      !scope->dry && ws_has(holds ^ ws_warp_predicate(scope->warp, (pred_t)number), scope->lane);
  scope->by_lane = true;
  *value = ws_value_of(int_type, ws_has(holds, scope->lane));
  return true;
}

// ---- The launch ----

// The program keeps no types, so a size has to stand for one.
static bool type_for_size(uint64_t bytes, ws_scalar_t *type) {
  *type = (ws_scalar_t){bytes == 8 ? WS_UNSIGNED : WS_SIGNED, (uint32_t)bytes};
  return bytes == 1 || bytes == 2 || bytes == 4 || bytes == 8;
}

// A larger one stands for its address.
static bool read_argument(uint64_t number, const ws_scope_t *scope, ws_value_t *value) {
  const ws_known_launch_t *known = ws_launch_of(scope->warp);
  const ws_kernel_t *kernel = &ws_function_symbol(known->function)->kernel;
  *value = ws_value_of(address_type, 0);
  if (scope->dry) return true;
  if (number >= kernel->param_count)
    return ws_reject("kernel %s has %u parameter%s, from $arg0", known->launch.name,
                     kernel->param_count, kernel->param_count == 1 ? "" : "s");
  const ws_param_t *param = &kernel->params[number];
  ws_scalar_t type;
  value->bits =
      (uintptr_t)ws_generic(known->launch.const_base[0] + WS_PARAMS_OFFSET + param->offset);
  if (!type_for_size(param->size, &type)) return true;
  memcpy(&value->bits, known->params + param->offset, param->size);
  *value = ws_value_of(type, value->bits);
  return true;
}

static bool read_variable(ws_text_t name, ws_scope_t *scope, ws_value_t *value) {
  const ws_function_t *function;
  for (size_t i = 0; (function = ws_function_at(i)); i++) {
    const ws_program_t *program = &function->module->image.program;
    for (uint32_t k = 0; k < program->symbol_count; k++) {
      const ws_symbol_t *symbol = &program->symbols[k];
      if (ws_symbol_is_code(symbol) || strlen(symbol->name) != name.length ||
          strncmp(symbol->name, name.start, name.length) != 0)
        continue;
      uint64_t address = ws_module_address(function->module, k);
      ws_scalar_t type;
      if (symbol->size == symbol->align && type_for_size(symbol->size, &type))
        return ws_peek(address, type, scope, value);
      *value = (ws_value_t){int_type, .is_pointer = true, .bits = address};
      return true;
    }
  }
  return ws_reject(
      "\"%.*s\" is unknown. A kernel's local variables have no names here: `disassemble` "
      "shows their registers, and `help expressions` the other names",
      WS_TEXT_ARG(name));
}

// ---- Built-in names ----

typedef enum {
  THREAD_IDX,
  BLOCK_IDX,
  BLOCK_DIM,
  GRID_DIM,
  LANE,
  WARP,
  PC,
  SM,
  CYCLE,
  SHARED,
  LOCAL
} builtin_e;
static const char *const builtins[] = {"threadIdx", "blockIdx", "blockDim", "gridDim",
                                       "lane",      "warp",     "pc",       "sm",
                                       "cycle",     "shared",   "local"};

static uint64_t builtin_value(builtin_e which, int axis, const ws_scope_t *scope) {
  const ws_warp_t *warp = scope->warp;
  switch (which) {
  case THREAD_IDX: {
    tid_t tid = ws_warp_thread(warp, scope->lane);
    return axis == 0 ? tid.x : axis == 1 ? tid.y : tid.z;
  }
  case BLOCK_IDX: return ws_warp_id(warp).block[axis];
  case BLOCK_DIM: return ws_launch_of(warp)->launch.block_dim[axis];
  case GRID_DIM: return ws_launch_of(warp)->launch.grid_dim[axis];
  case LANE: return scope->lane;
  case WARP: return warp->slot;
  case PC: return (warp ? ws_spot_at(ws_warp_pc(warp)) : ws_spot_here()).offset;
  case SM: return warp ? warp->sm : ws_debug.sm;
  case CYCLE: return ws_debug.cycle;
  default: return (uint64_t)(which == SHARED ? WS_SHARED_WINDOW : WS_LOCAL_WINDOW) << 32;
  }
}

static bool read_builtin(builtin_e which, ws_text_t member, ws_scope_t *scope, ws_value_t *value) {
  int axis = member.length == 1 ? *member.start - 'x' : -1;
  if (which <= GRID_DIM && (axis < 0 || axis > 2))
    return ws_reject("%s needs .x, .y or .z", builtins[which]);
  bool of_warp = which == THREAD_IDX || which == BLOCK_IDX || which == WARP;
  if (of_warp && !scope->warp && !scope->dry) return lacks_warp();
  scope->by_lane |= which == THREAD_IDX || which == LANE;
  bool is_address = which == PC || which >= SHARED;
  *value = ws_value_of(is_address ? address_type : long_type,
                       scope->dry ? 0 : builtin_value(which, axis, scope));
  return true;
}

static bool is_numbered(ws_text_t name, const char *prefix, uint64_t *number) {
  size_t length = strlen(prefix);
  return name.length > length && ws_text_is((ws_text_t){name.start, length}, prefix) &&
         ws_text_number(ws_text_skip(name, length), number);
}

bool ws_look_up(ws_text_t name, ws_scope_t *scope, ws_value_t *value) {
  ws_text_t bare = ws_text_skip(name, *name.start == '$'), member = bare;
  uint64_t n;
  if (is_numbered(bare, "r", &n)) return read_register(n, int_type, scope, value);
  if (is_numbered(bare, "f", &n)) return read_register(n, (ws_scalar_t){WS_REAL, 4}, scope, value);
  if (is_numbered(bare, "rd", &n)) return read_register(n, address_type, scope, value);
  if (is_numbered(bare, "fd", &n)) return read_register(n, (ws_scalar_t){WS_REAL, 8}, scope, value);
  if (is_numbered(bare, "p", &n)) return read_predicate(n, scope, value);
  if (is_numbered(bare, "arg", &n)) return read_argument(n, scope, value);
  ws_text_t stem = ws_text_split(&member, '.');
  for (builtin_e which = 0; which < WS_COUNT_OF(builtins); which++)
    if (ws_text_is(stem, builtins[which]) &&
        (which <= GRID_DIM || (*name.start == '$' && !member.length)))
      return read_builtin(which, member, scope, value);
  return read_variable(name, scope, value);
}
