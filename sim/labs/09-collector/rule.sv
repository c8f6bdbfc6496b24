// The collector lab's rules, as assertions on the student's two blocks.
module ws_bank_arbiter_rule import ws_config_pkg::*, ws_pkg::*, ws_partition_pkg::*; (
  input reads_t           reads_i[CollectorEntries],
  input slot_mask_t       wanted_i[CollectorEntries],
  input collector_entry_t oldest_i,
  input grant_t           grant_o[Banks]
);
  // The read with the lowest rank wins.
  function automatic int rank(int e, int s);
    int count = `FEWEST != 0 ? $countones(wanted_i[e]) : Slots - $countones(wanted_i[e]);
    int age = (e + CollectorEntries - int'(oldest_i)) % CollectorEntries;
    return (count * CollectorEntries + age) * Slots + (`FIRST != 0 ? s : Slots - 1 - s);
  endfunction

  function automatic logic is_right(int bank);
    int     best = 1000;
    grant_t grant = '0;
    for (int e = 0; e < CollectorEntries; e++) begin
      for (int s = 0; s < Slots; s++) begin
        if (wanted_i[e][s] && bank_of(reads_i[e].slot[s].number, reads_i[e].beat) == bank_t'(bank) && rank(e, s) < best) begin
          best = rank(e, s);
          grant = '{1'b1, collector_entry_t'(e), reads_i[e].slot[s].serves, row_of(reads_i[e].slot[s].number, reads_i[e].beat)};
        end
      end
    end
    return grant.valid ? grant_o[bank] == grant : !grant_o[bank].valid;
  endfunction

  always_ff @(posedge ws_partition.clk_i) begin
    for (int b = 0; b < Banks; b++) if (ws_partition.rst_ni) Rule1GrantsTheRightRead: assert (is_right(b));
  end
endmodule

module ws_collector_rule import ws_config_pkg::*, ws_pkg::*, ws_partition_pkg::*; (
  input logic       clk_i, rst_ni,
  input reads_t     reads_i,
  input slot_mask_t wanted_o[CollectorEntries],
  input uop_t       candidate_o,
  input ready_t     reads_rdy_o, candidate_rdy_i
);
  int used_q, wanted;

  always_comb begin
    wanted = 0;
    for (int e = 0; e < CollectorEntries; e++) wanted += $countones(wanted_o[e]);
  end

  always_ff @(posedge clk_i) begin
    used_q <= rst_ni ? used_q + int'(reads_i.valid) - int'(candidate_o.valid && candidate_rdy_i.ready) : 0;
    if (rst_ni) Rule2TakesReadsWithinTheLimit: assert (reads_rdy_o.ready == (used_q < CollectorEntries && wanted < `LIMIT));
  end
endmodule

bind ws_bank_arbiter ws_bank_arbiter_rule u_rule (.*);
bind ws_collector ws_collector_rule u_rule (.*);
