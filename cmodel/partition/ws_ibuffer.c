#include "cmodel/partition/ws_ibuffer.h"

// Gives a warp's bit in each of these masks the value of one bit of `flags`, all at once.
static void show_flags(ws_ibuffer_t *m, warp_t w, uint32_t flags) {
  for (uint32_t f = 0; f < WS_WARP_FLAGS; f++)
    m->flags[f] = (m->flags[f] & ~ws_bit(w)) | (ws_word_in(flags, f) & ws_bit(w));
}

// The bit of `flags` for one of the masks.
#define FLAG(mask) (offsetof(ws_ibuffer_t, mask) / sizeof(warp_mask_t))

void ws_ibuffer_eval(ws_ibuffer_t *m, const ws_config_t *c, const entry_mask_t *busy_i,
                     const latencies_t *latencies_i) {
  for (warp_mask_t rest = m->changed; rest; rest &= rest - 1) {
    warp_t w = ws_lowest(rest);
    const ws_warp_buffer_t *buffer = m->warp + w;
    // A word needs a place and a scoreboard entry; with dual issue it may need two entries.
    uint32_t places = c->ibuffer_depth - buffer->count_q;
    uint32_t entries = (c->scoreboard_entries - ws_count_ones(busy_i[w])) >> c->dual_issue;
    uint32_t filled = buffer->count_q != 0;
    entry_mask_t awaited = busy_i[w] & (buffer->waits_q[buffer->first_q] | (filled - 1));
    show_flags(m, w,
               (ws_low_bits(places < entries ? places : entries) & 7) << FLAG(room_o.over) |
                   (filled & !awaited) << FLAG(head_o.ready) | filled << FLAG(head_o.filled) |
                   (uint32_t) !!(awaited & latencies_i[w].long_latency) << FLAG(head_o.on_long) |
                   (uint32_t) !!(awaited & latencies_i[w].short_latency) << FLAG(head_o.on_short));
  }
  m->changed = 0;
}

// The outputs that only a new head changes.
static void show_head(ws_ibuffer_t *m, warp_t w) {
  const ws_buffered_t *head = &m->warp[w].held[m->warp[w].first_q];
  m->head_o.ordered = ws_with_bit(m->head_o.ordered, w, head->ordered);
  m->head_o.paired = ws_with_bit(m->head_o.paired, w, head->paired);
  m->head_o.guards[w] = head->guards;
  m->head_o.of_unit[m->head_o.unit[w]] &= ~ws_bit(w);
  m->head_o.of_unit[head->instr.unit] |= ws_bit(w);
  m->head_o.unit[w] = head->instr.unit;
}

static void pop(ws_ibuffer_t *m, const ws_config_t *c, warp_t w) {
  ws_warp_buffer_t *buffer = m->warp + w;
  const ws_buffered_t *head = buffer->held + buffer->first_q;
  m->instr_o = head->instr;
  m->entry_o = head->entry;
  m->rider_o.valid = head->paired;
  if (head->paired) {
    m->rider_o.instr = m->riders[w][buffer->first_q];
    m->rider_entry_o = head->rider_entry;
  }
  buffer->first_q = (uint8_t)((buffer->first_q + 1u) & (c->ibuffer_depth - 1));
  m->changed |= ws_bit(w);
  if (--buffer->count_q) show_head(m, w);
}

static void push(ws_ibuffer_t *m, const ws_config_t *c, const decoded_t *decoded,
                 const hazards_t *hazards, entry_mask_t busy) {
  ws_warp_buffer_t *buffer = m->warp + decoded->warp;
  uint32_t next = ((uint32_t)buffer->first_q + buffer->count_q++) & (c->ibuffer_depth - 1);
  // Forget entries that have come free: this younger instruction may be taking one.
  for (int s = 0; s < WS_MAX(ibuffer_depth); s++) buffer->waits_q[s] &= busy;
  buffer->waits_q[next] = hazards->waits;
  ws_buffered_t *held = buffer->held + next;
  held->instr = decoded->instr;
  held->entry = hazards->entry;
  held->ordered = decoded->ordering.ordered;
  held->paired = decoded->rider.valid;
  held->guards = (pred_mask_t)ws_bit(decoded->instr.guard);
  if (decoded->rider.valid) {
    held->guards |= (pred_mask_t)ws_bit(decoded->rider.instr.guard);
    held->rider_entry = hazards->rider_entry;
    m->riders[decoded->warp][next] = decoded->rider.instr;
  }
  m->changed |= ws_bit(decoded->warp);
  if (buffer->count_q == 1) show_head(m, decoded->warp);
}

void ws_ibuffer_tick(ws_ibuffer_t *m, const ws_config_t *c, const decoded_t *decoded_i,
                     const hazards_t *hazards_i, const entry_mask_t *busy_i, issue_t issue_i) {
  if (issue_i.valid) pop(m, c, issue_i.warp);
  if (decoded_i->valid) push(m, c, decoded_i, hazards_i, busy_i[decoded_i->warp]);
}
