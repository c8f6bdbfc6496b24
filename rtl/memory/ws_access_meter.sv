// Measures how well accesses fit the hardware, for the counters: the sectors that an instruction
// touches, against the fewest that could hold its bytes, and the passes that bank conflicts cost.
// It looks at each pass in its first cycle after the coalescer, and answers in the next.
module ws_access_meter import ws_config_pkg::*, ws_isa_pkg::*, ws_pkg::*, ws_memory_pkg::*; (
  input  logic           clk_i, rst_ni,
  input  pass_notes_t    notes_i,  // from the coalescer
  input  lsu_pass_t      pass_i,
  input  lsu_others_t    others_i,
  output access_events_t events_o
);
  localparam int unsigned SectorRowBits = $clog2(SectorBeats);

  // Of the instruction's earlier passes.
  logic       any_global_q, any_shared_q;
  logic [7:0] sectors_q;
  logic [9:0] bytes_q;
  row_t       row_q;

  // Rows narrower than a sector share it with the pass before.
  function automatic logic [4:0] sectors_touched();
    logic [4:0] sectors = 5'($countones(pass_i.parts));
    if (SectorBeats > 1 && any_global_q && (pass_i.row ^ row_q) >> SectorRowBits == '0) sectors = '0;
    for (int k = 1; k < L1Lookups; k++) sectors += 5'($countones(others_i[k].parts));
    return sectors;
  endfunction

  function automatic logic [9:0] bytes_moved();
    lane_mask_t slots = pass_i.mask;
    for (int k = 1; k < L1Lookups; k++) slots |= others_i[k].mask;
    return 10'($countones(slots)) << (pass_i.job.width inside {WIDTH_U8, WIDTH_S8} ? 0 :
                                      pass_i.job.width inside {WIDTH_U16, WIDTH_S16} ? 1 : 2);
  endfunction

  always_ff @(posedge clk_i) begin
    events_o <= '0;
    if (notes_i.fresh) begin
      automatic logic       is_global = pass_i.target == TARGET_GLOBAL;
      automatic logic       ends = pass_i.job.step.last;
      automatic logic [4:0] touched = is_global ? sectors_touched() : '0;
      automatic logic [7:0] sectors = sectors_q + 8'(touched);
      automatic logic [9:0] bytes = bytes_q + (is_global ? bytes_moved() : '0);
      automatic logic [7:0] fewest = 8'(bytes[9:5]) + 8'(bytes[4:0] != '0);
      automatic access_op_e op = pass_i.job.kind == LSU_STORE ? ACCESS_STORE :
                                 pass_i.job.kind == LSU_ATOMIC ? ACCESS_ATOMIC : ACCESS_LOAD;
      automatic logic       judged = ends && !notes_i.is_local && op != ACCESS_ATOMIC;
      events_o <= '{pass: 1'b1, op: op, is_local: notes_i.is_local,
                    request: is_global && !any_global_q, sectors: touched,
                    excess: judged && sectors > fewest ? sectors - fewest : '0,
                    shared_request: notes_i.shared && !any_shared_q, shared_pass: notes_i.shared,
                    conflict: notes_i.again && pass_i.target == TARGET_SHARED};
      any_global_q <= !ends && (any_global_q || is_global);
      any_shared_q <= !ends && (any_shared_q || notes_i.shared);
      {sectors_q, bytes_q} <= ends ? '0 : {sectors, bytes};
      if (is_global) row_q <= pass_i.row;
    end
    if (!rst_ni) {events_o, any_global_q, any_shared_q, sectors_q, bytes_q} <= '0;
  end
endmodule
