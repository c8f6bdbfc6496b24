// An AXI4-Lite slave in front of the word bus, for ws_gpu's registers. One access at a time, with
// reads and writes taking turns. A write of less than a whole word does nothing, and is an error.
module ws_axi_control import ws_pkg::*, ws_gpu_pkg::*; (
  input  logic        clk_i, rst_ni,
  input  logic        awvalid_i, wvalid_i, bready_i, arvalid_i, rready_i,
  input  logic [18:0] awaddr_i, araddr_i,
  input  logic [31:0] wdata_i,
  input  logic [3:0]  wstrb_i,
  output logic        awready_o, wready_o, bvalid_o, arready_o, rvalid_o,
  output logic [1:0]  bresp_o, rresp_o,
  output logic [31:0] rdata_o,
  output word_req_t   request_o,
  input  ready_t      request_rdy_i,
  input  word_rsp_t   response_i
);
  enum logic [1:0] {IDLE, TAKE, AWAIT, ANSWER} phase_q;
  logic writes_q, error_q;

  assign {awready_o, wready_o} = {2{phase_q == TAKE && writes_q}};
  assign arready_o = phase_q == TAKE && !writes_q;
  assign bvalid_o = phase_q == ANSWER && writes_q;
  assign rvalid_o = phase_q == ANSWER && !writes_q;
  assign {bresp_o, rresp_o} = {2{error_q, 1'b0}};  // OKAY or SLVERR

  always_ff @(posedge clk_i) begin
    if (request_rdy_i.ready) request_o.valid <= 1'b0;
    unique case (phase_q)
      IDLE: begin
        writes_q <= awvalid_i && wvalid_i && !(arvalid_i && writes_q);
        if ((awvalid_i && wvalid_i) || arvalid_i) phase_q <= TAKE;
      end
      TAKE: begin
        automatic logic partial = writes_q && wstrb_i != '1;
        request_o <= '{valid: !partial, write: writes_q, mask: '1, data: wdata_i, following: '0,
                       address: 32'(writes_q ? awaddr_i : araddr_i) & ~32'b11};
        error_q <= partial;
        phase_q <= partial ? ANSWER : AWAIT;
      end
      AWAIT: begin
        {error_q, rdata_o} <= {response_i.error, response_i.data};
        if (response_i.valid) phase_q <= ANSWER;
      end
      ANSWER: if (writes_q ? bready_i : rready_i) phase_q <= IDLE;
    endcase
    if (!rst_ni) begin
      phase_q <= IDLE;
      {request_o.valid, writes_q} <= '0;
    end
  end
endmodule
