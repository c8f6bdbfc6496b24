#include "tb/tests/support/trial.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#include "sim/asm/asm.h"
#include "tb/loader.h"

ws_trial_t ws_trial(const char *config, const char *settings) {
  ws_trial_t trial = {.options = {.engine = WS_ENGINE_MODEL, .sms = 1, .max_cycles = 1000000},
                      .blocks = 1,
                      .launches = 1,
                      .threads = WS_WARP_SIZE};
  ws_config_error_t error;
  if (!ws_config_choose(&trial.config, config, settings, &error)) fail_msg("%s", error.text);
  return trial;
}

static const ws_symbol_t *first_kernel(const ws_program_t *program) {
  for (uint32_t i = 0; i < program->symbol_count; i++)
    if (program->symbols[i].kind == WS_SYMBOL_KERNEL) return &program->symbols[i];
  fail_msg("%s", "the program has no kernel");
  return NULL;
}

// Returns the physical address of the data.
static uint64_t load(ws_trial_t *trial, ws_program_t *program) {
  ws_store_t *memory = trial->options.memory;
  ws_loaded_t loaded;
  assert_true(ws_place_program(memory, program, &loaded));
  uint64_t data = ws_upload(memory, WS_ALLOC_DEVICE, trial->data, sizeof trial->data);
  uint64_t parameter = memory->window_base + data;
  ws_call_t call = {.kernel = first_kernel(program),
                    .grid_dim = {trial->blocks, 1, 1},
                    .block_dim = {trial->threads, 1, 1},
                    .cluster_dim = {trial->cluster_blocks},
                    .dynamic_shared = trial->dynamic_shared,
                    .params = &parameter,
                    .param_bytes = sizeof parameter};
  assert_true(ws_prepare_launch(&loaded, &call, trial->options.sms, &trial->launch));
  return data;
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
  uint64_t data = load(trial, program);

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
