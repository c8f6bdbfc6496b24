// The copy unit, for bulk copies. It takes the bulk instructions off the link from address
// generation to the windows, and puts accesses of its own on it. rtl/memory/ws_copy_unit.sv says
// how a copy moves.
#ifndef WS_COPY_UNIT_H
#define WS_COPY_UNIT_H

#include "cmodel/cells/ws_ram_fifo.h"
#include "cmodel/memory/ws_lsu_address.h"

enum { WS_COPY_ROWS = 8 };

typedef struct {
  lsu_job_t job;
  pc_t pc;
  uint8_t lane;
  bool ends;
  uint8_t signal;
  uint32_t barrier, amount;
} ws_copy_order_t;

typedef struct {
  ws_copy_order_t order;
  uint64_t from, to;
} ws_copy_command_t;

typedef struct {
  lane_mask_t mask;
  lanes_t words;
} ws_copy_loaded_t;

typedef struct {
  lane_mask_t done_q;
  uint32_t read_q, written_q, loads_q, landed_q;
  bool inside_q, turn_q;
  bool row_arrives, lands; // in this cycle, from the banks
  ws_ram_fifo_t commands, loaded, landings;
  ws_lsu_address_t made; // made_q and its lanes, in the form that the windows read
  ws_copy_command_t command_items[WS_MAX(bulk_entries)];
  ws_copy_loaded_t loaded_items[WS_COPY_ROWS];
  ws_copy_order_t landing_items[WS_MAX(bulk_entries)];
} ws_copy_unit_t;

// The access that goes to the windows next, or NULL.
static inline ws_lsu_address_t *ws_copy_unit_choose(ws_copy_unit_t *m, ws_lsu_address_t *address) {
  bool passing = address->access_q.valid && !address->access_q.bulk;
  if (m->made.access_q.valid && !m->inside_q && (!passing || m->turn_q)) return &m->made;
  return passing ? address : NULL;
}

// The three parts of the clock edge, in order: when the banks' reply is for it; when the windows
// take the chosen access; and the rest, unless it is quiet.
void ws_copy_unit_receive(ws_copy_unit_t *m, const lsu_reply_t *reply_i,
                          const lanes_t *reply_data_i);

static inline void ws_copy_unit_pass(ws_copy_unit_t *m, ws_lsu_address_t *chosen) {
  m->turn_q = chosen != &m->made;
  m->inside_q = !chosen->access_q.job.step.last;
  chosen->access_q.valid = false;
}

static inline bool ws_copy_unit_quiet(const ws_copy_unit_t *m, const ws_lsu_address_t *address) {
  return !(address->access_q.bulk && address->access_q.valid) &&
         !(m->commands.count_q | m->landings.count_q);
}

// It empties the address stage's register when it has taken all of that.
void ws_copy_unit_tick(ws_copy_unit_t *m, const ws_config_t *c, ws_lsu_address_t *address);

#endif
