#include "tb/loader.h"

#include <stdlib.h>
#include <string.h>

#include "cmodel/util/alloc.h"

enum { STACK_BYTES = 8192 }; // for recursion

uint64_t ws_upload(ws_store_t *memory, ws_alloc_kind_e kind, const void *bytes, size_t size) {
  uint64_t address = ws_store_allocate(memory, kind, size);
  if (address && size) ws_store_write(memory, address, bytes, size);
  return address;
}

static bool place_variables(ws_store_t *memory, const ws_program_t *program, uint64_t *generic) {
  for (uint32_t i = 0; i < program->symbol_count; i++) {
    const ws_symbol_t *symbol = &program->symbols[i];
    if (!ws_symbol_is_variable(symbol)) continue;
    uint64_t slack = symbol->align > WS_STORE_GRANULE ? symbol->align - 1 : 0;
    uint64_t address = ws_store_allocate(memory, WS_ALLOC_SYMBOL, symbol->size + slack);
    if (!address) return false;
    generic[i] = memory->window_base + ((address + slack) & ~slack);
  }
  return true;
}

bool ws_place_program(ws_store_t *memory, ws_program_t *program, ws_loaded_t *loaded) {
  size_t code_bytes = (size_t)program->code_count * WS_INSN_BYTES;
  *loaded = (ws_loaded_t){.memory = memory, .program = program};
  loaded->code = ws_store_allocate(memory, WS_ALLOC_CODE, code_bytes);
  loaded->constants = ws_store_allocate(memory, WS_ALLOC_CONSTANT, program->constants_size);
  uint64_t *variables = ws_alloc(program->symbol_count, sizeof *variables);
  bool fits = loaded->code && loaded->constants && place_variables(memory, program, variables);
  if (fits) {
    ws_placement_t placement = {loaded->code, memory->window_base + loaded->constants, variables};
    ws_program_relocate(program, &placement);
    ws_store_write(memory, loaded->code, program->code, code_bytes);
    ws_store_write(memory, loaded->constants, program->constants, program->constants_size);
    for (uint32_t i = 0; i < program->symbol_count; i++) {
      const ws_symbol_t *symbol = &program->symbols[i];
      if (ws_symbol_is_variable(symbol))
        ws_store_write(memory, variables[i] - memory->window_base, symbol->data, symbol->data_size);
    }
  }
  free(variables);
  return fits;
}

ws_launch_constants_t ws_launch_constants(const ws_store_t *memory, const ws_launch_t *launch,
                                          uint32_t sms, uint32_t dynamic_shared) {
  ws_launch_constants_t constants = {
      .stack_top = launch->local_bytes,
      .dynamic_shared = dynamic_shared,
      .bank_address = {memory->window_base + launch->const_base[0],
                       memory->window_base + launch->const_base[1]},
      .sms = sms,
      .total_shared = launch->shared_bytes,
      .cluster_blocks = 1,
  };
  for (int axis = 0; axis < 3; axis++) {
    uint32_t dim = launch->cluster_dim[axis] ? launch->cluster_dim[axis] : 1, shift = 0;
    while (1u << shift < dim) shift++;
    constants.block_dim[axis] = launch->block_dim[axis];
    constants.grid_dim[axis] = launch->grid_dim[axis];
    constants.cluster_dim[axis] = dim;
    constants.cluster_blocks *= dim;
    constants.clusters[axis] = launch->grid_dim[axis] / dim;
    constants.cluster_shift[axis] = shift;
    constants.cluster_factor[axis] = (uint32_t)(((UINT64_C(1) << (31 + shift)) + dim - 1) / dim);
  }
  return constants;
}

bool ws_prepare_launch(const ws_loaded_t *loaded, const ws_call_t *call, uint32_t sms,
                       ws_launch_t *launch) {
  ws_store_t *memory = loaded->memory;
  const ws_kernel_t *kernel = &call->kernel->kernel;
  uint64_t bank =
      ws_store_allocate(memory, WS_ALLOC_CONSTANT, WS_PARAMS_OFFSET + call->param_bytes);
  if (!bank) return false;
  *launch = (ws_launch_t){
      .name = call->kernel->name,
      .program = loaded->program,
      .code_base = loaded->code,
      .pc = loaded->code + call->kernel->offset,
      .const_base = {bank, loaded->constants},
      .registers = kernel->registers,
      .shared_bytes = kernel->shared_bytes + call->dynamic_shared,
      .local_bytes = kernel->local_bytes + kernel->unbounded_stack * STACK_BYTES,
  };
  memcpy(launch->grid_dim, call->grid_dim, sizeof launch->grid_dim);
  memcpy(launch->block_dim, call->block_dim, sizeof launch->block_dim);
  memcpy(launch->cluster_dim, call->cluster_dim, sizeof launch->cluster_dim);
  ws_launch_constants_t constants = ws_launch_constants(memory, launch, sms, call->dynamic_shared);
  ws_store_write(memory, bank, &constants, sizeof constants);
  ws_store_write(memory, bank + WS_PARAMS_OFFSET, call->params, call->param_bytes);
  return true;
}
