// Bring-up, third: writes the SDRAM and reads it back, round after round, each time with other
// data. The even bytes and the odd ones are written in separate sweeps, to try the byte masks.
// After a round it sends "." or "X". LED 7 stays on after an error, and the others count rounds.
module ws_sdram_test import ws_pkg::*, ws_gpu_pkg::*, ws_link_pkg::*, ws_sdram_pkg::*; #(
  parameter int unsigned ClockKhz = 50_000,
  parameter logic [15:0] BitStep = bit_step(3_000_000, 50_000),
  parameter int unsigned MemoryBytes = 32 << 20
) (
  input  logic        clk_i, rst_ni,
  output logic        serial_o,
  output logic [7:0]  led_o,
  output sdram_pins_t sdram_o,
  input  logic [15:0] sdram_data_i
);
  typedef enum logic [1:0] {WRITE_EVEN, WRITE_ODD, READ_EARLY, READ_LATE} sweep_e;

  // Counting through it is the whole test. The second read shows that refresh keeps the data.
  typedef struct packed {
    logic [6:0]                       round;
    sweep_e                           sweep;
    logic [$clog2(MemoryBytes/4)-1:0] word;
  } step_t;

  step_t     asked_q, answered_q;
  word_req_t request;
  word_rsp_t response;
  ready_t    request_rdy, unused_verdict_rdy;
  byte_t     verdict_q;
  logic      awake, wrong_q, round_ends_q, round_failed_q, failed_q;

  // No two words are alike, and every bit flips from one round to the next.
  function automatic logic [31:0] pattern(step_t step);
    return 32'(step.word) ^ 32'(step.word) << 15 ^ {4{step.round[6:1], 2'b0}} ^ {32{step.round[0]}};
  endfunction

  // The masked bytes are wrong, so a mask that does not work is seen.
  assign request = '{
      valid: awake, write: asked_q.sweep < READ_EARLY, address: 32'({asked_q.word, 2'b0}),
      mask: asked_q.sweep == WRITE_EVEN ? 4'b0101 : 4'b1010, following: '0,
      data: pattern(asked_q) ^ (asked_q.sweep == WRITE_EVEN ? 32'hff00_ff00 : 32'h00ff_00ff)};
  assign led_o = {failed_q, answered_q.round};

  ws_sdram #(.ClockKhz(ClockKhz)) u_sdram (
    .clk_i, .rst_ni, .request_i(request), .request_rdy_o(request_rdy), .response_o(response),
    .awake_o(awake), .pins_o(sdram_o), .data_i(sdram_data_i)
  );

  ws_uart_sender #(.BitStep(BitStep)) u_sender (
    .clk_i, .rst_ni, .byte_i(verdict_q), .byte_rdy_o(unused_verdict_rdy), .line_o(serial_o)
  );

  always_ff @(posedge clk_i) begin
    if (request.valid && request_rdy.ready) asked_q <= asked_q + 1'b1;
    if (response.valid) answered_q <= answered_q + 1'b1;
    wrong_q <= response.valid && answered_q.sweep >= READ_EARLY
               && response.data != pattern(answered_q);
    round_ends_q <= response.valid && {answered_q.sweep, answered_q.word} == '1;
    round_failed_q <= (round_failed_q || wrong_q) && !round_ends_q;
    failed_q <= failed_q || wrong_q;
    verdict_q <= '{valid: round_ends_q, data: round_failed_q || wrong_q ? "X" : "."};
    if (!rst_ni) begin
      {asked_q, answered_q, wrong_q, round_ends_q, round_failed_q, failed_q, verdict_q.valid} <= '0;
    end
  end
endmodule
