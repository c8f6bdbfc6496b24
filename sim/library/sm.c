// The library's SM: a device with one C model, its memory, its program and its launches.
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cmodel/util/alloc.h"
#include "cmodel/util/text.h"
#include "sim/asm/asm.h"
#include "sim/common/files.h"
#include "sim/compiler/compiler.h"
#include "sim/library/library.h"
#include "tb/counter_names.h"

enum { MOST_FILE_BYTES = 1 << 30, MOST_GRID_YZ = 65535, MOST_BLOCK_Z = 64 };

warpstep_sm_t *warpstep_sm_open(const char *config, const char *settings) {
  ws_config_t chosen;
  if (!ws_library_config(&chosen, config, settings)) return NULL;
  warpstep_sm_t *sm = ws_alloc(1, sizeof *sm);
  sm->config = chosen;
  sm->memory = ws_store_create(chosen.address_bits);
  ws_observer_t observer = ws_watch_open(&sm->watch, &sm->config);
  ws_device_options_t options = {.config = &sm->config,
                                 .memory = sm->memory,
                                 .engine = WS_ENGINE_MODEL,
                                 .sms = 1,
                                 .observer = &observer};
  ws_failure_t failure = {.report = "cannot reserve the device's address space; raise `ulimit -v`"};
  if (sm->memory) sm->device = ws_device_create(&options, &failure);
  if (sm->device) return sm;
  ws_library_fail("%s", failure.report);
  warpstep_sm_close(sm);
  return NULL;
}

void warpstep_sm_close(warpstep_sm_t *sm) {
  if (!sm) return;
  ws_device_destroy(sm->device);
  if (sm->memory) ws_store_destroy(sm->memory);
  ws_program_free(&sm->program);
  ws_watch_close(&sm->watch);
  free(sm);
}

// ---- The program ----

static bool read_program(warpstep_sm_t *sm, const char *path) {
  if (!ws_text_is(ws_text(ws_extension(path)), "ptx")) {
    ws_asm_error_t error;
    return ws_read_program_file(path, &sm->program, &error) || ws_library_fail("%s", error.text);
  }
  ws_ptx_source_t source = {.name = path};
  char *text = ws_read_file(path, MOST_FILE_BYTES, &source.length);
  if (!text) return ws_library_fail("cannot read %s: %s", path, strerror(errno));
  source.text = text;
  ws_compile_error_t error;
  bool compiled =
      ws_compile(&source, 1, &sm->config, &(ws_compile_options_t){0}, &sm->program, &error);
  free(text);
  return compiled || ws_library_fail("%s", error.message);
}

// Whether it reads the launch's print buffer or heap, which only the CUDA runtime provides.
static bool needs_runtime(const ws_program_t *program) {
  const size_t first = offsetof(ws_launch_constants_t, print_buffer);
  for (uint32_t i = 0; i < program->code_count; i++) {
    ws_insn_t insn = ws_isa_decode(program->code[i]);
    if (insn.imm_kind == WS_IMM_CONST0 && insn.imm >= first &&
        insn.imm < offsetof(ws_launch_constants_t, sms))
      return true;
  }
  return false;
}

bool warpstep_sm_load(warpstep_sm_t *sm, const char *path) {
  if (sm->loaded.program) return ws_library_fail("the SM has a program; open another for %s", path);
  if (!read_program(sm, path)) return false;
  if (needs_runtime(&sm->program))
    ws_library_fail("%s calls printf, assert or malloc, which work only under `warpstep run`",
                    path);
  else if (ws_place_program(sm->memory, &sm->program, &sm->loaded))
    return true;
  else
    ws_library_fail("the device's memory has no room for %s", path);
  ws_program_free(&sm->program);
  sm->program = (ws_program_t){0};
  sm->loaded = (ws_loaded_t){0};
  return false;
}

// ---- Memory ----

static bool is_running(const warpstep_sm_t *sm) { return sm->launch.name && !sm->launch.done; }

uint64_t warpstep_sm_allocate(warpstep_sm_t *sm, uint64_t bytes) {
  uint64_t address = ws_store_allocate(sm->memory, WS_ALLOC_DEVICE, bytes);
  if (address) return sm->memory->window_base + address;
  ws_library_fail("the device's memory has no room for %" PRIu64 " bytes", bytes);
  return 0;
}

static bool refuse_range(uint64_t address, uint64_t bytes) {
  return ws_library_fail("the %" PRIu64 " bytes at 0x%" PRIx64 " are not within one allocation",
                         bytes, address);
}

bool warpstep_sm_write(warpstep_sm_t *sm, uint64_t address, const void *data, uint64_t bytes) {
  uint64_t physical = address - sm->memory->window_base;
  if (!ws_store_write(sm->memory, physical, data, bytes)) return refuse_range(address, bytes);
  ws_device_note_write(sm->device, physical, bytes);
  return true;
}

bool warpstep_sm_read(warpstep_sm_t *sm, uint64_t address, void *data, uint64_t bytes) {
  return ws_store_read(sm->memory, address - sm->memory->window_base, data, bytes) ||
         refuse_range(address, bytes);
}

// ---- Launches ----

static bool check_shape(const ws_call_t *call) {
  const uint32_t *grid = call->grid_dim, *block = call->block_dim;
  const uint32_t *required = call->kernel->kernel.required_dim;
  uint32_t bound = call->kernel->kernel.max_threads;
  if (!bound) bound = WS_MOST_BLOCK_THREADS;
  if (grid[0] - 1 >= INT32_MAX || grid[1] - 1 >= MOST_GRID_YZ || grid[2] - 1 >= MOST_GRID_YZ)
    return ws_library_fail("a grid of %u x %u x %u is empty or too large", grid[0], grid[1],
                           grid[2]);
  if (block[0] - 1 >= bound || block[1] - 1 >= bound || block[2] - 1 >= MOST_BLOCK_Z ||
      block[0] * block[1] * block[2] > bound)
    return ws_library_fail("%s takes blocks of 1 to %u threads, not %u x %u x %u",
                           call->kernel->name, bound, block[0], block[1], block[2]);
  if (required[0] && memcmp(required, block, sizeof call->block_dim) != 0)
    return ws_library_fail("%s requires blocks of %u x %u x %u", call->kernel->name, required[0],
                           required[1], required[2]);
  return true;
}

static bool check_room(const warpstep_sm_t *sm, const ws_call_t *call) {
  const ws_kernel_t *kernel = &call->kernel->kernel;
  const uint32_t *block = call->block_dim, most_shared = WS_MAX(sram_kib) * 1024;
  if (kernel->cluster_dim[0] || kernel->needs_cluster)
    return ws_library_fail("%s needs a cluster, which only `warpstep run` can launch",
                           call->kernel->name);
  uint32_t dynamic = call->dynamic_shared < most_shared ? call->dynamic_shared : most_shared;
  ws_demand_t demand = {.threads = block[0] * block[1] * block[2],
                        .registers = kernel->registers,
                        .shared_bytes = kernel->shared_bytes + dynamic};
  ws_residency_t residency = ws_occupancy(&sm->config, &demand);
  return residency.blocks > 0 ||
         ws_library_fail("a block of %s does not fit the SM's %s; see `warpstep occupancy`",
                         call->kernel->name, ws_resource_name(residency.limit));
}

static bool submit(warpstep_sm_t *sm, ws_call_t call, void *const *arguments) {
  const ws_kernel_t *kernel = &call.kernel->kernel;
  if (!arguments && kernel->param_count > 0)
    return ws_library_fail("%s takes %u arguments", call.kernel->name, kernel->param_count);
  call.param_bytes = ws_kernel_param_bytes(kernel);
  uint8_t *params = ws_alloc(call.param_bytes, 1);
  for (uint32_t i = 0; i < kernel->param_count; i++)
    memcpy(params + kernel->params[i].offset, arguments[i], kernel->params[i].size);
  call.params = params;
  ws_store_free(sm->memory, sm->launch.const_base[0]);
  bool prepared = ws_prepare_launch(&sm->loaded, &call, 1, &sm->launch);
  free(params);
  if (!prepared) return ws_library_fail("the device's memory has no room for the launch");
  ws_device_submit(sm->device, &sm->launch);
  return true;
}

bool warpstep_sm_launch(warpstep_sm_t *sm, const char *kernel, const uint32_t grid[3],
                        const uint32_t block[3], uint32_t shared_bytes, void *const *arguments) {
  if (is_running(sm))
    return ws_library_fail("%s is still running; step it to its end first", sm->launch.name);
  if (!sm->loaded.program) return ws_library_fail("no program is loaded; call warpstep_sm_load");
  ws_call_t call = {.kernel = ws_program_find(&sm->program, kernel),
                    .grid_dim = {grid[0], grid[1], grid[2]},
                    .block_dim = {block[0], block[1], block[2]},
                    .dynamic_shared = shared_bytes};
  if (!call.kernel || call.kernel->kind != WS_SYMBOL_KERNEL)
    return ws_library_fail("the program has no kernel %s; in CUDA, declare it extern \"C\"",
                           kernel);
  return check_shape(&call) && check_room(sm, &call) && submit(sm, call, arguments);
}

warpstep_state_e warpstep_sm_step(warpstep_sm_t *sm, uint64_t cycles) {
  if (!is_running(sm)) return WARPSTEP_DONE;
  if (cycles == 0) return WARPSTEP_RUNNING;
  const ws_failure_t *failure = cycles > 1 ? ws_device_advance(sm->device, cycles - 1) : NULL;
  if (!failure && is_running(sm)) {
    sm->watch.sampled = false;
    failure = ws_device_advance(sm->device, 1);
  }
  if (!failure) return is_running(sm) ? WARPSTEP_RUNNING : WARPSTEP_DONE;
  ws_library_fail("%s", failure->report);
  return WARPSTEP_FAILED;
}

uint64_t warpstep_sm_cycles(const warpstep_sm_t *sm) { return ws_device_totals(sm->device).cycles; }

bool warpstep_sm_counter(const warpstep_sm_t *sm, const char *name, uint64_t *value) {
  if (!sm->launch.done) return ws_library_fail("counters are read when a launch is done");
  for (int i = 0; i < WS_DEVICE_COUNTERS; i++) {
    if (strcmp(ws_counter_names[i].key, name) != 0) continue;
    *value = sm->launch.counters[i];
    return true;
  }
  return ws_library_fail("no counter is named %s; `warpstep counters` lists them", name);
}
