#include "cmodel/partition/ws_sequencer.h"

static ws_l0_size_t l0_size(const ws_config_t *c) {
  return (ws_l0_size_t){c->l0_const_lines, WS_CONST_LINE_WORDS};
}

static bool is_constant(const instr_t *instr) { return instr->imm_kind >= WS_IMM_CONST0; }

// ---- First cycle: where each operand comes from ----

// It has no branch, which the host could not predict.
static source_t source_of(const ws_sequencer_t *m, const instr_t *instr, uint32_t s) {
  group_t rs = instr->rs[s];
  uint32_t origin = ws_reuse_tags_hit(&m->reuse_tags, s, rs) ? FROM_REUSE : FROM_BANK;
  uint32_t imm_source = m->step_q < instr->imm_size ? instr->imm_source : WS_SOURCES;
  origin = (origin & ws_word_if(m->step_q < rs.size)) | (FROM_IMM & ws_word_if(imm_source == s));
  return (source_t){.origin = (uint8_t)origin, .number = rs.first | (m->step_q & 3)};
}

// The fourth source has a step of its own, in the first slot.
static source_t e_source(const instr_t *instr, uint32_t s) {
  return (source_t){.origin = s == 0 && instr->re.size != 0 ? FROM_BANK : FROM_ZERO,
                    .number = instr->re.first};
}

static source_t rider_source(const ws_sequencer_t *m, const rider_t *rider, uint32_t s) {
  group_t rs = rider->instr.rs[s];
  return (source_t){.origin = rider->valid && m->step_q < rs.size ? FROM_BANK : FROM_ZERO,
                    .number = rs.first | (m->step_q & 3)};
}

// Slots that name the same register share the first one's read.
static inline void plan_read(ws_sequencer_t *m, uint32_t s, source_t source) {
  source_t *slot = m->reads_o.slot;
  slot_mask_t read = (slot_mask_t)((source.origin == FROM_BANK) << s);
  for (uint32_t first = 0; first < s; first++) {
    if (slot[first].number != source.number || !slot[first].serves) continue;
    slot[first].serves |= read;
    read = 0;
  }
  slot[s] = (source_t){source.origin, read, source.number};
  m->reuse_hits_o = (uint8_t)(m->reuse_hits_o + (source.origin == FROM_REUSE));
}

static void plan_reads(ws_sequencer_t *m, const ws_config_t *c, const ws_sequencer_in_t *in) {
  m->reads_o.beat = m->beat_q;
  if (in->instr->has_e && m->last_step)
    for (uint32_t s = 0; s < WS_SOURCES; s++) plan_read(m, s, e_source(in->instr, s));
  else
    WS_EACH_SOURCE (s) plan_read(m, s, source_of(m, in->instr, s));
  for (uint32_t s = WS_SOURCES; s < ws_slots(c); s++)
    plan_read(m, s, rider_source(m, in->rider, s - WS_SOURCES));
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
  m->last = m->last_step & (m->beat_q == ws_beats(c) - 1);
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
  return value ^ (ws_low_bits(c->lanes) & ws_word_if(negate));
}

// All but imm, ps and pq.
static inline void make_uop(uop_t *uop, const ws_sequencer_t *m, const ws_config_t *c,
                            const instr_t *instr, entry_t entry, const thread_mask_t *path) {
  warp_t warp = m->issue_q.warp;
  uop->active =
      ws_lanes_of(c, path[warp], m->beat_q) & predicate(m, c, instr->guard, instr->guard_not);
  uop->valid = true;
  uop->unit = instr->unit;
  uop->opcode = instr->opcode;
  uop->mods = instr->mods;
  uop->pc = instr->pc;
  uop->ticket =
      (ticket_t){instr->tracked, warp, entry, instr->rd.size != 0, instr->rd.first, instr->pd};
  uop->results = instr->results;
  uop->beat = m->beat_q;
  uop->step = m->step_q;
  uop->last_step = m->last_step;
  uop->last = m->last;
}

static void send_uops(ws_sequencer_t *m, const ws_config_t *c, const ws_sequencer_in_t *in) {
  const instr_t *instr = in->instr;
  m->uop_o.ps = predicate(m, c, instr->ps, instr->ps_not);
  m->uop_o.pq = predicate(m, c, instr->pq, false);
  m->uop_o.imm = imm_word(m, c, instr);
  make_uop(&m->uop_o, m, c, instr, in->entry, in->path);
  if (!in->rider->valid) return;
  make_uop(&m->rider_o, m, c, &in->rider->instr, in->rider_entry, in->path);
  m->rider_o.imm = in->rider->instr.imm;
}

void ws_sequencer_tick(ws_sequencer_t *m, const ws_config_t *c, const ws_sequencer_in_t *in,
                       issue_t issue_i, const pred_write_t *pred_write_i, const ws_l0_in_t *l1_i) {
  m->uop_o.valid = m->rider_o.valid = false;
  if (m->reads_o.valid) {
    send_uops(m, c, in);
    m->step_q = m->last_step ? 0 : m->step_q + 1;
    if (m->last_step) m->beat_q = m->last ? 0 : m->beat_q + 1;
    if (m->last) ws_reuse_tags_tick(&m->reuse_tags, c, in->instr->rs, in->instr->rd);
    if (m->last && in->rider->valid) ws_reuse_tags_forget(&m->reuse_tags, in->rider->instr.rd);
  }
  if (m->issue_rdy_o.ready) m->issue_q = issue_i;
  ws_predicate_file_tick(&m->predicates, c, pred_write_i);
  ws_l0_cache_tick(&m->l0, l0_size(c), m->const_miss_o, in->instr->imm / WS_INSN_BYTES, l1_i);
}
