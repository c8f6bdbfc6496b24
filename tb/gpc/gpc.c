// The timed engines: SMs, with a block distributor, a memory fabric and a reader of counters on
// their ports. Nothing here knows whether the SMs are C models, RTL or both.
#include <inttypes.h>

#include "tb/engines/engine.h"
#include "tb/engines/sms.h"
#include "tb/gpc/counters.h"
#include "tb/gpc/distributor.h"
#include "tb/gpc/fabric.h"

enum {
  // The counters are read this often, which is far from wrapping. If neither an instruction nor a
  // request has moved from one reading to the next, nothing ever will.
  READING_INTERVAL = 1 << 14,
  READING_LIMIT = 1 << 10,  // cycles; only a broken counter port takes longer
  WATCHED_CYCLES = 1 << 10, // after a hang: long enough to see a running warp dispatch
};

typedef struct {
  ws_session_t *session;
  ws_sms_t sms;
  ws_distributor_t distributor;
  ws_fabric_t fabric;
  ws_peers_t peers;
  ws_counter_reader_t counters;
  uint64_t now;      // unlike the session's cycles, this includes those between launches
  uint32_t phase;    // cycles into the reading interval
  uint64_t progress; // at the end of the last interval
  uint32_t closing;  // a bit for the place of each grid that ended before this reading began
  bool needs_reset;
} gpc_t;

static void connect(gpc_t *gpc) {
  const ws_device_options_t *options = &gpc->session->options;
  gpc->peers = (ws_peers_t){.options = options};
  ws_distributor_init(&gpc->distributor, options, &gpc->peers);
  ws_fabric_init(&gpc->fabric, options);
  gpc->counters = (ws_counter_reader_t){0};
}

static void disconnect(gpc_t *gpc) {
  ws_distributor_free(&gpc->distributor);
  ws_fabric_free(&gpc->fabric);
  ws_peers_free(&gpc->peers);
}

static void destroy(void *self) {
  gpc_t *gpc = self;
  disconnect(gpc);
  ws_sms_close(&gpc->sms);
  free(gpc);
}

static void *create(ws_session_t *session) {
  gpc_t *gpc = ws_alloc(1, sizeof *gpc);
  gpc->session = session;
  connect(gpc);
  if (ws_sms_open(&gpc->sms, session) && ws_sms_reset(&gpc->sms)) return gpc;
  destroy(gpc);
  return NULL;
}

// ---- Before a launch ----

static void note_write(void *self, uint64_t address, uint64_t size) {
  ws_l2_install(&((gpc_t *)self)->fabric.l2, address, size);
}

// The whole of a small allocation, or else launch_prefetch_kib of it from this address on.
static void prefetch(gpc_t *gpc, uint64_t address) {
  const ws_allocation_t *whole = ws_store_find(gpc->session->options.memory, address);
  uint64_t most = gpc->session->config.launch_prefetch_kib * UINT64_C(1024);
  if (!whole || !most) return;
  uint64_t size = whole->size + -whole->size % WS_STORE_GRANULE; // as far as an SM may prefetch
  if (size <= most)
    ws_fabric_prefetch(&gpc->fabric, whole->address, size);
  else
    ws_fabric_prefetch(&gpc->fabric, address, most);
}

static bool start(void *self) {
  gpc_t *gpc = self;
  ws_launch_t *launch = gpc->session->launch;
  if (gpc->needs_reset) {
    disconnect(gpc);
    connect(gpc);
    if (!ws_sms_reset(&gpc->sms)) return false;
    gpc->needs_reset = false;
  }
  if (!gpc->distributor.grid_count) {
    gpc->phase = 0;
    gpc->progress = gpc->counters.progress;
  }
  if (gpc->session->options.cold) ws_fabric_empty_caches(&gpc->fabric);
  prefetch(gpc, launch->pc);
  prefetch(gpc, launch->const_base[0]);
  return ws_distributor_open(&gpc->distributor, launch, &gpc->session->failure);
}

// ---- A cycle ----

static bool tick(gpc_t *gpc, ws_cycle_e kind) {
  if (!ws_sms_run(&gpc->sms, kind, 1)) return false;
  ws_ports_t *ports = &gpc->sms.ports;
  ws_distributor_tick(&gpc->distributor, ports, gpc->now);
  ws_fabric_tick(&gpc->fabric, ports, gpc->now);
  ws_peers_tick(&gpc->peers, ports, gpc->now);
  if (gpc->counters.unanswered) ws_counter_reader_tick(&gpc->counters, ports);
  gpc->now++;
  return true;
}

static bool check_faults(gpc_t *gpc) {
  ws_session_t *session = gpc->session;
  const ws_fault_site_t *site = &gpc->fabric.backing.fault;
  if (!site->fault) site = &gpc->peers.fault;
  const ws_launch_t *launch = site->fault ? NULL : gpc->distributor.faulty;
  if (!site->fault) site = &gpc->distributor.fault;
  if (!site->fault) return true;
  ws_fail_fault(&session->failure, launch ? launch : ws_launch_at(session, site->pc),
                session->options.memory, site);
  return false;
}

static bool check_progress(gpc_t *gpc) {
  uint64_t before = gpc->progress;
  gpc->progress = gpc->counters.progress;
  return gpc->progress != before ||
         ws_failure_start(&gpc->session->failure, WS_FAILURE_DEADLOCK,
                          "kernel %s is in deadlock: no warp has moved for %d cycles",
                          gpc->session->running[0]->name, READING_INTERVAL);
}

// ---- Readings. A launch is done after one that began when its last block had ended. ----

static uint32_t ended_grids(const ws_distributor_t *d) {
  uint32_t places = 0;
  for (uint32_t i = 0; i < d->grid_count; i++)
    if (!d->grids[i]->unfinished) places |= ws_bit((uint32_t)(d->grids[i] - d->places));
  return places;
}

static void begin_reading(gpc_t *gpc) {
  gpc->closing = ended_grids(&gpc->distributor);
  ws_counter_reader_begin(&gpc->counters, &gpc->sms.ports);
}

// Returns whether any launch is now done.
static bool end_reading(gpc_t *gpc) {
  ws_counter_reader_book(&gpc->counters, &gpc->distributor, gpc->fabric.counters);
  bool any = gpc->closing;
  for (; gpc->closing; gpc->closing &= gpc->closing - 1) {
    ws_grid_t *grid = &gpc->distributor.places[ws_lowest(gpc->closing)];
    grid->launch->done = true;
    ws_distributor_close(&gpc->distributor, grid);
  }
  return any;
}

static bool complete_reading(gpc_t *gpc) {
  for (int cycles = 0; gpc->counters.unanswered; cycles++) {
    if (cycles == READING_LIMIT)
      return ws_failure_start(&gpc->session->failure, WS_FAILURE_DEADLOCK,
                              "an SM does not answer on its counter port");
    if (!tick(gpc, WS_CYCLE_HIDDEN)) return false;
  }
  end_reading(gpc);
  return true;
}

// In cycles that do not count. A reading that is under way began too early to be the last.
static bool read_counters(gpc_t *gpc) {
  if (gpc->counters.unanswered && !complete_reading(gpc)) return false;
  begin_reading(gpc);
  return complete_reading(gpc);
}

// ---- Running ----

static bool run(void *self, uint64_t until) {
  gpc_t *gpc = self;
  ws_device_totals_t *totals = &gpc->session->totals;
  for (bool any_done = false; !any_done && totals->cycles < until;) {
    bool reading = gpc->counters.unanswered;
    if (!tick(gpc, WS_CYCLE_COUNTED)) return false;
    ws_counter_reader_note(&gpc->counters, &gpc->distributor, &gpc->sms.ports);
    if (!check_faults(gpc)) return false;
    any_done = reading && !gpc->counters.unanswered && end_reading(gpc);
    if (!gpc->distributor.unfinished) return read_counters(gpc);

    gpc->phase = (gpc->phase + 1) % READING_INTERVAL;
    bool due = gpc->phase == READING_INTERVAL - READING_LIMIT || ended_grids(&gpc->distributor);
    if (due && !gpc->counters.unanswered) begin_reading(gpc);
    if (gpc->phase == 0 && !check_progress(gpc)) return false;
  }
  return true;
}

static void describe_warps(gpc_t *gpc) {
  for (int cycle = 0; cycle < WATCHED_CYCLES; cycle++)
    if (!tick(gpc, WS_CYCLE_WATCHED)) return;
  ws_explain_waits(gpc->session, gpc->sms.seen);
}

static void abandon(void *self) {
  gpc_t *gpc = self;
  ws_failure_e failure = gpc->session->failure.kind;
  if (gpc->needs_reset || !gpc->distributor.grid_count) return; // no launch had started
  gpc->needs_reset = true;
  if (failure == WS_FAILURE_MISMATCH || failure == WS_FAILURE_ASSERTION) return;
  if (read_counters(gpc) && ws_is_hang(failure)) describe_warps(gpc);
}

const ws_engine_ops_t ws_gpc_engine = {create, destroy, note_write, start, run, abandon};
