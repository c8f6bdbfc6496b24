// Writeback lets one writer at each bank and at the predicates, writes what it accepts, and refuses a
// writer only for one ahead of it. So the lane units never wait; the last may, by design, for ever.
module ws_writeback_proof import ws_config_pkg::*, ws_pkg::*, ws_partition_pkg::*; (
  input logic                  clk_i,
  input result_t [Writers-1:0] results_i
);
  `WS_RESET
  result_t     results[Writers];
  ready_t      ready[Writers];
  bank_write_t write[Banks];
  phys_reg_t   register[Writers];
  logic [Banks:0] ports[Writers], ports_ahead[Writers];  // the banks, and above them the predicates

  ws_writeback u_block (
    .result_i(results), .result_data_i('{default: '0}), .result_rdy_o(ready), .write_o(write),
    .write_data_o(), .pred_write_o(), .written_o()
  );

  always_comb begin
    for (int i = 0; i < Writers; i++) begin
      results[i] = results_i[i];
      register[i] = results[i].ticket.rd | results[i].index;
      ports[i] = '0;
      ports[i][bank_of(register[i], results[i].beat)] = results[i].valid && results[i].ticket.has_rd;
      ports[i][Banks] = results[i].valid && results[i].ticket.pd != PT && i inside {BY_LANES, BY_WARP};
      ports_ahead[i] = i == 0 ? '0 : ports_ahead[i-1] | ports[i-1];
    end
  end

  `WS_ALWAYS(LaneUnitsNeverWait, ready[BY_LANES].ready)
  for (genvar i = 0; i < Writers; i++) begin : g_writer
    `WS_ALWAYS(OneGrantByPriority, ready[i].ready == ((ports[i] & ports_ahead[i]) == '0))
    `WS_ALWAYS(WritesWhatItAccepts, !(ready[i].ready && ports[i][Banks-1:0] != '0) ||
        write[bank_of(register[i], results[i].beat)] ==
        {results[i].active, row_of(register[i], results[i].beat), writer_e'(i)})
  end
endmodule
