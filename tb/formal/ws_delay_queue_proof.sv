// The delay queue keeps its items in order, each for its delay, and the paced ones apart; with the
// spare pushes it never overflows. The harness marks one item, whichever the solver likes.
module ws_delay_queue_proof (
  input logic       clk_i,
  input logic       push_i, mark_i, paced_i, ready_i,
  input logic [1:0] delay_i
);
  `WS_RESET
  localparam int unsigned Spare = 1, Interval = 2;
  typedef struct packed {logic marked, paced;} item_t;

  item_t      item;
  logic       room, had_room_q, valid, pop, marking, inside_q;
  logic [3:0] count_q, ahead_q;
  logic [1:0] wait_q, rest_q;

  ws_delay_queue #(.item_t(item_t), .Spare(Spare), .Interval(Interval)) u_block (
    .clk_i, .rst_ni, .push_i, .item_i({marking, paced_i}), .delay_i(6'(delay_i)), .paced_i,
    .room_o(room), .valid_o(valid), .item_o(item), .ready_i
  );

  assign pop = valid && ready_i;
  assign marking = push_i && mark_i && !inside_q;

  always_ff @(posedge clk_i) begin
    count_q <= count_q + push_i - pop;
    had_room_q <= room;
    if (wait_q != '0) wait_q <= wait_q - 1'b1;
    if (rest_q != '0) rest_q <= rest_q - 1'b1;
    if (pop && item.paced) rest_q <= Interval - 1;
    if (pop) ahead_q <= ahead_q - 1'b1;
    if (pop && ahead_q == '0) inside_q <= 1'b0;
    if (marking) {inside_q, ahead_q, wait_q} <= {1'b1, count_q - 4'(pop), delay_i - 1'b1};
    if (!rst_ni) {count_q, inside_q, rest_q} <= '0;
  end

  `WS_GIVEN(PushesWithRoomOrSpare, !push_i || room || had_room_q)
  `WS_GIVEN(DelaysTwoOrMore, delay_i >= 2)
  `WS_ALWAYS(InOrder, !valid || (count_q != '0 && item.marked == (inside_q && ahead_q == '0)))
  `WS_ALWAYS(NoSoonerThanItsDelay, !(valid && item.marked) || wait_q == '0)
  `WS_ALWAYS(KeepsThePace, !(valid && item.paced) || rest_q == '0)
  `WS_NEXT(HeldUntilTaken, valid && !ready_i, valid)
  `WS_AT_MOST(NoItemIsStuck, 2, count_q != '0 && !valid)
endmodule
