// The SM's memory system (docs/memory.md): the load/store unit, L1 and shared memory, the L1
// instruction and constant caches, and the memory port. Every output follows from registers alone.
module ws_memory import ws_config_pkg::*, ws_pkg::*, ws_memory_pkg::*; (
  input  logic           clk_i, rst_ni,
  input  shape_t         shape_i,                 // from the block manager
  input  start_t         start_i,
  input  flush_t         flush_i,
  output logic           flushed_o,
  input  uop_t           uop_i[Partitions],       // from and to the partitions
  input  operands_t      operands_i[Partitions],
  output ready_t         uop_rdy_o[Partitions],
  output lsu_status_t    status_o[Partitions],
  output result_t        result_o[Partitions],
  output lanes_t         result_data_o[Partitions],
  input  ready_t         result_rdy_i[Partitions],
  input  refill_req_t    code_req_i[Partitions],  // from and to their L0 caches
  output ready_t         code_req_rdy_o[Partitions],
  output refill_t        code_refill_o[Partitions],
  input  refill_req_t    const_req_i[Partitions],
  output ready_t         const_req_rdy_o[Partitions],
  output refill_t        const_refill_o[Partitions],
  output mem_req_t       mem_req_o,               // the SM's memory port
  input  ready_t         mem_req_rdy_i,
  input  mem_rsp_t       mem_rsp_i,
  output ready_t         mem_rsp_rdy_o,
  output peer_t          peer_o,                  // the SM-to-SM port
  input  ready_t         peer_rdy_i,
  input  peer_t          peer_i,
  output ready_t         peer_rdy_o,
  input  notice_t        notice_i,                // from and to the cluster barrier
  output ready_t         notice_rdy_o,
  output notice_t        notice_o,
  input  ready_t         notice_rdy_i,
  output fault_t         fault_o,
  output memory_events_t events_o
);
  // The launch's constants and its parameters lie in the first four lines of their bank.
  localparam int unsigned ConstPrefetch = 3;

  flush_t flush_q;
  logic   handing_over, handed_over;
  always_ff @(posedge clk_i) flush_q <= rst_ni ? flush_i : '0;
  assign flushed_o = flush_q == '0 && handed_over;
  assign mem_rsp_rdy_o.ready = 1'b1;

  // ---- From instructions to passes ----

  logic [Partitions-1:0] queue_room, ordered;
  warp_t                 ordered_warp;
  logic                  next;
  row_t [L1Lookups-1:0]  next_rows;
  lsu_others_t           others;
  lsu_pass_t             new_pass, pass;
  lanes_t                new_slots, new_data, new_compare, slots, data, compare;
  ready_t                new_pass_rdy;
  lsu_reply_t            reply;
  lanes_t                reply_data;

  ws_lsu u_lsu (
    .clk_i, .rst_ni, .shape_i, .start_i, .uop_i, .operands_i, .uop_rdy_o, .room_o(queue_room),
    .ordered_o(ordered), .ordered_warp_o(ordered_warp), .next_o(next), .next_rows_o(next_rows),
    .others_o(others),
    .pass_o(new_pass), .slots_o(new_slots), .data_o(new_data), .compare_o(new_compare),
    .pass_rdy_i(new_pass_rdy), .reply_i(reply), .reply_data_i(reply_data),
    .fault_o, .events_o(events_o.access)
  );

  // ---- L1, and the way to memory and back ----

  lsu_op_t               op, replay;
  lanes_t                replay_slots, replay_data, const_data;
  ready_t                replay_rdy, data_request_rdy, peer_request_rdy;
  logic [Partitions-1:0] banks_open;
  logic                  push, has_data, push_data, fenced, const_here, stores_full, to_peer;
  lsu_miss_t             miss;
  lsu_request_t          request;
  miss_count_t           pushed, retired, entries;
  mem_req_t              next_request, data_request;
  port_arrival_t         arrival, fill;
  port_data_t            arrival_data, fill_data;
  mem_rsp_t              peer_reply;

  ws_l1 u_l1 (
    .clk_i, .rst_ni, .carve_granules_i(shape_i.carve_granules),
    .invalidate_i(flush_q.data || fenced || handing_over), .next_i(next), .next_rows_i(next_rows),
    .others_i(others),
    .pass_i(new_pass), .slots_i(new_slots), .data_i(new_data), .compare_i(new_compare),
    .pass_rdy_o(new_pass_rdy), .pass_o(pass), .slots_o(slots), .data_o(data), .compare_o(compare),
    .const_here_i(const_here), .op_o(op), .banks_open_i(banks_open), .push_o(push), .miss_o(miss),
    .pushed_i(pushed), .retired_i(retired), .entries_i(entries), .request_o(request),
    .has_data_o(has_data), .push_data_o(push_data), .stores_full_i(stores_full),
    .hits_o(events_o.l1_hit), .misses_o(events_o.l1_miss)
  );

  if (MixedBlocks != 0) begin : g_handover
    ws_l1_handover u_handover (
      .clk_i, .rst_ni, .carve_granules_i(shape_i.carve_granules),
      .pass_leaves_i(new_pass_rdy.ready), .push_i(push), .pushed_i(pushed), .retired_i(retired),
      .invalidate_o(handing_over), .done_o(handed_over)
    );
  end else begin : g_no_handover
    assign {handing_over, handed_over} = 2'b01;
  end

  ws_request_queue u_requests (
    .clk_i, .rst_ni, .push_i(push), .request_i(request), .has_data_i(has_data),
    .push_data_i(push_data), .mask_i(pass.mask), .slots_i(slots), .data_i(data),
    .compare_i(compare), .stores_full_o(stores_full),
    .request_o(next_request), .to_peer_o(to_peer),
    .request_rdy_i(to_peer ? peer_request_rdy : data_request_rdy)
  );

  // A peer's reply reaches the miss table in a cycle in which nothing comes from memory.
  always_comb begin
    data_request = next_request;
    data_request.valid &= !to_peer;
    {fill, fill_data} = {arrival, arrival_data};
    if (peer_reply.valid && !arrival.valid) begin
      fill = '{valid: 1'b1, tag: peer_reply.tag, beat: '0, last: 1'b1};
      fill_data = peer_reply.data;
    end
  end

  ws_miss_table u_misses (
    .clk_i, .rst_ni, .push_i(push), .miss_i(miss), .slots_i(slots), .awaited_i(request.parts),
    .pushed_o(pushed), .retired_o(retired), .entries_o(entries), .invalidate_o(fenced),
    .arrival_i(fill), .arrival_data_i(fill_data),
    .replay_o(replay), .slots_o(replay_slots), .data_o(replay_data), .replay_rdy_i(replay_rdy)
  );

  // ---- Through the SRAM, to the partitions ----

  logic [Partitions-1:0] result_room;
  lsu_op_t               visit;
  lanes_t                visit_slots, visit_data, visit_compare;
  ready_t                visit_rdy;
  logic                  for_warp;

  assign for_warp = reply.valid && (Clusters == 0 || reply.step.client == FOR_WARP);

  ws_banks u_banks (
    .clk_i, .rst_ni, .visit_i(visit), .visit_slots_i(visit_slots), .visit_data_i(visit_data),
    .visit_compare_i(visit_compare), .visit_rdy_o(visit_rdy),
    .replay_i(replay), .replay_slots_i(replay_slots), .replay_data_i(replay_data),
    .replay_rdy_o(replay_rdy), .op_i(op), .slots_i(slots), .data_i(data), .compare_i(compare),
    .const_data_i(const_data), .open_o(banks_open), .room_i(result_room),
    .reply_o(reply), .reply_data_o(reply_data)
  );

  for (genvar p = 0; p < Partitions; p++) begin : g_results
    lsu_reply_t own, arrived;
    lanes_t     arrived_data;
    logic       room;

    always_comb begin
      own = reply;
      own.valid = for_warp && reply.step.partition == p;
    end

    ws_reply_link u_link (
      .clk_i, .rst_ni, .reply_i(own), .data_i(reply_data), .room_o(result_room[p]),
      .reply_o(arrived), .data_o(arrived_data), .room_i(room)
    );

    ws_lsu_results u_results (
      .clk_i, .rst_ni, .ordered_i(ordered[p]), .ordered_warp_i(ordered_warp),
      .ordered_o(status_o[p].ordered), .ordered_warp_o(status_o[p].ordered_warp),
      .busy_o(status_o[p].busy), .own_i(arrived.valid),
      .reply_i(arrived), .reply_data_i(arrived_data), .room_o(room),
      .result_o(result_o[p]), .result_data_o(result_data_o[p]), .result_rdy_i(result_rdy_i[p])
    );
    assign status_o[p].room = queue_room[p];
  end

  // ---- The other SMs of a cluster ----

  if (Clusters != 0) begin : g_clusters
    mem_req_t    own_request, peer_request;
    peer_t       answer;
    ready_t      server_rdy, answer_rdy;
    logic        present;
    logic [10:0] base;

    always_comb begin
      own_request = next_request;
      own_request.valid &= to_peer;
    end

    ws_peer_port u_port (
      .clk_i, .rst_ni, .start_i, .notice_i, .notice_rdy_o, .notice_o, .notice_rdy_i,
      .request_i(own_request), .request_rdy_o(peer_request_rdy),
      .reply_o(peer_reply), .reply_rdy_i(!arrival.valid),
      .request_o(peer_request), .present_o(present), .base_o(base), .request_rdy_i(server_rdy),
      .answer_i(answer), .answer_rdy_o(answer_rdy), .peer_o, .peer_rdy_i, .peer_i, .peer_rdy_o
    );

    ws_peer_server u_server (
      .clk_i, .rst_ni, .request_i(peer_request), .present_i(present), .base_i(base),
      .request_rdy_o(server_rdy), .answer_o(answer), .answer_rdy_i(answer_rdy),
      .visit_o(visit), .slots_o(visit_slots), .data_o(visit_data), .compare_o(visit_compare),
      .visit_rdy_i(visit_rdy), .reply_i(reply), .reply_data_i(reply_data)
    );
  end else begin : g_no_clusters
    logic unused_peer;
    assign unused_peer = ^{peer_i, peer_rdy_i, notice_i, notice_rdy_i, visit_rdy};
    assign {peer_o, peer_rdy_o, notice_o, notice_rdy_o, peer_request_rdy, peer_reply} = '0;
    assign {visit, visit_slots, visit_data, visit_compare} = '0;
  end

  // ---- The read-only caches. LDC is the constant cache's last client. ----

  refill_req_t   const_requests[Partitions+1];
  ready_t        const_requests_rdy[Partitions+1];
  refill_t       const_refills[Partitions+1];
  port_read_t    code_read, const_read;
  ready_t        code_read_rdy, const_read_rdy;

  for (genvar p = 0; p < Partitions; p++) begin : g_const_client
    assign const_requests[p] = const_req_i[p];
    assign const_req_rdy_o[p] = const_requests_rdy[p];
    assign const_refill_o[p] = const_refills[p];
  end

  ws_const_reader u_const_reader (
    .clk_i, .rst_ni, .flush_i(flush_q.data), .new_pass_i(new_pass), .new_pass_rdy_i(new_pass_rdy),
    .pass_i(pass), .request_o(const_requests[Partitions]), .refill_i(const_refills[Partitions]),
    .here_o(const_here), .data_o(const_data)
  );

  ws_read_cache #(
    .Owner(OWNER_CODE), .Kib(IcacheKib), .Prefetch(IcachePrefetch), .Clients(Partitions),
    .Words(CodeLineWords)
  ) u_icache (
    .clk_i, .rst_ni, .flush_i(flush_q.code), .request_i(code_req_i), .request_rdy_o(code_req_rdy_o),
    .refill_o(code_refill_o), .read_o(code_read), .read_rdy_i(code_read_rdy),
    .arrival_i(arrival), .arrival_data_i(arrival_data), .miss_o(events_o.icache_miss)
  );

  ws_read_cache #(
    .Owner(OWNER_CONST), .Kib(ConstKib), .Prefetch(ConstPrefetch), .Clients(Partitions + 1),
    .Words(ConstLineWords), .SingleWords({1'b1, Partitions'(0)})
  ) u_const_cache (
    .clk_i, .rst_ni, .flush_i(flush_q.data), .request_i(const_requests),
    .request_rdy_o(const_requests_rdy), .refill_o(const_refills),
    .read_o(const_read), .read_rdy_i(const_read_rdy),
    .arrival_i(arrival), .arrival_data_i(arrival_data), .miss_o(events_o.const_miss)
  );

  ws_memory_port u_port (
    .clk_i, .rst_ni, .code_i(code_read), .const_i(const_read), .data_i(data_request),
    .code_rdy_o(code_read_rdy), .const_rdy_o(const_read_rdy), .data_rdy_o(data_request_rdy),
    .arrival_o(arrival), .arrival_data_o(arrival_data), .mem_req_o, .mem_req_rdy_i, .mem_rsp_i
  );
endmodule
