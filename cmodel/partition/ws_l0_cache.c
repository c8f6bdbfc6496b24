#include "cmodel/partition/ws_l0_cache.h"

WS_SELDOM void ws_l0_cache_refill(ws_l0_cache_t *m, ws_l0_size_t size, bool miss_i,
                                  uint32_t address_i, const ws_l0_in_t *in) {
  uint32_t set = m->refill_line_q & (size.lines - 1);
  if (in->req_rdy.ready) m->req_o.valid = false;
  if (miss_i && !m->refilling_q) {
    m->refill_line_q = ws_div_pow2(address_i, size.line_words);
    m->req_o = (refill_req_t){true, m->refill_line_q * size.line_words * WS_INSN_BYTES};
    m->refilling_q = true;
    m->stale_q = false;
  }
  if (in->refill.valid) {
    m->tags_q[set] = 0;
    m->words[set * size.line_words + in->refill.index] = in->refill.word;
  }
  if (m->filled_q) {
    m->tags_q[set] = m->stale_q ? 0 : m->refill_line_q + 1;
    m->refilling_q = false;
  }
  m->filled_q = in->refill.valid && in->refill.index == size.line_words - 1;
  if (in->flush) {
    memset(m->tags_q, 0, size.lines * sizeof m->tags_q[0]);
    m->stale_q = true;
  }
}
