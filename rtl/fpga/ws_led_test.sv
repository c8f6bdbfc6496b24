// Bring-up, first: one light walks along the LEDs, once a second if the clock is right.
module ws_led_test #(
  parameter int unsigned ClockKhz = 50_000
) (
  input  logic       clk_i, rst_ni,
  output logic [7:0] led_o
);
  localparam int unsigned StepCycles = ClockKhz * 1000 / 8;

  logic [$clog2(StepCycles)-1:0] cycles_q;

  always_ff @(posedge clk_i) begin
    cycles_q <= cycles_q + 1'b1;
    if (32'(cycles_q) == StepCycles - 1) begin
      cycles_q <= '0;
      led_o <= {led_o[6:0], led_o[7]};
    end
    if (!rst_ni) begin
      cycles_q <= '0;
      led_o <= 8'b1;
    end
  end
endmodule
