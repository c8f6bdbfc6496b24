// Assertions for both sides of an AXI4 port with 32-bit words and incrementing bursts, on which one
// read and one write are under way at most. AXI4-Lite is the case of bursts of one. They are empty
// in synthesis.
`include "rtl/pkg/ws_assert.svh"

module ws_axi_rules (
  input logic        clk_i, rst_ni,
  input logic        awvalid_i, awready_i, wvalid_i, wready_i, wlast_i, bvalid_i, bready_i,
  input logic        arvalid_i, arready_i, rvalid_i, rready_i, rlast_i,
  input logic [31:0] awaddr_i, araddr_i, wdata_i, rdata_i,
  input logic [7:0]  awlen_i, arlen_i,
  input logic [3:0]  wstrb_i,
  input logic [1:0]  bresp_i, rresp_i
);
  logic       addressed_q, written_q;  // a write's address, and its last word, have been taken
  logic [8:0] promised_q, given_q;     // its words
  logic [8:0] unread_q;

  ws_axi_channel_rules #(40) u_aw (.clk_i, .rst_ni, .valid_i(awvalid_i), .ready_i(awready_i),
                                   .payload_i({awaddr_i, awlen_i}));
  ws_axi_channel_rules #(37) u_w (.clk_i, .rst_ni, .valid_i(wvalid_i), .ready_i(wready_i),
                                  .payload_i({wdata_i, wstrb_i, wlast_i}));
  ws_axi_channel_rules #(2) u_b (.clk_i, .rst_ni, .valid_i(bvalid_i), .ready_i(bready_i),
                                 .payload_i(bresp_i));
  ws_axi_channel_rules #(40) u_ar (.clk_i, .rst_ni, .valid_i(arvalid_i), .ready_i(arready_i),
                                   .payload_i({araddr_i, arlen_i}));
  ws_axi_channel_rules #(35) u_r (.clk_i, .rst_ni, .valid_i(rvalid_i), .ready_i(rready_i),
                                  .payload_i({rdata_i, rresp_i, rlast_i}));

  function automatic logic stays_in_its_page(logic [31:0] address, logic [7:0] len);
    return 11'(address[11:2]) + 11'(len) < 11'd1024;
  endfunction

  always_ff @(posedge clk_i) begin
    if (awvalid_i && awready_i) {addressed_q, promised_q} <= {1'b1, 9'(awlen_i) + 1'b1};
    if (wvalid_i && wready_i) {written_q, given_q} <= {wlast_i, given_q + 1'b1};
    if (!rst_ni || (bvalid_i && bready_i)) {addressed_q, written_q, given_q} <= '0;
    if (rvalid_i && rready_i) unread_q <= unread_q - 1'b1;
    if (arvalid_i && arready_i) unread_q <= 9'(arlen_i) + 1'b1;
    if (!rst_ni) unread_q <= '0;
  end

  `WS_ALWAYS(OneWriteAtATime, !(awvalid_i && awready_i && addressed_q))
  `WS_ALWAYS(OneReadAtATime, !(arvalid_i && arready_i) || unread_q == '0)
  `WS_ALWAYS(WriteStaysInItsPage, !awvalid_i || stays_in_its_page(awaddr_i, awlen_i))
  `WS_ALWAYS(ReadStaysInItsPage, !arvalid_i || stays_in_its_page(araddr_i, arlen_i))
  `WS_ALWAYS(WriteHasItsLength, !(addressed_q && written_q) || given_q == promised_q)
  `WS_ALWAYS(ResponseFollowsTheWrite, !bvalid_i || (addressed_q && written_q))
  `WS_ALWAYS(DataFollowsTheRead, !rvalid_i || unread_q != '0)
  `WS_ALWAYS(ReadHasItsLength, !rvalid_i || rlast_i == (unread_q == 9'd1))
endmodule
