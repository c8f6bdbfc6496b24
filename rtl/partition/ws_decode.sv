// Decode: turns a fetched word into control fields, with physical registers and addresses.
// One cycle; never stalls. A word that this SM cannot run goes to the control unit, to fault there.
// With dual issue it also decodes the next word, and makes that a rider if the two go together.
module ws_decode import ws_config_pkg::*, ws_isa_pkg::*, ws_pkg::*, ws_partition_pkg::*; (
  input  logic     clk_i, rst_ni,
  input  lookup_t  fetched_i,  // from fetch
  input  word_t    word_i, next_word_i,
  input  op_info_t info_i, next_info_i,  // from predecode, by way of the L0 cache
  input  context_t context_i,  // from the warp table
  output issue_t   stop_o,     // to both: fetch no more of this warp until it is redirected
  output issue_t   paired_o,   // to both: the warp's next word has been taken as a rider
  output decoded_t decoded_o   // to the scoreboard and the buffers; this is decoded_q
);
  insn_t    first, second;
  logic     legal;
  rider_t   rider;
  decoded_t decoded_q;

  function automatic group_t group(logic [7:0] register, logic [2:0] size);
    logic [7:0] aligned = register & ~8'(2'(size - 1'b1));
    return '{first: context_i.reg_base + phys_reg_t'(aligned), size: register == RZ ? '0 : size};
  endfunction

  function automatic instr_t decode(insn_t insn, op_info_t info, pc_t pc);
    instr_t instr;
    logic [2:0] steps = 3'd1;
    instr.pc = pc;
    instr.opcode = opcode_e'(insn.opcode);
    instr.unit = info.unit;
    instr.mods = insn.mods;
    instr.imm = insn.imm;
    instr.imm_kind = imm_kind_e'(insn.imm_kind);
    instr.imm_source = insn.imm_source;
    instr.imm_size = '0;
    for (int s = 0; s < Sources; s++) begin
      instr.rs[s] = group(insn.rs[s], info.s[s]);
      if (instr.imm_kind != IMM_NONE && insn.imm_source == 2'(s)) begin
        instr.rs[s].size = '0;
        instr.imm_size = info.s[s];
      end
      if (info.s[s] > steps) steps = info.s[s];
    end
    if (instr.imm_kind inside {IMM_CONST0, IMM_CONST1}) begin
      instr.imm = {context_i.const_base[instr.imm_kind == IMM_CONST1], 8'b0} + 32'(insn.imm[23:0]);
    end
    if (info.traits.target) instr.imm = 32'({pc, 4'b0}) + insn.imm;
    if (instr.opcode == OP_LEPC) begin
      instr.opcode = OP_MOV;
      instr.imm_kind = IMM_VALUE;
      instr.imm_source = '0;
      instr.imm_size = 3'd1;
    end
    instr.rd = group(insn.rd, info.d);
    instr.results = info.d;
    instr.has_e = info.traits.e;
    instr.re = group(insn.re, 3'(info.traits.e));
    instr.last_step = info.traits.e ? steps : steps - 1'b1;
    instr.guard = insn.guard;
    instr.guard_not = insn.guard_not;
    instr.ps = info.traits.ps ? insn.ps : PT;
    instr.ps_not = insn.ps_not;
    instr.pq = info.traits.pq ? insn.re[2:0] : PT;
    instr.pd = info.traits.pd ? insn.pd : PT;
    instr.tracked = instr.rd.size != 0 || instr.pd != PT || info.traits.hold;
    return instr;
  endfunction

  // Opcode 0, unguarded and with no operands.
  function automatic instr_t illegal();
    instr_t instr = '0;
    instr.pc = fetched_i.pc;
    instr.unit = UNIT_CONTROL;
    {instr.guard, instr.ps, instr.pq, instr.pd} = {4{PT}};
    return instr;
  endfunction

  // A plain load or store rides with a lane unit's instruction that takes as many steps, and whose
  // results it does not touch. It may overwrite that one's sources, which are read before it leaves.
  function automatic logic may_ride(instr_t lead, instr_t access);
    return 32'(lead.unit) < LaneUnits && access.imm_kind == IMM_NONE &&
           access.opcode inside {OP_LD, OP_LDG, OP_LDS, OP_LDL, OP_LDC, OP_LDSM,
                                 OP_ST, OP_STG, OP_STS, OP_STL, OP_STSM} &&
           access.last_step == lead.last_step && (lead.pd == PT || lead.pd != access.guard) &&
           !overlap(lead.rd, access.rd) && !overlap(lead.rd, access.rs[0]) &&
           !overlap(lead.rd, access.rs[1]);
  endfunction

  assign first = insn_t'(word_i);
  assign second = insn_t'(next_word_i);
  assign legal = info_i.known;

  // Only the first word's line has been checked.
  always_comb begin
    rider = '0;
    if (Dual && fetched_i.valid && legal && 32'(fetched_i.pc) % CodeLineWords != CodeLineWords - 1) begin
      rider.instr = decode(second, next_info_i, fetched_i.pc + 1'b1);
      rider.valid = may_ride(decode(first, info_i, fetched_i.pc), rider.instr);
    end
  end

  assign stop_o = '{valid: fetched_i.valid && (!legal || info_i.traits.redirect), warp: fetched_i.warp};
  assign paired_o = '{valid: rider.valid, warp: fetched_i.warp};
  assign decoded_o = decoded_q;

  always_ff @(posedge clk_i) begin
    if (fetched_i.valid) begin
      decoded_q.warp <= fetched_i.warp;
      decoded_q.ordering <=
          legal ? {info_i.traits.fence, info_i.traits.hold, info_i.traits.ordered} : '0;
      decoded_q.instr <= legal ? decode(first, info_i, fetched_i.pc) : illegal();
      decoded_q.rider <= rider;
    end
    decoded_q.valid <= rst_ni && fetched_i.valid;
  end
endmodule
