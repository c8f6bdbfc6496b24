#include "cmodel/partition/ws_sequencer.h"

static ws_l0_size_t l0_size(const ws_config_t *c) {
  return (ws_l0_size_t){c->l0_const_lines, WS_CONST_LINE_WORDS};
}

static bool is_constant(const instr_t *instr) { return instr->imm_kind >= WS_IMM_CONST0; }

// ---- First cycle: where each operand comes from ----

static source_t source_of(const ws_sequencer_t *m, const ws_config_t *c, const instr_t *instr,
                          int s) {
  source_t source = {.origin = FROM_ZERO, .number = instr->rs[s].first | (m->step_q & 3)};
  if (instr->has_e && m->last_step) {
    source.number = instr->re.first;
    if (s == 0 && instr->re.size != 0) source.origin = FROM_BANK;
  } else if (m->step_q < instr->rs[s].size) {
    source.keep = ws_reuse_tags_keep(c, instr->rs[s]);
    bool reused = source.keep && ws_reuse_tags_hit(&m->reuse_tags, s, instr->rs[s]);
    source.origin = reused ? FROM_REUSE : FROM_BANK;
  } else if (instr->imm_source == s && m->step_q < instr->imm_size) {
    source.origin = FROM_IMM;
  }
  return source;
}

static source_t rider_source(const ws_sequencer_t *m, const rider_t *rider, int s) {
  group_t rs = rider->instr.rs[s];
  return (source_t){.origin = rider->valid && m->step_q < rs.size ? FROM_BANK : FROM_ZERO,
                    .number = rs.first | (m->step_q & 3)};
}

static void plan_reads(ws_sequencer_t *m, const ws_config_t *c, const ws_sequencer_in_t *in) {
  source_t *slot = m->reads_o.slot;
  m->reads_o.beat = m->beat_q;
  for (int s = 0; s < (int)ws_slots(c); s++) {
    slot[s] =
        s < WS_SOURCES ? source_of(m, c, in->instr, s) : rider_source(m, in->rider, s - WS_SOURCES);
    if (slot[s].origin == FROM_REUSE) m->reuse_hits_o++;
    if (slot[s].origin != FROM_BANK) continue;
    // Slots that name the same register share the first one's read.
    int first = 0;
    while (slot[first].origin != FROM_BANK || slot[first].number != slot[s].number) first++;
    slot[first].serves |= (slot_mask_t)(1 << s);
  }
}

void ws_sequencer_eval(ws_sequencer_t *m, const ws_config_t *c, const ws_sequencer_in_t *in,
                       ready_t reads_rdy_i) {
  const instr_t *instr = in->instr;
  m->threads_o = m->reuse_hits_o = 0;
  m->const_miss_o = m->issue_q.valid && is_constant(instr) &&
                    !ws_l0_cache_hit(&m->l0, l0_size(c), instr->imm / WS_INSN_BYTES);
  m->reads_o.valid = m->issue_q.valid && reads_rdy_i.ready && !m->const_miss_o;
  m->issue_rdy_o.ready = !m->issue_q.valid;
  if (!m->reads_o.valid) return;
  m->last_step = m->step_q == instr->last_step;
  m->last = m->last_step && m->beat_q == ws_beats(c) - 1;
  m->issue_rdy_o.ready = m->last;
  if (m->last)
    m->threads_o = (uint8_t)(ws_count_ones(in->path[m->issue_q.warp]) << in->rider->valid);
  plan_reads(m, c, in);
}

// ---- Second cycle: the uop ----

// This step's word of the constant or the immediate.
static uint32_t imm_word(ws_sequencer_t *m, const ws_config_t *c, const instr_t *instr) {
  if (is_constant(instr)) {
    ws_l0_cache_read(&m->l0, l0_size(c), instr->imm / WS_INSN_BYTES);
    return m->l0.word_o.w[(instr->imm / 4 | m->step_q) & 3];
  }
  if (instr->imm_kind != WS_IMM_VALUE || instr->imm_size < 2) return instr->imm;
  if (instr->unit == WS_UNIT_FP64) return m->step_q == 0 ? 0 : instr->imm;
  return m->step_q == 0 ? instr->imm : 0u - (instr->imm >> 31);
}

static lane_mask_t predicate(const ws_sequencer_t *m, const ws_config_t *c, pred_t which,
                             bool negate) {
  lane_mask_t value = ws_predicate_file_read(&m->predicates, c, m->issue_q.warp, which, m->beat_q);
  return negate ? value ^ ws_low_bits(c->lanes) : value;
}

// All but imm, ps and pq.
static inline uop_t uop_of(const ws_sequencer_t *m, const ws_config_t *c, const instr_t *instr,
                           entry_t entry, const thread_mask_t *path) {
  warp_t warp = m->issue_q.warp;
  return (uop_t){
      .valid = true,
      .unit = instr->unit,
      .opcode = instr->opcode,
      .mods = instr->mods,
      .pc = instr->pc,
      .ticket = {instr->tracked, warp, entry, instr->rd.size != 0, instr->rd.first, instr->pd},
      .results = instr->results,
      .beat = m->beat_q,
      .step = m->step_q,
      .last_step = m->last_step,
      .last = m->last,
      .active =
          ws_lanes_of(c, path[warp], m->beat_q) & predicate(m, c, instr->guard, instr->guard_not),
  };
}

static void send_uops(ws_sequencer_t *m, const ws_config_t *c, const ws_sequencer_in_t *in) {
  const instr_t *instr = in->instr;
  m->uop_o = uop_of(m, c, instr, in->entry, in->path);
  m->uop_o.imm = imm_word(m, c, instr);
  m->uop_o.ps = predicate(m, c, instr->ps, instr->ps_not);
  m->uop_o.pq = predicate(m, c, instr->pq, false);
  if (!in->rider->valid) return;
  m->rider_o = uop_of(m, c, &in->rider->instr, in->rider_entry, in->path);
  m->rider_o.imm = in->rider->instr.imm;
}

void ws_sequencer_tick(ws_sequencer_t *m, const ws_config_t *c, const ws_sequencer_in_t *in,
                       issue_t issue_i, const pred_write_t *pred_write_i, const ws_l0_in_t *l1_i) {
  m->uop_o.valid = m->rider_o.valid = false;
  if (m->reads_o.valid) {
    send_uops(m, c, in);
    m->step_q = m->last_step ? 0 : m->step_q + 1;
    if (m->last_step) m->beat_q = m->last ? 0 : m->beat_q + 1;
    if (m->last)
      ws_reuse_tags_tick(&m->reuse_tags, c, in->instr->rs, in->instr->rd,
                         in->rider->valid ? in->rider->instr.rd : (group_t){0});
  }
  if (m->issue_rdy_o.ready) m->issue_q = issue_i;
  ws_predicate_file_tick(&m->predicates, c, pred_write_i);
  ws_l0_cache_tick(&m->l0, l0_size(c), m->const_miss_o, in->instr->imm / WS_INSN_BYTES, l1_i);
}
