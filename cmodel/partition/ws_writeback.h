// Writeback: gives each bank's write port, and the predicates' one, to the first writer that wants
// it.
#ifndef WS_WRITEBACK_H
#define WS_WRITEBACK_H

#include "cmodel/pkg/ws_partition_pkg.h"

typedef struct {
  ready_t result_rdy_o[WS_WRITERS];
  wake_t written_o[WS_WRITERS];
  pred_write_t pred_write_o;
  uint32_t writing, waking; // masks of the writers that have a bank, and a valid written_o
  bank_write_t write_o[WS_MAX(banks)];
} ws_writeback_t;

void ws_writeback_eval(ws_writeback_t *m, const ws_config_t *c,
                       const result_t *const result_i[WS_WRITERS]);

#endif
