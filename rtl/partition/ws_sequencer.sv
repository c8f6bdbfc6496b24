// Sequencer: cuts the issued instruction into uops, one a cycle: beat by beat, and step by step
// within a beat. Each uop's register reads go to the collector at once. The uop itself follows a
// cycle later, when its predicates and its constant have been read. Stalls while the collector is
// full, or the constant is missing from the L0 constant cache. A rider is cut up alongside: its
// sources take two more slots of the same reads, and it has a uop of its own.
module ws_sequencer import ws_config_pkg::*, ws_isa_pkg::*, ws_pkg::*, ws_partition_pkg::*; (
  input  logic         clk_i, rst_ni,
  input  logic         flush_i,
  input  issue_t       issue_i,         // from the scheduler
  output ready_t       issue_rdy_o,
  input  instr_t       instr_i,         // from the buffers, a cycle after the issue
  input  entry_t       entry_i,
  input  rider_t       rider_i,
  input  entry_t       rider_entry_i,
  input  thread_mask_t path_i[Warps],   // from the warp table
  input  pred_write_t  pred_write_i,    // from writeback
  output reads_t       reads_o,         // to the collector; valid only when it is ready
  input  ready_t       reads_rdy_i,
  output uop_t         uop_o, rider_o,
  output refill_req_t  req_o,           // to the L1 constant cache
  input  ready_t       req_rdy_i,
  input  refill_t      refill_i,
  output logic [6:0]   threads_o,       // of the instructions that are leaving; otherwise 0
  output logic [1:0]   reuse_hits_o,
  output logic         const_miss_o
);
  issue_t     issue_q;
  beat_t      beat_q;
  logic [2:0] step_q;
  logic       last_step, last, going, constant, const_hit;
  logic [Sources-1:0] keep, reused;

  assign constant = instr_i.imm_kind inside {IMM_CONST0, IMM_CONST1};
  assign last_step = step_q == instr_i.last_step;
  assign last = last_step && beat_q == beat_t'(Beats - 1);
  assign going = issue_q.valid && reads_rdy_i.ready && (!constant || const_hit);
  assign const_miss_o = issue_q.valid && constant && !const_hit;
  assign issue_rdy_o.ready = !issue_q.valid || (going && last);
  assign threads_o = going && last ? 7'($countones(path_i[issue_q.warp])) << rider_i.valid : '0;

  always_ff @(posedge clk_i) begin
    if (issue_rdy_o.ready) issue_q <= issue_i;
    if (going) begin
      step_q <= last_step ? '0 : step_q + 1'b1;
      if (last_step) beat_q <= last ? '0 : beat_q + 1'b1;
    end
    if (!rst_ni) {issue_q.valid, beat_q, step_q} <= '0;
  end

  // ---- First cycle: where each operand comes from ----

  ws_reuse_tags u_reuse_tags (
    .clk_i, .rst_ni, .rs_i(instr_i.rs), .rd_i(instr_i.rd), .done_i(going && last),
    .rider_rd_i(rider_i.valid ? rider_i.instr.rd : '0), .keep_o(keep), .hit_o(reused)
  );

  function automatic source_t source_of(int s);
    source_t source = '{origin: FROM_ZERO, number: instr_i.rs[s].first | phys_reg_t'(step_q[1:0]),
                        serves: '0, keep: 1'b0};
    if (instr_i.has_e && last_step) begin
      source.number = instr_i.re.first;
      if (s == 0 && instr_i.re.size != 0) source.origin = FROM_BANK;
    end else if (step_q < instr_i.rs[s].size) begin
      source.origin = reused[s] ? FROM_REUSE : FROM_BANK;
      source.keep = keep[s];
    end else if (instr_i.imm_source == 2'(s) && step_q < instr_i.imm_size) begin
      source.origin = FROM_IMM;
    end
    return source;
  endfunction

  function automatic source_t rider_source(group_t rs);
    return '{origin: rider_i.valid && step_q < rs.size ? FROM_BANK : FROM_ZERO,
             number: rs.first | phys_reg_t'(step_q[1:0]), serves: '0, keep: 1'b0};
  endfunction

  always_comb begin
    slot_mask_t served;
    served = '0;
    reuse_hits_o = '0;
    reads_o.valid = going;
    reads_o.beat = beat_q;
    for (int s = 0; s < Sources; s++) reads_o.slot[s] = source_of(s);
    for (int s = Sources; s < Slots; s++) reads_o.slot[s] = rider_source(rider_i.instr.rs[s-Sources]);
    // Slots that name the same register share the first one's read.
    for (int s = 0; s < Slots; s++) begin
      for (int t = 0; t < Slots; t++) begin
        reads_o.slot[s].serves[t] =
            t >= s && !served[s] && reads_o.slot[s].origin == FROM_BANK &&
            reads_o.slot[t].origin == FROM_BANK &&
            reads_o.slot[t].number == reads_o.slot[s].number;
      end
      served |= reads_o.slot[s].serves;
      reuse_hits_o += 2'(going && reads_o.slot[s].origin == FROM_REUSE);
    end
  end

  // A 32-bit immediate, as this step's word of a 64-bit source.
  function automatic logic [31:0] imm_word();
    if (instr_i.imm_kind != IMM_VALUE || instr_i.imm_size < 3'd2) return instr_i.imm;
    if (instr_i.unit == UNIT_FP64) return step_q == '0 ? '0 : instr_i.imm;
    return step_q == '0 ? instr_i.imm : {32{instr_i.imm[31]}};
  endfunction

  // ---- Second cycle: the uop ----

  localparam int unsigned Ports = Dual ? 4 : 3;

  uop_t             uop_q, rider_q;
  logic             constant_q, guard_not_q, ps_not_q, rider_guard_not_q;
  logic [1:0]       const_word_q;
  logic [3:0][31:0] const_words;
  word_t            unused_next_word;
  logic [1:0]       unused_notes;
  lane_mask_t [Ports-1:0] predicates;  // guard, ps, pq, and a rider's guard
  logic             unused_starts, unused_filled;  // it simply waits for the hit

  ws_l0_cache #(.Lines(L0ConstLines), .LineWords(ConstLineWords)) u_l0 (
    .clk_i, .rst_ni, .flush_i,
    .check_i(issue_q.valid && constant), .check_address_i(instr_i.imm[31:4]), .hit_o(const_hit),
    .starts_o(unused_starts), .filled_o(unused_filled),
    .read_i(going && constant), .read_address_i(instr_i.imm[4+:$clog2(L0ConstLines*ConstLineWords)]),
    .word_o(const_words), .next_word_o(unused_next_word), .req_o, .req_rdy_i, .refill_i,
    .note_i(1'b0), .note_o(unused_notes[0]), .next_note_o(unused_notes[1])
  );

  ws_predicate_file #(.Ports(Ports)) u_predicates (
    .clk_i, .rst_ni, .write_i(pred_write_i),
    .read_i(going), .warp_i(issue_q.warp), .beat_i(beat_q),
    .which_i((3 * Ports)'({rider_i.instr.guard, instr_i.pq, instr_i.ps, instr_i.guard})),
    .values_o(predicates)
  );

  function automatic uop_t uop_of(instr_t instr, entry_t entry, logic [31:0] imm);
    return '{valid: 1'b1, unit: instr.unit, opcode: instr.opcode, mods: instr.mods, imm: imm,
             pc: instr.pc,
             ticket: '{tracked: instr.tracked, warp: issue_q.warp, entry: entry,
                       has_rd: instr.rd.size != 0, rd: instr.rd.first, pd: instr.pd},
             results: instr.results, beat: beat_q, step: step_q, last_step: last_step, last: last,
             active: lanes_of(path_i[issue_q.warp], beat_q), ps: '0, pq: '0};
  endfunction

  always_ff @(posedge clk_i) begin
    if (going) begin
      uop_q <= uop_of(instr_i, entry_i, imm_word());
      constant_q <= constant;
      const_word_q <= instr_i.imm[3:2] | step_q[1:0];
      guard_not_q <= instr_i.guard_not;
      ps_not_q <= instr_i.ps_not;
    end
    if (going && rider_i.valid) begin
      rider_q <= uop_of(rider_i.instr, rider_entry_i, rider_i.instr.imm);
      rider_guard_not_q <= rider_i.instr.guard_not;
    end
    uop_q.valid <= rst_ni && going;
    rider_q.valid <= rst_ni && going && rider_i.valid;
  end

  always_comb begin
    uop_o = uop_q;
    if (constant_q) uop_o.imm = const_words[const_word_q];
    uop_o.active &= predicates[0] ^ {Lanes{guard_not_q}};
    uop_o.ps = predicates[1] ^ {Lanes{ps_not_q}};
    uop_o.pq = predicates[2];
    rider_o = Dual ? rider_q : '0;
    rider_o.active &= predicates[Ports-1] ^ {Lanes{rider_guard_not_q}};
  end
endmodule
