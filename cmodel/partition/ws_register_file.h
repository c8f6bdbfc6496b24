// Register file: banks with one read port and one write port each.
#ifndef WS_REGISTER_FILE_H
#define WS_REGISTER_FILE_H

#include "cmodel/pkg/ws_partition_pkg.h"

// A register's beats lie side by side, whichever banks they are in. A spare register at the end
// lets any beat be taken as 32 words.
typedef struct {
  _Alignas(64) uint32_t words[(WS_MAX(registers) + 1) * WS_WARP_SIZE];
} ws_register_file_t;

static inline uint32_t *ws_register_file_register(ws_register_file_t *m, const ws_config_t *c,
                                                  phys_reg_t number, beat_t beat) {
  return &m->words[(size_t)number * WS_WARP_SIZE + beat * c->lanes];
}

// Only a hint to the host's cache, which the registers of a full SM do not fit.
static inline void ws_register_file_prefetch(const ws_register_file_t *m, phys_reg_t number) {
  __builtin_prefetch(&m->words[(size_t)number * WS_WARP_SIZE]);
  __builtin_prefetch(&m->words[(size_t)number * WS_WARP_SIZE + WS_WARP_SIZE / 2]);
}

// The clock edge of one bank's write port, for a result that writeback has granted it.
static inline void ws_register_file_write(ws_register_file_t *m, const ws_config_t *c,
                                          const result_t *result_i, const lanes_t *data_i) {
  uint32_t *words =
      ws_register_file_register(m, c, result_i->ticket.rd | result_i->index, result_i->beat);
  ws_merge_lanes(words, data_i->lane, result_i->active);
}

#endif
