// The scoreboard makes an instruction wait for an unfinished result exactly if it depends on it, and
// keeps that result's entry to itself. The harness watches one result, whichever the solver likes,
// and thinks in sets of registers where the RTL compares numbers.
module ws_scoreboard_proof import ws_config_pkg::*, ws_pkg::*, ws_partition_pkg::*; (
  input logic                clk_i,
  input decoded_t            decoded_i,
  input wake_t               early_i,
  input wake_t [Writers-1:0] written_i,
  input logic                watch_i, watch_rider_i
);
  `WS_RESET
  typedef logic [Registers-1:0] registers_t;

  hazards_t    hazards;
  wake_t       written[Writers];
  entry_mask_t busy[Warps];
  logic        paired, woken, same_warp, watching_q, hold_q;
  warp_t       warp_q;
  entry_t      entry_q;
  group_t      rd_q;
  pred_t       pd_q;

  function automatic registers_t set_of(group_t group);
    return ~('1 << group.size) << group.first;
  endfunction

  function automatic logic aligned(group_t group);
    return group.size inside {0, 1, 2, 4} && (group.size == 0 || (group.first & (group.size - 1)) == '0);
  endfunction

  function automatic logic well_formed(instr_t i);
    return aligned(i.rd) && aligned(i.re) && aligned(i.rs[0]) && aligned(i.rs[1]) && aligned(i.rs[2]);
  endfunction

  function automatic logic depends(instr_t i);
    registers_t named = set_of(i.rd) | set_of(i.re) | set_of(i.rs[0]) | set_of(i.rs[1]) | set_of(i.rs[2]);
    pred_mask_t predicates = 8'b1 << i.guard | 8'b1 << i.ps | 8'b1 << i.pq | 8'b1 << i.pd;
    return (named & set_of(rd_q)) != '0 || (pd_q != PT && predicates[pd_q]);
  endfunction

  ws_scoreboard u_block (
    .clk_i, .rst_ni, .decoded_i, .hazards_o(hazards), .early_i, .written_i(written), .busy_o(busy)
  );

  assign paired = Dual && decoded_i.rider.valid;
  assign same_warp = watching_q && decoded_i.valid && decoded_i.warp == warp_q;

  always_comb begin
    woken = early_i == {1'b1, warp_q, entry_q};
    for (int i = 0; i < Writers; i++) begin
      written[i] = written_i[i];
      woken |= written_i[i] == {1'b1, warp_q, entry_q};
    end
  end

  always_ff @(posedge clk_i) begin
    if (woken) watching_q <= 1'b0;
    if (!watching_q && decoded_i.valid) begin
      if (watch_i && decoded_i.instr.tracked) begin
        {watching_q, warp_q, entry_q} <= {1'b1, decoded_i.warp, hazards.entry};
        {rd_q, pd_q, hold_q} <= {decoded_i.instr.rd, decoded_i.instr.pd, decoded_i.ordering.hold};
      end else if (watch_rider_i && paired && decoded_i.rider.instr.tracked) begin
        {watching_q, warp_q, entry_q} <= {1'b1, decoded_i.warp, hazards.rider_entry};
        {rd_q, pd_q, hold_q} <= {decoded_i.rider.instr.rd, PT, 1'b0};
      end
    end
    if (!rst_ni) watching_q <= 1'b0;
  end

  `WS_GIVEN(GroupsAreAligned, well_formed(decoded_i.instr) && well_formed(decoded_i.rider.instr))
  `WS_GIVEN(FetchLeavesRoom, !decoded_i.valid || $countones(~busy[decoded_i.warp]) > paired)
  `WS_GIVEN(WakesAreForBusyEntries, !early_i.valid || busy[early_i.warp][early_i.entry])

  `WS_ALWAYS(BusyUntilWoken, !watching_q || busy[warp_q][entry_q])
  `WS_NEXT(FreeOnceWoken, watching_q && woken, !busy[warp_q][entry_q])
  `WS_ALWAYS(WaitsOnlyForBusyEntries, !decoded_i.valid || (hazards.waits & ~busy[decoded_i.warp]) == '0)
  `WS_ALWAYS(EntryIsNotGivenTwice, !same_warp ||
             (hazards.entry != entry_q && !(paired && hazards.rider_entry == entry_q)))
  `WS_ALWAYS(WaitsExactlyIfItDepends, !same_warp || hazards.waits[entry_q] ==
             (hold_q || decoded_i.ordering.fence || depends(decoded_i.instr) ||
              (paired && depends(decoded_i.rider.instr))))
endmodule
