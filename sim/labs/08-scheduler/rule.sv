// The scheduler lab's rule, as assertions on the student's ws_policy. It keeps times, which no
// small circuit could.
module ws_policy_rule import ws_config_pkg::*, ws_pkg::*, ws_partition_pkg::*; (
  input logic       clk_i, rst_ni,
  input issue_t     started_i,
  input warp_mask_t eligible_i, choice_o,
  input logic       taken_i
);
  longint     now_q, used_q[Warps], in_a_row_q;
  warp_mask_t last_q;

  always_ff @(posedge clk_i) begin
    now_q <= now_q + 2;
    if (taken_i) begin
      used_q[warp_of(choice_o)] <= now_q;
      in_a_row_q <= choice_o == last_q ? in_a_row_q + 1 : 1;
      last_q <= choice_o;
    end
    if (started_i.valid) used_q[started_i.warp] <= now_q + 1;

    if (!rst_ni) begin
      {now_q, last_q} <= '0;
    end else if ((eligible_i & last_q) != '0 && in_a_row_q < `BURST) begin
      Rule1StaysWithTheLastWarp: assert (choice_o == last_q);
    end else begin
      for (int w = 0; w < Warps; w++) begin
        Rule2TakesTheWarpUsedLongestAgo: assert (!eligible_i[w] || used_q[w] >= used_q[warp_of(choice_o)]);
      end
    end
  end
endmodule

bind ws_policy ws_policy_rule u_rule (.*);
