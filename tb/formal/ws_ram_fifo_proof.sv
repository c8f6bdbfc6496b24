// The FIFO gives back what went in, in order, and as soon as it says. The reference is a shift register.
module ws_ram_fifo_proof #(
  parameter int unsigned Depth = 4
) (
  input logic clk_i,
  input logic push_i, item_i, pop_i
);
  `WS_RESET
  logic full, valid, item, pushed_q;
  logic [Depth-1:0]       items_q;  // [0] is the youngest
  logic [$clog2(Depth):0] count_q;

  ws_ram_fifo #(.Depth(Depth)) u_block (
    .clk_i, .rst_ni, .push_i, .item_i, .full_o(full), .valid_o(valid), .item_o(item), .pop_i
  );

  always_ff @(posedge clk_i) begin
    if (push_i) items_q <= {items_q[Depth-2:0], item_i};
    count_q <= rst_ni ? count_q + push_i - pop_i : '0;
    pushed_q <= rst_ni && push_i;
  end

  `WS_GIVEN(PushesWithRoom, !(push_i && full))
  `WS_GIVEN(PopsAnItem, !pop_i || valid)
  `WS_ALWAYS(FullWhenItIs, full == (count_q == Depth))
  `WS_ALWAYS(OffersAfterTwoCycles, valid == (count_q > pushed_q))
  `WS_ALWAYS(InOrder, !valid || item == items_q[count_q-1])
  `WS_ALWAYS(NoReadMeetsAWrite, !(u_block.u_ram.read_i && push_i &&
                                  u_block.u_ram.read_row_i == u_block.u_ram.write_row_i))
endmodule
