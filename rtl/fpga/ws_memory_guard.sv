// Checks each of the SM's memory requests against a map of what is allocated, and notes in the map
// what is written, so that the host fetches only that. A check takes four cycles. A request that
// fails stays here, where the host can read it, and stalls the SM until the host has mapped its
// address or has reset the SM.
module ws_memory_guard import ws_isa_pkg::*, ws_pkg::*, ws_gpu_pkg::*; #(
  parameter int unsigned MemoryBytes = 32 << 20  // a power of two, from 8 KiB to 256 MiB
) (
  input  logic      clk_i, rst_ni,
  input  logic      drop_i,     // the SM is in reset
  input  logic      unmap_i,    // takes a cycle for each word of the map
  input  logic      retry_i,
  input  word_req_t map_req_i,  // from the host; held until it is answered
  output word_rsp_t map_rsp_o,
  input  mem_req_t  request_i,  // from the SM
  output ready_t    request_rdy_o,
  output mem_req_t  request_o,  // valid only if allowed
  input  ready_t    request_rdy_i,
  output verdict_e  verdict_o
);
  localparam int unsigned Rows = MemoryBytes / 4096;
  typedef logic [$clog2(Rows)-1:0] row_t;

  enum logic [2:0] {UNMAP, IDLE, FETCH, LOAD, DECIDE} phase_q;
  mem_req_t   held_q;
  row_t       row_q;
  map_word_t  fetched, word_q;
  logic       store_q, answer_q, for_host_q, in_memory_q, prefetch_q, possible_q;
  logic [3:0] granule;

  ws_ram #(.Depth(Rows), .Width($bits(map_word_t))) u_map (
    .clk_i, .rst_ni,
    .write_i(store_q), .write_row_i(row_q), .write_data_i(word_q),
    .read_i(phase_q == FETCH), .read_row_i(row_q), .read_data_o(fetched)
  );

  assign granule = held_q.address[11:8];
  assign request_rdy_o.ready = !held_q.valid;
  assign map_rsp_o = '{valid: answer_q, error: 1'b0, data: word_q};

  always_comb begin
    request_o = held_q;
    request_o.valid = verdict_o == VERDICT_ALLOWED;
  end

  task automatic serve_host();
    row_q <= map_req_i.address[2+:$bits(row_t)];
    word_q <= map_req_i.data;
    for_host_q <= 1'b1;
    if (map_req_i.write) {store_q, answer_q} <= '1;
    else phase_q <= FETCH;
  endtask

  // The caches fetch ahead with an empty mask, and may stray.
  task automatic look_up();
    row_q <= held_q.address[12+:$bits(row_t)];
    in_memory_q <= held_q.address >> $clog2(MemoryBytes) == '0;
    prefetch_q <= held_q.mask == '0;
    possible_q <= held_q.op != MEM_ATOMIC || held_q.atomic < ATOMIC_FADD
                  || (held_q.atomic == ATOMIC_FADD && !held_q.wide);
    for_host_q <= 1'b0;
    phase_q <= FETCH;
  endtask

  task automatic decide();
    logic mapped = in_memory_q && word_q.mapped[granule];
    verdict_o <= !mapped && !prefetch_q ? VERDICT_UNMAPPED
               : !possible_q ? VERDICT_NO_SUCH_ATOMIC : VERDICT_ALLOWED;
    word_q.written <= word_q.written | 16'b1 << granule;
    store_q <= mapped && held_q.op != MEM_READ && held_q.valid;
    phase_q <= IDLE;
  endtask

  always_ff @(posedge clk_i) begin
    {store_q, answer_q} <= '0;
    if (!held_q.valid) held_q <= request_i;
    case (phase_q)
      UNMAP: begin
        row_q <= row_q + 1'b1;
        store_q <= row_q != '1;
        if (row_q == '1) phase_q <= IDLE;
      end
      IDLE: begin
        if (map_req_i.valid && !answer_q) serve_host();
        else if (held_q.valid && verdict_o == VERDICT_PENDING) look_up();
      end
      FETCH: phase_q <= LOAD;
      LOAD: begin
        word_q <= fetched;
        answer_q <= for_host_q;
        phase_q <= for_host_q ? IDLE : DECIDE;
      end
      default: decide();
    endcase
    if (retry_i && !request_o.valid) verdict_o <= VERDICT_PENDING;
    if (drop_i || (request_o.valid && request_rdy_i.ready)) begin
      held_q.valid <= 1'b0;
      verdict_o <= VERDICT_PENDING;
    end
    if (unmap_i || !rst_ni) begin
      phase_q <= UNMAP;
      store_q <= 1'b1;
      {row_q, word_q, answer_q} <= '0;
    end
  end
endmodule
