// Benches of the memory system's blocks. Their twins read their inputs from their neighbours'
// state.
#include "cmodel/memory/ws_coalescer.h"
#include "cmodel/memory/ws_miss_table.h"
#include "tb/tests/unit/bench.h"

static void put_job(bool input, const char *link, const lsu_job_t *j) {
  const char *name = ws_name("%s.job", link);
  if (input)
    DRIVE(name, j->kind, j->bypass, j->atomic, j->pending, j->step.size, j->step.close,
          j->step.last);
  else
    EXPECT(name, j->kind, j->bypass, j->atomic, j->pending, j->step.size, j->step.close,
           j->step.last);
}

static lsu_job_t random_job(uint8_t kind) {
  lsu_job_t job = {.kind = kind, .bypass = ws_chance(20)};
  job.atomic = ws_chance(30) ? WS_ATOMIC_CAS : WS_ATOMIC_ADD;
  job.pending = BELOW(WS_SCOPE_GPU + 1);
  job.step.size = BELOW(2);
  job.step.close = ws_chance(70);
  job.step.last = ws_chance(50);
  return job;
}

// ---- The coalescer ----

// From neighbouring words, through strides, to any word of a few rows.
static void random_group(const ws_config_t *c, ws_lsu_windows_t *in) {
  static const uint8_t kinds[] = {LSU_LOAD, LSU_LOAD, LSU_STORE, LSU_ATOMIC, LSU_COPY};
  lsu_group_t *g = &in->group_q;
  *g = (lsu_group_t){.job = random_job(kinds[ws_below(sizeof kinds)])};
  g->valid = ws_chance(90);
  g->pc = ws_random_bits(24);
  lane_mask_t active = ws_chance(50) ? ws_low_bits(c->lanes) : ws_random_bits(c->lanes);
  const lane_mask_t outer[] = {0, active, active, active & ws_random_bits(c->lanes)};
  g->outer = outer[ws_below(4)];
  g->shared = g->job.kind == LSU_COPY ? active : active & ~g->outer;
  g->constant = g->job.kind == LSU_LOAD && ws_chance(20);
  if (c->clusters && g->job.kind <= LSU_STORE && !g->constant && ws_chance(20))
    g->peer = g->outer & ws_random_bits(c->lanes);
  uint32_t base = ws_random_bits(12), stride = ws_below(4) * ws_below(12),
           spread = 1 + ws_below(2) * 99;
  for (uint32_t l = 0; l < c->lanes; l++) {
    uint32_t word = base + l * stride + ws_below(spread);
    in->rows_q[l] = word / c->lanes;
    in->slots_q.lane[l] =
        ws_make_slot(word ^ ws_below(2) * stride, word % c->lanes, ws_random_bits(4));
  }
  ws_random_lanes(&in->data_q);
  ws_random_lanes(&in->compare_q);
}

static void drive_group(const ws_config_t *c, const ws_lsu_windows_t *in) {
  const lsu_group_t *g = &in->group_q;
  DRIVE("group_i", g->valid, g->pc, g->constant, g->shared, g->outer, g->peer);
  put_job(true, "group_i", &g->job);
  for (uint32_t l = 0; l < c->lanes; l++) DRIVE_AS(ws_name("rows_i[%u]", l), in->rows_q[l]);
  DRIVE_LANES("slots_i", &in->slots_q, UINT32_MAX);
  DRIVE_LANES("data_i", &in->data_q, UINT32_MAX);
  DRIVE_LANES("compare_i", &in->compare_q, UINT32_MAX);
}

static void expect_pass(const ws_config_t *c, const ws_coalescer_t *m) {
  const lsu_pass_t *pass = &m->pass_q;
  EXPECT("pass_o", pass->valid);
  if (!pass->valid) return;
  EXPECT("pass_o", pass->pc, pass->target, pass->mask);
  put_job(false, "pass_o", &pass->job);
  if (pass->target != TARGET_SHARED) EXPECT("pass_o", pass->row, pass->parts, pass->quad);
  EXPECT_LANES("slots_o", &m->slots_q, pass->mask);
  if (pass->job.kind != LSU_LOAD) EXPECT_LANES("data_o", &m->data_q, pass->mask);
  if (pass->job.kind == LSU_ATOMIC) EXPECT_LANES("compare_o", &m->compare_q, pass->mask);
  for (uint32_t k = 1; k < c->l1_lookups; k++) {
    lsu_other_t other = k <= m->others_q.count ? m->others_q.line[k - 1] : (lsu_other_t){0};
    EXPECT(ws_name("others_o[%u]", k), other.mask, other.row, other.parts);
  }
}

void ws_bench_coalescer(const ws_config_t *c) {
  ws_lsu_windows_t in = {0};
  ws_coalescer_t m = {0};
  while (ws_bench_cycle()) {
    ready_t pass_rdy = {ws_chance(85)};
    if (!in.group_q.valid) random_group(c, &in);
    drive_group(c, &in);
    DRIVE("pass_rdy_i", pass_rdy.ready);
    expect_pass(c, &m);

    if (pass_rdy.ready) m.pass_q.valid = false;
    if (!in.group_q.valid) continue;
    bool taken = !m.pass_q.valid && ws_coalescer_tick(&m, c, &in);
    EXPECT_AS("group_rdy_o.ready", taken);
    in.group_q.valid = !taken;
  }
}

// ---- The miss table ----

static void drive_miss(const ws_config_t *c, ws_l1_t *l1, bool room) {
  static const uint8_t kinds[] = {LSU_LOAD, LSU_LOAD, LSU_COPY, LSU_STORE, LSU_FENCE};
  lsu_miss_t *miss = &l1->miss_o;
  *miss = (lsu_miss_t){.job = random_job(kinds[ws_below(sizeof kinds)])};
  uint32_t row_parts = 4 * c->lanes / ws_port_bytes(c);
  part_mask_t awaited_i = miss->job.kind == LSU_FENCE ? 0 : (part_mask_t)ws_random_bits(row_parts);
  miss->mask = ws_random_bits(c->lanes);
  miss->fetched = miss->job.kind == LSU_STORE ? 0 : awaited_i;
  miss->install = miss->fetched && ws_chance(70);
  miss->row = (uint16_t)ws_random_bits(7);
  ws_random_lanes(&l1->slots_q);
  l1->request_o.parts = awaited_i;
  bool push_i = l1->push_o = room && ws_chance(25);
  DRIVE("", push_i, awaited_i);
  DRIVE("miss_i", miss->mask, miss->fetched, miss->install, miss->row);
  put_job(true, "miss_i", &miss->job);
  DRIVE_LANES("slots_i", &l1->slots_q, UINT32_MAX);
}

// The next response of a sector, or the first of any other that was asked for long enough ago.
static void drive_arrival(const ws_config_t *c, ws_memory_port_t *port, const ws_miss_table_t *m) {
  port_arrival_t *a = &port->arrival_q;
  if (a->valid && !a->last) {
    a->beat++;
  } else {
    uint32_t entries = ws_miss_count(c, m->pushed_q - m->retired_q), age = ws_below(entries + 1);
    *a = (port_arrival_t){.tag.entry = (uint16_t)((m->retired_q + age) % c->miss_entries)};
    a->tag.part = BELOW(4 * c->lanes / ws_port_bytes(c));
    a->valid = age + 1 < entries && ws_has(m->awaited_q[a->tag.entry], a->tag.part);
  }
  a->last = a->beat + 1U == ws_sector_beats(c);
  DRIVE("arrival_i", a->valid, a->tag.owner, a->tag.entry, a->tag.part, a->beat, a->last);
  for (uint32_t word = 0; word < ws_port_bytes(c) / 4; word++) {
    uint32_t value = ws_random_bits(32);
    memcpy(&port->arrival_data_q[sizeof value * word], &value, sizeof value);
    DRIVE_AS(ws_name("arrival_data_i[%u+:32]", 32 * word), value);
  }
}

void ws_bench_miss_table(const ws_config_t *c) {
  static ws_miss_table_t m;
  static ws_l1_t l1;
  ws_memory_port_t port = {0};
  memset(&m, 0, sizeof m);
  while (ws_bench_cycle()) {
    const lsu_op_t *op = &m.replay_q;
    ready_t replay_rdy = {ws_chance(80)};
    uint32_t entries_o = ws_miss_count(c, m.pushed_q - m.retired_q);
    bool taken = op->valid && replay_rdy.ready;
    bool invalidate_o = taken && m.finished_q && ws_miss_table_fences(&m);
    DRIVE("replay_rdy_i", replay_rdy.ready);
    drive_miss(c, &l1, entries_o < c->miss_entries);
    drive_arrival(c, &port, &m);

    EXPECT("", entries_o, invalidate_o);
    EXPECT_AS("pushed_o", m.pushed_q);
    EXPECT_AS("retired_o", m.retired_q);
    EXPECT("replay_o", op->valid);
    if (op->valid) {
      lane_mask_t fresh = 0;
      for (uint32_t l = 0; l < c->lanes; l++) fresh |= (uint32_t)ws_has(op->fresh, l / 8) << l;
      EXPECT("replay_o", op->mask, op->shared, op->row, op->fresh, op->install);
      put_job(false, "replay_o", &op->job);
      EXPECT_LANES("slots_o", &m.slots_q, op->mask);
      EXPECT_LANES("data_o", &m.data_o, fresh);
    }
    ws_miss_table_tick(&m, c, &l1, &port, taken);
  }
}
