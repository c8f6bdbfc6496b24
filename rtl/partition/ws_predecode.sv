// Predecode: looks a word up in the instruction table on its way into the L0 cache, which keeps the
// answer beside it. A word leaves its RAM too late in the cycle for decode to do this itself.
// Combinational. A word that this SM cannot run is not `known`.
module ws_predecode import ws_config_pkg::*, ws_isa_pkg::*, ws_pkg::*, ws_partition_pkg::*; (
  input  logic     valid_i,
  input  word_t    word_i,
  output op_info_t info_o
);
  function automatic op_info_t look_up(opcode_e opcode, mods_t mods);
    op_info_t info = op_info(opcode, mods);
    if (unit_lanes(info.unit) == 0) info.known = 1'b0;
    if (Clusters == 0 && opcode inside {OP_BAR_CLUSTER, [OP_BULK:OP_BULK_WAIT]}) info.known = 1'b0;
    if (info.unit == UNIT_TENSOR && !ws_tensor_pkg::tensor_supports(opcode, mods)) info.known = 1'b0;
    return info;
  endfunction

  /* verilator lint_off UNUSEDSIGNAL */  // its operands
  insn_t insn;
  /* verilator lint_on UNUSEDSIGNAL */

  assign insn = insn_t'(word_i);

  always_comb begin
    info_o = '0;
    if (valid_i) info_o = look_up(opcode_e'(insn.opcode), insn.mods);
  end
endmodule
