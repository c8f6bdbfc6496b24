// Performs the SM's memory requests, one at a time, as runs of words. An atomic is a read, a turn
// in the atomic unit for each element, and a write; nothing of the SM's can come between them.
module ws_memory_access import ws_pkg::*, ws_gpu_pkg::*; #(
  parameter int unsigned MemoryBytes = 32 << 20  // a prefetch beyond them wraps round
) (
  input  logic      clk_i, rst_ni,
  input  mem_req_t  request_i,
  output ready_t    request_rdy_o,  // also says that nothing is under way
  output mem_rsp_t  response_o,     // always taken
  output word_req_t memory_o,
  input  ready_t    memory_rdy_i,
  input  word_rsp_t memory_i
);
  localparam int unsigned Words = PortBytes / 4, SectorWords = 8;
  typedef logic [$clog2(Words)-1:0] index_t;
  typedef logic [Words-1:0][31:0] words_t;

  enum logic [2:0] {IDLE, READ, PICK, COMBINE, NEXT, WRITE} phase_q;
  mem_req_t    request_q;
  words_t      data_q, old;
  logic        asking_q, combined;
  logic [2:0]  word_q;                  // within the sector
  logic [2:0]  following_q, awaited_q;  // requests and responses after the next
  index_t      element_q, high;         // the element's first and last words
  logic [63:0] result;

  assign request_rdy_o.ready = phase_q == IDLE;
  assign old = response_o.data;
  assign high = element_q | index_t'(request_q.wide);
  assign memory_o = '{
      valid: asking_q, write: phase_q == WRITE, following: following_q,
      address: {request_q.address[31:5], word_q, 2'b0} & (MemoryBytes - 1),
      mask: request_q.mask[4*index_t'(word_q)+:4], data: data_q[index_t'(word_q)]};

  ws_atomic_unit u_atomic (
    .clk_i, .rst_ni, .start_i(phase_q == PICK && request_q.mask[4*element_q]),
    .atomic_i(request_q.atomic), .wide_i(request_q.wide), .compare_i(request_q.compare),
    .old_i({old[high], old[element_q]}), .operand_i({data_q[high], data_q[element_q]}),
    .done_o(combined), .result_o(result)
  );

  task automatic ask(logic [2:0] first, logic [2:0] more);
    asking_q <= 1'b1;
    word_q <= first;
    following_q <= more;
    awaited_q <= more;
  endtask

  task automatic take();
    request_q <= request_i;
    data_q <= request_i.data;
    element_q <= '0;
    ask(request_i.address[4:2], request_i.op == MEM_READ ? 3'(SectorWords - 1) : 3'(Words - 1));
    phase_q <= request_i.op == MEM_WRITE ? WRITE : READ;
  endtask

  task automatic receive();
    response_o.data <= {memory_i.data, old[Words-1:1]};
    response_o.valid <= request_q.op == MEM_READ && index_t'(awaited_q) == '0;
    if (awaited_q == '0) phase_q <= request_q.op == MEM_READ ? IDLE : PICK;
  endtask

  task automatic next_element();
    element_q <= high + 1'b1;
    phase_q <= high == '1 ? WRITE : PICK;
    if (high == '1) ask(request_q.address[4:2], 3'(Words - 1));
  endtask

  always_ff @(posedge clk_i) begin
    response_o.valid <= 1'b0;
    response_o.tag <= request_q.tag;
    if (asking_q && memory_rdy_i.ready) begin
      asking_q <= following_q != '0;
      following_q <= following_q - 1'b1;
      word_q <= word_q + 1'b1;
    end
    if (memory_i.valid) awaited_q <= awaited_q - 1'b1;
    case (phase_q)
      IDLE: if (request_i.valid) take();
      READ: if (memory_i.valid) receive();
      PICK: phase_q <= request_q.mask[4*element_q] ? COMBINE : NEXT;
      COMBINE: begin
        if (combined) begin
          data_q[element_q] <= result[31:0];
          if (request_q.wide) data_q[element_q|index_t'(1)] <= result[63:32];
          phase_q <= NEXT;
        end
      end
      NEXT: next_element();
      default: begin
        if (memory_i.valid && awaited_q == '0) begin
          response_o.valid <= 1'b1;
          phase_q <= IDLE;
        end
      end
    endcase
    if (!rst_ni) begin
      phase_q <= IDLE;
      {asking_q, response_o.valid} <= '0;
    end
  end
endmodule
