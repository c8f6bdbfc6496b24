// The load/store unit's front: the partitions' queues, then one pipeline that turns instructions
// into passes.
#ifndef WS_LSU_H
#define WS_LSU_H

#include "cmodel/memory/ws_access_meter.h"
#include "cmodel/memory/ws_coalescer.h"
#include "cmodel/memory/ws_copy_unit.h"
#include "cmodel/memory/ws_lsu_sequencer.h"

typedef struct {
  // Masks of the queues: those that have a request, and those whose outputs are up to date.
  uint32_t requests, settled;
  ws_lsu_sequencer_t sequencer;
  ws_lsu_address_t address;
  ws_lsu_windows_t windows;
  ws_coalescer_t coalescer;
  ws_access_meter_t meter;
  ws_lsu_queue_t queue[WS_MAX(partitions)];
  struct {
    ws_copy_unit_t copy_unit;
  } g_clusters;
} ws_lsu_t;

static inline bool ws_lsu_idle(const ws_lsu_t *m) {
  const ws_copy_unit_t *copy_unit = &m->g_clusters.copy_unit;
  return !m->requests && !m->sequencer.valid_q && !m->address.access_q.valid &&
         !m->windows.group_q.valid && !m->coalescer.pass_q.valid &&
         !copy_unit->made.access_q.valid && ws_copy_unit_quiet(copy_unit, &m->address);
}

// Ticks all but the queues' inputs. Returns the job whose last group went into address generation,
// which is the RTL's ordered_o, or NULL.
const lsu_job_t *ws_lsu_tick(ws_lsu_t *m, const ws_config_t *c, const shape_t *shape_i,
                             ready_t pass_rdy_i, memory_events_t *events_o);

#endif
