// UART receiver: 8 bits, no parity, one stop bit. It samples each bit in its middle, and drops a
// byte whose stop bit is missing.
module ws_uart_receiver import ws_link_pkg::*; #(
  parameter logic [15:0] BitStep = bit_step(3_000_000, 50_000)
) (
  input  logic  clk_i, rst_ni,
  input  logic  line_i,  // asynchronous
  output byte_t byte_o   // valid for one cycle
);
  localparam logic [3:0] Idle = 0, StopBit = 1, StartBit = 10;

  logic [1:0]  line_q;  // [1] is safe to use
  logic [3:0]  bit_q;   // counts down
  logic [15:0] phase_d, phase_q;
  logic        middle;

  assign {middle, phase_d} = 17'(phase_q) + 17'(BitStep);

  always_ff @(posedge clk_i) begin
    line_q <= {line_q[0], line_i};
    phase_q <= phase_d;
    byte_o.valid <= 1'b0;
    if (bit_q == Idle) begin
      phase_q <= 16'h8000;
      if (!line_q[1]) bit_q <= StartBit;
    end else if (middle) begin
      bit_q <= bit_q == StartBit && line_q[1] ? Idle : bit_q - 1'b1;
      if (bit_q == StopBit) byte_o.valid <= line_q[1];
      else byte_o.data <= {line_q[1], byte_o.data[7:1]};
    end
    if (!rst_ni) {bit_q, byte_o.valid} <= '0;
  end
endmodule
