#include "cmodel/memory/ws_banks.h"

#include "cmodel/arith/atomic.h"

static uint32_t *word_of(ws_banks_t *m, const ws_config_t *c, uint32_t slot) {
  const lsu_op_t *op = &m->op_q;
  return &m->sram
              .words[op->shared ? ws_slot_word(slot) : op->row * c->lanes + ws_slot_column(slot)];
}

static uint32_t extend(uint32_t width, uint32_t word, uint32_t bytes) {
  word >>= 8 * ws_lowest(bytes);
  switch (width) {
  case WS_WIDTH_U8: return (uint8_t)word;
  case WS_WIDTH_S8: return (uint32_t)(int8_t)word;
  case WS_WIDTH_U16: return (uint16_t)word;
  default: return (uint32_t)(int16_t)word;
  }
}

// The columns of the sectors that come with the op->
static lane_mask_t fresh_columns(const ws_banks_t *m, const ws_config_t *c) {
  return ws_merge_bytes(0, ws_low_bits(c->lanes), m->op_q.fresh);
}

static uint32_t *row_of(ws_banks_t *m, const ws_config_t *c) {
  return &m->sram.words[(size_t)m->op_q.row * c->lanes];
}

static void read_row(ws_banks_t *m, const ws_config_t *c) {
  const uint32_t *slots = m->slots_q.lane;
  uint32_t *words = m->sent_words_q.lane;
  memcpy(words, row_of(m, c), sizeof(lanes_t));
  ws_merge_lanes(words, m->data_q.lane, fresh_columns(m, c));
  if (!m->op_q.along && ws_slots_in_order(&m->slots_q, m->op_q.mask)) return;
  const lanes_t row = m->sent_words_q;
  for (lane_mask_t left = m->op_q.mask; left; left &= left - 1) {
    uint32_t j = ws_lowest(left);
    words[j] = ws_has(m->op_q.along, j) ? m->sram.words[ws_slot_word(slots[j])]
                                        : row.lane[ws_slot_column(slots[j])];
  }
}

static void read_slots(ws_banks_t *m, const ws_config_t *c) {
  const lsu_op_t *op = &m->op_q;
  uint32_t *words = m->sent_words_q.lane;
  if (op->shared) // any slot names a word of the array, so there is no need to skip some
    WS_EACH_WORD (j) words[j] = m->sram.words[ws_slot_word(m->slots_q.lane[j])];
  else
    read_row(m, c);
  if (op->job.width < WS_WIDTH_U8) return;
  for (lane_mask_t left = op->mask; left; left &= left - 1) {
    uint32_t j = ws_lowest(left);
    words[j] = extend(op->job.width, words[j], ws_slot_bytes(m->slots_q.lane[j]));
  }
}

static void write_slots(ws_banks_t *m, const ws_config_t *c) {
  const lsu_op_t *op = &m->op_q;
  bool whole_words = op->shared && op->job.kind == LSU_STORE && op->job.width < WS_WIDTH_U8 &&
                     op->job.step.client == FOR_WARP;
  if (whole_words && op->mask == UINT32_MAX) {
    WS_EACH_WORD (j) m->sram.words[ws_slot_word(m->slots_q.lane[j])] = m->data_q.lane[j];
    return;
  }
  for (lane_mask_t left = op->mask; left; left &= left - 1) {
    uint32_t j = ws_lowest(left), slot = m->slots_q.lane[j], *word = word_of(m, c, slot);
    if (op->job.kind == LSU_COPY)
      *word = ws_merge_bytes(0, m->data_q.lane[ws_slot_column(slot)], ws_slot_bytes(slot));
    else
      *word = ws_merge_bytes(*word, m->data_q.lane[j], ws_slot_bytes(slot));
  }
}

// A 64-bit CAS is two slots, each of which also needs the other's comparison.
WS_SELDOM static void combine(ws_banks_t *m, const ws_config_t *c) {
  const lsu_job_t *job = &m->op_q.job;
  const uint32_t *old = m->sent_words_q.lane;
  for (lane_mask_t left = m->op_q.mask; left; left &= left - 1) {
    uint32_t j = ws_lowest(left);
    bool wide_cas = job->atomic == WS_ATOMIC_CAS && job->width == WS_WIDTH_B64;
    if (wide_cas && old[j ^ 1] != m->compare_q.lane[j ^ 1]) continue;
    *word_of(m, c, m->slots_q.lane[j]) = (uint32_t)ws_atomic_apply(
        job->atomic, false, old[j], m->data_q.lane[j], m->compare_q.lane[j]);
  }
}

WS_SELDOM static void add_to_mbarriers(ws_banks_t *m, const ws_config_t *c) {
  for (uint32_t j = 0; j < c->lanes; j += 2) {
    if (!ws_has(m->op_q.mask, j)) continue;
    uint64_t old, change;
    memcpy(&old, &m->sent_words_q.lane[j], sizeof old);
    memcpy(&change, &m->data_q.lane[j], sizeof change);
    uint64_t sum = ws_atomic_apply(WS_ATOMIC_MBAR, true, old, change, 0);
    memcpy(word_of(m, c, m->slots_q.lane[j]), &sum, sizeof sum);
  }
}

static void access(ws_banks_t *m, const ws_config_t *c) {
  const lsu_op_t *op = &m->op_q;
  bool returns = op->job.kind == LSU_LOAD || op->job.kind == LSU_ATOMIC;
  m->sent_q = (lsu_reply_t){.valid = true, .mask = returns ? op->mask : 0, .shared = op->shared};
  m->sent_q.step = op->job.step;
  m->sent_q.ticket = op->job.ticket;
  if (op->job.kind == LSU_WAIT || op->job.kind == LSU_COMMIT)
    m->sent_q.ticket = ws_copy_groups_tick(&m->copy_groups, c, &op->job);
  if (op->install) ws_merge_lanes(row_of(m, c), m->data_q.lane, fresh_columns(m, c));
  if (!op->mask) return;
  if (returns) read_slots(m, c);
  if (!returns) write_slots(m, c);
  if (op->job.kind == LSU_ATOMIC && op->shared)
    (op->job.atomic == WS_ATOMIC_MBAR ? add_to_mbarriers : combine)(m, c);
}

static void take_pass(ws_banks_t *m, const ws_config_t *c, const ws_l1_t *l1,
                      const ws_const_reader_t *const_reader) {
  const lsu_job_t *job = &l1->op_o.job;
  m->op_q = l1->op_o;
  m->slots_q = l1->slots_q;
  if (m->op_q.fresh) ws_const_reader_data(const_reader, c, &l1->pass_q, &m->data_q);
  if (job->kind != LSU_LOAD) m->data_q = l1->data_q;
  if (job->kind == LSU_ATOMIC) m->compare_q = l1->compare_q;
  m->unbroken_q = job->step.transposed && !job->step.close;
}

void ws_banks_tick(ws_banks_t *m, const ws_config_t *c, const ws_peer_server_t *server,
                   const ws_miss_table_t *misses, const ws_l1_t *l1,
                   const ws_const_reader_t *const_reader) {
  m->reply_q = m->read_q;
  if (m->read_q.valid && m->read_q.mask) m->words_q = m->read_words_q;
  m->read_q = m->sent_q;
  if (m->sent_q.valid && m->sent_q.mask) m->read_words_q = m->sent_words_q;
  m->sent_q.valid = false;
  if (m->op_q.valid && m->phase_q == 0) access(m, c);

  if (!ws_banks_free(m)) {
    m->phase_q++;
    return;
  }
  m->phase_q = 0;
  m->op_q.valid = false;
  m->visited_q = server != NULL;
  if (server) {
    m->op_q = server->visit_o;
    m->slots_q = server->slots_o;
    m->data_q = server->data_o;
    m->compare_q = server->compare_o;
  } else if (misses) {
    m->op_q = misses->replay_q;
    m->slots_q = misses->slots_q;
    m->data_q = misses->data_o;
  } else if (l1->op_o.valid) {
    take_pass(m, c, l1, const_reader);
  }
}
