// The serial bridge: carries out each request frame on the word bus, and answers it with a frame.
// It acts on a request only if its number is the next. The last one, sent again because its answer
// was lost, is answered again but writes nothing.
module ws_bridge import ws_pkg::*, ws_gpu_pkg::*, ws_link_pkg::*; #(
  parameter logic [15:0] BitStep = bit_step(3_000_000, 50_000)
) (
  input  logic      clk_i, rst_ni,
  input  logic      line_i,
  output logic      line_o,
  output word_req_t bus_o,      // one request at a time
  input  ready_t    bus_rdy_i,
  input  word_rsp_t bus_i,
  output logic      busy_o,
  output logic      damaged_o   // flips with each damaged frame
);
  typedef logic [$clog2(FrameWords)-1:0] index_t;
  localparam index_t DataAt = 3, Overhead = DataAt + 1;  // the header, address, count and CRC

  enum logic [3:0] {
    IDLE, FETCH, HEADER, ADDRESS, COUNT, CHECK, JUDGE, DISPATCH, ASK, AWAIT, STEP, SEND, FINISH
  } phase_q;
  byte_t       received, sent;
  ready_t      sent_rdy, answer_rdy;
  logic        frame_valid, damaged;
  index_t      frame_words, index_q;
  logic [31:0] frame_word, word_q, address_q, answer_q;
  header_t     header_q;
  logic [15:0] count_q, number_q, damaged_q;
  logic        writes_q, well_formed_q, is_next_q, is_repeat_q, answered_q, last_q, asking_q;
  outcome_e    outcome_q;
  command_e    command;

  ws_uart_receiver #(.BitStep(BitStep)) u_uart_receiver (
    .clk_i, .rst_ni, .line_i, .byte_o(received)
  );

  ws_frame_receiver u_frame_receiver (
    .clk_i, .rst_ni, .byte_i(received), .valid_o(frame_valid), .words_o(frame_words),
    .index_i(index_q), .word_o(frame_word), .release_i(phase_q == FINISH), .damaged_o(damaged)
  );

  // The header goes first, and answer_q after it.
  ws_frame_sender u_frame_sender (
    .clk_i, .rst_ni, .valid_i(phase_q == SEND), .last_i(last_q), .word_rdy_o(answer_rdy),
    .word_i(answered_q ? answer_q : header_t'{header_q.number, outcome_q, LinkVersion}),
    .byte_o(sent), .byte_rdy_i(sent_rdy)
  );

  ws_uart_sender #(.BitStep(BitStep)) u_uart_sender (
    .clk_i, .rst_ni, .byte_i(sent), .byte_rdy_o(sent_rdy), .line_o
  );

  assign command = command_e'(header_q.code);
  assign busy_o = frame_valid;
  assign damaged_o = damaged_q[0];
  assign bus_o = '{valid: asking_q, write: writes_q, address: {address_q[31:2], 2'b0}, mask: '1,
                   data: word_q, following: '0};

  task automatic check();
    writes_q <= command inside {COMMAND_WRITE, COMMAND_FILL};
    is_next_q <= header_q.number == number_q + 1'b1;
    is_repeat_q <= header_q.number == number_q;
    case (command)
      COMMAND_HELLO: well_formed_q <= frame_words == Overhead;
      COMMAND_READ, COMMAND_OR: well_formed_q <= frame_words == Overhead && count_q != '0;
      COMMAND_FILL: well_formed_q <= frame_words == Overhead + 1'b1 && count_q != '0;
      COMMAND_WRITE: begin
        well_formed_q <= frame_words > Overhead && count_q == 16'(index_t'(frame_words - Overhead));
      end
      default: well_formed_q <= 1'b0;
    endcase
  endtask

  task automatic judge();
    if (header_q.version != LinkVersion) outcome_q <= OUTCOME_OTHER_VERSION;
    else if (!well_formed_q) outcome_q <= OUTCOME_MALFORMED;
    else if (command == COMMAND_HELLO || is_next_q || is_repeat_q) outcome_q <= OUTCOME_DONE;
    else outcome_q <= OUTCOME_OUT_OF_SEQUENCE;
  endtask

  // A write is answered when it is done. Anything else starts its answer at once.
  task automatic dispatch();
    logic good = outcome_q == OUTCOME_DONE;
    if (good && command != COMMAND_HELLO) number_q <= header_q.number;
    answer_q <= command == COMMAND_HELLO ? {damaged_q, number_q} : '0;
    last_q <= !good || writes_q;
    phase_q <= good && writes_q && is_next_q ? ASK : SEND;
  endtask

  task automatic take_response();
    answer_q <= command == COMMAND_OR ? answer_q | bus_i.data : bus_i.data;
    address_q[31:2] <= address_q[31:2] + 1'b1;
    count_q <= count_q - 1'b1;
    phase_q <= STEP;
  endtask

  task automatic step();
    last_q <= count_q == '0;
    phase_q <= count_q == '0 || command == COMMAND_READ ? SEND : ASK;
  endtask

  task automatic after_sending();
    answered_q <= 1'b1;
    if (last_q) phase_q <= FINISH;
    else if (command == COMMAND_HELLO) last_q <= 1'b1;
    else phase_q <= ASK;
  endtask

  always_ff @(posedge clk_i) begin
    if (damaged) damaged_q <= damaged_q + 1'b1;
    if (bus_rdy_i.ready) asking_q <= 1'b0;
    // Only here does word_q hold still while a request waits to be taken.
    if (phase_q != AWAIT) word_q <= frame_word;
    if (phase_q inside {FETCH, HEADER}) index_q <= index_q + 1'b1;
    case (phase_q)
      IDLE: begin
        {index_q, answered_q} <= {index_t'(frame_valid), 1'b0};
        if (frame_valid) phase_q <= FETCH;
      end
      FETCH:    phase_q <= HEADER;
      HEADER:   {header_q, phase_q} <= {word_q, ADDRESS};
      ADDRESS:  {address_q, phase_q} <= {word_q, COUNT};
      COUNT:    {count_q, phase_q} <= {word_q[15:0], CHECK};
      CHECK: begin
        check();
        phase_q <= JUDGE;
      end
      JUDGE: begin
        judge();
        phase_q <= DISPATCH;
      end
      DISPATCH: dispatch();
      ASK: begin
        if (command == COMMAND_WRITE) index_q <= index_q + 1'b1;
        asking_q <= 1'b1;
        phase_q <= AWAIT;
      end
      AWAIT:    if (bus_i.valid) take_response();
      STEP:     step();
      SEND:     if (answer_rdy.ready) after_sending();
      default: begin
        index_q <= '0;
        phase_q <= IDLE;
      end
    endcase
    if (!rst_ni) begin
      phase_q <= IDLE;
      {number_q, damaged_q, asking_q, index_q} <= '0;
    end
  end
endmodule
