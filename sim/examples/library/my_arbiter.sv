// A user's own round-robin arbiter, built unlike warpstep's: it searches from a pointer.
module my_arbiter (
  input  logic       clk_i, rst_ni,
  input  logic [7:0] request_i,
  input  logic       taken_i,
  output logic [2:0] grant_o
);
  logic [2:0] next_q;

  always_comb begin
    grant_o = '0;
    for (int i = 7; i >= 0; i--) if (request_i[next_q+3'(i)]) grant_o = next_q + 3'(i);
  end

  always_ff @(posedge clk_i) begin
    if (!rst_ni) next_q <= '0;
    else if (taken_i) next_q <= grant_o + 3'd1;
  end
endmodule
