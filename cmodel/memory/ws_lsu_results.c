#include "cmodel/memory/ws_lsu_results.h"

#include <string.h>

static bool same_beat(const ws_result_entry_t *open, const lsu_reply_t *reply) {
  return reply->ticket.tracked && reply->ticket.warp == open->ticket.warp &&
         reply->ticket.entry == open->ticket.entry && reply->step.index == open->step.index &&
         reply->step.beat == open->step.beat;
}

void ws_lsu_results_collect(ws_lsu_results_t *m, const ws_config_t *c, const lsu_reply_t *reply_i,
                            const lanes_t *reply_data_i) {
  lane_mask_t mask = reply_i->ticket.tracked ? reply_i->mask : 0;
  bool joins = m->open_q && same_beat(&m->entries[m->tail_q % WS_RESULT_ENTRIES], reply_i);
  if (!mask && !reply_i->step.last && !(joins && reply_i->step.close)) return;
  if (m->open_q && !joins) m->tail_q++;
  // Starting again from entry 0 keeps a lightly used ring in the host's cache.
  if (m->head_q == m->tail_q && !m->open_q && !m->loaded_q) m->head_q = m->tail_q = 0;

  ws_result_entry_t *entry = &m->entries[m->tail_q % WS_RESULT_ENTRIES];
  entry->ticket = reply_i->ticket;
  entry->step = reply_i->step;
  if (!joins) memset(entry->masks, 0, sizeof entry->masks);
  entry->masks[reply_i->step.group] |= mask;
  ws_merge_lanes(&entry->words[(size_t)reply_i->step.group * c->lanes], reply_data_i->lane, mask);
  m->open_q = !reply_i->step.close;
  m->tail_q += reply_i->step.close;
}

static bool has_word(const ws_result_entry_t *entry, const ws_config_t *c, uint32_t at) {
  return ws_has(entry->masks[at >> ws_lane_bits(c)], at & (c->lanes - 1));
}

static uint32_t place(const lsu_step_t *step, uint32_t lane, uint32_t r) {
  return lane >> step->twins << step->size | r;
}

static lane_mask_t active_lanes(const ws_result_entry_t *entry, const ws_config_t *c, uint32_t r) {
  lane_mask_t common = ws_low_bits(c->lanes), active = 0;
  if (entry->step.size == 0) return entry->masks[0];
  for (uint32_t g = 0; g < ws_bit(entry->step.size) >> entry->step.twins; g++)
    common &= entry->masks[g];
  if (common == ws_low_bits(c->lanes)) return common;
  for (uint32_t l = 0; l < c->lanes; l++)
    active |= (uint32_t)has_word(entry, c, place(&entry->step, l, r)) << l;
  return active;
}

static void read_register(const ws_result_entry_t *restrict entry, const ws_config_t *restrict c,
                          uint32_t r, lanes_t *restrict data) {
  const lsu_step_t *step = &entry->step;
  const uint32_t *from = &entry->words[r]; // and on, as `place` says
  if (step->size == 0)
    memcpy(data, from, sizeof *data);
  else if (step->size == 1)
    step->twins ? ws_pick_lanes(data->lane, from, 1, 1) : ws_pick_lanes(data->lane, from, 0, 1);
  else
    step->twins ? ws_pick_lanes(data->lane, from, 1, 2) : ws_pick_lanes(data->lane, from, 0, 2);
  if (!entry->step.transposed) return;
  for (uint32_t l = 0; l < c->lanes; l++) {
    uint32_t other = ws_swaps_halves(c) ? l ^ 4 : 2 * l + 1;
    uint32_t word = has_word(entry, c, other) ? entry->words[other] : 0;
    data->lane[l] = ws_swap_halves(data->lane[l], word, other < l);
  }
}

// Returns whether that was the entry's last result.
static bool send(ws_lsu_results_t *m, const ws_config_t *c) {
  const ws_result_entry_t *entry = &m->entries[(m->head_q - 1U) % WS_RESULT_ENTRIES];
  bool empty = !(entry->masks[0] | entry->masks[1] | entry->masks[2] | entry->masks[3]);
  bool all = empty || entry->step.transposed || m->register_q == ws_low_bits(entry->step.size);
  m->ends_q = entry->step.last && all;
  m->result_q = (result_t){.valid = entry->ticket.tracked,
                           .last = m->ends_q,
                           .ticket = entry->ticket,
                           .index = entry->step.index | m->register_q,
                           .beat = entry->step.beat,
                           .active = empty ? 0 : active_lanes(entry, c, m->register_q)};
  if (!empty) read_register(entry, c, m->register_q, &m->result_data_q);
  m->register_q = all ? 0 : m->register_q + 1;
  return all;
}

void ws_lsu_results_tick(ws_lsu_results_t *m, const ws_config_t *c, ready_t result_rdy_i,
                         lsu_status_t *status_o) {
  m->room_o = (uint8_t)(m->tail_q - m->head_q) < WS_RESULT_ENTRIES - WS_RESULTS_RESERVED;
  if (!m->result_q.valid || result_rdy_i.ready) {
    warp_t warp = m->result_q.ticket.warp;
    if (m->ends_q && --m->unfinished_q[warp] == 0) status_o->busy &= ~ws_bit(warp);
    m->result_q.valid = m->ends_q = false;
    if (m->loaded_q) m->loaded_q = !send(m, c);
  }
  if (!m->loaded_q && m->head_q != m->tail_q) {
    m->loaded_q = true;
    m->head_q++;
  }
}

void ws_lsu_results_order(ws_lsu_results_t *m, warp_t warp, lsu_status_t *status_o) {
  m->unfinished_q[warp]++;
  status_o->ordered = true;
  status_o->ordered_warp = warp;
  status_o->busy |= ws_bit(warp);
}
