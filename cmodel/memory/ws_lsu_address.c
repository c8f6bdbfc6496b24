#include "cmodel/memory/ws_lsu_address.h"

static lsu_kind_e kind_of(uint8_t opcode) {
  switch (opcode) {
  case WS_OP_ST:
  case WS_OP_STG:
  case WS_OP_STS:
  case WS_OP_STL:
  case WS_OP_BULK:
  case WS_OP_STSM: return LSU_STORE;
  case WS_OP_ATOM:
  case WS_OP_ATOMG:
  case WS_OP_BULK_RED:
  case WS_OP_ATOMS: return LSU_ATOMIC;
  case WS_OP_LDGSTS: return LSU_COPY;
  case WS_OP_BULK_COMMIT:
  case WS_OP_LDGDEPBAR: return LSU_COMMIT;
  case WS_OP_BULK_WAIT:
  case WS_OP_DEPBAR: return LSU_WAIT;
  case WS_OP_MEMBAR: return LSU_FENCE;
  default: return LSU_LOAD;
  }
}

static lsu_space_e space_of(uint8_t opcode) {
  switch (opcode) {
  case WS_OP_LD:
  case WS_OP_ST:
  case WS_OP_ATOM: return SPACE_GENERIC;
  case WS_OP_LDG:
  case WS_OP_STG:
  case WS_OP_ATOMG:
  case WS_OP_LDGSTS: return SPACE_GLOBAL;
  case WS_OP_LDL:
  case WS_OP_STL: return SPACE_LOCAL;
  case WS_OP_LDC: return SPACE_CONST;
  default: return SPACE_SHARED;
  }
}

static lane_mask_t active_slots(const ws_config_t *c, const lsu_step_t *step, lane_mask_t active) {
  if (step->size == 0 || active == ws_low_bits(c->lanes)) return active;
  lane_mask_t mask = 0;
  for (uint32_t j = 0; j < c->lanes; j++)
    mask |= (uint32_t)ws_has(active, ws_slot_lane(c, step, j)) << j;
  return mask;
}

static void decode(ws_lsu_address_t *m, const ws_config_t *c, const lsu_step_t *step,
                   const lsu_beat_t *beat) {
  lsu_access_t *a = &m->access_q;
  *a = (lsu_access_t){
      .job.kind = kind_of(beat->opcode), .pc = beat->pc, .space = space_of(beat->opcode)};
  a->job.step = *step;
  a->job.ticket = beat->ticket;
  if (beat->opcode >= WS_OP_BULK) {
    a->bulk = true;
    a->space = SPACE_GENERIC;
    a->signal = WS_MOD(beat->mods, SIGNAL);
  }
  if (a->job.kind >= LSU_COMMIT) {
    a->job.bypass = a->job.kind == LSU_FENCE && WS_MOD(beat->mods, SCOPE) != WS_SCOPE_CTA;
    a->job.pending = WS_MOD(beat->mods, PENDING);
    if (!m->any_active_q && !beat->active) a->job.kind = LSU_NOTHING;
  } else {
    a->job.width = WS_MOD(beat->mods, WIDTH);
    if (step->matrix) a->job.width = step->size ? WS_WIDTH_U16 : WS_WIDTH_B32;
    a->job.bypass = WS_MOD(beat->mods, STRONG);
    a->job.atomic = WS_MOD(beat->mods, ATOMIC);
    a->zero_fill = WS_MOD(beat->mods, ZFILL);
    a->mask = active_slots(c, step, beat->active);
  }
  a->valid = a->mask || step->last;
}

// Gives each slot the word of its lane, ws_slot_lane.
static void to_slots(lanes_t *slots, const ws_config_t *c, const lsu_step_t *step,
                     const lanes_t *lanes) {
  const uint32_t *from = &lanes->lane[ws_slot_lane(c, step, 0)];
  if (step->size == 0)
    *slots = *lanes;
  else if (step->size == 1)
    step->twins ? ws_pick_lanes(slots->lane, from, 1, 1) : ws_pick_lanes(slots->lane, from, 1, 0);
  else
    step->twins ? ws_pick_lanes(slots->lane, from, 2, 1) : ws_pick_lanes(slots->lane, from, 2, 0);
}

static void add_offset(ws_lsu_address_t *m, const ws_config_t *c, const lsu_step_t *step,
                       const lanes_t *address, uint32_t imm) {
  if (step->transposed) {
    for (uint32_t j = 0; j < c->lanes; j++)
      m->low_q.lane[j] = address[0].lane[ws_address_thread(c, step, j) & (c->lanes - 1)];
  } else if (step->matrix) { // four slots to a row
    uint32_t first = ws_address_thread(c, step, 0) & (c->lanes - 1);
    ws_pick_lanes(m->low_q.lane, &address[0].lane[first], 2, 0);
  } else {
    to_slots(&m->low_q, c, step, &address[0]);
  }
  WS_EACH_WORD (j) m->low_q.lane[j] += imm;
  if (!ws_is_pair(m->access_q.space)) return;
  to_slots(&m->high_q, c, step, &address[1]);
  WS_EACH_WORD (j) m->high_q.lane[j] += (m->low_q.lane[j] < imm) - (imm >> 31); // carry and sign
}

static uint32_t matrix_data(const ws_config_t *c, const lsu_step_t *step,
                            const ws_lsu_entry_t *entry, uint32_t j) {
  const lanes_t *matrix = &entry->data[step->index];
  uint32_t word = matrix->lane[ws_slot_lane(c, step, j)], partner = j ^ 4;
  if (!step->transposed) return word;
  if (!ws_swaps_halves(c)) return word >> (j % 2 * 16);
  return ws_swap_halves(word, ws_has(entry->beat.active, partner) ? matrix->lane[partner] : 0,
                        partner < j);
}

static void select_data(ws_lsu_address_t *m, const ws_config_t *c, const lsu_step_t *step,
                        const ws_lsu_entry_t *entry) {
  uint8_t kind = m->access_q.job.kind;
  bool compares = kind == LSU_ATOMIC || m->access_q.bulk;
  if (kind == LSU_COPY) {
    uint32_t offset = 4 * WS_MOD(entry->beat.mods, WORDS);
    to_slots(&m->data_q, c, step, &entry->data[0]);
    WS_EACH_WORD (j) m->data_q.lane[j] += offset;
    if (m->access_q.zero_fill) to_slots(&m->compare_q, c, step, &entry->data[2]);
  } else if (step->matrix) {
    for (uint32_t j = 0; j < c->lanes; j++) m->data_q.lane[j] = matrix_data(c, step, entry, j);
  } else if (step->size == 0) {
    m->data_q = entry->data[0];
    if (compares) m->compare_q = entry->data[2];
  } else {
    uint32_t first = step->group * c->lanes, size = step->size;
    for (uint32_t j = 0, lanes = c->lanes; j < lanes; j++) {
      uint32_t lane = (first + j) >> size, r = (first + j) & ws_low_bits(size);
      m->data_q.lane[j] = entry->data[r].lane[lane];
      if (compares) m->compare_q.lane[j] = entry->data[2 + (r == 1)].lane[lane];
    }
  }
}

void ws_lsu_address_tick(ws_lsu_address_t *m, const ws_config_t *c, const lsu_step_t *step_i,
                         const ws_lsu_queue_t *queue) {
  const ws_lsu_entry_t *entry = &queue->entries[queue->data_row_q];
  decode(m, c, step_i, &entry->beat);
  m->any_active_q = !step_i->last && (m->any_active_q || entry->beat.active);
  if (!m->access_q.mask) return;
  add_offset(m, c, step_i, queue->entries[queue->address_row_q].address, entry->beat.imm);
  if (m->access_q.job.kind != LSU_LOAD) select_data(m, c, step_i, entry);
}
