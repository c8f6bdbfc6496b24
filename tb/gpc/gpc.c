// The timed engines: SMs, with a block distributor, a memory fabric and a reader of counters on
// their ports. Nothing here knows whether the SMs are C models, RTL or both.
#include <inttypes.h>
#include <string.h>

#include "tb/engines/engine.h"
#include "tb/gpc/chip.h"
#include "tb/waves/stream.h"

enum {
  // The counters are read this often, which is far from wrapping. If neither an instruction nor a
  // request has moved from one reading to the next, nothing ever will.
  READING_INTERVAL = WS_READING_INTERVAL,
  READING_LIMIT = 1 << 10, // cycles; only a broken counter port takes longer
  READING_PHASE = READING_INTERVAL - READING_LIMIT,
  WATCHED_CYCLES = 1 << 10, // after a hang: long enough to see a running warp dispatch
};

typedef struct {
  ws_chip_t chip;
  ws_session_t *session;
  uint32_t phase;    // cycles into the reading interval
  uint64_t progress; // at the end of the last interval
  uint32_t closing;  // a bit for the place of each grid that ended before this reading began
  bool needs_reset;
} gpc_t;

static void destroy(void *self) {
  gpc_t *gpc = self;
  ws_chip_disconnect(&gpc->chip);
  ws_sms_close(&gpc->chip.sms);
  free(gpc);
}

static void *create(ws_session_t *session) {
  gpc_t *gpc = ws_alloc_aligned(1, sizeof *gpc);
  gpc->session = session;
  ws_chip_connect(&gpc->chip, &gpc->session->options);
  if (!ws_sms_open(&gpc->chip.sms, session)) {
    destroy(gpc);
    return NULL;
  }
  ws_sms_reset(&gpc->chip.sms);
  return gpc;
}

// ---- Before a launch ----

static void note_write(void *self, uint64_t address, uint64_t size) {
  ws_l2_install(&((gpc_t *)self)->chip.fabric.l2, address, size);
}

// The whole of a small allocation, or else launch_prefetch_kib of it from this address on.
static void prefetch(gpc_t *gpc, uint64_t address) {
  const ws_allocation_t *whole = ws_store_find(gpc->session->options.memory, address);
  uint64_t most = gpc->session->config.launch_prefetch_kib * UINT64_C(1024);
  if (!whole || !most) return;
  uint64_t size = whole->size + -whole->size % WS_STORE_GRANULE; // as far as an SM may prefetch
  if (size <= most)
    ws_fabric_prefetch(&gpc->chip.fabric, whole->address, size);
  else
    ws_fabric_prefetch(&gpc->chip.fabric, address, most);
}

static bool start(void *self) {
  gpc_t *gpc = self;
  ws_launch_t *launch = gpc->session->launch;
  if (gpc->needs_reset) {
    ws_chip_disconnect(&gpc->chip);
    ws_chip_connect(&gpc->chip, &gpc->session->options);
    if (!ws_sms_reset(&gpc->chip.sms)) return false;
    gpc->needs_reset = false;
  }
  if (!gpc->chip.distributor.grid_count) {
    gpc->phase = 0;
    gpc->progress = gpc->chip.counters.progress;
  }
  if (gpc->session->wave_stream) ws_wave_stream_catch_up(gpc->session->wave_stream);
  if (gpc->session->options.cold) ws_fabric_empty_caches(&gpc->chip.fabric);
  prefetch(gpc, launch->pc);
  prefetch(gpc, launch->const_base[0]);
  return ws_distributor_open(&gpc->chip.distributor, launch, &gpc->session->failure);
}

// ---- Failures ----

static bool check_faults(gpc_t *gpc) {
  ws_session_t *session = gpc->session;
  const ws_fault_site_t *site = ws_chip_fault(&gpc->chip);
  if (!site) return true;
  const ws_launch_t *launch =
      site == &gpc->chip.distributor.fault ? gpc->chip.distributor.faulty : NULL;
  ws_fail_fault(&session->failure, launch ? launch : ws_launch_at(session, site->pc),
                session->options.memory, site);
  session->failure.sm = site->sm;
  return false;
}

static bool check_progress(gpc_t *gpc) {
  uint64_t before = gpc->progress;
  gpc->progress = gpc->chip.counters.progress;
  return gpc->progress != before ||
         ws_failure_start(&gpc->session->failure, WS_FAILURE_DEADLOCK,
                          "kernel %s is in deadlock: no warp has moved for %d cycles",
                          gpc->session->running[0]->name, READING_INTERVAL);
}

// ---- Readings. A launch is done after one that began when its last block had ended. ----

static void begin_reading(gpc_t *gpc) {
  gpc->closing = ws_distributor_ended(&gpc->chip.distributor);
  ws_counter_reader_begin(&gpc->chip.counters, &gpc->chip.sms.ports);
}

// Returns whether any launch is now done.
static bool end_reading(gpc_t *gpc) {
  ws_counter_reader_book(&gpc->chip.counters, &gpc->chip.distributor, gpc->chip.fabric.counters);
  bool any = gpc->closing;
  for (; gpc->closing; gpc->closing &= gpc->closing - 1) {
    ws_grid_t *grid = &gpc->chip.distributor.places[ws_lowest(gpc->closing)];
    grid->launch->done = true;
    ws_distributor_close(&gpc->chip.distributor, grid);
  }
  return any;
}

static bool complete_reading(gpc_t *gpc) {
  for (uint64_t limit = gpc->chip.now + READING_LIMIT; gpc->chip.counters.unanswered;) {
    if (gpc->chip.now >= limit)
      return ws_failure_start(&gpc->session->failure, WS_FAILURE_DEADLOCK,
                              "an SM does not answer on its counter port");
    if (!ws_chip_run(&gpc->chip, WS_CYCLE_HIDDEN, READING_LIMIT)) return false;
  }
  end_reading(gpc);
  return true;
}

// In cycles that do not count. A reading that is under way began too early to be the last.
static bool read_counters(gpc_t *gpc) {
  if (gpc->chip.counters.unanswered && !complete_reading(gpc)) return false;
  begin_reading(gpc);
  return complete_reading(gpc);
}

// ---- Running ----

static bool run_batches(gpc_t *gpc, uint64_t until) {
  const ws_device_totals_t *totals = &gpc->session->totals;
  for (bool any_done = false; !any_done && totals->cycles < until;) {
    uint32_t next_phase = gpc->phase < READING_PHASE ? READING_PHASE : READING_INTERVAL;
    uint64_t most = ws_earlier(until - totals->cycles, next_phase - gpc->phase);
    bool reading = gpc->chip.counters.unanswered;
    if (!ws_chip_run(&gpc->chip, WS_CYCLE_COUNTED, (uint32_t)most) || !check_faults(gpc))
      return false;
    any_done = reading && !gpc->chip.counters.unanswered && end_reading(gpc);
    if (!gpc->chip.distributor.unfinished) return read_counters(gpc);

    gpc->phase = (gpc->phase + gpc->chip.sms.batch.cycles) % READING_INTERVAL;
    bool due = gpc->phase == READING_PHASE || ws_distributor_ended(&gpc->chip.distributor);
    if (due && !gpc->chip.counters.unanswered) begin_reading(gpc);
    if (gpc->phase == 0 && !check_progress(gpc)) return false;
  }
  return true;
}

static bool run(void *self, uint64_t until) {
  gpc_t *gpc = self;
  bool passed = run_batches(gpc, until);
  gpc->session->totals.cpu_seconds += ws_pool_take_seconds(gpc->chip.sms.pool);
  return passed;
}

static void describe_warps(gpc_t *gpc) {
  for (uint64_t end = gpc->chip.now + WATCHED_CYCLES; gpc->chip.now < end;)
    if (!ws_chip_run(&gpc->chip, WS_CYCLE_WATCHED, (uint32_t)(end - gpc->chip.now))) return;
  for (uint32_t sm = 0; sm < gpc->chip.sms.count; sm++)
    for (uint32_t tag = 0; tag < WS_MAX(blocks); tag++)
      memcpy(gpc->chip.sms.seen[sm].block_ids[tag], gpc->chip.distributor.ports[sm].blocks[tag].id,
             sizeof(uint32_t[3]));
  ws_explain_waits(gpc->session, gpc->chip.sms.seen);
}

// The launches were given all the cycles of the batch in which an SM failed.
static void trim_launches(ws_session_t *session) {
  for (uint32_t i = 0; i < session->running_count; i++) {
    ws_launch_t *launch = session->running[i];
    launch->cycles = ws_earlier(launch->cycles, session->totals.cycles - launch->start_cycle);
  }
}

// Broken RTL cannot be asked, but its twin has counted the same up to the failure.
static void take_counters_of_models(gpc_t *gpc) {
  ws_chip_t *chip = &gpc->chip;
  for (uint32_t sm = 0; sm < chip->sms.count; sm++) {
    const ws_sm_t *model = chip->sms.twins[sm].model;
    if (model) ws_counter_reader_take(&chip->counters, sm, model->counters.counts_q);
  }
  ws_counter_reader_book(&chip->counters, &chip->distributor, chip->fabric.counters);
}

static void abandon(void *self) {
  gpc_t *gpc = self;
  ws_failure_e failure = gpc->session->failure.kind;
  if (gpc->needs_reset || !gpc->chip.distributor.grid_count) return; // no launch had started
  gpc->needs_reset = gpc->session->failure.timed = true;
  trim_launches(gpc->session);
  if (failure == WS_FAILURE_MISMATCH || failure == WS_FAILURE_ASSERTION)
    take_counters_of_models(gpc);
  else if (read_counters(gpc) && ws_is_hang(failure))
    describe_warps(gpc);
}

const ws_engine_ops_t ws_gpc_engine = {create, destroy, note_write, NULL, start, run, abandon};
