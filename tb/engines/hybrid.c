// A timed engine that leaves some work to func: whole launches, or all but a sample of a launch's
// blocks. One launch runs at a time.
//
// A sample is the launch's first blocks (tb/gpc/grid.c says how many). It pays for the start and
// for the tail, as the whole launch would, once. The instructions of the other blocks then cost
// what those of the sample did while the chip was full.
#include <stdlib.h>
#include <string.h>

#include "cmodel/util/alloc.h"
#include "tb/cores.h"
#include "tb/engines/team.h"

enum {
  INSTRUCTIONS = WS_DEVICE_COUNTER_WARP_INSTRUCTIONS,
  THREAD_INSTRUCTIONS = WS_DEVICE_COUNTER_THREAD_INSTRUCTIONS
};

typedef struct {
  uint64_t cycles, counters[WS_DEVICE_COUNTERS];
} tally_t;

typedef struct {
  ws_session_t *session;
  void *timed;
  uint32_t threads;
  ws_pool_t *pool; // made when it is first needed
  bool new_code;   // came with a launch that the timed engine did not see

  // Of the running launch.
  ws_team_t *team;     // NULL while the timed engine has it
  tally_t first, last; // readings of the sample, while the chip was full
  tally_t sample;      // when the team took over,
  uint64_t handover;   // which was in this cycle
  tally_t rate;        // what a stretch of the team's work counts as
} hybrid_t;

static void *create(ws_session_t *session) {
  void *timed = ws_gpc_engine.create(session);
  if (!timed) return NULL;
  hybrid_t *h = ws_alloc(1, sizeof *h);
  uint32_t asked = session->options.threads, cores = ws_host_cores();
  *h = (hybrid_t){session, timed, .threads = asked ? asked : cores};
  return h;
}

static void destroy(void *self) {
  hybrid_t *h = self;
  ws_gpc_engine.destroy(h->timed);
  ws_team_free(h->team);
  ws_pool_destroy(h->pool);
  free(h);
}

static void note_write(void *self, uint64_t address, uint64_t size) {
  ws_gpc_engine.note_write(((hybrid_t *)self)->timed, address, size);
}

static tally_t tally_of(const ws_launch_t *launch) {
  tally_t tally = {.cycles = launch->cycles};
  memcpy(tally.counters, launch->counters, sizeof tally.counters);
  return tally;
}

// ---- The part on func ----

static void hand_over(hybrid_t *h, tally_t rate) {
  ws_launch_t *launch = h->session->launch;
  if (!h->pool) h->pool = ws_pool_create(h->threads);
  h->team = ws_team_start(h->session, h->threads, launch->timed_blocks);
  h->sample = tally_of(launch);
  h->handover = h->session->totals.cycles;
  h->rate = rate;
  launch->done = false;
  launch->estimated = true;
  launch->timed_instructions = launch->counters[INSTRUCTIONS];
}

// Without a sample, every partition that has a warp issues in every cycle, as on func itself.
static tally_t ideal_rate(const ws_session_t *session) {
  const ws_launch_t *launch = session->launch;
  uint32_t threads = launch->block_dim[0] * launch->block_dim[1] * launch->block_dim[2];
  uint64_t blocks = ws_launch_blocks(launch), sms = session->options.sms;
  uint64_t warps =
      (threads + WS_WARP_SIZE - 1) / WS_WARP_SIZE * (blocks < UINT32_MAX ? blocks : UINT32_MAX);
  uint64_t partitions = (blocks < sms ? blocks : sms) * session->config.partitions;
  return (tally_t){1, .counters[INSTRUCTIONS] = warps < partitions ? warps : partitions};
}

static tally_t measured_rate(const hybrid_t *h) {
  tally_t rate = {.cycles = h->last.cycles - h->first.cycles};
  for (int i = 0; i < WS_DEVICE_COUNTERS; i++)
    rate.counters[i] = h->last.counters[i] - h->first.counters[i];
  return rate.counters[INSTRUCTIONS] ? rate : tally_of(h->session->launch);
}

static void extrapolate(hybrid_t *h) {
  ws_launch_t *launch = h->session->launch;
  ws_func_progress_t rest = ws_team_progress(h->team);
  double stretches = (double)rest.warp_instructions / (double)h->rate.counters[INSTRUCTIONS];
  for (int i = 0; i < WS_DEVICE_COUNTERS; i++)
    launch->counters[i] =
        h->sample.counters[i] + (uint64_t)(stretches * (double)h->rate.counters[i]);
  launch->counters[INSTRUCTIONS] = h->sample.counters[INSTRUCTIONS] + rest.warp_instructions;
  launch->counters[THREAD_INSTRUCTIONS] =
      h->sample.counters[THREAD_INSTRUCTIONS] + rest.thread_instructions;
  launch->blocks_started = launch->timed_blocks + rest.blocks_started;
  launch->blocks_ended = launch->timed_blocks + rest.blocks_ended;
  uint64_t cycles = (uint64_t)(stretches * (double)h->rate.cycles);
  launch->cycles = h->sample.cycles + cycles;
  h->session->totals.cycles = h->handover + cycles;
}

static void dismiss_team(hybrid_t *h) {
  ws_team_free(h->team);
  h->team = NULL;
}

static bool run_team(hybrid_t *h, uint64_t until) {
  ws_device_totals_t *totals = &h->session->totals;
  double per_cycle = (double)h->rate.counters[INSTRUCTIONS] / (double)h->rate.cycles;
  ws_func_status_e status = WS_FUNC_RUNNING;
  while (status == WS_FUNC_RUNNING && totals->cycles < until) {
    uint64_t cycles = until - totals->cycles < UINT32_MAX ? until - totals->cycles : UINT32_MAX;
    status = ws_team_run(h->team, h->pool, (uint64_t)((double)cycles * per_cycle));
    extrapolate(h);
  }
  totals->cpu_seconds += ws_pool_take_seconds(h->pool);
  // The team runs in large steps, so it may finish beyond the cycle limit.
  uint64_t limit = h->session->options.max_cycles;
  if (status == WS_FUNC_DONE && limit && totals->cycles > limit) status = WS_FUNC_RUNNING;
  h->session->launch->done = status == WS_FUNC_DONE;
  if (status == WS_FUNC_DONE) dismiss_team(h);
  return status == WS_FUNC_RUNNING || status == WS_FUNC_DONE;
}

// ---- The timed part ----

// The first reading ends the warm-up.
static bool run_sample(hybrid_t *h, uint64_t until) {
  ws_launch_t *launch = h->session->launch;
  const ws_device_totals_t *totals = &h->session->totals;
  while (!launch->done && totals->cycles < until) {
    uint64_t next = totals->cycles + WS_READING_INTERVAL -
                    (totals->cycles - launch->start_cycle) % WS_READING_INTERVAL;
    if (!ws_gpc_engine.run(h->timed, next < until ? next : until)) return false;
    if (totals->cycles != next || launch->draining) continue;
    h->last = tally_of(launch);
    if (!h->first.cycles) h->first = h->last;
  }
  if (launch->done && launch->timed_blocks < ws_launch_blocks(launch))
    hand_over(h, measured_rate(h));
  return true;
}

static bool start(void *self) {
  hybrid_t *h = self;
  ws_launch_t *launch = h->session->launch;
  h->first = h->last = (tally_t){0};
  launch->new_code |= h->new_code;
  h->new_code = launch->untimed && launch->new_code;
  if (launch->untimed) hand_over(h, ideal_rate(h->session));
  return launch->untimed || ws_gpc_engine.start(h->timed);
}

static bool run(void *self, uint64_t until) {
  hybrid_t *h = self;
  return h->team ? run_team(h, until) : run_sample(h, until);
}

static void abandon(void *self) {
  hybrid_t *h = self;
  if (!h->team) ws_gpc_engine.abandon(h->timed);
  if (h->team && ws_is_hang(h->session->failure.kind)) ws_team_describe_warps(h->team);
  dismiss_team(h);
}

const ws_engine_ops_t ws_hybrid_engine = {.create = create,
                                          .destroy = destroy,
                                          .note_write = note_write,
                                          .start = start,
                                          .run = run,
                                          .abandon = abandon};
