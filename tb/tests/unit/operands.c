// Benches of the blocks between issue and the units, and of writeback.
#include "cmodel/partition/ws_collector.h"
#include "cmodel/partition/ws_reservations.h"
#include "cmodel/partition/ws_writeback.h"
#include "tb/tests/unit/bench.h"

// Few registers and beats, so that they meet often.
static phys_reg_t random_register(const ws_config_t *c) {
  uint32_t low = ws_below(8);
  return (phys_reg_t)(low | ws_below(2) * c->registers / 2);
}

static beat_t random_beat(const ws_config_t *c) {
  return (beat_t)((ws_beats(c) - ws_below(2)) % ws_beats(c));
}

static reads_t random_reads(const ws_config_t *c, uint32_t slots) {
  reads_t reads = {.beat = random_beat(c)};
  for (uint32_t s = 0; s < slots; s++) {
    reads.slot[s].number = random_register(c);
    reads.slot[s].origin = ws_chance(75)                     ? FROM_BANK
                           : s < WS_SOURCES && ws_chance(50) ? FROM_IMM
                                                             : FROM_ZERO;
  }
  return reads;
}

// Slots that name the same register share the first one's read.
static void drive_reads(const ws_config_t *c, const char *link, reads_t *reads) {
  for (uint32_t s = 0; s < ws_slots(c); s++) {
    source_t *first = reads->slot;
    if (reads->slot[s].origin != FROM_BANK) continue;
    while (first->origin != FROM_BANK || first->number != reads->slot[s].number) first++;
    first->serves |= (slot_mask_t)ws_bit(s);
  }
  DRIVE(link, reads->valid, reads->beat);
  for (uint32_t s = 0; s < ws_slots(c); s++) {
    const source_t *source = &reads->slot[s];
    DRIVE(ws_name("%s.slot[%u]", link, s), source->origin, source->number, source->serves);
  }
}

static slot_mask_t granted_to(const ws_config_t *c, const ws_bank_arbiter_t *m, uint32_t entry) {
  slot_mask_t slots = 0;
  for (uint32_t b = 0; b < c->banks; b++)
    if (m->grant_o[b].valid && m->grant_o[b].entry == entry) slots |= m->grant_o[b].slots;
  return slots;
}

static uint32_t wanted_by(read_mask_t wanted, uint32_t entry) {
  return (uint32_t)(wanted >> entry * WS_ENTRY_READS) & ws_low_bits(WS_ENTRY_READS);
}

void ws_bench_bank_arbiter(const ws_config_t *c) {
  ws_bank_arbiter_t m = {0};
  while (ws_bench_cycle()) {
    reads_t reads[WS_MAX(collector_entries)];
    wanted_t wanted = {0};
    collector_entry_t oldest_i = BELOW(c->collector_entries);
    DRIVE("", oldest_i);
    for (uint32_t e = 0; e < c->collector_entries; e++) {
      reads[e] = random_reads(c, ws_slots(c));
      drive_reads(c, ws_name("reads_i[%u]", e), &reads[e]);
      for (uint32_t s = 0; s < ws_slots(c); s++) {
        if (!reads[e].slot[s].serves || ws_chance(60)) continue;
        read_mask_t read = (read_mask_t)1 << (e * WS_ENTRY_READS + s);
        wanted.reads |= read;
        wanted.in_bank[ws_bank_of(c, reads[e].slot[s].number, reads[e].beat)] |= read;
      }
      DRIVE_AS(ws_name("wanted_i[%u]", e), wanted_by(wanted.reads, e));
    }

    ws_bank_arbiter_eval(&m, c, reads, &wanted, oldest_i);
    EXPECT("", m.conflict_o);
    for (uint32_t e = 0; e < c->collector_entries; e++)
      EXPECT_AS(ws_name("granted_o[%u]", e), granted_to(c, &m, e));
    for (uint32_t b = 0; b < c->banks; b++) {
      const grant_t *grant = &m.grant_o[b];
      EXPECT(ws_name("grant_o[%u]", b), grant->valid);
      if (grant->valid) EXPECT(ws_name("grant_o[%u]", b), grant->entry, grant->slots, grant->row);
    }
  }
}

static ticket_t drive_ticket(const ws_config_t *c, const char *link) {
  ticket_t t = {.tracked = ws_chance(80)};
  t.warp = BELOW(c->warps);
  t.entry = BELOW(c->scoreboard_entries);
  t.has_rd = ws_chance(80);
  t.rd = random_register(c);
  t.pd = ws_chance(60) ? WS_PT : BELOW(7);
  DRIVE(ws_name("%s.ticket", link), t.tracked, t.warp, t.entry, t.has_rd, t.rd, t.pd);
  return t;
}

static result_t drive_result(const ws_config_t *c, const char *link) {
  result_t r = {.ticket = drive_ticket(c, link)};
  r.valid = ws_chance(50);
  r.last = ws_chance(50);
  r.index = BELOW(2);
  r.beat = random_beat(c);
  r.active = ws_random_bits(c->lanes);
  r.pred = ws_random_bits(c->lanes);
  DRIVE(link, r.valid, r.last, r.index, r.beat, r.active, r.pred);
  return r;
}

// ---- The collector. Its arbiter and the banks are the twin's, whose answers the RTL is given.
// ----

enum { NEVER_WRITTEN = 4 }; // a bit of a register's number; only these hit in the reuse cache

typedef struct {
  ws_collector_t m;
  ws_bank_arbiter_t arbiter;
  ws_register_file_t banks;
  lanes_t bank_data[WS_MAX(banks)];
  uop_t uop_i, rider_i;                         // they follow their reads by a cycle
  phys_reg_t kept[WS_SOURCES][WS_WARP_SIZE][2]; // by slot, beat and, with pairs, odd register
} collector_bench_t;

static void use_the_cache(collector_bench_t *b, const ws_config_t *c, reads_t *reads) {
  for (int s = 0; s < WS_SOURCES; s++) {
    source_t *source = &reads->slot[s];
    phys_reg_t *kept = &b->kept[s][reads->beat][c->reuse_cache == 2 && source->number % 2];
    if (*kept & NEVER_WRITTEN && ws_chance(40))
      *source = (source_t){.origin = FROM_REUSE, .number = *kept};
    bool keep = source->origin == FROM_BANK && ws_chance(30);
    if (keep) *kept = source->number;
    DRIVE(ws_name("reads_i.slot[%d]", s), keep);
  }
}

static void drive_banks(collector_bench_t *b, const ws_config_t *c) {
  ws_bank_arbiter_eval(&b->arbiter, c, b->m.reads_q, &b->m.wanted_q, b->m.oldest_q);
  for (uint32_t e = 0; e < c->collector_entries; e++) {
    EXPECT_AS(ws_name("wanted_o[%u]", e), wanted_by(b->m.wanted_q.reads, e));
    DRIVE_AS(ws_name("granted_i[%u]", e), granted_to(c, &b->arbiter, e));
  }
  for (bank_t bank = 0; bank < c->banks; bank++) {
    const grant_t *grant = &b->arbiter.grant_o[bank];
    DRIVE_LANES(ws_name("bank_data_i[%u]", bank), &b->bank_data[bank], UINT32_MAX);
    if (!grant->valid) continue;
    const reads_t *reads = &b->m.reads_q[grant->entry];
    phys_reg_t number = reads->slot[ws_lowest(grant->slots)].number;
    ws_copy_lanes(c, b->bank_data[bank].lane,
                  ws_register_file_register(&b->banks, c, number, reads->beat));
  }
}

static void collect_a_result(collector_bench_t *b, const ws_config_t *c) {
  result_t result = drive_result(c, "result_i");
  lanes_t data;
  ws_random_lanes(&data);
  DRIVE_LANES("result_data_i", &data, UINT32_MAX);
  if (result.ticket.rd & NEVER_WRITTEN) DRIVE_AS("result_i.valid", result.valid = false);
  if (result.valid && result.ticket.has_rd) ws_register_file_write(&b->banks, c, &result, &data);
}

static void expect_dispatch(const char *link, const uop_t *uop, const char *operands_link,
                            const operands_t *operands, int sources) {
  EXPECT(link, uop->valid);
  if (!uop->valid) return;
  EXPECT(link, uop->imm);
  for (int s = 0; s < sources; s++)
    EXPECT_LANES(ws_name("%s[%d]", operands_link, s), &operands->source[s], UINT32_MAX);
}

void ws_bench_collector(const ws_config_t *c) {
  static collector_bench_t b;
  ws_collector_t *m = &b.m;
  memset(&b, 0, sizeof b);
  for (size_t i = 0; i < (size_t)c->registers * WS_WARP_SIZE; i++)
    b.banks.words[i] = ws_random_bits(32);
  while (ws_bench_cycle()) {
    ready_t dispatch_rdy = {ws_chance(80)}, rider_rdy = {ws_chance(80)},
            candidate_rdy = {ws_chance(80)};
    DRIVE("dispatch_rdy_i", dispatch_rdy.ready);
    DRIVE("rider_rdy_i", rider_rdy.ready);
    DRIVE("candidate_rdy_i", candidate_rdy.ready);
    DRIVE("", b.uop_i.valid, b.uop_i.imm, b.rider_i.valid, b.rider_i.imm);
    ws_collector_eval(m, dispatch_rdy, rider_rdy);
    EXPECT("", m->reads_rdy_o.ready);
    EXPECT_AS("oldest_o", m->oldest_q);
    EXPECT_AS("candidate_o.valid", m->offering);
    expect_dispatch("dispatch_o", &m->dispatch_q, "operands_o", &m->operands_o, WS_SOURCES);
    expect_dispatch("rider_o", &m->rider_q, "rider_operands_o", &m->rider_operands_o, 2);

    bool paired = c->dual_issue && ws_chance(40);
    reads_t reads = random_reads(c, paired ? WS_MOST_SLOTS : WS_SOURCES);
    reads.valid = m->reads_rdy_o.ready && ws_chance(80);
    if (reads.valid) use_the_cache(&b, c, &reads);
    drive_reads(c, "reads_i", &reads);
    drive_banks(&b, c);
    collect_a_result(&b, c);
    ws_collector_tick(m, c, &(ws_collector_in_t){&reads, &b.uop_i, &b.rider_i}, b.arbiter.granted,
                      &b.banks, m->offering && candidate_rdy.ready);
    b.uop_i = (uop_t){.valid = reads.valid, .beat = reads.beat, .imm = ws_random_bits(32)};
    b.rider_i =
        (uop_t){.valid = reads.valid && paired, .beat = reads.beat, .imm = ws_random_bits(32)};
  }
}

// ---- The way back ----

void ws_bench_reservations(const ws_config_t *c) {
  ws_reservations_t m = {0};
  while (ws_bench_cycle()) {
    uop_t u = {.ticket = drive_ticket(c, "candidate_i")};
    u.valid = ws_chance(90);
    u.unit = BELOW(WS_UNIT_COUNT);
    if (!ws_unit_lanes(c, u.unit)) u.unit = WS_UNIT_INT;
    u.results = BELOW(3);
    u.last_step = ws_chance(80);
    u.last = u.last_step && ws_chance(70);
    DRIVE("candidate_i", u.valid, u.unit, u.results, u.last_step, u.last);

    ws_reservations_eval(&m, c, u.valid ? &u : NULL);
    if (u.valid) EXPECT_AS("candidate_rdy_o.ready", m.leaving);
    EXPECT("", m.wake_o.valid);
    if (m.wake_o.valid) EXPECT("", m.wake_o.warp, m.wake_o.entry);
    ws_reservations_tick(&m, u.valid ? &u : NULL);
  }
}

void ws_bench_writeback(const ws_config_t *c) {
  ws_writeback_t m = {0};
  while (ws_bench_cycle()) {
    result_t results[WS_WRITERS];
    const result_t *result_i[WS_WRITERS];
    for (int i = 0; i < WS_WRITERS; i++) {
      char link[16];
      snprintf(link, sizeof link, "result_i[%d]", i);
      results[i] = drive_result(c, link);
      result_i[i] = &results[i];
    }

    ws_writeback_eval(&m, c, result_i);
    const pred_write_t *pred = &m.pred_write_o;
    EXPECT("pred_write_o", pred->lanes);
    if (pred->lanes) EXPECT("pred_write_o", pred->warp, pred->pd, pred->beat, pred->value);
    for (int i = 0; i < WS_WRITERS; i++) {
      const wake_t *wake = &m.written_o[i];
      EXPECT_AS(ws_name("result_rdy_o[%d].ready", i), m.result_rdy_o[i].ready);
      EXPECT(ws_name("written_o[%d]", i), wake->valid);
      if (wake->valid) EXPECT(ws_name("written_o[%d]", i), wake->warp, wake->entry);
    }
    for (uint32_t b = 0; b < c->banks; b++) {
      const bank_write_t *write = &m.write_o[b];
      EXPECT(ws_name("write_o[%u]", b), write->lanes);
      if (write->lanes) EXPECT(ws_name("write_o[%u]", b), write->row, write->writer);
    }
  }
}
