// Benches of the blocks that decide what issues.
#include "cmodel/partition/ws_scheduler.h"
#include "cmodel/partition/ws_scoreboard.h"
#include "tb/tests/unit/bench.h"

// Now and then a warp starts. Only those in `started` may be eligible.
static issue_t drive_start(const ws_config_t *c, warp_mask_t *started) {
  issue_t start = {ws_chance(10), BELOW(c->warps)};
  DRIVE("started_i", start.valid, start.warp);
  *started |= (uint32_t)start.valid << start.warp;
  return start;
}

void ws_bench_policy(const ws_config_t *c) {
  ws_policy_t m = {0};
  warp_mask_t started = 0;
  while (ws_bench_cycle()) {
    warp_mask_t eligible_i = started & ws_random_bits(32);
    bool taken_i = eligible_i && ws_chance(70);
    warp_t choice = eligible_i ? ws_policy_eval(&m, c, eligible_i) : 0;
    DRIVE("", eligible_i, taken_i);
    EXPECT_AS("choice_o", eligible_i ? ws_bit(choice) : 0);
    ws_policy_tick(&m, c, drive_start(c, &started), (issue_t){taken_i, choice});
  }
}

static heads_t drive_heads(const ws_config_t *c, warp_mask_t may_issue) {
  heads_t heads = {.ready = may_issue & ws_random_bits(32),
                   .ordered = ws_random_bits(c->warps) & ~ws_random_bits(c->warps),
                   .paired = c->dual_issue ? ws_random_bits(c->warps) : 0};
  for (uint32_t w = 0; w < c->warps; w++) {
    bool ready = ws_has(heads.ready, w), ordered = ws_has(heads.ordered, w);
    bool paired = ws_has(heads.paired, w);
    uint8_t unit = BELOW(paired ? WS_LANE_UNITS : WS_UNIT_COUNT);
    heads.unit[w] = unit = ws_unit_lanes(c, unit) ? unit : WS_UNIT_INT;
    heads.of_unit[unit] |= ws_bit(w);
    pred_mask_t guards = heads.guards[w] = (pred_mask_t)ws_bit(ws_below(8));
    DRIVE(ws_name("head_i[%u]", w), ready, unit, ordered, paired, guards);
  }
  return heads;
}

// The guard link is the twin's, and the bench plays what it tells the RTL.
static void drive_fresh(const ws_config_t *c, const ws_guard_link_t *link) {
  uint32_t fresh[WS_MAX(warps)] = {0};
  for (uint32_t pd = 0; pd < 8; pd++) {
    pred_mask_t guards[WS_MAX(warps)];
    memset(guards, (int)ws_bit(pd), sizeof guards);
    warp_mask_t waiting = ws_guard_link_waiting(link, guards);
    for (uint32_t w = 0; w < c->warps; w++) fresh[w] |= (uint32_t)ws_has(waiting, w) << pd;
  }
  for (uint32_t w = 0; w < c->warps; w++) DRIVE_AS(ws_name("fresh_i[%u]", w), fresh[w]);
}

void ws_bench_scheduler(const ws_config_t *c) {
  ws_scheduler_t m = {0};
  ws_guard_link_t link = {0};
  warp_mask_t started = 0;
  while (ws_bench_cycle()) {
    warp_mask_t may_issue = started;
    for (uint32_t w = 0; w < c->warps; w++)
      if (m.accesses_q[w] > 20) may_issue &= ~ws_bit(w); // the queues behind are full by then
    heads_t heads = drive_heads(c, may_issue);
    unit_mask_t room_i = ws_low_bits(WS_LANE_UNITS) | ws_random_bits(WS_UNIT_COUNT);
    uint8_t tensor_room_i = m.tensor_pending_q + BELOW(c->tensor_buffers + 1 - m.tensor_pending_q);
    bool tensor_took_i = m.tensor_pending_q && ws_chance(30);
    ready_t issue_rdy = {ws_chance(80)};
    issue_t ordered = {.warp = BELOW(c->warps)};
    ordered.valid = ws_has(m.unordered_o, ordered.warp);
    DRIVE("", room_i, tensor_room_i, tensor_took_i);
    DRIVE("issue_rdy_i", issue_rdy.ready);
    DRIVE("ordered_i", ordered.valid, ordered.warp);
    drive_fresh(c, &link);

    ws_scheduler_eval(&m, c, &heads, &link, room_i, tensor_room_i, issue_rdy);
    EXPECT("", m.issue_o.valid, m.paired_o, m.unordered_o);
    EXPECT("", m.eligible_o);
    if (heads.ready) EXPECT("", m.guarded_o, m.queueing_o);
    if (m.issue_o.valid) EXPECT("", m.issue_o.warp);

    ws_scheduler_tick(&m, c, drive_start(c, &started), tensor_took_i, ordered);
    ws_guard_link_tick(
        &link, c, &(pred_write_t){.lanes = ws_below(2), .warp = BELOW(c->warps), .pd = BELOW(7)});
  }
}

// From few of a warp's registers, some of which differ only in their highest bit.
static group_t random_group(void) {
  static const uint8_t sizes[] = {0, 0, 1, 1, 2, 4};
  uint8_t size = sizes[ws_below(sizeof sizes)];
  uint32_t first = ws_below(24) | ws_below(2) * 128;
  return (group_t){(phys_reg_t)(size ? first - first % size : first), size};
}

static pred_t random_predicate(void) { return ws_chance(70) ? WS_PT : BELOW(8); }

static instr_t drive_instr(const char *link, pred_t pd) {
  instr_t i = {.rd = random_group(), .re = random_group(), .pd = pd, .tracked = ws_chance(85)};
  i.guard = random_predicate();
  i.ps = random_predicate();
  i.pq = random_predicate();
  DRIVE(link, i.rd.first, i.rd.size, i.re.first, i.re.size, i.guard, i.ps, i.pq, i.pd, i.tracked);
  for (int s = 0; s < WS_SOURCES; s++) {
    group_t source = i.rs[s] = random_group();
    DRIVE(ws_name("%s.rs[%d]", link, s), source.first, source.size);
  }
  return i;
}

static wake_t drive_wake(const ws_config_t *c, const ws_scoreboard_t *m, const char *link) {
  wake_t wake = {.warp = BELOW(c->warps)};
  wake.entry = BELOW(c->scoreboard_entries);
  wake.valid = ws_has(m->busy_q[wake.warp], wake.entry) && ws_chance(25);
  DRIVE(link, wake.valid, wake.warp, wake.entry);
  return wake;
}

void ws_bench_scoreboard(const ws_config_t *c) {
  ws_scoreboard_t m = {0};
  while (ws_bench_cycle()) {
    decoded_t d = {.warp = BELOW(c->warps)};
    d.ordering.fence = ws_chance(5);
    d.ordering.hold = ws_chance(5);
    d.instr = drive_instr("decoded_i.instr", random_predicate());
    d.rider.instr = drive_instr("decoded_i.rider.instr", WS_PT);
    d.rider.valid = c->dual_issue && ws_chance(30);
    d.valid =
        ws_count_ones(m.busy_q[d.warp]) + d.rider.valid < c->scoreboard_entries && ws_chance(90);
    DRIVE("decoded_i", d.valid, d.warp, d.ordering.fence, d.ordering.hold, d.rider.valid);
    wake_t early = drive_wake(c, &m, "early_i"), written[WS_WRITERS];
    for (int i = 0; i < WS_WRITERS; i++)
      written[i] = drive_wake(c, &m, ws_name("written_i[%d]", i));

    ws_scoreboard_eval(&m, c, &d);
    if (d.valid) EXPECT("", m.hazards_o.entry, m.hazards_o.waits);
    if (d.valid && d.rider.valid) EXPECT("", m.hazards_o.rider_entry);
    for (uint32_t w = 0; w < c->warps; w++) EXPECT_AS(ws_name("busy_o[%u]", w), m.busy_q[w]);
    ws_scoreboard_tick(&m, &d, early, written, ws_low_bits(WS_WRITERS));
  }
}
