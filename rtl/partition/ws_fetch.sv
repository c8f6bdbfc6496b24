// Fetch: picks a warp, round robin, and reads its next word from the L0 instruction cache.
// Two cycles: pick and read, then check the tag. It never stalls, because it picks only warps with
// room for the word further on. A miss sends the warp back to that PC, to sleep until the refill.
module ws_fetch import ws_config_pkg::*, ws_isa_pkg::*, ws_pkg::*, ws_partition_pkg::*; (
  input  logic        clk_i, rst_ni,
  input  logic        flush_i,
  input  warp_mask_t  running_i,       // from the warp table
  input  pc_t         pc_i[Warps],
  output warp_mask_t  picked_o,
  output lookup_t     replay_o,
  input  room_t       room_i,          // from the buffers
  output lookup_t     fetched_o,       // to decode, with word_o
  output word_t       word_o, next_word_o,
  output op_info_t    info_o, next_info_o,
  input  logic        stop_i,          // from decode: the next word of that warp is not wanted
  output refill_req_t req_o,           // to the L1 instruction cache
  input  ready_t      req_rdy_i,
  input  refill_t     refill_i,
  output logic        missed_o
);
  lookup_t    pick, lookup_q;
  warp_mask_t looking_q, decoding_q;  // the warps with a word one and two stages on
  warp_mask_t asleep_q, eligible, in_turn;
  warp_mask_t after_q;                // the warps after the one picked last
  warp_t      owner_q;                // the first warp that had to wait for a refill
  logic       hit, filled;
  op_info_t   refill_info;

  assign eligible = running_i & ~asleep_q &
                    (room_i.over[0] & ~(looking_q | decoding_q) |
                     room_i.over[1] & ~(looking_q & decoding_q) | room_i.over[2]);

  ws_first_after #(.N(Warps)) u_turn (.request_i(eligible), .after_i(after_q), .first_o(in_turn));

  always_comb begin
    pick = '{valid: eligible != '0, warp: warp_of(in_turn), pc: '0};
    for (int w = 0; w < Warps; w++) pick.pc |= in_turn[w] ? pc_i[w] : '0;
  end

  assign picked_o = in_turn;
  assign fetched_o = '{valid: lookup_q.valid && hit, warp: lookup_q.warp, pc: lookup_q.pc};
  assign replay_o = '{valid: lookup_q.valid && !hit, warp: lookup_q.warp, pc: lookup_q.pc};

  ws_predecode u_predecode (.valid_i(refill_i.valid), .word_i(refill_i.word), .info_o(refill_info));

  ws_l0_cache #(
    .Lines(L0Lines), .LineWords(CodeLineWords), .NoteBits($bits(op_info_t)), .TwoWords(Dual),
    .Prefetch(L0Prefetch != 0)
  ) u_l0 (
    .clk_i, .rst_ni, .flush_i,
    .check_i(lookup_q.valid), .check_address_i(28'(lookup_q.pc)), .hit_o(hit),
    .starts_o(missed_o), .filled_o(filled),
    .read_i(1'b1), .read_address_i(pick.pc[$clog2(L0Lines*CodeLineWords)-1:0]), .word_o,
    .next_word_o, .note_o(info_o), .next_note_o(next_info_o),
    .req_o, .req_rdy_i, .refill_i, .note_i(refill_info)
  );

  always_ff @(posedge clk_i) begin
    // A word picked behind a miss, a control instruction or a pair of the same warp is dropped.
    warp_mask_t kept;
    kept = replay_o.valid || stop_i ? in_turn & ~looking_q : in_turn;
    lookup_q <= '{valid: kept != '0, warp: pick.warp, pc: pick.pc};
    looking_q <= kept;
    decoding_q <= hit ? looking_q : '0;
    if (replay_o.valid) asleep_q <= asleep_q | looking_q;
    if (replay_o.valid && asleep_q == '0) owner_q <= lookup_q.warp;
    if (pick.valid) after_q <= ({Warps{1'b1}} << 1) << pick.warp;
    if (filled) begin
      // The owner goes first, so warps that evict each other's lines still all make progress.
      after_q <= {Warps{1'b1}} << owner_q;
      asleep_q <= '0;
    end
    if (!rst_ni) {lookup_q.valid, looking_q, decoding_q, asleep_q, after_q} <= '0;
  end
endmodule
