// One partition's results: the replies of a beat are collected in an entry, which is then read out
// one register in each cycle. It also knows which warps are busy.
#ifndef WS_LSU_RESULTS_H
#define WS_LSU_RESULTS_H

#include "cmodel/memory/ws_memory_pkg.h"

enum { WS_RESULT_ENTRIES = 16, WS_RESULTS_RESERVED = 8 };

typedef struct {
  ticket_t ticket;
  lsu_step_t step;      // of the latest reply
  lane_mask_t masks[4]; // by group
  _Alignas(64) uint32_t words[4 * WS_WARP_SIZE];
} ws_result_entry_t;

typedef struct {
  uint8_t tail_q, head_q, register_q;
  bool open_q, loaded_q, ends_q, room_o;
  result_t result_q;
  uint16_t unfinished_q[WS_MAX(warps)];
  lanes_t result_data_q;
  ws_result_entry_t entries[WS_RESULT_ENTRIES];
} ws_lsu_results_t;

static inline bool ws_lsu_results_quiet(const ws_lsu_results_t *m) {
  return m->room_o && m->head_q == m->tail_q && !(m->loaded_q || m->result_q.valid || m->ends_q);
}

// The three parts of the clock edge, in order: unless it is quiet; when a reply is this
// partition's; when an instruction is ordered.
void ws_lsu_results_tick(ws_lsu_results_t *m, const ws_config_t *c, ready_t result_rdy_i,
                         lsu_status_t *status_o);
void ws_lsu_results_collect(ws_lsu_results_t *m, const ws_config_t *c, const lsu_reply_t *reply_i,
                            const lanes_t *reply_data_i);
void ws_lsu_results_order(ws_lsu_results_t *m, warp_t warp, lsu_status_t *status_o);

#endif
