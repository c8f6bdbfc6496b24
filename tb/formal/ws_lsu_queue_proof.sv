// The load/store unit's queue hands over beats in order, refuses one only when full, and offers a
// matrix instruction only when all of its beats are there. A beat is known by a bit of its pc.
module ws_lsu_queue_proof import ws_config_pkg::*, ws_isa_pkg::*, ws_pkg::*, ws_memory_pkg::*; (
  input logic  clk_i,
  input logic  valid_i, last_step_i, matrix_i, name_i,
  input logic  read_i, pop_i,
  input beat_t beat_i
);
  `WS_RESET
  uop_t      uop;
  ready_t    uop_rdy;
  lsu_plan_t plan;
  lsu_beat_t beat;
  logic      request, push, read_name_q;
  logic [QueueDepth-1:0]       names_q, matrices_q;  // [0] is the youngest
  logic [$clog2(QueueDepth):0] count_q, beats;

  assign uop = '{valid: valid_i, unit: UNIT_MEMORY, opcode: matrix_i ? OP_LDSM : OP_LDS,
                 pc: pc_t'(name_i), last_step: last_step_i, default: '0};

  ws_lsu_queue u_block (
    .clk_i, .rst_ni, .uop_i(uop), .operands_i('0), .uop_rdy_o(uop_rdy), .room_o(),
    .request_o(request), .plan_o(plan), .read_i, .address_beat_i('0), .data_beat_i(beat_i), .pop_i,
    .beat_o(beat), .address_o(), .data_o()
  );

  assign push = valid_i && last_step_i && uop_rdy.ready;
  assign beats = count_q != '0 && matrices_q[count_q-1] ? Beats : 1;

  always_ff @(posedge clk_i) begin
    if (push) names_q <= {names_q[QueueDepth-2:0], name_i};
    if (push) matrices_q <= {matrices_q[QueueDepth-2:0], matrix_i};
    count_q <= rst_ni ? count_q + push - (pop_i ? beats : '0) : '0;
    if (read_i) read_name_q <= names_q[count_q-1-beat_i];
  end

  `WS_GIVEN(ServesARequest, !(read_i || pop_i) || (request && beat_i < beats))
  `WS_ALWAYS(RefusesOnlyWhenFull, uop_rdy.ready == (count_q < QueueDepth))
  `WS_ALWAYS(OffersWholeWork, request == (count_q >= beats) && (!request || plan.matrix == (beats > 1)))
  `WS_NEXT(InOrder, read_i, beat.pc[0] == read_name_q)
endmodule
