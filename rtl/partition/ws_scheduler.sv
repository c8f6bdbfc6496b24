// Warp scheduler: issues one instruction whenever the sequencer is free, from a warp that has no
// hazard and whose unit has room. Dispatch is in order, so an instruction sent to a busy unit would
// hold up every warp behind it. A rider issues with its instruction, so both their units need room.
`include "rtl/pkg/ws_assert.svh"

module ws_scheduler import ws_config_pkg::*, ws_isa_pkg::*, ws_pkg::*, ws_partition_pkg::*; (
  input  logic        clk_i, rst_ni,
  input  issue_t      started_i,      // from the block manager, or again by a YIELD
  input  head_t       head_i[Warps],  // from the buffers
  input  pred_mask_t  fresh_i[Warps], // from the guard link
  input  unit_mask_t  room_i,         // from the units; the lane units always have room
  input  logic [2:0]  tensor_room_i,  // from the tensor core: for so many instructions
  input  logic        tensor_took_i,  // it has all of one
  input  issue_t      ordered_i,      // from the load/store unit
  output warp_mask_t  unordered_o,    // warps with an access that has no place in its order yet
  output issue_t      issue_o,        // combinational
  output warp_mask_t  choice_o,       // the warp that issues if the sequencer is free, as a mask
  output logic        paired_o,       // and it has a rider
  input  ready_t      issue_rdy_i,
  output warp_mask_t  eligible_o,     // for the stall reasons: these could issue,
  output warp_mask_t  guarded_o,      // these wait for a guard,
  output warp_mask_t  queueing_o      // and these for the load/store unit
);
  unit_mask_t resting, cooling, free, sent;  // sent has the unit that is issued to
  warp_mask_t eligible, choice, issued, paired;
  logic [$clog2(TensorBuffers):0] tensor_pending_q;  // instructions on their way there

  always_comb begin
    free = room_i & ~cooling;
    if (3'(tensor_pending_q) == tensor_room_i) free[UNIT_TENSOR] = 1'b0;
    for (int w = 0; w < Warps; w++) begin
      eligible[w] = head_i[w].ready && free[head_i[w].unit] && (head_i[w].guards & fresh_i[w]) == '0 &&
                    !(head_i[w].ordered && unordered_o[w]) && (!paired[w] || free[UNIT_MEMORY]);
      guarded_o[w] = (head_i[w].guards & fresh_i[w]) != '0;
      queueing_o[w] = (head_i[w].ordered && unordered_o[w]) ||
                      ((head_i[w].unit == UNIT_MEMORY || paired[w]) && !free[UNIT_MEMORY]);
    end
  end

  assign eligible_o = eligible;

  ws_policy u_policy (
    .clk_i, .rst_ni, .started_i, .eligible_i(eligible), .taken_i(issue_o.valid), .choice_o(choice)
  );

  assign issue_o = '{valid: eligible != '0 && issue_rdy_i.ready, warp: warp_of(choice)};
  assign choice_o = choice;
  assign issued = issue_rdy_i.ready ? choice : '0;
  assign paired_o = (issued & paired) != '0;

  always_comb begin
    sent = '0;
    for (int w = 0; w < Warps; w++) sent |= issued[w] ? unit_mask_t'(1) << head_i[w].unit : '0;
  end

  // A unit narrower than a beat rests while it works through its passes, and the warp unit for its
  // interval.
  for (genvar u = 0; u < Units; u++) begin : g_unit
    localparam int unsigned Passes = unit_passes(unit_e'(u));
    localparam int unsigned Interval =
        unit_e'(u) == UNIT_WARP ? WarpInterval : Passes > 1 ? Beats * Passes : 1;
    assign cooling[u] = (resting & unit_rivals(unit_e'(u))) != '0;
    if (Interval > 1) begin : g_narrow
      logic [4:0] rest_q;
      assign resting[u] = rest_q != '0;
      always_ff @(posedge clk_i) begin
        if (!rst_ni) rest_q <= '0;
        else if (sent[u]) rest_q <= 5'(Interval - 1);
        else if (resting[u]) rest_q <= rest_q - 1'b1;
      end
    end else begin : g_wide
      assign resting[u] = 1'b0;
    end
  end

  for (genvar w = 0; w < Warps; w++) begin : g_warp
    logic [4:0] accesses_q;
    logic       more, fewer;
    assign paired[w] = head_i[w].paired;
    assign more = issued[w] && (head_i[w].unit == UNIT_MEMORY || paired[w]);
    assign fewer = ordered_i.valid && ordered_i.warp == warp_t'(w);
    assign unordered_o[w] = accesses_q != '0;
    always_ff @(posedge clk_i) begin
      if (!rst_ni) accesses_q <= '0;
      else if (more != fewer) accesses_q <= more ? accesses_q + 1'b1 : accesses_q - 1'b1;
    end
    `WS_ALWAYS(CountStaysInRange, more == fewer || accesses_q != {5{more}})
  end

  always_ff @(posedge clk_i) begin
    if (!rst_ni) tensor_pending_q <= '0;
    else if (sent[UNIT_TENSOR] != tensor_took_i) begin
      tensor_pending_q <= tensor_took_i ? tensor_pending_q - 1'b1 : tensor_pending_q + 1'b1;
    end
  end

  `WS_ALWAYS(ChoosesOneEligibleWarp, $countones(choice) == 32'(eligible != '0) && (choice & ~eligible) == '0)
endmodule
