// The barrier unit resumes exactly the warps that wait at a barrier, two cycles after the message that
// completes it, and starves no partition. Barrier 0 is for all warps of a block that have not ended,
// and barrier 1 for any two, which may go on without waiting. A block has one warp slot's number in
// every partition or, with Spread off, all the slots of one partition. It may be started again.
module ws_barriers_proof import ws_config_pkg::*, ws_pkg::*, ws_partition_pkg::*; #(
  parameter bit Spread = 1'b1
) (
  input logic                   clk_i,
  input logic                   launch_i,
  input block_t                 block_i,
  input logic [Partitions-1:0]  valid_i, ends_i, pair_i, waits_i, vote_i,
  input warp_t [Partitions-1:0] warp_i
);
  `WS_RESET
  localparam int unsigned Size = Spread ? Partitions : Warps;
  typedef warp_mask_t [Partitions-1:0] warps_t;

  start_t   start;
  arrival_t arrival[Partitions];
  ready_t   arrival_rdy[Partitions];
  resume_t  resume[Partitions];

  function automatic warps_t warps_of(block_t block);
    warps_t warps;
    for (int p = 0; p < Partitions; p++) for (int w = 0; w < Warps; w++) warps[p][w] = block == (Spread ? w : p);
    return warps;
  endfunction

  // ---- The block manager starts a block's warps, one in each cycle ----

  warps_t     live_d, live_q, waiting_d[2], waiting_q[2], resumed_d, resumed_q[2];
  logic [2:0] next_q;
  block_t     block_q;
  logic       taken_q;

  always_comb begin
    start = '0;
    start.block = next_q != '0 ? block_q : block_i;
    start.valid = next_q != '0 || (launch_i && !taken_q && (live_q & warps_of(block_i)) == '0);
    start.partition = Spread ? partition_t'(next_q) : partition_t'(start.block);
    start.warp = Spread ? warp_t'(start.block) : warp_t'(next_q);
  end

  for (genvar p = 0; p < Partitions; p++) begin : g_arrival
    assign arrival[p] = '{valid: valid_i[p], ended: ends_i[p], warp: warp_i[p],
                          bar: '{barrier: pair_i[p], expected: pair_i[p] ? 2 : 0, votes: vote_i[p],
                                 waits: !pair_i[p] || waits_i[p], cluster: 1'b0}};
  end

  ws_barriers u_block (
    .clk_i, .rst_ni, .start_i(start), .new_warps_i(start.valid && next_q == '0 ? Size : 0),
    .arrival_i(arrival), .arrival_rdy_o(arrival_rdy), .resume_o(resume), .busy_o(),
    .notice_i('0), .notice_rdy_o(), .notice_o(), .notice_rdy_i(1'b1)
  );

  // ---- The reference keeps sets of warps, where the RTL counts ----

  logic [Partitions-1:0] taken;
  logic [Blocks-1:0]     half_d, half_q;  // one has come to barrier 1
  logic [2:0]            votes_d[Blocks][2], votes_q[Blocks][2], total_d, total_q[2];
  warps_t                unborn_q;        // they count already, but have yet to start

  always_comb begin
    warps_t block_warps;
    block_t block;
    {live_d, half_d, resumed_d, total_d, block_warps, block} = {live_q, half_q, warps_t'(0), 3'b0, warps_t'(0), block_t'(0)};
    waiting_d = waiting_q;
    votes_d = votes_q;
    for (int p = 0; p < Partitions; p++) begin
      taken[p] = valid_i[p] && arrival_rdy[p].ready;
      if (taken[p]) begin
        block = Spread ? block_t'(warp_i[p]) : block_t'(p);
        block_warps = warps_of(block);
        if (ends_i[p]) begin
          live_d[p][warp_i[p]] = 1'b0;
        end else begin
          waiting_d[pair_i[p]][p][warp_i[p]] = arrival[p].bar.waits;
          votes_d[block][pair_i[p]] += vote_i[p];
          half_d[block] ^= pair_i[p];
        end
        for (int b = 0; b < 2; b++) begin
          if (b == 0 ? (live_d & block_warps & ~waiting_d[0]) == '0 : half_q[block] && !half_d[block]) begin
            resumed_d |= waiting_d[b] & block_warps;
            total_d |= votes_d[block][b];
            waiting_d[b] &= ~block_warps;
            votes_d[block][b] = '0;
          end
        end
      end
    end
  end

  always_ff @(posedge clk_i) begin
    {live_q, half_q, taken_q} <= {live_d, half_d, taken != '0};
    waiting_q <= waiting_d;
    votes_q <= votes_d;
    resumed_q <= '{resumed_d, resumed_q[0]};
    total_q <= '{total_d, total_q[0]};
    if (start.valid) begin
      block_q <= start.block;
      next_q <= next_q == Size - 1 ? '0 : next_q + 1'b1;
      if (next_q == '0) begin
        live_q <= live_d | warps_of(start.block);
        unborn_q <= warps_of(start.block);
        half_q[start.block] <= 1'b0;
        votes_q[start.block] <= '{default: '0};
      end
      unborn_q[start.partition][start.warp] <= 1'b0;
    end
    if (!rst_ni) begin
      {live_q, unborn_q, next_q, taken_q, waiting_q[0], waiting_q[1], resumed_q[0], resumed_q[1]} <= '0;
    end
  end

  `WS_GIVEN(LaunchesABlock, block_i < Blocks)
  `WS_ALWAYS(OneGrant, $countones(taken) <= 1)
  for (genvar p = 0; p < Partitions; p++) begin : g_partition
    warp_mask_t running;
    assign running = live_q[p] & ~(unborn_q[p] | waiting_q[0][p] | waiting_q[1][p] | resumed_q[0][p]);

    `WS_GIVEN(FromARunningWarp, !valid_i[p] || (warp_i[p] < Warps && running[warp_i[p]]))
    `WS_ALWAYS(ResumesExactlyTheWaiters, resume[p].warps == resumed_q[1][p])
    `WS_ALWAYS(SumsTheVotes, resume[p].warps == '0 || resume[p].votes == total_q[1])
    `WS_AT_MOST(NoStarvation, 2 * Partitions - 1, valid_i[p] && !taken[p])
  end
endmodule
