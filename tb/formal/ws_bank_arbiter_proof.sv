// The bank arbiter gives each bank to one read that wants it, the first in age order, and leaves no
// wanted bank idle. Here each slot serves only itself, so that a grant shows whose read it is.
module ws_bank_arbiter_proof import ws_config_pkg::*, ws_pkg::*, ws_partition_pkg::*; (
  input logic clk_i,
  input phys_reg_t [CollectorEntries-1:0][Slots-1:0] registers_i,
  input beat_t [CollectorEntries-1:0]                beats_i,
  input slot_mask_t [CollectorEntries-1:0]           wanted_i,
  input collector_entry_t                            oldest_i
);
  `WS_RESET
  reads_t     reads[CollectorEntries];
  slot_mask_t wanted[CollectorEntries], granted[CollectorEntries], first[CollectorEntries];
  grant_t     grant[Banks], expected[Banks];
  logic       conflict, left_waiting;

  always_comb begin
    for (int e = 0; e < CollectorEntries; e++) begin
      reads[e] = '{valid: 1'b1, beat: beats_i[e], slot: '0};
      for (int s = 0; s < Slots; s++) reads[e].slot[s] = '{FROM_BANK, registers_i[e][s], Slots'(1) << s, 1'b0};
      wanted[e] = wanted_i[e];
    end
  end

  ws_bank_arbiter u_block (
    .reads_i(reads), .wanted_i(wanted), .oldest_i, .grant_o(grant), .granted_o(granted), .conflict_o(conflict)
  );

  // The reference walks round the ring, and lets each read take its bank if that is still free.
  always_comb begin
    expected = '{default: '0};
    first = '{default: '0};
    left_waiting = 1'b0;
    for (int i = 0; i < 2 * CollectorEntries; i++) begin
      for (int s = 0; s < Slots; s++) begin
        automatic int    e = i % CollectorEntries;
        automatic bank_t bank = bank_t'(registers_i[e][s]) ^ bank_t'(beats_i[e]);
        if (i >= oldest_i && i < oldest_i + CollectorEntries && wanted_i[e][s]) begin
          left_waiting |= expected[bank].valid;
          first[e][s] = !expected[bank].valid;
          if (first[e][s]) expected[bank] = '{1'b1, e, Slots'(1) << s, row_of(registers_i[e][s], beats_i[e])};
        end
      end
    end
  end

  `WS_GIVEN(OldestIsAnEntry, oldest_i < CollectorEntries)
  `WS_ALWAYS(ConflictWhenOneWaits, conflict == left_waiting)
  for (genvar b = 0; b < Banks; b++) begin : g_bank
    `WS_ALWAYS(OneGrantOldestFirst, grant[b] == expected[b])
  end
  for (genvar e = 0; e < CollectorEntries; e++) begin : g_entry
    `WS_ALWAYS(EntriesHearOfTheirGrants, granted[e] == first[e])
  end
endmodule
