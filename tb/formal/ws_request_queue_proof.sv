// The request queue sends each part of each request once, in order, and a store with its own data.
// The harness marks one request, whichever the solver likes, by a bit of its pc and of its data.
module ws_request_queue_proof import ws_config_pkg::*, ws_isa_pkg::*, ws_pkg::*, ws_memory_pkg::*; (
  input logic       clk_i,
  input logic       push_i, store_i, mark_i, ready_i,
  input part_mask_t parts_i
);
  `WS_RESET
  lanes_t     slots;
  mem_req_t   request;
  logic       stores_full, marking, sent, ends, inside_q;
  part_mask_t part, parts_q[MissEntries], sent_q;  // [0] is the youngest
  logic [$clog2(MissEntries):0] count_q, ahead_q;

  for (genvar l = 0; l < Lanes; l++) assign slots[l] = make_slot('0, column_t'(l), 4'hf);

  ws_request_queue u_block (
    .clk_i, .rst_ni, .push_i,
    .request_i('{op: store_i ? MEM_WRITE : MEM_READ, parts: parts_i, pc: pc_t'(marking), default: '0}),
    .has_data_i(store_i), .push_data_i(push_i && store_i), .mask_i('1), .slots_i(slots),
    .data_i({Lanes{32'(marking)}}), .compare_i('0), .stores_full_o(stores_full),
    .request_o(request), .to_peer_o(), .request_rdy_i(ready_i)
  );

  assign marking = push_i && mark_i && !inside_q;
  assign part = part_mask_t'(1) << request.address / PortBytes % RowParts;
  assign sent = request.valid && ready_i;
  assign ends = sent && (sent_q | part) == parts_q[count_q-1];

  always_ff @(posedge clk_i) begin
    if (push_i) for (int i = 0; i < MissEntries; i++) parts_q[i] <= i == 0 ? parts_i : parts_q[i-1];
    count_q <= count_q + push_i - ends;
    if (sent) sent_q <= ends ? '0 : sent_q | part;
    if (ends) ahead_q <= ahead_q - 1'b1;
    if (ends && ahead_q == '0) inside_q <= 1'b0;
    if (marking) {inside_q, ahead_q} <= {1'b1, count_q - ends};
    if (!rst_ni) {count_q, sent_q, inside_q} <= '0;
  end

  `WS_GIVEN(PushesWithRoom, !push_i || (parts_i != '0 && count_q < MissEntries && !(store_i && stores_full)))
  `WS_ALWAYS(InOrder, !request.valid || (count_q != '0 && request.pc[0] == (inside_q && ahead_q == '0)))
  `WS_ALWAYS(EachPartOnce, !request.valid || (part & parts_q[count_q-1] & ~sent_q) != '0)
  `WS_ALWAYS(AStoreHasItsData, !(request.valid && request.op == MEM_WRITE) || request.data[0] == request.pc[0])
  `WS_AT_MOST(NoRequestIsStuck, 1, count_q != '0 && !request.valid)
endmodule
