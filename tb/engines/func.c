// The `func` engine: the interpreter of cmodel/func, over the device's memory.
#include "tb/engines/func.h"

#include <stdlib.h>
#include <string.h>

#include "cmodel/util/alloc.h"
#include "tb/failure.h"

typedef struct {
  ws_session_t *session;
  ws_func_t *func;
} engine_t;

// As in the fabric, an allocation may be accessed to the end of its last granule.
static bool find_region(void *context, uint64_t address, ws_func_region_t *region) {
  const ws_store_t *memory = context;
  uint64_t granule = address - address % WS_STORE_GRANULE;
  *region = (ws_func_region_t){granule, WS_STORE_GRANULE, ws_store_host(memory, granule)};
  const ws_allocation_t *whole = ws_store_find(memory, address);
  if (whole && whole->address % WS_STORE_GRANULE == 0) {
    uint64_t granules = (whole->size + WS_STORE_GRANULE - 1) / WS_STORE_GRANULE;
    *region = (ws_func_region_t){whole->address, granules * WS_STORE_GRANULE, whole->host};
  }
  return region->bytes != NULL;
}

static void *create(ws_session_t *session) {
  engine_t *engine = ws_alloc(1, sizeof *engine);
  engine->session = session;
  return engine;
}

static void destroy(void *self) {
  engine_t *engine = self;
  if (engine->func) ws_func_free(engine->func);
  free(engine);
}

ws_func_memory_t ws_func_memory_of(ws_store_t *memory) {
  return (ws_func_memory_t){find_region, memory};
}

ws_func_launch_t ws_func_launch_of(const ws_launch_t *launch, const ws_device_options_t *options) {
  ws_func_launch_t grid = {
      .pc = (uint32_t)launch->pc,
      .const_base = {launch->const_base[0], launch->const_base[1]},
      .registers = launch->registers,
      .shared_bytes = launch->shared_bytes,
      .carveout = launch->carveout,
      .local_bytes = launch->local_bytes,
      .window = (uint16_t)(options->memory->window_base >> 32),
      .sms = options->sms,
  };
  memcpy(grid.grid_dim, launch->grid_dim, sizeof grid.grid_dim);
  memcpy(grid.cluster_dim, launch->cluster_dim, sizeof grid.cluster_dim);
  memcpy(grid.block_dim, launch->block_dim, sizeof grid.block_dim);
  return grid;
}

ws_func_t *ws_func_for_launch_in(const ws_session_t *session, ws_func_memory_t memory) {
  ws_func_launch_t grid = ws_func_launch_of(session->launch, &session->options);
  grid.clock = session->totals.cycles;
  return ws_func_start(&session->config, &grid, memory);
}

ws_func_t *ws_func_for_launch(const ws_session_t *session) {
  return ws_func_for_launch_in(session, ws_func_memory_of(session->options.memory));
}

bool ws_heed_func_status(ws_session_t *session, const ws_func_t *func, ws_func_status_e status) {
  if (status == WS_FUNC_DEADLOCK)
    return ws_failure_start(&session->failure, WS_FAILURE_DEADLOCK,
                            "kernel %s is in deadlock: no warp can go on", session->launch->name);
  if (status != WS_FUNC_FAULT) return true;
  ws_func_fault_t fault = ws_func_fault(func);
  ws_fault_site_t site = {fault.fault, fault.pc, fault.address, fault.block, fault.thread, 0};
  ws_fail_fault(&session->failure, session->launch, session->options.memory, &site);
  return false;
}

static bool start(void *self) {
  engine_t *engine = self;
  engine->func = ws_func_for_launch(engine->session);
  return true;
}

static void end_launch(engine_t *engine) {
  uint64_t *counters = engine->session->launch->counters;
  ws_func_progress_t progress = ws_func_progress(engine->func);
  counters[WS_DEVICE_COUNTER_WARP_INSTRUCTIONS] = progress.warp_instructions;
  counters[WS_DEVICE_COUNTER_THREAD_INSTRUCTIONS] = progress.thread_instructions;
  ws_func_free(engine->func);
  engine->func = NULL;
}

static bool run(void *self, uint64_t until) {
  engine_t *engine = self;
  ws_session_t *session = engine->session;
  ws_func_status_e status = ws_func_run(engine->func, until);
  ws_func_progress_t progress = ws_func_progress(engine->func);
  session->totals.cycles = progress.clock;
  session->launch->blocks_started = progress.blocks_started;
  session->launch->blocks_ended = progress.blocks_ended;
  session->launch->cycles = session->totals.cycles - session->launch->start_cycle;
  session->launch->done = status == WS_FUNC_DONE;
  if (session->launch->done) end_launch(engine);
  return ws_heed_func_status(session, engine->func, status);
}

static void add_wait(ws_failure_t *failure, const ws_func_waiter_t *waiter) {
  switch (waiter->wait) {
  case WS_WAIT_NOTHING: ws_failure_add(failure, "running"); break;
  case WS_WAIT_TURN: ws_failure_add(failure, "waiting while another path runs"); break;
  case WS_WAIT_CLUSTER: ws_failure_add(failure, "waiting at the cluster's barrier"); break;
  case WS_WAIT_BARRIER:
    ws_failure_add(failure, "waiting for other warps at barrier %u", waiter->detail);
    break;
  default: ws_failure_add(failure, "waiting for threads 0x%08x", waiter->detail); break;
  }
}

void ws_describe_func_warps(ws_session_t *session, const ws_func_t *func) {
  ws_failure_t *failure = &session->failure;
  ws_func_waiter_t waiters[WS_WARPS_DESCRIBED];
  uint32_t count = ws_func_waiters(func, waiters, WS_WARPS_DESCRIBED);
  for (uint32_t i = 0; i < count && i < WS_WARPS_DESCRIBED; i++) {
    const ws_func_waiter_t *w = &waiters[i];
    ws_failure_add(failure, "  block (%u, %u, %u), warp %u, threads 0x%08x: ", w->block[0],
                   w->block[1], w->block[2], w->warp, w->threads);
    add_wait(failure, w);
    ws_failure_add(failure, "\n    ");
    ws_failure_add_instruction(failure, session->launch, w->pc);
  }
  if (count > WS_WARPS_DESCRIBED)
    ws_failure_add(failure, "  and %u more\n", count - WS_WARPS_DESCRIBED);
}

static void abandon(void *self) {
  engine_t *engine = self;
  if (!engine->func) return;
  if (ws_is_hang(engine->session->failure.kind))
    ws_describe_func_warps(engine->session, engine->func);
  end_launch(engine);
}

const ws_engine_ops_t ws_func_engine = {create, destroy, NULL, NULL, start, run, abandon};
