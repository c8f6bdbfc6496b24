// Bring-up, second: sends back each byte, and shows it on the LEDs. The queue is for a host whose
// bits are a little shorter than ours.
module ws_echo_test import ws_pkg::*, ws_link_pkg::*; #(
  parameter logic [15:0] BitStep = bit_step(3_000_000, 50_000)
) (
  input  logic       clk_i, rst_ni,
  input  logic       serial_i,
  output logic       serial_o,
  output logic [7:0] led_o
);
  byte_t  received, sent;
  ready_t sent_rdy;
  logic   full;

  ws_uart_receiver #(.BitStep(BitStep)) u_receiver (
    .clk_i, .rst_ni, .line_i(serial_i), .byte_o(received)
  );

  ws_ram_fifo #(.item_t(logic [7:0]), .Depth(2048)) u_queue (
    .clk_i, .rst_ni, .push_i(received.valid && !full), .item_i(received.data), .full_o(full),
    .valid_o(sent.valid), .item_o(sent.data), .pop_i(sent.valid && sent_rdy.ready)
  );

  ws_uart_sender #(.BitStep(BitStep)) u_sender (
    .clk_i, .rst_ni, .byte_i(sent), .byte_rdy_o(sent_rdy), .line_o(serial_o)
  );

  always_ff @(posedge clk_i) begin
    if (received.valid) led_o <= received.data;
    if (!rst_ni) led_o <= '0;
  end
endmodule
