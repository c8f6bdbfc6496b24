// A partition: its own warps, from fetch to writeback. docs/architecture.md has the drawing.
#ifndef WS_PARTITION_H
#define WS_PARTITION_H

#include "cmodel/exec/ws_lane_units.h"
#include "cmodel/exec/ws_result_link.h"
#include "cmodel/exec/ws_tensor.h"
#include "cmodel/exec/ws_warp_unit.h"
#include "cmodel/partition/ws_collector.h"
#include "cmodel/partition/ws_control.h"
#include "cmodel/partition/ws_decode.h"
#include "cmodel/partition/ws_fetch.h"
#include "cmodel/partition/ws_ibuffer.h"
#include "cmodel/partition/ws_reservations.h"
#include "cmodel/partition/ws_scheduler.h"
#include "cmodel/partition/ws_scoreboard.h"
#include "cmodel/partition/ws_sequencer.h"
#include "cmodel/partition/ws_writeback.h"

// The inputs that seldom carry anything.
typedef struct {
  bool any;             // otherwise all is zero
  const start_t *start; // NULL unless a beat of it is for this partition
  const tid_t *start_tids;
  resume_t resume;
  ws_l0_in_t code, constants;
} ws_partition_news_t;

// What the shared blocks drive. They tick after the partitions.
typedef struct {
  ws_identity_t identity;
  ready_t arrival_rdy;
  const lsu_status_t *status;
  const result_t *result;
  const lanes_t *result_data;
  const ws_partition_news_t *news;
  ws_decode_memos_t *memos;
} ws_partition_in_t;

typedef struct {
  // Not hardware: what spares the model its idle blocks.
  bool asleep;             // nothing moved in its last cycle, and its inputs are still the same
  lsu_status_t status;     // as it was in that cycle
  unit_mask_t sleeping;    // the warp, control and tensor units, each until it gets a uop
  unit_mask_t units_ready; // but for memory

  partition_events_t events_o;
  ready_t dispatch_rdy;
  ws_warp_table_t warp_table;
  ws_scoreboard_t scoreboard;
  ws_guard_link_t guard_link;
  ws_scheduler_t scheduler;
  ws_bank_arbiter_t bank_arbiter;
  ws_reservations_t reservations;
  ws_writeback_t writeback;
  ws_ibuffer_t ibuffer;
  ws_collector_t collector;
  ws_control_t control;
  ws_warp_unit_t warp_unit;
  ws_lane_units_t lane_units;
  ws_tensor_t tensor;
  ws_fetch_t fetch;
  ws_decode_t decode;
  ws_sequencer_t sequencer;
  ws_result_link_t warp_link;
  ws_register_file_t register_file;
} ws_partition_t;

// For the load/store unit. While there is a rider, the other dispatch register is empty or holds a
// lane unit's uop.
static inline const uop_t *ws_partition_uop(const ws_partition_t *m) {
  return m->collector.rider_q.valid ? &m->collector.rider_q : &m->collector.dispatch_q;
}
static inline const operands_t *ws_partition_operands(const ws_partition_t *m) {
  return m->collector.rider_q.valid ? &m->collector.rider_operands_o : &m->collector.operands_o;
}

// Whether its eval would give the same again, with these outputs of the load/store unit.
static inline bool ws_partition_sleeps(const ws_partition_t *m, const lsu_status_t *status_i,
                                       const result_t *result_i) {
  return m->asleep && !result_i->valid && !status_i->ordered && status_i->room == m->status.room &&
         status_i->busy == m->status.busy;
}

// The eval may be left out if it sleeps, and then the tick too, unless there is news. The eval's
// inputs are the load/store unit's.
void ws_partition_eval(ws_partition_t *m, const ws_config_t *c, ready_t uop_rdy_i, bool room_i,
                       const result_t *result_i);
void ws_partition_tick(ws_partition_t *m, const ws_config_t *c, const ws_partition_in_t *in);

#endif
