#include "tb/tests/support/trial.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#include "cmodel/util/text.h"
#include "sim/asm/asm.h"

enum { STACK_BYTES = 8192 }; // for recursion

ws_trial_t ws_trial(const char *config, const char *settings) {
  ws_trial_t trial = {.options = {.engine = WS_ENGINE_MODEL, .sms = 1, .max_cycles = 1000000},
                      .blocks = 1,
                      .launches = 1,
                      .threads = WS_WARP_SIZE};
  ws_config_error_t error;
  bool valid = ws_config_load(&trial.config, config, &error);
  for (ws_text_t rest = ws_text(settings); valid && rest.length;) {
    char setting[96];
    ws_text_t word = ws_text_split(&rest, ' ');
    snprintf(setting, sizeof setting, "%.*s", WS_TEXT_ARG(word));
    valid = ws_config_set(&trial.config, setting, &error);
  }
  if (!valid || !ws_config_check(&trial.config, &error)) fail_msg("%s", error.text);
  return trial;
}

static uint64_t upload(ws_store_t *memory, ws_alloc_kind_e kind, const void *bytes, size_t size) {
  uint64_t address = ws_store_allocate(memory, kind, size ? size : 1);
  if (size) assert_true(ws_store_write(memory, address, bytes, size));
  return address;
}

static const ws_symbol_t *first_kernel(const ws_program_t *program) {
  for (uint32_t i = 0; i < program->symbol_count; i++)
    if (program->symbols[i].kind == WS_SYMBOL_KERNEL) return &program->symbols[i];
  fail_msg("%s", "the program has no kernel");
  return NULL;
}

// The program may have constants, but no global variables.
static void load(ws_trial_t *trial, ws_program_t *program) {
  ws_store_t *memory = trial->options.memory;
  size_t code_bytes = (size_t)program->code_count * WS_INSN_BYTES;
  uint64_t code = ws_store_allocate(memory, WS_ALLOC_CODE, code_bytes);
  uint64_t bank = upload(memory, WS_ALLOC_CONSTANT, program->constants, program->constants_size);
  ws_program_relocate(program, &(ws_placement_t){code, memory->window_base + bank, NULL});
  ws_store_write(memory, code, program->code, code_bytes);
  ws_store_write(memory, bank, program->constants, program->constants_size);

  const ws_symbol_t *symbol = first_kernel(program);
  trial->launch = (ws_launch_t){
      .name = symbol->name,
      .program = program,
      .code_base = code,
      .pc = code + symbol->offset,
      .const_base = {0, bank},
      .grid_dim = {trial->blocks, 1, 1},
      .block_dim = {trial->threads, 1, 1},
      .cluster_dim = {trial->cluster_blocks},
      .registers = symbol->kernel.registers,
      .shared_bytes = symbol->kernel.shared_bytes + trial->dynamic_shared,
      .local_bytes = symbol->kernel.local_bytes + symbol->kernel.unbounded_stack * STACK_BYTES,
  };
}

static void write_bank_0(ws_trial_t *trial, uint64_t parameter) {
  ws_store_t *memory = trial->options.memory;
  ws_launch_t *launch = &trial->launch;
  uint64_t bank = ws_store_allocate(memory, WS_ALLOC_CONSTANT, WS_PARAMS_OFFSET + sizeof parameter);
  ws_launch_constants_t constants = {
      .block_dim = {trial->threads, 1, 1},
      .grid_dim = {trial->blocks, 1, 1},
      .stack_top = launch->local_bytes,
      .dynamic_shared = trial->dynamic_shared,
      .bank_address = {memory->window_base + bank, memory->window_base + launch->const_base[1]},
      .sms = trial->options.sms,
      .total_shared = launch->shared_bytes,
  };
  ws_store_write(memory, bank, &constants, sizeof constants);
  ws_store_write(memory, bank + WS_PARAMS_OFFSET, &parameter, sizeof parameter);
  launch->const_base[0] = bank;
}

static void run_on(ws_trial_t *trial, ws_device_t *device) {
  trial->launch.done = false;
  ws_device_submit(device, &trial->launch);
  for (uint64_t cycle = 0; !trial->launch.done; cycle++) {
    const ws_failure_t *failure = ws_device_advance(device, trial->each_cycle ? 1 : UINT64_MAX);
    if (failure) trial->failure = *failure;
    if (trial->each_cycle) trial->each_cycle(trial, ws_device_model(device, 0), cycle);
  }
  trial->totals = ws_device_totals(device);
}

ws_failure_e ws_trial_try_program(ws_trial_t *trial, ws_program_t *program) {
  ws_store_t *memory = ws_store_create(trial->config.address_bits);
  assert_non_null(memory);
  trial->options.config = &trial->config;
  trial->options.memory = memory;
  trial->failure.kind = WS_FAILURE_NONE;
  load(trial, program);
  uint64_t data = upload(memory, WS_ALLOC_DEVICE, trial->data, sizeof trial->data);
  write_bank_0(trial, memory->window_base + data);

  ws_device_t *device = ws_device_create(&trial->options, &trial->failure);
  for (uint32_t i = 0; device && i < trial->launches; i++) {
    if (!trial->failure.kind || trial->failure.kind == WS_FAILURE_FAULT) run_on(trial, device);
  }
  ws_device_destroy(device);
  ws_store_read(memory, data, trial->data, sizeof trial->data);
  ws_store_destroy(memory);
  ws_program_free(program);
  return trial->failure.kind;
}

ws_failure_e ws_trial_try(ws_trial_t *trial, const char *assembly) {
  ws_program_t program = {0};
  ws_asm_error_t error;
  if (!ws_assemble(assembly, strlen(assembly), "trial.wsa", &program, &error))
    fail_msg("%s", error.text);
  return ws_trial_try_program(trial, &program);
}

uint64_t ws_trial_run(ws_trial_t *trial, const char *assembly) {
  if (ws_trial_try(trial, assembly)) fail_msg("%s", trial->failure.report);
  return trial->launch.cycles;
}

void ws_trial_expect_report(const ws_trial_t *trial, const char *text) {
  if (!strstr(trial->failure.report, text))
    fail_msg("no \"%s\" in:\n%s", text, trial->failure.report);
}
