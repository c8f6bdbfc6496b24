// Scoreboard: for each warp, a small table of the results that are still to come. An instruction is
// checked once, on its way into the buffer, and carries away a mask of the entries that it must wait
// for: those that write what it reads or writes. So there is one set of comparators, not one a warp.
// Writing what an earlier instruction reads needs no check: a warp's operands are read in order.
`include "rtl/pkg/ws_assert.svh"

module ws_scoreboard import ws_config_pkg::*, ws_isa_pkg::*, ws_pkg::*, ws_partition_pkg::*; (
  input  logic        clk_i, rst_ni,
  input  decoded_t    decoded_i,
  output hazards_t    hazards_o,         // combinational
  input  wake_t       early_i,           // from the reservations: the result can be caught in time
  input  wake_t       written_i[Writers],  // from writeback
  output entry_mask_t busy_o[Warps],
  output latencies_t  latencies_o[Warps]
);
  typedef struct packed {
    group_t rd;
    pred_t  pd;
    logic   hold;
  } pending_t;

  pending_t    pending_q[Warps][ScoreboardEntries];
  entry_mask_t busy_q[Warps], busy_d[Warps];
  logic        taking, paired, rider_taking;

  function automatic logic depends(instr_t instr, pending_t on);
    logic hazard = on.hold || decoded_i.ordering.fence;
    hazard |= overlap(on.rd, instr.rd) || overlap(on.rd, instr.re);
    for (int s = 0; s < Sources; s++) hazard |= overlap(on.rd, instr.rs[s]);
    return hazard || (on.pd != PT && (on.pd == instr.guard || on.pd == instr.ps ||
                                      on.pd == instr.pq || on.pd == instr.pd));
  endfunction

  task automatic note_latency(entry_t entry, unit_e unit, opcode_e opcode);
    logic near = opcode inside {OP_LDS, OP_LDSM, OP_ATOMS, OP_LDC};
    latencies_o[decoded_i.warp].long_latency[entry] <= unit == UNIT_MEMORY && !near;
    latencies_o[decoded_i.warp].short_latency[entry] <= near || unit inside {UNIT_SFU, UNIT_WARP};
  endtask

  assign taking = decoded_i.valid && decoded_i.instr.tracked;
  assign paired = Dual && decoded_i.valid && decoded_i.rider.valid;
  assign rider_taking = paired && decoded_i.rider.instr.tracked;
  assign busy_o = busy_q;

  always_comb begin
    hazards_o = '0;
    if (decoded_i.valid) begin
      for (int e = ScoreboardEntries - 1; e >= 0; e--) begin
        if (!busy_q[decoded_i.warp][e]) hazards_o.entry = entry_t'(e);
        else hazards_o.waits[e] = depends(decoded_i.instr, pending_q[decoded_i.warp][e]);
      end
    end
    // A rider takes the highest free entry, where the other took the lowest.
    if (paired) begin
      for (int e = 0; e < ScoreboardEntries; e++) begin
        if (!busy_q[decoded_i.warp][e]) hazards_o.rider_entry = entry_t'(e);
        else hazards_o.waits[e] |= depends(decoded_i.rider.instr, pending_q[decoded_i.warp][e]);
      end
    end
  end

  always_comb begin
    busy_d = busy_q;
    if (early_i.valid) busy_d[early_i.warp][early_i.entry] = 1'b0;
    for (int i = 0; i < Writers; i++) begin
      if (written_i[i].valid) busy_d[written_i[i].warp][written_i[i].entry] = 1'b0;
    end
    if (taking) busy_d[decoded_i.warp][hazards_o.entry] = 1'b1;
    if (rider_taking) busy_d[decoded_i.warp][hazards_o.rider_entry] = 1'b1;
  end

  always_ff @(posedge clk_i) begin
    if (taking) begin
      pending_q[decoded_i.warp][hazards_o.entry] <=
          '{rd: decoded_i.instr.rd, pd: decoded_i.instr.pd, hold: decoded_i.ordering.hold};
      note_latency(hazards_o.entry, decoded_i.instr.unit, decoded_i.instr.opcode);
    end
    if (rider_taking) begin
      pending_q[decoded_i.warp][hazards_o.rider_entry] <=
          '{rd: decoded_i.rider.instr.rd, pd: PT, hold: 1'b0};
      note_latency(hazards_o.rider_entry, UNIT_MEMORY, decoded_i.rider.instr.opcode);
    end
    busy_q <= busy_d;
    if (!rst_ni) busy_q <= '{default: '0};
  end

  `WS_ALWAYS(TakesAFreeEntry, !taking || !busy_q[decoded_i.warp][hazards_o.entry])
  `WS_ALWAYS(RiderTakesAnother, !paired || hazards_o.rider_entry != hazards_o.entry)
  `WS_ALWAYS(WakesABusyEntry, !early_i.valid || busy_q[early_i.warp][early_i.entry])
endmodule
