// The links inside a partition: the twin of rtl/pkg/ws_partition_pkg.sv, which describes each
// field.
#ifndef WS_PARTITION_PKG_H
#define WS_PARTITION_PKG_H

#include "cmodel/pkg/ws_lanes.h"

enum { WS_LANE_UNITS = WS_UNIT_WARP, WS_MOST_SLOTS = WS_SOURCES + 2 };

#define WS_EACH_SOURCE(s) _Pragma("GCC unroll 3") for (uint32_t s = 0; s < WS_SOURCES; s++)

typedef uint32_t unit_mask_t, entry_mask_t;
typedef uint8_t bank_t, collector_entry_t, slot_mask_t, pred_mask_t, barrier_t;
typedef uint16_t row_t, votes_t;

// ---- Lane units ----

// Of one of the five. A table of places spares the host a branch that it could not predict.
static inline uint32_t ws_unit_setting(const ws_config_t *c, const uint16_t *places,
                                       uint32_t unit) {
  return *(const uint32_t *)((const char *)c + places[unit]);
}

#define WS_UNIT_PLACES(what)                                                                       \
  {                                                                                                \
    offsetof(ws_config_t, int_##what), offsetof(ws_config_t, fp32_##what),                         \
        offsetof(ws_config_t, half_##what), offsetof(ws_config_t, fp64_##what),                    \
        offsetof(ws_config_t, sfu_##what)                                                          \
  }

static inline uint32_t ws_unit_lanes(const ws_config_t *c, uint32_t unit) {
  static const uint16_t places[WS_LANE_UNITS] = WS_UNIT_PLACES(lanes);
  return unit < WS_LANE_UNITS ? ws_unit_setting(c, places, unit) : c->lanes;
}

// The cycles that a unit, which must be present, takes over the lanes of one beat.
static inline uint32_t ws_unit_passes(const ws_config_t *c, uint32_t unit) {
  return ws_div_pow2(c->lanes, ws_unit_lanes(c, unit));
}

// For each of these units, those that cannot start while it is at work.
static inline unit_mask_t ws_unit_rivals(const ws_config_t *c, unit_mask_t units) {
  unit_mask_t sharing = ws_bit(WS_UNIT_INT) | ws_bit(WS_UNIT_FP32);
  return c->shared_lanes && units & sharing ? units | sharing : units;
}

static inline uint32_t ws_unit_latency(const ws_config_t *c, uint32_t unit) {
  static const uint16_t places[WS_LANE_UNITS] = WS_UNIT_PLACES(depth);
  return ws_unit_setting(c, places, unit) + ws_unit_passes(c, unit) - 1;
}

// A countdown for each unit, and the mask of those still counting.
typedef struct {
  unit_mask_t resting;
  uint8_t rest_q[WS_UNIT_COUNT];
} ws_rests_t;

static inline void ws_rests_tick(ws_rests_t *m) {
  for (unit_mask_t units = m->resting; units; units &= units - 1)
    if (--m->rest_q[ws_lowest(units)] == 0) m->resting &= ~ws_bit(ws_lowest(units));
}

// After the tick: the unit rests for this many cycles.
static inline void ws_rests_start(ws_rests_t *m, uint8_t unit, uint32_t cycles) {
  m->rest_q[unit] = (uint8_t)cycles;
  m->resting |= ws_bit(unit);
}

// ---- Registers ----

typedef struct {
  phys_reg_t first;
  uint8_t size;
} group_t;

static inline bool ws_overlap(group_t a, group_t b) {
  return (a.first < b.first + b.size) & (b.first < a.first + a.size) & (a.size != 0) &
         (b.size != 0);
}

static inline bank_t ws_bank_of(const ws_config_t *c, phys_reg_t reg, beat_t beat) {
  return (bank_t)(((uint32_t)reg ^ beat) & (c->banks - 1));
}

static inline row_t ws_row_of(const ws_config_t *c, phys_reg_t reg, beat_t beat) {
  return (row_t)(ws_div_pow2(reg, c->banks) * ws_beats(c) + beat);
}

// ---- Front end ----

// The PC of a byte address, and the one after a PC.
static inline pc_t ws_pc_of(uint32_t address) {
  return (address & ws_low_bits(WS_PC_BITS)) / WS_INSN_BYTES;
}
static inline pc_t ws_next_pc(pc_t pc) { return ws_pc_of((pc + 1) * WS_INSN_BYTES); }

typedef struct {
  warp_mask_t over[3];
} room_t;

typedef enum {
  WARP_IDLE,
  WARP_RUNNING,
  WARP_REDIRECTING,
  WARP_AT_BARRIER,
  WARP_STUCK,
  WARP_ENDING
} warp_state_e;

typedef struct {
  phys_reg_t reg_base;
  const_base_t const_base[2];
} context_t;

typedef struct {
  bool valid;
  warp_t warp;
  pc_t pc;
} lookup_t;

typedef struct {
  bool fence, hold, ordered;
} ordering_t;

typedef struct {
  pc_t pc;
  uint8_t opcode, unit;
  uint32_t mods, imm;
  uint8_t imm_kind, imm_source, imm_size;
  group_t rd;
  uint8_t results;
  group_t rs[WS_SOURCES], re;
  bool has_e;
  uint8_t last_step;
  pred_t guard, ps, pq, pd;
  bool guard_not, ps_not, tracked;
} instr_t;

typedef struct {
  bool valid;
  instr_t instr;
} rider_t;

typedef struct {
  bool valid;
  warp_t warp;
  ordering_t ordering;
  instr_t instr;
  rider_t rider;
} decoded_t;

typedef struct {
  entry_t entry, rider_entry;
  entry_mask_t waits;
} hazards_t;

typedef struct {
  entry_mask_t long_latency, short_latency;
} latencies_t;

typedef struct {
  _Alignas(4) bool valid;
  warp_t warp;
  entry_t entry;
} wake_t;

// The RTL's head_t of every warp, with each flag as a mask of warps.
typedef struct {
  warp_mask_t ready, on_long, on_short;
  warp_mask_t filled; // not `empty`, so that zero is the state after reset
  warp_mask_t spare;  // fills ws_ibuffer_t's vector of flags
  warp_mask_t ordered, paired;
  warp_mask_t of_unit[WS_UNIT_COUNT]; // follows `unit`
  uint8_t unit[WS_MAX(warps)];
  pred_mask_t guards[WS_MAX(warps)];
} heads_t;

typedef struct {
  bool valid;
  warp_t warp;
} issue_t;

// ---- Operand collection ----

static inline uint32_t ws_slots(const ws_config_t *c) {
  return c->dual_issue ? WS_MOST_SLOTS : WS_SOURCES;
}

typedef enum { FROM_ZERO, FROM_BANK, FROM_REUSE, FROM_IMM } origin_e;

typedef struct {
  uint8_t origin;
  slot_mask_t serves;
  phys_reg_t number;
} source_t;

typedef struct {
  _Alignas(32) bool valid;
  beat_t beat;
  source_t slot[WS_MOST_SLOTS];
} reads_t;

typedef struct {
  bool valid;
  collector_entry_t entry;
  slot_mask_t slots;
  row_t row;
} grant_t;

// ---- Writeback ----

typedef enum { BY_LANES, BY_MEMORY, BY_TENSOR, BY_WARP, BY_CONTROL, WS_WRITERS } writer_e;

typedef struct {
  lane_mask_t lanes;
  row_t row;
  uint8_t writer;
} bank_write_t;

typedef struct {
  lane_mask_t lanes;
  warp_t warp;
  pred_t pd;
  beat_t beat;
  lane_mask_t value;
} pred_write_t;

static inline result_t ws_result_for(const ws_config_t *c, ticket_t ticket, beat_t beat,
                                     lane_mask_t active) {
  return (result_t){.valid = true,
                    .last = beat == ws_beats(c) - 1,
                    .ticket = ticket,
                    .beat = beat,
                    .active = active};
}

// ---- Control ----

typedef struct {
  bool valid;
  warp_t warp;
  warp_state_e state;
  pc_t pc;
  thread_mask_t path;
} redirect_t;

typedef struct {
  barrier_t barrier;
  uint8_t expected, votes;
  bool waits, cluster;
} bar_t;

typedef struct {
  bool valid, ended;
  warp_t warp;
  bar_t bar;
} arrival_t;

typedef struct {
  warp_mask_t warps;
  votes_t votes;
} resume_t;

typedef struct {
  uint8_t z;
  uint16_t y, x;
} tid_t;

// ---- For the counters ----

typedef enum {
#define STALL(name, ...) WS_STALL_##name,
#include "cmodel/sm/stalls.def"
  WS_STALLS
} ws_stall_e;

typedef struct {
  bool uop, last, rider;
  uint8_t unit, enabled, flops;
} work_t;

static inline work_t ws_work_of(const uop_t *uop, const uop_t *rider) {
  static const uint8_t flops[UINT8_MAX + 1] = {
      [WS_OP_FADD] = 1, [WS_OP_FMUL] = 1,  [WS_OP_DADD] = 1,  [WS_OP_DMUL] = 1, [WS_OP_FFMA] = 2,
      [WS_OP_DFMA] = 2, [WS_OP_HADD2] = 2, [WS_OP_HMUL2] = 2, [WS_OP_HFMA2] = 4};
  if (!uop->valid) return (work_t){0};
  work_t work = {.uop = true, .last = uop->last, .rider = rider->valid, .unit = uop->unit};
  if (!uop->last_step) return work;
  work.enabled = (uint8_t)ws_count_ones(uop->active);
  work.flops = (uint8_t)(work.enabled * flops[uop->opcode]);
  if (rider->valid) work.enabled = (uint8_t)(work.enabled + ws_count_ones(rider->active));
  return work;
}

typedef struct {
  warp_mask_t resident, stalled[WS_STALLS];
  work_t work;
  uint8_t issued, threads, reuse_hits;
  bool branch, divergent, bank_conflict, l0_miss, tensor_busy;
} partition_events_t;

#endif
