// The miss table: passes that wait for the port, each with a row of the fill buffer for its data.
// Responses come in any order; entries leave in order.
#ifndef WS_MISS_TABLE_H
#define WS_MISS_TABLE_H

#include "cmodel/cells/ws_ram_fifo.h"
#include "cmodel/memory/ws_l1.h"
#include "cmodel/memory/ws_memory_port.h"

typedef struct {
  ws_ram_fifo_t entries;
  miss_count_t pushed_q, retired_q;
  uint8_t beat_q;
  uint16_t clock_q;
  bool finished_q;
  lsu_op_t replay_q;
  lanes_t slots_q, data_o;
  part_mask_t awaited_q[WS_MAX(miss_entries)];
  struct {
    lsu_miss_t miss;
    uint16_t since;
    lanes_t slots, fill;
  } waiting[WS_MAX(miss_entries)];
} ws_miss_table_t;

// Whether the replay, when taken, invalidates L1.
static inline bool ws_miss_table_fences(const ws_miss_table_t *m) {
  return m->replay_q.job.kind == LSU_FENCE && m->replay_q.job.bypass;
}

// Whether it can do nothing until a response comes.
static inline bool ws_miss_table_waits(const ws_miss_table_t *m, const ws_config_t *c) {
  return !m->replay_q.valid &&
         (!m->entries.count_q ||
          (m->entries.valid_o && m->awaited_q[ws_ram_fifo_head(&m->entries, c->miss_entries)]));
}

// For cycles in which it waits, in place of the tick.
static inline void ws_miss_table_skip(ws_miss_table_t *m, uint64_t cycles) {
  if (m->pushed_q != m->retired_q) m->clock_q = (uint16_t)(m->clock_q + cycles);
}

// The tick does this for the port's responses. For a peer's reply, call it after the tick.
void ws_miss_table_fill(ws_miss_table_t *m, const ws_config_t *c, port_arrival_t arrival_i,
                        const uint8_t *arrival_data_i);
void ws_miss_table_tick(ws_miss_table_t *m, const ws_config_t *c, const ws_l1_t *l1,
                        const ws_memory_port_t *port, bool replay_taken);

#endif
