#include "cmodel/partition/ws_writeback.h"

// What the writers before this one have asked for, whether they got it or not.
typedef struct {
  uint32_t banks;
  bool predicates;
} asked_t;

static inline void offer(ws_writeback_t *m, const ws_config_t *c, writer_e i,
                         const result_t *result, asked_t *asked) {
  const ticket_t *ticket = &result->ticket;
  phys_reg_t number = ticket->rd | result->index;
  bank_t bank = ws_bank_of(c, number, result->beat);
  bool has_pd = (i == BY_LANES || i == BY_WARP) && ticket->pd != WS_PT;
  uint32_t wants_bank = (uint32_t)ticket->has_rd << bank;
  bool refused = wants_bank & asked->banks || (has_pd && asked->predicates);
  asked->banks |= wants_bank;
  asked->predicates |= has_pd;
  if (refused) {
    m->result_rdy_o[i].ready = false;
    return;
  }
  bool wakes = result->last & (i == BY_LANES ? has_pd : ticket->tracked);
  m->written_o[i] = (wake_t){wakes, ticket->warp, ticket->entry};
  m->waking |= (uint32_t)wakes << i;
  if (ticket->has_rd) {
    m->writing |= ws_bit(i);
    m->write_o[bank] = (bank_write_t){result->active, ws_row_of(c, number, result->beat), i};
  }
  if (has_pd)
    m->pred_write_o =
        (pred_write_t){result->active, ticket->warp, ticket->pd, result->beat, result->pred};
}

void ws_writeback_eval(ws_writeback_t *m, const ws_config_t *c,
                       const result_t *const result_i[WS_WRITERS]) {
  static const ws_writeback_t idle = {.result_rdy_o = {{true}, {true}, {true}, {true}, {true}}};
  asked_t asked = {0};
  *m = idle;
#pragma GCC unroll 5
  for (writer_e i = 0; i < WS_WRITERS; i++)
    if (result_i[i]->valid) offer(m, c, i, result_i[i], &asked);
}
