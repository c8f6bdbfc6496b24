// The round-robin arbiter grants one of the requests, and serves a steady one within N grants.
module ws_round_robin_proof #(
  parameter int unsigned N = 4
) (
  input logic         clk_i,
  input logic [N-1:0] request_i,
  input logic         taken_i
);
  `WS_RESET
  logic [$clog2(N)-1:0] grant;

  ws_round_robin #(.N(N)) u_block (.clk_i, .rst_ni, .request_i, .taken_i, .grant_o(grant));

  `WS_GIVEN(TakenOnlyIfOffered, !taken_i || request_i != '0)
  `WS_ALWAYS(OneGrant, u_block.granted == (request_i != '0 ? N'(1) << grant : '0))
  `WS_ALWAYS(GrantsARequest, request_i == '0 || request_i[grant])

  for (genvar i = 0; i < N; i++) begin : g_request
    logic [$clog2(N):0] passed_over_q;
    always_ff @(posedge clk_i) begin
      if (taken_i) passed_over_q <= grant == i ? '0 : passed_over_q + 1'b1;
      if (!rst_ni || !request_i[i]) passed_over_q <= '0;
    end
    `WS_ALWAYS(NoStarvation, passed_over_q < N)
  end
endmodule
