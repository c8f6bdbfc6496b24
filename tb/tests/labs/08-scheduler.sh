# shellcheck shell=bash disable=SC2154
burst=$(number_after "fewer than" TASK.txt)

replace_once rtl/partition/ws_policy.sv "  assign choice_o = '0;  // write this" "
  warp_mask_t last_q, stalest, started, taken;
  logic [2:0] in_a_row_q;
  logic [Warps-1:0][Warps-1:0] earlier;  // [a][b]: b was used before a

  assign started = started_i.valid ? warp_mask_t'(1) << started_i.warp : '0;
  assign taken = taken_i ? choice_o : '0;
  assign choice_o = (eligible_i & last_q) != '0 && in_a_row_q != $burst ? last_q : stalest;

  for (genvar a = 0; a < Warps; a++) begin : g_warp
    assign stalest[a] = eligible_i[a] && (earlier[a] & eligible_i) == '0;
    assign earlier[a][a] = 1'b0;
    for (genvar b = 0; b < a; b++) begin : g_pair
      logic later_q;
      assign {earlier[a][b], earlier[b][a]} = {later_q, !later_q};
      always_ff @(posedge clk_i) begin
        if (started[a] || started[b]) later_q <= started[a];
        else if (taken[a] || taken[b]) later_q <= taken[a];
      end
    end
  end

  always_ff @(posedge clk_i) begin
    if (taken_i) begin
      last_q <= choice_o;
      in_a_row_q <= choice_o != last_q ? 3'd1 : in_a_row_q + 3'(in_a_row_q != $burst);
    end
    if (!rst_ni) last_q <= '0;
  end"

replace_once cmodel/partition/ws_policy.h "uint8_t yours_q;" "warp_mask_t earlier_q[WS_MAX(warps)], last_q; uint8_t in_a_row_q;"
cat >cmodel/partition/ws_policy.c <<EOF
#include "cmodel/partition/ws_policy.h"

warp_t ws_policy_eval(const ws_policy_t *m, const ws_config_t *c, warp_mask_t eligible_i) {
  if (eligible_i & m->last_q && m->in_a_row_q < $burst) return ws_lowest(m->last_q);
  warp_t warp = ws_lowest(eligible_i);
  while (m->earlier_q[warp] & eligible_i) warp = ws_lowest(m->earlier_q[warp] & eligible_i);
  return warp;
}

static void use(ws_policy_t *m, const ws_config_t *c, warp_t warp) {
  m->earlier_q[warp] = UINT32_MAX;
  for (uint32_t w = 0; w < c->warps; w++) m->earlier_q[w] &= ~ws_bit(warp);
}

void ws_policy_tick(ws_policy_t *m, const ws_config_t *c, issue_t started_i, issue_t taken_i) {
  if (taken_i.valid) {
    use(m, c, taken_i.warp);
    m->in_a_row_q = m->last_q != ws_bit(taken_i.warp) ? 1 : m->in_a_row_q + (m->in_a_row_q < $burst);
    m->last_q = ws_bit(taken_i.warp);
  }
  if (started_i.valid) use(m, c, started_i.warp);
}
EOF
