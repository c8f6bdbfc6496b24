#include "cmodel/partition/ws_ibuffer.h"

// Bit n is set if there are entries for more than n words. With dual issue each may need two.
static uint32_t few_free(const ws_config_t *c, entry_mask_t busy) {
  entry_mask_t one = ~busy & ws_low_bits(c->scoreboard_entries);
  if (c->dual_issue) return ws_low_bits(ws_count_ones(one) / 2);
  entry_mask_t two = one & (one - 1), three = two & (two - 1);
  return (uint32_t)(one != 0) | (uint32_t)(two != 0) << 1 | (uint32_t)(three != 0) << 2;
}

void ws_ibuffer_eval(ws_ibuffer_t *m, const ws_config_t *c, const entry_mask_t *busy_i,
                     const latencies_t *latencies_i) {
  for (; m->changed; m->changed &= m->changed - 1) {
    warp_t w = ws_lowest(m->changed);
    const ws_warp_buffer_t *buffer = &m->warp[w];
    uint32_t room = ws_low_bits(c->ibuffer_depth - buffer->count_q) & few_free(c, busy_i[w]);
    for (uint32_t n = 0; n < 3; n++)
      m->room_o.over[n] = ws_with_bit(m->room_o.over[n], w, ws_has(room, n));
    bool filled = buffer->count_q != 0;
    entry_mask_t awaited = busy_i[w] & (filled ? buffer->waits_q[buffer->first_q] : UINT32_MAX);
    m->head_o.ready = ws_with_bit(m->head_o.ready, w, filled & !awaited);
    m->head_o.filled = ws_with_bit(m->head_o.filled, w, filled);
    m->head_o.on_long = ws_with_bit(m->head_o.on_long, w, awaited & latencies_i[w].long_latency);
    m->head_o.on_short = ws_with_bit(m->head_o.on_short, w, awaited & latencies_i[w].short_latency);
    m->head_o.ordered = ws_with_bit(m->head_o.ordered, w, buffer->ordered_q[buffer->first_q]);
    m->head_o.paired = ws_with_bit(m->head_o.paired, w, buffer->paired_q[buffer->first_q]);
    m->head_o.guards[w] = buffer->guards_q[buffer->first_q];
    m->head_o.of_unit[m->head_o.unit[w]] &= ~ws_bit(w);
    m->head_o.unit[w] = buffer->instrs[buffer->first_q].unit;
    m->head_o.of_unit[m->head_o.unit[w]] |= ws_bit(w);
  }
}

void ws_ibuffer_tick(ws_ibuffer_t *m, const ws_config_t *c, const decoded_t *decoded_i,
                     hazards_t hazards_i, const entry_mask_t *busy_i, issue_t issue_i) {
  uint32_t wrap = c->ibuffer_depth - 1;
  if (issue_i.valid) {
    ws_warp_buffer_t *buffer = &m->warp[issue_i.warp];
    m->instr_o = buffer->instrs[buffer->first_q];
    m->entry_o = buffer->entries[buffer->first_q];
    m->rider_o.valid = buffer->paired_q[buffer->first_q];
    if (m->rider_o.valid) {
      m->rider_o.instr = buffer->riders[buffer->first_q];
      m->rider_entry_o = buffer->rider_entries[buffer->first_q];
    }
    buffer->first_q = (uint8_t)((buffer->first_q + 1u) & wrap);
    buffer->count_q--;
    m->changed |= ws_bit(issue_i.warp);
  }
  if (decoded_i->valid) {
    ws_warp_buffer_t *buffer = &m->warp[decoded_i->warp];
    uint32_t next = ((uint32_t)buffer->first_q + buffer->count_q++) & wrap;
    // Forget entries that have come free: this younger instruction may be taking one.
    entry_mask_t busy = busy_i[decoded_i->warp];
    for (int s = 0; s < WS_MAX(ibuffer_depth); s++) buffer->waits_q[s] &= busy;
    buffer->waits_q[next] = hazards_i.waits;
    buffer->ordered_q[next] = decoded_i->ordering.ordered;
    buffer->entries[next] = hazards_i.entry;
    buffer->instrs[next] = decoded_i->instr;
    buffer->paired_q[next] = decoded_i->rider.valid;
    buffer->guards_q[next] = (pred_mask_t)ws_bit(decoded_i->instr.guard);
    if (decoded_i->rider.valid) {
      buffer->guards_q[next] |= (pred_mask_t)ws_bit(decoded_i->rider.instr.guard);
      buffer->riders[next] = decoded_i->rider.instr;
      buffer->rider_entries[next] = hazards_i.rider_entry;
    }
    m->changed |= ws_bit(decoded_i->warp);
  }
}
