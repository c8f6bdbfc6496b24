// The scheduling policy chooses one eligible warp. Round robin starves none. Greedy then oldest may,
// by design, but passes a warp over only for the one that issued last or for an older one.
module ws_policy_proof import ws_config_pkg::*, ws_pkg::*, ws_partition_pkg::*; (
  input logic       clk_i,
  input issue_t     started_i,
  input warp_mask_t eligible_i,
  input logic       taken_i
);
  `WS_RESET
  warp_mask_t choice, started_q, last_q;
  logic [$clog2(Warps)-1:0] place_q[Warps];  // in a list of the warps, the youngest first

  ws_policy u_block (.clk_i, .rst_ni, .started_i, .eligible_i, .taken_i, .choice_o(choice));

  always_ff @(posedge clk_i) begin
    if (taken_i) last_q <= choice;
    if (started_i.valid) begin
      for (int w = 0; w < Warps; w++) if (place_q[w] < place_q[started_i.warp]) place_q[w] <= place_q[w] + 1'b1;
      place_q[started_i.warp] <= '0;
      started_q[started_i.warp] <= 1'b1;
    end
    if (!rst_ni) begin
      {started_q, last_q} <= '0;
      for (int w = 0; w < Warps; w++) place_q[w] <= warp_t'(w);
    end
  end

  `WS_GIVEN(StartsAWarp, started_i.warp < Warps)
  `WS_GIVEN(EligibleOnceStarted, (eligible_i & ~started_q) == '0)
  `WS_GIVEN(TakenOnlyIfOffered, !taken_i || eligible_i != '0)
  `WS_ALWAYS(OneGrant, $countones(choice) == (eligible_i != '0) && (choice & ~eligible_i) == '0)

  for (genvar w = 0; w < Warps; w++) begin : g_warp
    if (Scheduler == 1) begin : g_round_robin
      logic [$clog2(Warps):0] passed_over_q;
      always_ff @(posedge clk_i) begin
        if (taken_i) passed_over_q <= choice[w] ? '0 : passed_over_q + 1'b1;
        if (!rst_ni || !eligible_i[w]) passed_over_q <= '0;
      end
      `WS_ALWAYS(NoStarvation, passed_over_q < Warps)
    end else begin : g_greedy
      `WS_ALWAYS(Greedy, !(eligible_i[w] && last_q[w]) || choice[w])
      `WS_ALWAYS(ThenOldest, !eligible_i[w] || choice == last_q || place_q[warp_of(choice)] >= place_q[w])
    end
  end
endmodule
