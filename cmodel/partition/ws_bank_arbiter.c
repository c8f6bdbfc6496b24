#include "cmodel/partition/ws_bank_arbiter.h"

void ws_bank_arbiter_eval(ws_bank_arbiter_t *m, const ws_config_t *c, const reads_t *reads_i,
                          const wanted_t *wanted_i, collector_entry_t oldest_i) {
  *m = (ws_bank_arbiter_t){0};
  if (!wanted_i->reads) return;
  read_mask_t before_wrap = UINT64_MAX << (oldest_i * WS_ENTRY_READS), granted = 0;
  for (uint32_t bank = 0, banks = c->banks; bank < banks; bank++) {
    read_mask_t candidates = wanted_i->reads & wanted_i->in_bank[bank];
    if (!candidates) continue;
    uint32_t read =
        (uint32_t)__builtin_ctzll(candidates & before_wrap ? candidates & before_wrap : candidates);
    collector_entry_t entry = (collector_entry_t)(read / WS_ENTRY_READS);
    source_t source = reads_i[entry].slot[read % WS_ENTRY_READS];
    m->grant_o[bank] =
        (grant_t){true, entry, source.serves, ws_row_of(c, source.number, reads_i[entry].beat)};
    granted |= UINT64_C(1) << read;
  }
  m->granted = granted;
  m->conflict_o = granted != wanted_i->reads;
}
