// The blocks whose twins the library offers. Each keeps a word for every port, beside its state.
#include "cmodel/arith/lane.h"
#include "cmodel/cells/ws_round_robin.h"
#include "cmodel/partition/ws_bank_arbiter.h"
#include "cmodel/partition/ws_policy.h"
#include "cmodel/util/alloc.h"
#include "sim/library/twin.h"

// The name is as for printf.
#define INPUT(member, most, ...)                                                                   \
  WS_APPEND(twin->ports, twin->port_count,                                                         \
            (ws_port_t){ws_format(__VA_ARGS__), &s->member, most, true})
#define OUTPUT(member, ...)                                                                        \
  WS_APPEND(twin->ports, twin->port_count,                                                         \
            (ws_port_t){ws_format(__VA_ARGS__), &s->member, 0, false})

// ---- round_robin ----

typedef struct {
  uint64_t request, taken, grant;
  ws_round_robin_t model;
} round_robin_t;

static void round_robin_ports(warpstep_twin_t *twin) {
  round_robin_t *s = twin->state;
  INPUT(request, UINT32_MAX, "request_i");
  INPUT(taken, 1, "taken_i");
  OUTPUT(grant, "grant_o");
}

static bool round_robin_eval(warpstep_twin_t *twin) {
  round_robin_t *s = twin->state;
  s->grant = ws_round_robin_eval(&s->model, (uint32_t)s->request);
  return true;
}

static void round_robin_tick(warpstep_twin_t *twin) {
  round_robin_t *s = twin->state;
  if (s->taken) ws_round_robin_tick(&s->model, (uint8_t)s->grant);
}

// ---- policy ----

typedef struct {
  uint64_t started, started_warp, eligible, taken, choice;
  warp_mask_t known; // the warps that have started, and so have an age
  ws_policy_t model;
} policy_t;

static void policy_ports(warpstep_twin_t *twin) {
  policy_t *s = twin->state;
  INPUT(started, 1, "started_i.valid");
  INPUT(started_warp, twin->config.warps - 1, "started_i.warp");
  INPUT(eligible, ws_low_bits(twin->config.warps), "eligible_i");
  INPUT(taken, 1, "taken_i");
  OUTPUT(choice, "choice_o");
}

static bool policy_eval(warpstep_twin_t *twin) {
  policy_t *s = twin->state;
  warp_mask_t eligible = (warp_mask_t)s->eligible;
  if (eligible & ~s->known)
    return ws_library_fail("warp %u is in eligible_i, but has never been in started_i",
                           ws_lowest(eligible & ~s->known));
  s->choice = eligible ? ws_bit(ws_policy_eval(&s->model, &twin->config, eligible)) : 0;
  return true;
}

static void policy_tick(warpstep_twin_t *twin) {
  policy_t *s = twin->state;
  issue_t taken = {s->taken && s->choice, s->choice ? ws_lowest((uint32_t)s->choice) : 0};
  ws_policy_tick(&s->model, &twin->config, (issue_t){s->started, (warp_t)s->started_warp}, taken);
  if (s->started) s->known |= ws_bit((uint32_t)s->started_warp);
}

// ---- bank_arbiter ----

typedef struct {
  uint64_t oldest, conflict;
  struct {
    uint64_t beat, number[WS_MOST_SLOTS], serves[WS_MOST_SLOTS], wanted, granted;
  } entry[WS_MAX(collector_entries)];
  struct {
    uint64_t valid, entry, slots, row;
  } grant[WS_MAX(banks)];
} arbiter_t;

static void arbiter_ports(warpstep_twin_t *twin) {
  arbiter_t *s = twin->state;
  const ws_config_t *c = &twin->config;
  uint32_t all_slots = ws_low_bits(ws_slots(c));
  for (uint32_t e = 0; e < c->collector_entries; e++) {
    INPUT(entry[e].beat, ws_beats(c) - 1, "reads_i[%u].beat", e);
    for (uint32_t i = 0; i < ws_slots(c); i++) {
      INPUT(entry[e].number[i], c->registers - 1, "reads_i[%u].slot[%u].number", e, i);
      INPUT(entry[e].serves[i], all_slots, "reads_i[%u].slot[%u].serves", e, i);
    }
    INPUT(entry[e].wanted, all_slots, "wanted_i[%u]", e);
    OUTPUT(entry[e].granted, "granted_o[%u]", e);
  }
  INPUT(oldest, c->collector_entries - 1, "oldest_i");
  for (uint32_t b = 0; b < c->banks; b++) {
    OUTPUT(grant[b].valid, "grant_o[%u].valid", b);
    OUTPUT(grant[b].entry, "grant_o[%u].entry", b);
    OUTPUT(grant[b].slots, "grant_o[%u].slots", b);
    OUTPUT(grant[b].row, "grant_o[%u].row", b);
  }
  OUTPUT(conflict, "conflict_o");
}

static bool arbiter_eval(warpstep_twin_t *twin) {
  arbiter_t *s = twin->state;
  const ws_config_t *c = &twin->config;
  reads_t reads[WS_MAX(collector_entries)] = {0};
  wanted_t wanted = {0};
  for (uint32_t e = 0; e < c->collector_entries; e++) {
    reads[e].beat = (beat_t)s->entry[e].beat;
    s->entry[e].granted = 0;
    for (uint32_t i = 0; i < ws_slots(c); i++) {
      source_t *source = &reads[e].slot[i];
      source->number = (phys_reg_t)s->entry[e].number[i];
      source->serves = (slot_mask_t)s->entry[e].serves[i];
      read_mask_t read = (s->entry[e].wanted >> i & 1) << (e * WS_ENTRY_READS + i);
      wanted.reads |= read;
      wanted.in_bank[ws_bank_of(c, source->number, reads[e].beat)] |= read;
    }
  }
  ws_bank_arbiter_t model;
  ws_bank_arbiter_eval(&model, c, reads, &wanted, (collector_entry_t)s->oldest);
  for (uint32_t b = 0; b < c->banks; b++) {
    grant_t grant = model.grant_o[b];
    s->grant[b].valid = grant.valid;
    s->grant[b].entry = grant.entry;
    s->grant[b].slots = grant.slots;
    s->grant[b].row = grant.row;
    s->entry[grant.entry].granted |= grant.slots;
  }
  s->conflict = model.conflict_o;
  return true;
}

// ---- lane ----

typedef struct {
  uint64_t opcode, mods, a, b, c, ps, pq, d, pd;
} lane_t;

static void lane_ports(warpstep_twin_t *twin) {
  lane_t *s = twin->state;
  INPUT(opcode, UINT8_MAX, "opcode_i");
  INPUT(mods, UINT32_MAX, "mods_i");
  INPUT(a, UINT64_MAX, "a_i");
  INPUT(b, UINT64_MAX, "b_i");
  INPUT(c, UINT64_MAX, "c_i");
  INPUT(ps, 1, "ps_i");
  INPUT(pq, 1, "pq_i");
  OUTPUT(d, "d_o");
  OUTPUT(pd, "pd_o");
}

static bool lane_eval(warpstep_twin_t *twin) {
  lane_t *s = twin->state;
  ws_insn_t insn = ws_isa_blank((ws_opcode_e)s->opcode);
  insn.mods = (uint32_t)s->mods;
  const char *problem = ws_isa_problem(&insn);
  if (!problem && ws_isa_info(insn.opcode)->unit >= WS_UNIT_WARP)
    problem = "it does not work lane by lane";
  if (problem)
    return ws_library_fail("opcode 0x%02x with mods 0x%x: %s", insn.opcode, insn.mods, problem);
  ws_lane_result_t result = ws_lane_execute(insn.opcode, insn.mods, s->a, s->b, s->c, s->ps, s->pq);
  s->d = result.value;
  s->pd = result.pred;
  return true;
}

const ws_block_t ws_blocks[] = {
    {"round_robin", sizeof(round_robin_t), round_robin_ports, round_robin_eval, round_robin_tick},
    {"policy", sizeof(policy_t), policy_ports, policy_eval, policy_tick},
    {"bank_arbiter", sizeof(arbiter_t), arbiter_ports, arbiter_eval, NULL},
    {"lane", sizeof(lane_t), lane_ports, lane_eval, NULL},
    {0},
};
