#include "sim/report/verdict.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "sim/common/status.h"
#include "sim/report/chains.h"
#include "tb/trace/profile.h"

// Findings are ranked in tiers, and within one by their share of the time.
enum { MINOR_FLAW, HARDWARE_LIMIT, WAITING, TOO_FEW_WARPS, MAJOR_FLAW };

enum { WORD_SECTORS = WS_WARP_SIZE * 4 / WS_SECTOR_BYTES }; // of a warp that takes a word each

static const double WASTEFUL = 0.25;                     // of the sectors, passes or threads
static const double MINOR_COST = 0.08, MAJOR_COST = 0.2; // of the time
static const double NOTABLE_STALL = 0.25;                // of the warps' cycles
static const double FEW_WARPS = 0.5;                     // of the SM's slots
static const double CHAIN_WAITS = 1.25;                  // cycles for each instruction

#define FIGURE(name) ws_bit(WS_FIGURE_##name)
#define STALLED_AT(name) ws_bit(WS_STALL_##name)
#define AWAITED (FIGURE(AWAITED_LONG) | FIGURE(AWAITED_SHORT) | FIGURE(AWAITED_MATH))

static const struct {
  const char *key, *title, *advice;
} causes[] = {
#define CAUSE(name, key, title, advice) {key, title, advice},
#include "sim/report/causes.def"
};

const char *ws_cause_key(ws_cause_e cause) { return causes[cause].key; }
const char *ws_cause_title(ws_cause_e cause) { return causes[cause].title; }
const char *ws_cause_advice(ws_cause_e cause) { return causes[cause].advice; }

const ws_finding_t *ws_verdict_find(const ws_verdict_t *verdict, ws_cause_e cause) {
  for (uint32_t i = 0; i < verdict->count; i++)
    if (verdict->findings[i].cause == cause) return &verdict->findings[i];
  return NULL;
}

WS_PRINTF(5)
static void find(ws_verdict_t *v, ws_cause_e cause, double rank, uint32_t figures,
                 const char *format, ...) {
  ws_finding_t *place = &v->findings[v->count++];
  for (; place > v->findings && place[-1].rank < rank; place--) *place = place[-1];
  *place = (ws_finding_t){.cause = cause, .rank = rank, .figures = figures};
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(place->evidence, sizeof place->evidence, format, arguments);
  va_end(arguments);
}

// ---- Flaws: work that is wasted. A cost is the waste, times the share of time that it touches.

static double flaw_rank(double cost) {
  return (cost >= MAJOR_COST ? MAJOR_FLAW : MINOR_FLAW) + fmin(cost, 1);
}

static double waits_for_memory(const ws_metrics_t *m) {
  return m->stalled[WS_STALL_LONG_SCOREBOARD] + m->stalled[WS_STALL_MEMORY_PIPE] +
         m->stalled[WS_STALL_DRAIN];
}

static double all_sectors(const ws_metrics_t *m) {
  return m->global_sectors + WS_COUNT(m, ATOMIC_SECTORS) + WS_COUNT(m, LOCAL_SECTORS);
}

// The share of the time that depends on these sectors of global or local memory.
static double time_in_memory(const ws_metrics_t *m, double sectors) {
  double shared = ws_ratio(WS_COUNT(m, SHARED_PASSES), WS_COUNT(m, PASSES));
  double time = waits_for_memory(m) - shared * m->stalled[WS_STALL_MEMORY_PIPE];
  time = fmax(time, (1 - shared) * m->busy[WS_UNIT_MEMORY]);
  for (int part = WS_PART_PORT; part < WS_CHIP_PARTS; part++) time = fmax(time, m->busy[part]);
  return time * ws_ratio(sectors, all_sectors(m));
}

static double time_in_instructions(const ws_metrics_t *m) {
  return fmax(m->busy[WS_PART_ISSUE], 1 - waits_for_memory(m) - m->stalled[WS_STALL_BARRIER]);
}

static void check_coalescing(ws_verdict_t *v, const ws_metrics_t *m) {
  double cost = time_in_memory(m, WS_COUNT(m, EXCESS_SECTORS));
  double each = ws_ratio(m->global_sectors, m->global_requests);
  if (m->excess_share < WASTEFUL || cost < MINOR_COST) return;
  find(v, WS_CAUSE_UNCOALESCED, flaw_rank(cost), FIGURE(EXCESS_SECTORS),
       "a request touches %.1f sectors on average, where %.1f would do", each,
       each * (1 - m->excess_share));
}

// The counters do not give an atomic's width, so this allows for the widest.
static void check_atomics(ws_verdict_t *v, const ws_metrics_t *m) {
  double sectors = WS_COUNT(m, ATOMIC_SECTORS);
  double each = ws_ratio(sectors, WS_COUNT(m, GLOBAL_ATOMICS));
  double cost = time_in_memory(m, sectors) * (1 - ws_ratio(WORD_SECTORS, each));
  if (each <= fmax(4 * WORD_SECTORS, ws_beats(m->chip.config)) || cost < MINOR_COST) return;
  find(v, WS_CAUSE_ATOMICS, flaw_rank(cost), FIGURE(ATOMIC_SECTORS),
       "a warp's atomic makes %.1f requests on average, where neighbouring words make %d", each,
       WORD_SECTORS);
}

// No counter is the constants' own. They get what the other accesses cannot have taken.
static void check_constants(ws_verdict_t *v, const ws_metrics_t *m) {
  double beats = ws_beats(m->chip.config);
  double requests = m->global_requests + WS_COUNT(m, GLOBAL_ATOMICS) + m->local_requests;
  double reads = WS_COUNT(m, MEMORY_INSTRUCTIONS) - requests - WS_COUNT(m, SHARED_REQUESTS);
  double passes =
      WS_COUNT(m, PASSES) - WS_COUNT(m, SHARED_PASSES) -
      fmax(all_sectors(m) * WS_SECTOR_BYTES / ws_port_bytes(m->chip.config), requests * beats);
  double cost = fmax(m->busy[WS_UNIT_MEMORY], waits_for_memory(m)) *
                ws_ratio(passes - reads * beats, WS_COUNT(m, PASSES));
  if (ws_ratio(passes, reads) < 2 * beats || cost < MINOR_COST || !ws_indexes_constants(m->launch))
    return;
  find(v, WS_CAUSE_CONSTANTS, flaw_rank(cost), FIGURE(OTHER_PASSES),
       "a read takes about %.0f passes on average, where %.0f would do", passes / reads, beats);
}

static void check_banks(ws_verdict_t *v, const ws_metrics_t *m) {
  double time = fmax(m->busy[WS_UNIT_MEMORY],
                     m->stalled[WS_STALL_SHORT_SCOREBOARD] + m->stalled[WS_STALL_MEMORY_PIPE]);
  double cost = time * ws_ratio(WS_COUNT(m, SHARED_CONFLICTS), WS_COUNT(m, PASSES));
  double each = ws_ratio(WS_COUNT(m, SHARED_PASSES), WS_COUNT(m, SHARED_REQUESTS));
  if (m->conflict_share < WASTEFUL || cost < MINOR_COST) return;
  find(v, WS_CAUSE_BANK_CONFLICTS, flaw_rank(cost), FIGURE(CONFLICTS),
       "an access takes %.1f passes on average, where %.1f would do", each,
       each * (1 - m->conflict_share));
}

static void check_divergence(ws_verdict_t *v, const ws_metrics_t *m) {
  double cost = m->diverged_share * time_in_instructions(m);
  if (m->diverged_share < WASTEFUL || cost < MINOR_COST) return;
  find(v, WS_CAUSE_DIVERGENCE, flaw_rank(cost), FIGURE(IDLE_THREADS),
       "an instruction runs for %.1f of its warp's %.0f threads on average", m->path_threads,
       ws_ratio(m->block_threads, m->block_warps));
}

// Empty lanes cost time once the instructions are what limits, or blocks wait for a place.
static void check_block_size(ws_verdict_t *v, const ws_metrics_t *m) {
  double empty = 1 - ws_ratio(m->block_threads, m->block_warps * WS_WARP_SIZE);
  if (empty < WASTEFUL) return;
  bool costly = m->bound == WS_BOUND_COMPUTE || (m->bound == WS_BOUND_LATENCY && m->waves > 1);
  find(v, WS_CAUSE_PARTIAL_WARPS, costly ? flaw_rank(empty) : empty, 0,
       "blocks of %u leave %.0f%% of the lanes empty", m->block_threads, 100 * empty);
}

static void check_spills(ws_verdict_t *v, const ws_metrics_t *m) {
  double cost = fmax(m->local_share, time_in_memory(m, WS_COUNT(m, LOCAL_SECTORS)));
  const ws_symbol_t *symbol = ws_kernel_symbol(m->launch);
  uint32_t spilled = symbol ? symbol->kernel.spill_bytes : 0;
  if (cost < MINOR_COST) return;
  find(v, WS_CAUSE_SPILLS, flaw_rank(cost), FIGURE(LOCAL_REQUESTS),
       "%.0f%% of its instructions load or store there; each thread has %u bytes of %s",
       100 * m->local_share, spilled ? spilled : m->launch->local_bytes,
       spilled ? "spilled registers" : "arrays and stack");
}

// ---- Waiting, which matters only while no part is busy ----

static void check_stall(ws_verdict_t *v, ws_cause_e cause, double share, uint32_t figures,
                        const char *doing) {
  if (share >= NOTABLE_STALL)
    find(v, cause, WAITING + share, figures, "warps spend %.0f%% of their cycles %s", 100 * share,
         doing);
}

static void check_stalls(ws_verdict_t *v, const ws_metrics_t *m) {
  const double *stalled = m->stalled;
  double in_registers = WS_COUNT(m, SFU_INSTRUCTIONS) + WS_COUNT(m, SHUFFLE_INSTRUCTIONS);
  double of_units = stalled[WS_STALL_SHORT_SCOREBOARD] *
                    ws_ratio(in_registers, in_registers + WS_COUNT(m, SHARED_REQUESTS));
  double math = stalled[WS_STALL_WAIT] + of_units;
  double memory = waits_for_memory(m) + stalled[WS_STALL_SHORT_SCOREBOARD] - of_units;
  uint32_t loads = FIGURE(AWAITED_LONG) | FIGURE(AWAITED_SHORT);

  if (memory > math && memory >= NOTABLE_STALL && ws_chases_pointers(m->launch)) {
    check_stall(v, WS_CAUSE_DEPENDENT_CHAIN, memory, loads,
                "waiting for loads, whose addresses come from the loads before them");
  } else {
    // A short loop waits as much for its own counter as for a chain, so there the code must tell.
    if (math >= CHAIN_WAITS * stalled[WS_STALL_SELECTED] || ws_loops_on_a_chain(m->launch))
      check_stall(v, WS_CAUSE_DEPENDENT_CHAIN, math,
                  of_units > math / 2 ? FIGURE(AWAITED_SHORT) : FIGURE(AWAITED_MATH),
                  "waiting for the results of arithmetic");
    check_stall(v, WS_CAUSE_MEMORY_LATENCY, memory, loads | STALLED_AT(MEMORY_PIPE),
                "waiting for memory");
  }
  check_stall(v, WS_CAUSE_BARRIERS, stalled[WS_STALL_BARRIER], STALLED_AT(BARRIER),
              "waiting for each other");
  check_stall(v, WS_CAUSE_BRANCHES, stalled[WS_STALL_BRANCH], STALLED_AT(BRANCH),
              "waiting for their next path");
  check_stall(v, WS_CAUSE_FETCH, stalled[WS_STALL_NO_INSTRUCTION] + stalled[WS_STALL_CONSTANT],
              STALLED_AT(NO_INSTRUCTION) | STALLED_AT(CONSTANT), "waiting for them");
}

static void check_grid(ws_verdict_t *v, const ws_metrics_t *m, double rank) {
  find(v, WS_CAUSE_LOW_OCCUPANCY, rank, AWAITED,
       "the grid is too small, with %" PRIu64 " warp%s for the chip's %u slots",
       m->blocks * m->block_warps, m->blocks * m->block_warps == 1 ? "" : "s",
       m->sm_warps * m->chip.sms);
}

// More warps would hide any wait. But where the program has simply not asked for more, and the wait
// is a chain that it could break, the chain is the news.
static void check_occupancy(ws_verdict_t *v, const ws_metrics_t *m) {
  const ws_finding_t *chain = ws_verdict_find(v, WS_CAUSE_DEPENDENT_CHAIN), *top = v->findings;
  while (top < v->findings + v->count && top->rank >= MAJOR_FLAW) top++;
  double rank = chain && chain == top ? WAITING : TOO_FEW_WARPS;
  bool waits = m->bound == WS_BOUND_LATENCY;
  if (waits && m->waves > 1 && m->allowed_occupancy < FEW_WARPS)
    find(v, WS_CAUSE_LOW_OCCUPANCY, TOO_FEW_WARPS, AWAITED,
         "an SM runs out of %s with %u of its %u warps resident",
         ws_resource_name(m->residency.limit), m->residency.blocks * m->block_warps, m->sm_warps);
  else if (waits && m->possible_occupancy < FEW_WARPS)
    check_grid(v, m, rank);
  else if ((double)m->blocks <= (1 - WASTEFUL) * m->chip.sms)
    find(v, WS_CAUSE_LOW_OCCUPANCY, rank, 0,
         "the grid has blocks for only %" PRIu64 " of the %u SMs", m->blocks, m->chip.sms);
}

// Launches that overlap share their SMs' cycles, so these ratios then say nothing.
static void check_evenness(ws_verdict_t *v, const ws_metrics_t *m) {
  if (m->launch->overlapped || m->launch->cut_short) return;
  double warps = ws_ratio(m->occupancy, m->possible_occupancy);
  if (m->blocks >= m->chip.sms && m->chip.sms > 1 && m->active_sms < 0.5)
    find(v, WS_CAUSE_UNEVEN_WORK, WAITING + 1 - m->active_sms, 0,
         "an SM has a block for only %.0f%% of the time", 100 * m->active_sms);
  else if (m->bound == WS_BOUND_LATENCY && warps < 0.5)
    find(v, WS_CAUSE_UNEVEN_WORK, WAITING + 1 - warps, 0,
         "an SM holds %.1f warps on average, of the %u that it could", m->occupancy * m->sm_warps,
         m->resident_blocks * m->block_warps);
}

// ---- The bound itself ----

static void check_bound(ws_verdict_t *v, const ws_metrics_t *m) {
  const char *part = ws_chip_part_name(m->busiest);
  double busy = 100 * m->busy[m->busiest];
  uint32_t moved = FIGURE(GLOBAL_SECTORS) | FIGURE(LOCAL_REQUESTS);
  if ((int)m->busiest == WS_UNIT_MEMORY)
    moved = FIGURE(GLOBAL_REQUESTS) | FIGURE(LOCAL_REQUESTS) | FIGURE(SHARED_PASSES);
  if (m->bound == WS_BOUND_COMPUTE)
    find(v, WS_CAUSE_COMPUTE, HARDWARE_LIMIT, FIGURE(EXECUTED), "the %s is %.0f%% busy", part,
         busy);
  else if (m->bound == WS_BOUND_BANDWIDTH)
    find(v, WS_CAUSE_BANDWIDTH, HARDWARE_LIMIT, moved, "the %s is %.0f%% busy", part, busy);
  else if (!v->count || v->findings[0].rank < HARDWARE_LIMIT)
    find(v, WS_CAUSE_LATENCY, HARDWARE_LIMIT, AWAITED,
         "the busiest part, the %s, is only %.0f%% busy", part, busy);
}

ws_verdict_t ws_judge(const ws_metrics_t *m) {
  ws_verdict_t verdict = {.count = 0}, *v = &verdict;
  if (!m->timed) return verdict;
  check_coalescing(v, m);
  check_atomics(v, m);
  check_constants(v, m);
  check_banks(v, m);
  check_divergence(v, m);
  check_block_size(v, m);
  check_spills(v, m);
  if (m->bound == WS_BOUND_LATENCY) check_stalls(v, m);
  check_occupancy(v, m);
  check_evenness(v, m);
  check_bound(v, m);
  return verdict;
}
