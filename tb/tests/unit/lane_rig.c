// All units have one depth here, so a result is due that many cycles after its last step.
#include "tb/tests/unit/lane_rig.h"

#include <inttypes.h>

#include "tb/tests/unit/bench.h"

enum { LANES = 4, DEPTH = 8, RING = 16 };

// Neighbouring cases of one instruction.
typedef struct {
  uint8_t opcode, count;
  uint32_t mods, ps, pred;
  uint64_t source[LANES][WS_SOURCES], value[LANES];
} beat_case_t;

static beat_case_t filling;
static struct {
  beat_case_t beat;
  uint32_t index;
} due[RING]; // by cycle
static uint32_t now;

static void explain(void) {
  const beat_case_t *beat = &due[now % RING].beat;
  for (int l = 0; l < beat->count; l++)
    fprintf(stderr, "lane %d: %s with modifiers %08x of %" PRIx64 ", %" PRIx64 ", %" PRIx64 "\n", l,
            ws_isa_info(beat->opcode)->name, beat->mods, beat->source[l][0], beat->source[l][1],
            beat->source[l][2]);
}

static void end_cycle(bool valid) {
  beat_case_t *beat = &due[now % RING].beat;
  DRIVE("uop_i", valid);
  EXPECT_AS("result_o.valid", beat->count > 0);
  if (beat->count) {
    lanes_t words;
    for (int l = 0; l < LANES; l++)
      words.lane[l] = (uint32_t)(beat->value[l] >> 32 * due[now % RING].index);
    EXPECT("result_o", beat->pred);
    EXPECT_LANES("result_data_o", &words, ws_low_bits(beat->count));
  }
  ws_bench_cycle();
  beat->count = 0;
  now++;
}

static void dispatch(void) {
  static const char *const sources[] = {"operands_i[0]", "operands_i[1]", "operands_i[2]"};
  const beat_case_t *b = &filling;
  ws_sizes_t sizes = ws_isa_sizes(b->opcode, b->mods);
  uint32_t steps = sizes.s[0] > 1 || sizes.s[1] > 1 || sizes.s[2] > 1 ? 2 : 1;
  uint32_t unit = ws_isa_info(b->opcode)->unit, active = ws_low_bits(b->count), results = sizes.d;
  for (uint32_t step = 0; step < steps; step++) {
    bool last_step = step + 1 == steps;
    DRIVE("uop_i", b->opcode, b->mods, b->ps, unit, active, results, step, last_step);
    for (int s = 0; s < WS_SOURCES; s++) {
      lanes_t words;
      for (int l = 0; l < LANES; l++) words.lane[l] = (uint32_t)(b->source[l][s] >> 32 * step);
      DRIVE_LANES(sources[s], &words, active);
    }
    for (uint32_t index = 0; last_step && index < (results > 1 ? 2 : 1); index++) {
      due[(now + DEPTH + index) % RING].beat = *b;
      due[(now + DEPTH + index) % RING].index = index;
    }
    end_cycle(true);
  }
  if (results > 1) end_cycle(false);
  filling = (beat_case_t){0};
}

void ws_lane_rig_check(uint8_t opcode, uint32_t mods, const uint64_t source[WS_SOURCES], bool ps,
                       ws_lane_result_t expected) {
  beat_case_t *b = &filling;
  if (b->count == LANES || (b->count && (b->opcode != opcode || b->mods != mods))) dispatch();
  b->opcode = opcode;
  b->mods = mods;
  b->ps |= (uint32_t)ps << b->count;
  b->pred |= (uint32_t)expected.pred << b->count;
  for (int s = 0; s < WS_SOURCES; s++) b->source[b->count][s] = source[s];
  b->value[b->count++] = expected.value;
}

void ws_lane_rig_flush(void) {
  if (filling.count) dispatch();
  for (int cycle = 0; cycle < RING; cycle++) end_cycle(false);
}

// The frame's first run.
static void name_every_signal(const ws_config_t *c) {
  (void)c;
  for (int l = 0; l < LANES; l++)
    ws_lane_rig_check(WS_OP_MOV, 0, (uint64_t[WS_SOURCES]){0}, false, (ws_lane_result_t){0});
  ws_lane_rig_flush();
}

void ws_lane_rig_open(void) {
  static const ws_bench_t bench = {"lane_units", "", true, name_every_signal, explain};
  ws_config_t c = ws_config_default();
  c.lanes = c.int_lanes = c.fp32_lanes = c.half_lanes = c.fp64_lanes = c.sfu_lanes = LANES;
  c.int_depth = c.fp32_depth = c.half_depth = c.fp64_depth = c.sfu_depth = DEPTH;
  ws_bench_build(&bench, 1, &c);
  ws_bench_start(0, UINT64_MAX);
  ws_bench_cycle();
}
