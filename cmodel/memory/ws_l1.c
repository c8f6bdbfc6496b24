#include "cmodel/memory/ws_l1.h"

typedef struct {
  uint32_t set, tag;
  bool hit, has_place; // if it has a place, `way` is its own or the one to take
  uint8_t way;
  l1_line_t line; // zero on a miss
} lookup_t;

static bool in_table(const ws_config_t *c, const ws_l1_in_t *in, miss_count_t position) {
  return ws_miss_count(c, position - in->retired) < ws_miss_count(c, in->pushed - in->retired);
}

// The ways of a set that are neither shared memory nor beyond the SRAM.
static uint32_t usable_ways(const ws_l1_t *m, const ws_config_t *c, uint32_t set) {
  uint32_t set_bits = ws_l1_set_bits(c), later_sets = ws_low_bits(set_bits) - set;
  return ws_low_bits((c->sram_kib * 8 + later_sets) >> set_bits) &
         ~ws_low_bits((m->carve_granules_q + later_sets) >> set_bits);
}

static lookup_t look_up(const ws_l1_t *m, const ws_config_t *c, uint64_t row) {
  uint32_t set_bits = ws_l1_set_bits(c);
  uint64_t line = row >> (5 - ws_lane_bits(c));
  lookup_t found = {.tag = (uint32_t)(line >> set_bits)};
  found.set = ((uint32_t)line ^ found.tag) & ws_low_bits(set_bits);
  ws_l1_ways_t ways = ws_l1_tags_compare(&m->tags, c, found.set, found.tag);
  if (ways.matching) {
    found.hit = found.has_place = true;
    found.way = ws_lowest(ways.matching);
    found.line = ws_l1_tags_line(&m->tags, c, found.set, found.way);
    return found;
  }
  uint32_t usable = usable_ways(m, c, found.set);
  found.has_place = usable != 0;
  found.way = ws_round_robin_eval(&m->victim, usable & ~ways.full ? usable & ~ways.full : usable);
  return found;
}

static uint32_t first_sector_of(const ws_config_t *c, uint64_t row) {
  return (uint32_t)(row << ws_lane_bits(c) >> 3) & 3;
}

static uint16_t place_of(const ws_config_t *c, const lookup_t *found, uint64_t row) {
  uint32_t line_row_bits = 5 - ws_lane_bits(c);
  uint32_t granule = (uint32_t)found->way << ws_l1_set_bits(c) | found->set;
  return (uint16_t)(granule << line_row_bits | (row & ws_low_bits(line_row_bits)));
}

// Gives the slots of the other lines that simply hit their words in the SRAM, and returns them.
static lane_mask_t take_along(ws_l1_t *m, const ws_config_t *c, const ws_l1_in_t *in) {
  lane_mask_t along = 0;
  uint32_t staying = 0;
  m->along_sectors = 0;
  for (uint32_t k = 0; k < m->others_q.count; k++) {
    lsu_other_t other = m->others_q.line[k];
    lookup_t found = look_up(m, c, other.row);
    uint32_t wanted = (uint32_t)other.parts << first_sector_of(c, other.row);
    if (wanted & ~found.line.sectors || in_table(c, in, found.line.filled)) {
      m->others_q.line[staying++] = other;
      continue;
    }
    along |= other.mask;
    m->along_sectors = (uint8_t)(m->along_sectors + ws_count_ones(other.parts));
    for (lane_mask_t left = other.mask; left; left &= left - 1) {
      uint32_t *slot = &m->slots_q.lane[ws_lowest(left)], column = ws_slot_column(*slot);
      *slot = ws_make_slot(place_of(c, &found, other.row) * c->lanes + column, column,
                           ws_slot_bytes(*slot));
    }
  }
  m->others_q.count = staying;
  return along;
}

static bool is_outer(const lsu_pass_t *pass) {
  return pass->target == TARGET_GLOBAL || pass->target == TARGET_PEER;
}

static bool writes_port(const lsu_pass_t *pass) {
  return is_outer(pass) && (pass->job.kind == LSU_STORE || pass->job.kind == LSU_ATOMIC);
}

static bool is_cached(const lsu_pass_t *pass) {
  return pass->target == TARGET_GLOBAL &&
         (pass->job.kind == LSU_LOAD || pass->job.kind == LSU_STORE) && !pass->job.bypass;
}

static void ask_port(ws_l1_t *m, const ws_config_t *c, const ws_l1_in_t *in, part_mask_t parts) {
  const lsu_pass_t *pass = &m->pass_q;
  bool store = pass->job.kind == LSU_STORE, atomic = pass->job.kind == LSU_ATOMIC;
  m->request_o = (lsu_request_t){.op = atomic  ? MEM_ATOMIC
                                       : store ? MEM_WRITE
                                               : MEM_READ,
                                 .atomic = atomic ? pass->job.atomic : WS_ATOMIC_ADD,
                                 .wide = atomic && pass->job.width == WS_WIDTH_B64,
                                 .row = pass->row,
                                 .parts = parts,
                                 .pc = pass->pc,
                                 .entry = (uint16_t)(in->pushed & (c->miss_entries - 1)),
                                 .peer = pass->target == TARGET_PEER};
  if (store) return;
  m->miss_o.mask = pass->mask;
  m->miss_o.fetched = parts;
}

static void decide_global(ws_l1_t *m, const ws_config_t *c, const ws_l1_in_t *in) {
  const lsu_pass_t *pass = &m->pass_q;
  lookup_t found = look_up(m, c, pass->row);
  l1_line_t line = found.line;
  uint32_t first_sector = first_sector_of(c, pass->row);
  uint8_t wanted = (uint8_t)(pass->parts << first_sector), missing = wanted & ~line.sectors;
  bool loads = is_cached(pass) && pass->job.kind == LSU_LOAD;
  bool in_place = is_cached(pass) && !loads && found.hit && !in_table(c, in, line.used);

  m->waits = !loads || missing || in_table(c, in, line.filled);
  bool installs = loads && m->waits && found.has_place;
  bool evicts = found.hit && !in_place && (writes_port(pass) || pass->job.bypass);
  m->op_o.row = m->miss_o.row = place_of(c, &found, pass->row);
  if (m->waits && !in_place) m->op_o.mask = m->op_o.along;
  if (m->waits) ask_port(m, c, in, loads ? (part_mask_t)(missing >> first_sector) : pass->parts);
  m->miss_o.install = installs && missing;

  line.tag = found.tag;
  line.sectors = installs ? line.sectors | wanted : line.sectors & ~wanted;
  if (m->miss_o.install) line.filled = in->pushed;
  if (installs) line.used = in->pushed;
  m->update.valid = installs || evicts;
  m->update.allocates = installs && !found.hit;
  m->update.set = found.set;
  m->update.way = found.way;
  m->update.line = line;
}

// It has no line, so it never hits. The row says where in its sector the reply goes.
static void decide_peer(ws_l1_t *m, const ws_config_t *c, const ws_l1_in_t *in) {
  m->waits = true;
  m->miss_o.row = (uint16_t)(m->pass_q.row & (ws_sector_beats(c) - 1));
  ask_port(m, c, in, m->pass_q.parts);
}

void ws_l1_eval(ws_l1_t *m, const ws_config_t *c, const ws_l1_in_t *in) {
  const lsu_pass_t *pass = &m->pass_q;
  bool needs_banks = !is_outer(pass) || is_cached(pass);
  bool marker = pass->job.kind == LSU_COMMIT || pass->job.kind == LSU_FENCE ||
                (pass->job.step.last && m->queued_q);
  bool full = ws_miss_count(c, in->pushed - in->retired) == c->miss_entries;
  m->fire = !m->tags.sweeping_q && (!needs_banks || in->banks_open) &&
            !((is_outer(pass) || marker) && full) && !(writes_port(pass) && in->stores_full) &&
            (pass->target != TARGET_CONST || in->const_here);
  if (!m->fire) return;

  lane_mask_t along = take_along(m, c, in);
  m->job = pass->job;
  if (m->others_q.count) m->job.step.close = m->job.step.last = marker = false;
  m->waits = false;
  m->request_o.parts = 0;
  m->op_o = (lsu_op_t){.valid = needs_banks,
                       .mask = pass->mask | along,
                       .along = along,
                       .shared = pass->target == TARGET_SHARED};
  m->op_o.job = m->job;
  if (pass->target == TARGET_CONST) m->op_o.fresh = (part_mask_t)ws_low_bits((c->lanes + 7) / 8);
  if (is_outer(pass) || marker) m->miss_o = (lsu_miss_t){.job = m->job};
  if (pass->target == TARGET_GLOBAL) decide_global(m, c, in);
  if (pass->target == TARGET_PEER) decide_peer(m, c, in);
  m->push_o = m->waits || marker;
  if (m->push_o) m->op_o.job.step.last = false;
}

static void finish_global(ws_l1_t *m, const ws_config_t *c) {
  if (m->update.valid) ws_l1_tags_write(&m->tags, c, m->update.set, m->update.way, m->update.line);
  if (m->update.allocates) ws_round_robin_tick(&m->victim, m->update.way);
  if (writes_port(&m->pass_q)) return;
  m->misses_o = (uint8_t)ws_count_ones(m->request_o.parts);
  m->hits_o = (uint8_t)(ws_count_ones(m->pass_q.parts) - m->misses_o + m->along_sectors);
}

// The first of the others that stay takes the pass's place.
static void follow(ws_l1_t *m, uint16_t carve_granules) {
  lsu_others_t *others = &m->others_q;
  m->pass_q.valid = true;
  m->pass_q.mask = others->line[0].mask;
  m->pass_q.row = others->line[0].row;
  m->pass_q.parts = others->line[0].parts;
  m->carve_granules_q = carve_granules;
  others->count--;
  for (uint32_t k = 0; k < others->count; k++) others->line[k] = others->line[k + 1];
}

ready_t ws_l1_tick(ws_l1_t *m, const ws_config_t *c, uint16_t carve_granules_i,
                   const ws_coalescer_t *coalescer) {
  m->hits_o = m->misses_o = 0;
  if (m->fire) {
    if (m->pass_q.target == TARGET_GLOBAL) finish_global(m, c);
    m->queued_q = !m->job.step.last && (m->queued_q || m->waits);
    m->pass_q.valid = m->fire = m->push_o = m->op_o.valid = false;
    if (m->others_q.count) follow(m, carve_granules_i);
  }
  if (m->pass_q.valid) return (ready_t){false};
  if (coalescer->pass_q.valid) {
    m->pass_q = coalescer->pass_q;
    if (coalescer->others_q.count) m->others_q = coalescer->others_q;
    m->carve_granules_q = carve_granules_i;
    m->slots_q = coalescer->slots_q;
    if (m->pass_q.job.kind != LSU_LOAD) m->data_q = coalescer->data_q;
    if (m->pass_q.job.kind == LSU_ATOMIC) m->compare_q = coalescer->compare_q;
  }
  return (ready_t){true};
}
