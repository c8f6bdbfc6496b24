// An AXI4 master behind the word bus. A request and those that follow it make one burst of up to
// eight words, and one burst is under way at a time, so accesses keep their order.
module ws_axi_master import ws_pkg::*, ws_gpu_pkg::*; #(
  parameter logic [31:0] Base = '0  // the AXI address of the word bus's 0
) (
  input  logic        clk_i, rst_ni,
  input  word_req_t   request_i,
  output ready_t      request_rdy_o,
  output word_rsp_t   response_o,
  output logic        awvalid_o, wvalid_o, wlast_o, arvalid_o,
  output logic [31:0] address_o,  // of either kind of burst
  output logic [7:0]  len_o,
  output logic [31:0] wdata_o,
  output logic [3:0]  wstrb_o,
  input  logic        awready_i, wready_i, arready_i,
  input  logic        bvalid_i, rvalid_i,  // both are always taken
  input  logic [1:0]  bresp_i, rresp_i,
  input  logic [31:0] rdata_i
);
  logic       gathering_q;  // more requests belong to this burst
  logic [3:0] owed_q;       // responses
  logic       written_q;    // one B stands for a response to each word
  logic       takes, answers;

  assign request_rdy_o.ready = !wvalid_o && (gathering_q || owed_q == '0);
  assign takes = request_i.valid && request_rdy_o.ready;
  assign answers = rvalid_i || written_q;

  always_ff @(posedge clk_i) begin
    if (awready_i) awvalid_o <= 1'b0;
    if (wready_i) wvalid_o <= 1'b0;
    if (arready_i) arvalid_o <= 1'b0;
    if (answers) owed_q <= owed_q - 1'b1;
    if (takes) begin
      gathering_q <= request_i.following != '0;
      {wvalid_o, wlast_o} <= {request_i.write, request_i.following == '0};
      {wdata_o, wstrb_o} <= {request_i.data, request_i.mask};
    end
    if (takes && !gathering_q) begin
      {awvalid_o, arvalid_o} <= {request_i.write, !request_i.write};
      address_o <= Base + request_i.address;
      len_o <= 8'(request_i.following);
      owed_q <= 4'(request_i.following) + 1'b1;
    end

    written_q <= bvalid_i || (written_q && owed_q != 4'd1);
    response_o.valid <= answers;
    response_o.data <= rdata_i;
    if (rvalid_i || bvalid_i) response_o.error <= rvalid_i ? rresp_i[1] : bresp_i[1];
    if (!rst_ni) begin
      {awvalid_o, wvalid_o, arvalid_o, gathering_q, owed_q, written_q, response_o.valid} <= '0;
    end
  end
endmodule
