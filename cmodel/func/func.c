// Runs a launch: the resident warps take turns, and a finished cluster makes room for the next.
#include <stdlib.h>
#include <string.h>

#include "cmodel/arith/lane.h"
#include "cmodel/func/state.h"
#include "cmodel/util/alloc.h"

// A turn is long enough to keep a warp's registers in the host's cache. A YIELD ends it early,
// since the warp may be waiting for another.
enum { TURN_INSTRUCTIONS = 128, WIDEST_ACCESS = 16 };

static uint32_t round_up(uint32_t n, uint32_t granule) {
  return (n + granule - 1) / granule * granule;
}

static uint32_t local_window(uint32_t bytes) {
  uint32_t window = bytes ? WIDEST_ACCESS : 0;
  while (window < bytes) window *= 2;
  return window;
}

ws_func_t *ws_func_start(const ws_config_t *config, const ws_func_launch_t *launch,
                         ws_func_memory_t memory) {
  ws_func_t *func = ws_alloc(1, sizeof *func);
  func->config = *config;
  func->launch = *launch;
  func->memory = memory;
  func->cluster_blocks = 1;
  for (int axis = 0; axis < 3; axis++) {
    if (!launch->cluster_dim[axis]) func->launch.cluster_dim[axis] = 1;
    func->cluster_blocks *= func->launch.cluster_dim[axis];
  }
  func->threads = launch->block_dim[0] * launch->block_dim[1] * launch->block_dim[2];
  func->block_warps = round_up(func->threads, WS_WARP_SIZE) / WS_WARP_SIZE;
  func->registers = round_up(launch->registers, WS_REG_GRANULE);
  func->shared_bytes = round_up(launch->shared_bytes, WS_SHARED_GRANULE);
  func->local_bytes = local_window(launch->local_bytes);
  func->grid_blocks = (uint64_t)launch->grid_dim[0] * launch->grid_dim[1] * launch->grid_dim[2];
  if (!launch->share.members)
    func->launch.share = (ws_func_share_t){&func->next_block, func->grid_blocks, 1};
  func->progress.clock = launch->clock;
  ws_func_create_slots(func);
  return func;
}

void ws_func_free(ws_func_t *func) {
  if (!func) return;
  ws_func_free_code(func);
  ws_func_free_slots(func);
  free(func);
}

void ws_func_observe(ws_func_t *func, ws_func_observer_t observer) { func->observer = observer; }
ws_func_progress_t ws_func_progress(const ws_func_t *func) { return func->progress; }
ws_func_fault_t ws_func_fault(const ws_func_t *func) { return func->fault; }

void ws_func_raise(ws_func_t *func, const func_warp_t *warp, uint32_t lane, ws_fault_e fault,
                   uint64_t address) {
  const uint32_t *id = warp->block->id;
  func->status = WS_FUNC_FAULT;
  func->fault = (ws_func_fault_t){
      fault, {id[0], id[1], id[2]}, warp->index * WS_WARP_SIZE + lane, warp->pc, address};
}

// ---- The clock ----

// How many instructions make a cycle.
static uint32_t issue_width(const ws_func_t *func) {
  uint32_t sms = func->launch.sms < func->block_count ? func->launch.sms : func->block_count;
  uint32_t partitions = sms * func->config.partitions;
  return func->unfinished_warps < partitions ? func->unfinished_warps : partitions;
}

// A warp never sees the same time twice, though it runs ahead of the others during its turn.
uint64_t ws_func_read_clock(const ws_func_t *func, func_warp_t *warp) {
  uint64_t now =
      func->progress.clock + (func->progress.warp_instructions - func->counted) / issue_width(func);
  warp->clock = now > warp->clock ? now : warp->clock + 1;
  return warp->clock;
}

static void advance_clock(ws_func_t *func, uint32_t width) {
  uint64_t cycles = (func->progress.warp_instructions - func->counted) / width;
  func->progress.clock += cycles;
  func->counted += cycles * width;
}

// ---- Running ----

static const op_t *fetch(ws_func_t *func, uint32_t pc) {
  uint32_t index = pc / WS_INSN_BYTES;
  op_t *const *page = func->code[(index >> CODE_PAGE_BITS) % CODE_PAGES];
  const op_t *op = page ? page[index % (1 << CODE_PAGE_BITS)] : NULL;
  return op ? op : ws_func_decode(func, pc);
}

static void compute(func_warp_t *warp, const op_t *op, uint32_t active) {
  const ws_insn_t *insn = &op->insn;
  const row_t *a = source_rows(warp, op, 0), *b = source_rows(warp, op, 1),
              *c = source_rows(warp, op, 2);
  ws_lane_sources_t sources = {.low = {a[0], b[0], c[0]},
                               .high = {a[1], b[1], c[1]},
                               .ps = predicate(warp, insn->ps, insn->ps_not),
                               .pq = warp->predicates[insn->re & WS_PT],
                               .active = active};
  row_t *d = &warp->rows[op->d_row];
  ws_vector_result_t fast = {0};
  if (op->kernel) fast = op->kernel(insn->mods, active, &sources, d[0], d[1]);
  if (fast.done != active) {
    sources.active &= ~fast.done;
    fast.pred |= ws_lanes_execute(insn->opcode, insn->mods, WS_WARP_SIZE, &sources, d[0], d[1]);
  }
  write_pd(warp, op, active, fast.pred);
}

static void take_turn(ws_func_t *func, func_warp_t *warp) {
  uint32_t threads = ws_count_ones(warp->path);
  for (int left = TURN_INSTRUCTIONS; left > 0; left--) {
    const op_t *op = fetch(func, warp->pc);
    uint32_t path = warp->path;
    uint32_t active = path & predicate(warp, op->insn.guard, op->insn.guard_not);
    func->progress.warp_instructions++;
    func->progress.thread_instructions += threads;
    if (!active) {
      warp->pc += WS_INSN_BYTES;
      continue;
    }
    if (op->unit < WS_UNIT_WARP) {
      compute(warp, op, active);
      warp->pc += WS_INSN_BYTES;
      continue;
    }
    switch (op->unit) {
    case WS_UNIT_CONTROL:
      ws_func_control(func, warp, op, active);
      if (func->status || warp->state != WARP_RUNNABLE || op->insn.opcode == WS_OP_YIELD) return;
      if (warp->path != path) threads = ws_count_ones(warp->path);
      continue;
    case WS_UNIT_MEMORY: ws_func_access(func, warp, op, active); break;
    case WS_UNIT_WARP: ws_func_across(func, warp, op, active); break;
    case WS_UNIT_TENSOR: ws_func_tensor(func, warp, op, active); break;
    default: ws_func_raise(func, warp, ws_lowest(path), WS_FAULT_INSTRUCTION, 0);
    }
    if (func->status) return;
    warp->pc += WS_INSN_BYTES;
  }
}

static void visit(ws_func_t *func, func_warp_t *warp) {
  if (warp->state != WARP_RUNNABLE) {
    if (++func->idle_turns >= func->warp_count) func->status = WS_FUNC_DEADLOCK;
    return;
  }
  uint32_t width = issue_width(func);
  func->idle_turns = 0;
  take_turn(func, warp);
  advance_clock(func, width);
  if (!warp->block->cluster->unfinished) ws_func_start_cluster(func, warp->block->cluster);
  if (!func->unfinished_warps) func->status = WS_FUNC_DONE;
}

ws_func_status_e ws_func_run(ws_func_t *func, uint64_t until) {
  memset(func->regions, 0, sizeof func->regions);
  if (!func->progress.blocks_started) {
    for (uint32_t i = 0; i < func->block_count / func->cluster_blocks; i++)
      ws_func_start_cluster(func, &func->clusters[i]);
    if (!func->unfinished_warps) func->status = WS_FUNC_DONE;
  }
  uint32_t users_modes = ws_vector_enter();
  while (func->status == WS_FUNC_RUNNING && func->progress.clock < until) {
    visit(func, &func->warps[func->turn]);
    if (++func->turn == func->warp_count) func->turn = 0;
  }
  ws_vector_leave(users_modes);
  return func->status;
}
