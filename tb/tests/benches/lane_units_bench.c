// Plays the collector for ws_lane_units: random instructions, dispatched as densely as the unit's
// contract allows, with random gaps. The twin gets the same inputs, and must give the same outputs.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cmodel/exec/ws_lane_units.h"
#include "tb/tests/support/lane_cases.h"

// Called by lane_units_bench.sv.
void bench_start(const uint32_t *settings);
void bench_check(const uint32_t *result, const uint32_t *data);
uint8_t bench_drive(uint32_t *uop, uint32_t *operands);

enum { LANES_TO_CHECK = 250000, HISTORY = 64 };

typedef struct {
  uop_t uop;
  uint64_t source[WS_WARP_SIZE][WS_SOURCES];
} beat_case_t;

static ws_config_t config;
static ws_lane_units_t twin;
static ws_cases_t cases = {1};
static uint64_t cycle, lanes_checked;

static uop_t driven; // what the RTL has on its inputs
static operands_t driven_operands;
static beat_case_t next;             // the step that waits to be dispatched
static beat_case_t history[HISTORY]; // by the ticket's rd, for the report
static uint64_t unit_free_at[WS_UNIT_WARP];
static uint64_t result_cycles; // bit n: a result is due n cycles from now

static uint8_t present_opcode(void) {
  for (;;) {
    const uint8_t opcode = ws_cases_opcode(&cases);
    const ws_unit_e unit = ws_isa_info(opcode)->unit;
    const bool absent = (unit == WS_UNIT_HALF && !config.half_lanes) ||
                        (unit == WS_UNIT_FP64 && !config.fp64_lanes);
    // The integer instructions are the most in number, and have the fewest corners.
    const bool passed_over = unit == WS_UNIT_INT && ws_cases_below(&cases, 2);
    if (!absent && !passed_over && opcode != WS_OP_LEPC) return opcode;
  }
}

static uint32_t random_lanes(void) {
  return (uint32_t)ws_cases_bits(&cases) & ws_low_bits(config.lanes);
}

// The units keep nothing from beat to beat, so each beat is of a new instruction. Often it is the
// same opcode again, to fill that unit's pipeline.
static void choose_beat(void) {
  const uint8_t opcode =
      next.uop.valid && ws_cases_below(&cases, 2) ? next.uop.opcode : present_opcode();
  const uint32_t mods = ws_cases_mods(&cases, opcode);
  const ws_sizes_t sizes = ws_isa_sizes(opcode, mods);
  const phys_reg_t serial = (phys_reg_t)((next.uop.ticket.rd + 1) % HISTORY);
  next.uop = (uop_t){.valid = true,
                     .unit = (uint8_t)ws_isa_info(opcode)->unit,
                     .opcode = opcode,
                     .mods = mods,
                     .ticket.rd = serial,
                     .results = sizes.d,
                     .last_step = sizes.s[0] < 2 && sizes.s[1] < 2 && sizes.s[2] < 2};
  next.uop.beat = (beat_t)ws_cases_below(&cases, ws_beats(&config));
  next.uop.last = next.uop.last_step && ws_cases_below(&cases, 2);
  next.uop.active = ws_cases_below(&cases, 4) ? ws_low_bits(config.lanes) : random_lanes();
  next.uop.ps = random_lanes();
  next.uop.pq = random_lanes();
  for (uint32_t lane = 0; lane < config.lanes; lane++)
    ws_cases_operands(&cases, opcode, mods, next.source[lane]);
  history[serial] = next;
}

// Takes the unit and the result's cycles for a last step, if they are free.
static bool reserve(const uop_t *uop) {
  const ws_unit_e unit = (ws_unit_e)uop->unit;
  const uint32_t passes = ws_unit_passes(&config, unit);
  const uint64_t wanted = (uop->results == 2 ? UINT64_C(3) : 1) << ws_unit_latency(&config, unit);
  if (cycle < unit_free_at[unit] || (result_cycles & wanted)) return false;
  unit_free_at[unit] = cycle + (passes > uop->results ? passes : uop->results);
  result_cycles |= wanted;
  return true;
}

// An idle cycle, or one for another unit, with the other inputs still changing.
static void drive_noise(void) {
  driven.valid = ws_cases_below(&cases, 2);
  if (driven.valid)
    driven.unit = (uint8_t)(WS_UNIT_WARP + ws_cases_below(&cases, WS_UNIT_COUNT - WS_UNIT_WARP));
  driven.step ^= 1;
  for (int s = 0; s < WS_SOURCES; s++)
    driven_operands.source[s].lane[ws_cases_below(&cases, config.lanes)] ^= UINT32_MAX;
}

static void drive_step(void) {
  driven = next.uop;
  for (uint32_t lane = 0; lane < config.lanes; lane++) {
    for (int s = 0; s < WS_SOURCES; s++)
      driven_operands.source[s].lane[lane] = (uint32_t)(next.source[lane][s] >> 32 * driven.step);
  }
  if (driven.last_step) {
    choose_beat();
  } else {
    next.uop.step = 1;
    next.uop.last_step = true;
    next.uop.last = ws_cases_below(&cases, 2);
  }
}

void bench_start(const uint32_t *settings) {
  uint32_t *const fields[] = {&config.lanes,      &config.int_lanes,  &config.int_depth,
                              &config.fp32_lanes, &config.fp32_depth, &config.half_lanes,
                              &config.half_depth, &config.fp64_lanes, &config.fp64_depth,
                              &config.sfu_lanes,  &config.sfu_depth};
  for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) *fields[i] = settings[i];
  choose_beat();
}

uint8_t bench_drive(uint32_t *uop, uint32_t *operands) {
  ws_lane_units_tick(&twin, &config, &driven, &driven_operands);
  cycle++;
  result_cycles >>= 1;
  if (ws_cases_below(&cases, 16) != 0 && (!next.uop.last_step || reserve(&next.uop))) {
    drive_step();
  } else {
    drive_noise();
  }
  const uint32_t words[] = {driven.valid,     driven.unit,    driven.opcode, driven.mods,
                            driven.ticket.rd, driven.results, driven.beat,   driven.step,
                            driven.last_step, driven.last,    driven.active, driven.ps,
                            driven.pq};
  memcpy(uop, words, sizeof words);
  for (size_t s = 0; s < WS_SOURCES; s++)
    memcpy(operands + s * config.lanes, driven_operands.source[s].lane,
           config.lanes * sizeof *operands);
  if (lanes_checked < ws_cases_count(LANES_TO_CHECK)) return true;
  printf("%" PRIu64 " lanes agree, over %" PRIu64 " cycles\n", lanes_checked, cycle);
  return false;
}

static void expect(const char *signal, uint32_t lane, uint32_t rtl, uint32_t model) {
  if (rtl == model) return;
  const beat_case_t *beat = &history[twin.result_o.ticket.rd];
  printf("cycle %" PRIu64 ": %s is %08x in the RTL, but %08x in the twin\n"
         "  %s with modifiers %08x, word %u of lane %u: a %016" PRIx64 ", b %016" PRIx64
         ", c %016" PRIx64 "\n",
         cycle, signal, rtl, model, ws_isa_info(beat->uop.opcode)->name, beat->uop.mods,
         twin.result_o.index, lane, beat->source[lane][0], beat->source[lane][1],
         beat->source[lane][2]);
  exit(EXIT_FAILURE);
}

void bench_check(const uint32_t *result, const uint32_t *data) {
  const result_t *expected = &twin.result_o;
  expect("valid", 0, result[0], expected->valid);
  expect("valid, by the collector's count,", 0, result[0], result_cycles & 1);
  if (!expected->valid) return;
  expect("last", 0, result[1], expected->last);
  expect("ticket.rd", 0, result[2], expected->ticket.rd);
  expect("index", 0, result[3], expected->index);
  expect("beat", 0, result[4], expected->beat);
  expect("active", 0, result[5], expected->active);
  for (uint32_t lane = 0; lane < config.lanes; lane++) {
    expect("pred", lane, ws_has(result[6], lane), ws_has(expected->pred, lane));
    if (ws_has(expected->active, lane))
      expect("data", lane, data[lane], twin.result_data_o.lane[lane]);
  }
  lanes_checked += ws_count_ones(expected->active);
}
