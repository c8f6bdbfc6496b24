// The board's device memory, shared by the host and the GPU: block RAM at the lowest addresses,
// where code goes, and SDRAM above. Requests overlap only while they come from one side and go to
// one memory, which keeps the responses in order. The host goes first.
module ws_board_memory import ws_pkg::*, ws_gpu_pkg::*, ws_sdram_pkg::*; #(
  parameter int unsigned BlockRamBytes = 32 << 10,  // a power of two
  parameter int unsigned ClockKhz = 50_000
) (
  input  logic        clk_i, rst_ni,
  input  word_req_t   host_i, gpu_i,
  output ready_t      host_rdy_o, gpu_rdy_o,
  output word_rsp_t   host_o, gpu_o,
  output logic        awake_o, busy_o,
  output sdram_pins_t sdram_o,
  input  logic [15:0] sdram_data_i
);
  localparam int unsigned RowBits = $clog2(BlockRamBytes / 4);

  word_req_t   chosen, request_q, to_sdram;
  word_rsp_t   response_q, from_sdram;
  ready_t      sdram_rdy;
  logic        host_turn_q, from_host_q, in_block_ram_q;  // the last two are of request_q
  logic        for_host_q, by_block_ram_q;                // and these of those under way
  logic [2:0]  under_way_q;
  logic        may_go, to_block_ram, goes, block_ram_answers_q;
  logic [31:0] block_ram_data;

  assign chosen = host_turn_q ? host_i : gpu_i;
  assign host_rdy_o.ready = !request_q.valid && host_turn_q;
  assign gpu_rdy_o.ready = !request_q.valid && !host_turn_q;
  assign may_go = request_q.valid && (under_way_q == '0
                  || {from_host_q, in_block_ram_q} == {for_host_q, by_block_ram_q});
  assign to_block_ram = may_go && in_block_ram_q;
  assign goes = to_block_ram || (may_go && sdram_rdy.ready);
  assign busy_o = under_way_q != '0;

  always_comb begin
    to_sdram = request_q;
    to_sdram.valid = may_go && !in_block_ram_q;
    {host_o, gpu_o} = {2{response_q}};
    host_o.valid &= for_host_q;
    gpu_o.valid &= !for_host_q;
  end

  ws_ram #(.Depth(BlockRamBytes / 4), .Lanes(4), .Width(8)) u_block_ram (
    .clk_i, .rst_ni,
    .write_i(to_block_ram && request_q.write ? request_q.mask : '0),
    .write_row_i(request_q.address[2+:RowBits]), .write_data_i(request_q.data),
    .read_i(1'b1), .read_row_i(request_q.address[2+:RowBits]), .read_data_o(block_ram_data)
  );

  ws_sdram #(.ClockKhz(ClockKhz)) u_sdram (
    .clk_i, .rst_ni, .request_i(to_sdram), .request_rdy_o(sdram_rdy), .response_o(from_sdram),
    .awake_o, .pins_o(sdram_o), .data_i(sdram_data_i)
  );

  always_ff @(posedge clk_i) begin
    host_turn_q <= host_i.valid;
    if (!request_q.valid) begin
      request_q <= chosen;
      from_host_q <= host_turn_q;
      in_block_ram_q <= chosen.address >> $clog2(BlockRamBytes) == '0;
    end
    if (goes) begin
      request_q.valid <= 1'b0;
      {for_host_q, by_block_ram_q} <= {from_host_q, in_block_ram_q};
    end
    under_way_q <= under_way_q + 3'(goes) - 3'(response_q.valid);
    block_ram_answers_q <= to_block_ram;
    response_q <= '{valid: block_ram_answers_q || from_sdram.valid, error: 1'b0,
                    data: by_block_ram_q ? block_ram_data : from_sdram.data};
    if (!rst_ni) {request_q.valid, under_way_q, block_ram_answers_q, response_q.valid} <= '0;
  end
endmodule
