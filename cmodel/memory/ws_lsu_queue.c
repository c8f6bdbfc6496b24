#include "cmodel/memory/ws_lsu_queue.h"

static lsu_plan_t plan_of(const uop_t *uop) {
  uint32_t width = WS_MOD(uop->mods, WIDTH);
  lsu_plan_t plan = {.registers = width == WS_WIDTH_B128 ? 2 : width == WS_WIDTH_B64};
  plan.matrix = uop->opcode == WS_OP_LDSM || uop->opcode == WS_OP_STSM;
  plan.transposed = plan.matrix && WS_MOD(uop->mods, TRANS);
  switch (uop->opcode) {
  case WS_OP_LDGDEPBAR:
  case WS_OP_DEPBAR:
  case WS_OP_BULK_COMMIT:
  case WS_OP_BULK_WAIT:
  case WS_OP_MEMBAR: return (lsu_plan_t){0};
  case WS_OP_BULK:
  case WS_OP_BULK_RED: return (lsu_plan_t){.has_data = true, .registers = 1}; // like a 64-bit CAS
  case WS_OP_LD:
  case WS_OP_LDG:
  case WS_OP_LDS:
  case WS_OP_LDL:
  case WS_OP_LDC:
  case WS_OP_LDSM: return plan;
  default: plan.has_data = true; return plan;
  }
}

static bool all_twins(lane_mask_t active, const lanes_t *address) {
  const lane_mask_t even = 0x55555555;
  lane_mask_t unlike = 0;
  for (uint32_t l = 0; l < WS_WARP_SIZE; l += 2)
    unlike |= ws_lane_if(l, address->lane[l] != address->lane[l + 1]);
  return !(((active ^ active >> 1) | (active & unlike)) & even);
}

static uint32_t row_after_head(const ws_lsu_queue_t *m, const ws_config_t *c, uint32_t beats) {
  return (m->head_q + beats) & (2 * ws_lsu_queue_depth(c) - 1);
}

bool ws_lsu_queue_write(ws_lsu_queue_t *m, const ws_config_t *c, const uop_t *uop_i,
                        const operands_t *operands_i) {
  ws_lsu_entry_t *entry = &m->entries[row_after_head(m, c, m->count_q)];
  entry->plan = plan_of(uop_i);
  if (c->twin_loads && uop_i->opcode == WS_OP_LDS && entry->plan.registers)
    entry->plan.twins = all_twins(uop_i->active, &operands_i->source[0]);
  if (uop_i->step < 2) entry->address[uop_i->step] = operands_i->source[0];
  if (entry->plan.has_data && uop_i->step < 4) {
    entry->data[uop_i->step] = operands_i->source[1];
    if (uop_i->step < 2) entry->data[uop_i->step + 2] = operands_i->source[2];
  }
  entry->beat =
      (lsu_beat_t){uop_i->opcode, uop_i->mods, uop_i->imm, uop_i->pc, uop_i->ticket, uop_i->active};
  return uop_i->last_step;
}

void ws_lsu_queue_read(ws_lsu_queue_t *m, const ws_config_t *c, uint32_t address_beat_i,
                       uint32_t data_beat_i, bool pop_i) {
  m->address_row_q = row_after_head(m, c, address_beat_i);
  m->data_row_q = row_after_head(m, c, data_beat_i);
  if (!pop_i) return;
  uint32_t popped = ws_lsu_queue_plan(m)->matrix ? ws_beats(c) : 1;
  m->head_q = row_after_head(m, c, popped);
  m->count_q -= popped;
  m->full_q = false;
}
