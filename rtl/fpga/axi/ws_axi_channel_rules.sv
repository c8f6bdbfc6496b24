// Assertions for one AXI channel, whichever side drives it.
`include "rtl/pkg/ws_assert.svh"

module ws_axi_channel_rules #(
  parameter int unsigned Bits = 1
) (
  input logic            clk_i, rst_ni,
  input logic            valid_i, ready_i,
  input logic [Bits-1:0] payload_i
);
  logic [Bits-1:0] payload_q;
  logic            was_reset_q;

  always_ff @(posedge clk_i) {payload_q, was_reset_q} <= {payload_i, !rst_ni};

  `WS_ALWAYS(NotValidOutOfReset, !was_reset_q || !valid_i)
  `WS_NEXT(ValidUntilTaken, valid_i && !ready_i, valid_i)
  `WS_NEXT(StableUntilTaken, valid_i && !ready_i, payload_i == payload_q)
endmodule
