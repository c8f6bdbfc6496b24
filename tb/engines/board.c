// The engine that runs launches on a board, one at a time. The board runs by itself, so advancing
// means to look at it once; it may have gone further than was asked.
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cmodel/sm/ws_sm_ports.h"
#include "cmodel/util/alloc.h"
#include "tb/board/mirror.h"
#include "tb/engines/engine.h"
#include "tb/failure.h"
#include "tb/gpc/grid.h"

enum {
  DEADLOCK_CYCLES = 100000, // without an instruction
  MOST_PAUSE_MICROSECONDS = 20000,
};
static const double COUNTER_SECONDS = 0.5; // between readings; the fastest wraps in 40 s

typedef struct {
  ws_session_t *session;
  ws_board_t *board;
  ws_mirror_t *mirror;
  ws_grid_t grid;
  bool running, stale_code;
  uint32_t registers[WS_REGS], counters[WS_COUNTERS]; // as they were last read
  uint64_t progress_cycle;                            // by which the last instruction had issued
  double started_at, counted_at;
} engine_t;

static bool link_holds(const engine_t *e) {
  if (ws_link_is_broken(&e->board->link)) e->session->failure = e->board->link.failure;
  return !ws_link_is_broken(&e->board->link);
}

static void reset(engine_t *e, uint32_t more) {
  ws_board_control(e->board, WS_CONTROL_RESET | more);
  memset(e->counters, 0, sizeof e->counters);
  e->running = false;
  e->stale_code = true;
}

static void destroy(void *engine) {
  engine_t *e = engine;
  if (e->running) reset(e, 0);
  ws_grid_free_local_memory(&e->grid, e->session->options.memory);
  ws_mirror_destroy(e->mirror);
  free(e);
}

// An earlier run may have left a kernel behind.
static void *create(ws_session_t *session) {
  engine_t *e = ws_alloc(1, sizeof *e);
  e->session = session;
  e->board = session->options.board;
  e->mirror = ws_mirror_create(e->board, session->options.memory);
  reset(e, WS_CONTROL_UNMAP);
  if (link_holds(e)) return e;
  destroy(e);
  return NULL;
}

static bool expose(void *engine, uint64_t address, uint64_t size, bool overwrites) {
  engine_t *e = engine;
  ws_mirror_expose(e->mirror, address, size, overwrites);
  return link_holds(e);
}

// ---- Starting ----

static uint32_t halves(uint32_t low, uint32_t high) { return high << 16 | low; }

static void describe_grid(engine_t *e) {
  const launch_t *block = &e->grid.block;
  const uint32_t *dim = e->grid.launch->grid_dim;
  const uint32_t values[WS_REGS] = {
      [WS_REG_PC] = block->pc,
      [WS_REG_CONST_BASE_0] = block->const_base[0],
      [WS_REG_CONST_BASE_1] = block->const_base[1],
      [WS_REG_BLOCK_XY] = halves(block->block_dim[0], block->block_dim[1]),
      [WS_REG_BLOCK_Z_THREADS] = halves(block->block_dim[2], block->threads),
      [WS_REG_LAST_X] = dim[0] - 1,
      [WS_REG_LAST_YZ] = halves(dim[1] - 1, dim[2] - 1),
      [WS_REG_REGISTERS_WINDOW] = halves(block->reg_granules, block->window),
      [WS_REG_SHARED_CARVE] = halves(block->shared_granules, e->grid.carve_granules),
      [WS_REG_LOCAL_BASE] = (uint32_t)e->grid.local_base,
      [WS_REG_LOCAL_LOG2] = block->local_log2,
  };
  ws_link_write(&e->board->link, ws_register_address(WS_REG_PC), values + WS_REG_PC,
                WS_REGS - WS_REG_PC);
}

static bool start(void *engine) {
  engine_t *e = engine;
  ws_session_t *session = e->session;
  e->stale_code |= session->launch->new_code || session->options.cold;
  if (!ws_grid_open(&e->grid, session->launch, &session->options, &session->failure)) return false;
  ws_mirror_push(e->mirror);
  describe_grid(e);
  ws_board_control(e->board, WS_CONTROL_START | (e->stale_code ? WS_CONTROL_FLUSH_CODE : 0));
  e->running = true;
  e->stale_code = false;
  e->registers[WS_REG_CYCLES] = 0;
  e->progress_cycle = 0;
  e->started_at = e->counted_at = ws_link_seconds();
  return link_holds(e);
}

// ---- Watching ----

static void read_registers(engine_t *e, ws_register_e first, ws_register_e last) {
  ws_board_read(e->board, first, e->registers + first, last - first + 1);
}

// Returns false if the kernel has run into the cycle limit; the cycles beyond it are not counted.
static bool read_progress(engine_t *e) {
  ws_session_t *session = e->session;
  uint32_t before = e->registers[WS_REG_CYCLES];
  read_registers(e, WS_REG_STATUS, WS_REG_BLOCKS_SENT);
  if (ws_link_is_broken(&e->board->link)) return true;
  // The SM holds one more block than it runs, so at least these have ended.
  uint32_t sent = e->registers[WS_REG_BLOCKS_SENT], held = e->grid.blocks_per_sm + 1;
  session->launch->blocks_started = sent;
  session->launch->blocks_ended = sent > held ? sent - held : 0;
  uint64_t cycles = e->registers[WS_REG_CYCLES] - before, limit = session->options.max_cycles;
  bool within = !limit || cycles <= limit - session->totals.cycles;
  if (!within) cycles = limit - session->totals.cycles;
  session->totals.cycles += cycles;
  session->launch->cycles += cycles;
  return within;
}

static void read_counters(engine_t *e) {
  ws_launch_t *launch = e->session->launch;
  uint32_t now[WS_COUNTERS];
  ws_board_read(e->board, WS_REG_COUNTER_0, now, WS_COUNTERS);
  if (ws_link_is_broken(&e->board->link)) return;
  if (now[WS_DEVICE_COUNTER_WARP_INSTRUCTIONS] != e->counters[WS_DEVICE_COUNTER_WARP_INSTRUCTIONS])
    e->progress_cycle = launch->cycles;
  for (int i = 0; i < WS_COUNTERS; i++) launch->counters[i] += now[i] - e->counters[i];
  memcpy(e->counters, now, sizeof now);
  e->counted_at = ws_link_seconds();
}

// The longer a kernel has run, the less often it is looked at.
static bool watch(engine_t *e) {
  double now = ws_link_seconds(), pause = (now - e->started_at) * 1e6 / 8;
  usleep(pause < MOST_PAUSE_MICROSECONDS ? (useconds_t)pause : MOST_PAUSE_MICROSECONDS);
  if (now - e->counted_at < COUNTER_SECONDS) return true;
  read_counters(e);
  if (!link_holds(e)) return false;
  return e->session->launch->cycles - e->progress_cycle < DEADLOCK_CYCLES ||
         ws_failure_start(&e->session->failure, WS_FAILURE_DEADLOCK,
                          "kernel %s is deadlocked: no instruction has issued for %d cycles",
                          e->session->launch->name, DEADLOCK_CYCLES);
}

// ---- Stops ----

static bool fail_at(engine_t *e, const ws_fault_site_t *site) {
  ws_fail_fault(&e->session->failure, e->session->launch, e->session->options.memory, site);
  return false;
}

// The tag is the low half of the number of a block that was sent lately.
static bool report_fault(engine_t *e) {
  const uint32_t *r = e->registers, *dim = e->session->launch->grid_dim;
  read_registers(e, WS_REG_FAULT, WS_REG_FAULT_ADDRESS_HIGH);
  uint32_t last = r[WS_REG_BLOCKS_SENT] - 1;
  uint32_t number = last - (uint16_t)(last - (r[WS_REG_FAULT] >> 16));
  uint32_t block[3] = {number % dim[0], number / dim[0] % dim[1], number / dim[0] / dim[1]};
  ws_fault_site_t site = {.fault = r[WS_REG_FAULT] & 0xf,
                          .pc = (uint64_t)r[WS_REG_FAULT_PC] * WS_INSN_BYTES,
                          .address = (uint64_t)r[WS_REG_FAULT_ADDRESS_HIGH] << 32 |
                                     r[WS_REG_FAULT_ADDRESS_LOW],
                          .block = block,
                          .thread = r[WS_REG_FAULT] >> 4 & 0x3ff};
  return link_holds(e) && fail_at(e, &site);
}

static bool refuse_atomic(engine_t *e, uint32_t atomic, uint64_t pc) {
  ws_failure_t *failure = &e->session->failure;
  ws_failure_start(failure, WS_FAILURE_UNSUPPORTED,
                   "kernel %s adds %s atomically in global memory, which the board cannot do",
                   e->session->launch->name,
                   atomic == WS_ATOMIC_FADD    ? "f64"
                   : atomic == WS_ATOMIC_HADD2 ? "f16"
                                               : "bf16");
  ws_failure_add(failure, "  ");
  ws_failure_add_instruction(failure, e->session->launch, pc);
  ws_failure_add(failure, "  next:   add f32 or integers, or loop round atomicCAS\n");
  return false;
}

static bool answer_refusal(engine_t *e) {
  const uint32_t *r = e->registers;
  read_registers(e, WS_REG_REFUSAL, WS_REG_REFUSAL_MASK);
  if (!link_holds(e)) return false;
  uint64_t pc = (uint64_t)r[WS_REG_REFUSAL_PC] * WS_INSN_BYTES;
  uint64_t address = (uint64_t)r[WS_REG_REFUSAL_ADDRESS] + ws_lowest(r[WS_REG_REFUSAL_MASK]);
  if ((r[WS_REG_REFUSAL] & 0xf) == WS_REFUSED_ATOMIC)
    return refuse_atomic(e, r[WS_REG_REFUSAL] >> 4 & 0xf, pc);
  if (!ws_mirror_bring_in(e->mirror, address))
    return fail_at(
        e, &(ws_fault_site_t){.fault = WS_FAULT_GLOBAL,
                              .pc = pc,
                              .address = e->session->options.memory->window_base + address});
  ws_board_control(e->board, WS_CONTROL_RETRY);
  return link_holds(e);
}

static bool finish(engine_t *e) {
  read_counters(e);
  ws_mirror_pull(e->mirror);
  e->running = false;
  e->session->launch->blocks_ended = e->grid.blocks;
  e->session->launch->done = link_holds(e);
  return e->session->launch->done;
}

static bool run(void *engine, uint64_t until) {
  (void)until;
  engine_t *e = engine;
  if (!read_progress(e)) return true; // the device reports the limit
  if (!link_holds(e)) return false;
  uint32_t status = e->registers[WS_REG_STATUS];
  if (status & WS_GPU_MEMORY_ERROR)
    return ws_failure_start(&e->session->failure, WS_FAILURE_SETUP,
                            "the board's memory answered kernel %s with an error\n"
                            "  check that all of the GPU's %u KiB are memory on its bus",
                            e->session->launch->name, e->board->memory_bytes >> 10);
  if (status & WS_GPU_FAULTED) return report_fault(e);
  if (status & WS_GPU_REFUSED) return answer_refusal(e);
  return status & WS_GPU_RUNNING ? watch(e) : finish(e);
}

// What the kernel has printed is fetched too.
static void abandon(void *engine) {
  engine_t *e = engine;
  if (!e->running) return;
  read_counters(e);
  reset(e, 0);
  ws_mirror_pull(e->mirror);
  if (ws_is_hang(e->session->failure.kind))
    ws_failure_add(
        &e->session->failure,
        "  the board has been reset; --engine model --config toy names the stuck warps\n");
}

const ws_engine_ops_t ws_board_engine = {.create = create,
                                         .destroy = destroy,
                                         .expose = expose,
                                         .start = start,
                                         .run = run,
                                         .abandon = abandon};
