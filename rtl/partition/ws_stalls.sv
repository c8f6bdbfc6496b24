// Stall reasons: what each resident warp does in this cycle, as a mask of warps for each reason of
// stalls.def. A warp is in exactly one. Only the counters read them. Combinational.
module ws_stalls import ws_config_pkg::*, ws_isa_pkg::*, ws_pkg::*, ws_partition_pkg::*; (
  input  warp_mask_t resident_i, running_i, at_barrier_i, ending_i,  // from the warp table
  input  head_t      head_i[Warps],                                  // from the buffers
  input  warp_mask_t has_room_i,                                     // for one more instruction
  input  warp_mask_t eligible_i, choice_i, guarded_i, queueing_i,    // from the scheduler
  input  logic       advance_i, const_miss_i,                        // from the sequencer
  output stalls_t    stalled_o
);
  warp_mask_t ready, empty, on_long, on_short, for_control;
  warp_mask_t throttled;  // has no hazard, but its unit cannot take it
  warp_mask_t waiting;    // for a result: one that it needs, or one that fills its scoreboard
  warp_mask_t idle;       // has no instruction for any other cause

  always_comb begin
    for (int w = 0; w < Warps; w++) begin
      ready[w] = head_i[w].ready;
      empty[w] = head_i[w].empty;
      on_long[w] = head_i[w].on_long;
      on_short[w] = head_i[w].on_short;
      for_control[w] = head_i[w].unit == UNIT_CONTROL;
    end
    throttled = ready & ~eligible_i & ~guarded_i;
    waiting = ~ready & (~empty | running_i & ~has_room_i);
    idle = resident_i & empty & ~waiting;

    stalled_o[STALL_SELECTED] = advance_i ? choice_i : '0;
    stalled_o[STALL_NOT_SELECTED] = advance_i ? eligible_i & ~choice_i : '0;
    stalled_o[STALL_DISPATCH] = !advance_i && !const_miss_i ? eligible_i : '0;
    stalled_o[STALL_CONSTANT] = const_miss_i ? eligible_i : '0;
    stalled_o[STALL_MATH_PIPE] = throttled & ~queueing_i & ~for_control;
    stalled_o[STALL_MEMORY_PIPE] = throttled & queueing_i;
    stalled_o[STALL_LONG_SCOREBOARD] = waiting & on_long;
    stalled_o[STALL_SHORT_SCOREBOARD] = waiting & ~on_long & on_short;
    stalled_o[STALL_WAIT] = waiting & ~on_long & ~on_short | ready & guarded_i;
    stalled_o[STALL_BARRIER] = idle & at_barrier_i;
    stalled_o[STALL_BRANCH] = idle & ~(running_i | at_barrier_i | ending_i) |
                              throttled & ~queueing_i & for_control;
    stalled_o[STALL_NO_INSTRUCTION] = idle & running_i;
    stalled_o[STALL_DRAIN] = idle & ending_i;
  end
endmodule
