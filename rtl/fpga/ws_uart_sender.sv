// UART sender: 8 bits, no parity, one stop bit.
module ws_uart_sender import ws_pkg::*, ws_link_pkg::*; #(
  parameter logic [15:0] BitStep = bit_step(3_000_000, 50_000)
) (
  input  logic   clk_i, rst_ni,
  input  byte_t  byte_i,
  output ready_t byte_rdy_o,
  output logic   line_o
);
  logic [8:0]  rest_q;  // the bits after this one, with the stop bit as their end mark
  logic [15:0] phase_d, phase_q;
  logic        sending_q, bit_ends;

  assign {bit_ends, phase_d} = 17'(phase_q) + 17'(BitStep);
  assign byte_rdy_o.ready = !sending_q;

  always_ff @(posedge clk_i) begin
    phase_q <= phase_d;
    if (!sending_q) begin
      phase_q <= '0;
      rest_q <= {1'b1, byte_i.data};
      line_o <= !byte_i.valid;
      sending_q <= byte_i.valid;
    end else if (bit_ends) begin
      if (rest_q == '0) sending_q <= 1'b0;
      else {rest_q, line_o} <= 10'(rest_q);
    end
    if (!rst_ni) {sending_q, line_o} <= 2'b01;
  end
endmodule
