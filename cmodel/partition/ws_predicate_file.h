// Predicate registers. The RTL's copies, one for each read port, are one array here.
#ifndef WS_PREDICATE_FILE_H
#define WS_PREDICATE_FILE_H

#include "cmodel/pkg/ws_partition_pkg.h"

typedef struct {
  thread_mask_t rows[WS_MAX(warps)][WS_PT + 1]; // the last is never written
} ws_predicate_file_t;

// What a read in this cycle will answer in the next.
static inline lane_mask_t ws_predicate_file_read(const ws_predicate_file_t *m, const ws_config_t *c,
                                                 warp_t warp, pred_t which, beat_t beat) {
  return ws_lanes_of(c, m->rows[warp][which] | ws_word_if(which == WS_PT), beat);
}

static inline void ws_predicate_file_tick(ws_predicate_file_t *m, const ws_config_t *c,
                                          const pred_write_t *write_i) {
  if (!write_i->lanes) return;
  thread_mask_t *row = &m->rows[write_i->warp][write_i->pd];
  uint32_t first = write_i->beat * c->lanes;
  *row = (*row & ~(write_i->lanes << first)) | (write_i->value & write_i->lanes) << first;
}

#endif
