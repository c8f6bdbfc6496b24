// Stall reasons: what each resident warp does in this cycle, as a mask of warps for each reason.
#ifndef WS_STALLS_H
#define WS_STALLS_H

#include "cmodel/partition/ws_ibuffer.h"
#include "cmodel/partition/ws_scheduler.h"
#include "cmodel/partition/ws_sequencer.h"
#include "cmodel/partition/ws_warp_table.h"

static inline void ws_stalls_eval(warp_mask_t stalled_o[WS_STALLS], const ws_warp_table_t *warps,
                                  const ws_ibuffer_t *ibuffer, const ws_scheduler_t *scheduler,
                                  const ws_sequencer_t *sequencer) {
  const heads_t *head = &ibuffer->head_o;
  warp_mask_t eligible = scheduler->eligible_o, queueing = scheduler->queueing_o;
  warp_mask_t issued = (uint32_t)scheduler->issue_o.valid << scheduler->issue_o.warp;
  warp_mask_t running = warps->running_o, for_control = head->of_unit[WS_UNIT_CONTROL];
  warp_mask_t throttled = head->ready & ~eligible & ~scheduler->guarded_o;
  warp_mask_t waiting = ~head->ready & (head->filled | (running & ~ibuffer->room_o.over[0]));
  warp_mask_t idle = warps->resident_o & ~head->filled & ~waiting;
  bool advance = sequencer->issue_rdy_o.ready, const_miss = sequencer->const_miss_o;

  stalled_o[WS_STALL_SELECTED] = issued;
  stalled_o[WS_STALL_NOT_SELECTED] = advance ? eligible & ~issued : 0;
  stalled_o[WS_STALL_DISPATCH] = !advance && !const_miss ? eligible : 0;
  stalled_o[WS_STALL_CONSTANT] = const_miss ? eligible : 0;
  stalled_o[WS_STALL_MATH_PIPE] = throttled & ~queueing & ~for_control;
  stalled_o[WS_STALL_MEMORY_PIPE] = throttled & queueing;
  stalled_o[WS_STALL_LONG_SCOREBOARD] = waiting & head->on_long;
  stalled_o[WS_STALL_SHORT_SCOREBOARD] = waiting & ~head->on_long & head->on_short;
  stalled_o[WS_STALL_WAIT] =
      (waiting & ~head->on_long & ~head->on_short) | (head->ready & scheduler->guarded_o);
  stalled_o[WS_STALL_BARRIER] = idle & warps->at_barrier_o;
  stalled_o[WS_STALL_BRANCH] = (idle & ~(running | warps->at_barrier_o | warps->ending_o)) |
                               (throttled & ~queueing & for_control);
  stalled_o[WS_STALL_NO_INSTRUCTION] = idle & running;
  stalled_o[WS_STALL_DRAIN] = idle & warps->ending_o;
}

#endif
