// The bank rule, for the collector with its arbiter: a bank gives one row a cycle, and yet each uop
// leaves, in order and soon, with the registers that it named. Here a register holds its own number.
// The harness marks one uop, whichever the solver likes. The reuse cache and catching are left out.
module ws_collector_proof import ws_config_pkg::*, ws_pkg::*, ws_partition_pkg::*; (
  input logic                  clk_i,
  input logic                  valid_i, mark_i,
  input slot_mask_t            from_bank_i,
  input phys_reg_t [Slots-1:0] registers_i,
  input logic                  candidate_ready_i, dispatch_ready_i
);
  `WS_RESET
  reads_t           reads, entries[CollectorEntries];
  ready_t           reads_rdy;
  slot_mask_t       wanted[CollectorEntries], granted[CollectorEntries], from_bank_q;
  collector_entry_t oldest;
  grant_t           grant[Banks];
  lanes_t           bank_data[Banks];
  uop_t             uop_q, candidate, dispatch;
  operands_t        operands;
  logic             marking, leaving, inside_q;
  phys_reg_t [Slots-1:0] registers_q;
  logic [3:0]       count_q, ahead_q;

  // As the sequencer does, let slots that name the same register share the first one's read.
  always_comb begin
    slot_mask_t served;
    served = '0;
    reads = '{valid: valid_i, default: '0};
    for (int s = 0; s < Slots; s++) begin
      reads.slot[s].origin = from_bank_i[s] ? FROM_BANK : FROM_ZERO;
      reads.slot[s].number = registers_i[s];
      for (int t = s; t < Slots; t++) begin
        reads.slot[s].serves[t] = from_bank_i[s] && from_bank_i[t] && !served[s] && registers_i[t] == registers_i[s];
      end
      served |= reads.slot[s].serves;
    end
  end

  ws_collector u_block (
    .clk_i, .rst_ni, .reads_i(reads), .reads_rdy_o(reads_rdy), .uop_i(uop_q), .rider_i('0),
    .reads_o(entries), .wanted_o(wanted), .oldest_o(oldest), .granted_i(granted), .bank_data_i(bank_data),
    .result_i('0), .result_data_i('0), .candidate_o(candidate), .candidate_rdy_i(candidate_ready_i),
    .dispatch_o(dispatch), .operands_o(operands), .dispatch_rdy_i(dispatch_ready_i),
    .rider_o(), .rider_operands_o(), .rider_rdy_i(1'b1)
  );

  ws_bank_arbiter u_arbiter (
    .reads_i(entries), .wanted_i(wanted), .oldest_i(oldest), .grant_o(grant), .granted_o(granted), .conflict_o()
  );

  for (genvar b = 0; b < Banks; b++) begin : g_bank
    always_ff @(posedge clk_i) if (grant[b].valid) bank_data[b] <= lanes_t'(grant[b].row / Beats * Banks + b);
  end

  assign marking = valid_i && mark_i && !inside_q && !(dispatch.valid && dispatch.pc[0]);
  assign leaving = candidate.valid && candidate_ready_i;

  always_ff @(posedge clk_i) begin
    uop_q <= '{valid: rst_ni && valid_i, pc: pc_t'(marking), default: '0};
    count_q <= count_q + valid_i - leaving;
    if (leaving) ahead_q <= ahead_q - 1'b1;
    if (leaving && ahead_q == '0) inside_q <= 1'b0;
    if (marking) {inside_q, ahead_q, from_bank_q, registers_q} <= {1'b1, count_q - 4'(leaving), from_bank_i, registers_i};
    if (!rst_ni) {count_q, inside_q} <= '0;
  end

  `WS_GIVEN(SentOnlyWithRoom, !valid_i || reads_rdy.ready)
  `WS_ALWAYS(InOrder, !candidate.valid || (count_q != '0 && candidate.pc[0] == (inside_q && ahead_q == '0)))
  `WS_AT_MOST(NoStarvation, Slots, count_q != '0 && !candidate.valid && (!dispatch.valid || dispatch_ready_i))
  for (genvar s = 0; s < Sources; s++) begin : g_slot
    `WS_ALWAYS(HasItsRegisters, !(dispatch.valid && dispatch.pc[0]) ||
               phys_reg_t'(operands[s][0]) == (from_bank_q[s] ? registers_q[s] : '0))
  end
endmodule
