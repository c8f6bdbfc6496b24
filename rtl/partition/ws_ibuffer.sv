// Instruction buffers: a short queue of decoded instructions for each warp. What the scheduler needs
// is in flip-flops; the rest is in one RAM, and comes out in the cycle after its issue.
`include "rtl/pkg/ws_assert.svh"

module ws_ibuffer import ws_config_pkg::*, ws_isa_pkg::*, ws_pkg::*, ws_partition_pkg::*; (
  input  logic        clk_i, rst_ni,
  input  decoded_t    decoded_i,      // from decode
  input  hazards_t    hazards_i,      // from the scoreboard
  input  entry_mask_t busy_i[Warps],
  input  latencies_t  latencies_i[Warps],
  output room_t       room_o,         // to fetch
  output head_t       head_o[Warps],  // to the scheduler
  input  warp_mask_t  choice_i,       // from the scheduler: at most one, which issues on an advance
  input  logic        advance_i,      // from the sequencer: it has finished with instr_o
  output instr_t      instr_o,        // to the sequencer; held until it advances
  output entry_t      entry_o,
  output rider_t      rider_o,
  output entry_t      rider_entry_o
);
  typedef logic [$clog2(IbufferDepth)-1:0] slot_t;
  typedef logic [$clog2(Warps*IbufferDepth)-1:0] ram_row_t;

  slot_t first_q[Warps], next_q[Warps], chosen_slot;

  // Bit n is set if there are entries for more than n words. With dual issue each may need two.
  function automatic logic [2:0] few_free(entry_mask_t busy);
    logic [5:0] over = '0;
    for (int e = 0; e < ScoreboardEntries; e++) if (!busy[e]) over = {over[4:0], 1'b1};
    return Dual ? {over[5], over[3], over[1]} : over[2:0];
  endfunction

  for (genvar w = 0; w < Warps; w++) begin : g_warp
    entry_mask_t waits_q[IbufferDepth];
    unit_e       unit_q[IbufferDepth];
    pred_mask_t  guards_q[IbufferDepth];
    logic        ordered_q[IbufferDepth], paired_q[IbufferDepth];
    logic [IbufferDepth-1:0] free_q;  // bit n is set if more than n slots are
    logic [2:0]  room;
    logic        push, pop;
    entry_mask_t awaited;

    assign push = decoded_i.valid && decoded_i.warp == warp_t'(w);
    assign pop = choice_i[w] && advance_i;
    assign room = 3'(free_q) & few_free(busy_i[w]);
    assign {room_o.over[2][w], room_o.over[1][w], room_o.over[0][w]} = room;
    assign awaited = free_q[IbufferDepth-1] ? busy_i[w] : waits_q[first_q[w]] & busy_i[w];
    assign head_o[w] = '{ready: !free_q[IbufferDepth-1] && (waits_q[first_q[w]] & busy_i[w]) == '0,
                         empty: free_q[IbufferDepth-1],
                         on_long: (awaited & latencies_i[w].long_latency) != '0,
                         on_short: (awaited & latencies_i[w].short_latency) != '0,
                         unit: unit_q[first_q[w]], ordered: ordered_q[first_q[w]],
                         paired: Dual && paired_q[first_q[w]],
                         guards: GuardDelay != 0 ? guards_q[first_q[w]] : '0};

    for (genvar s = 0; s < IbufferDepth; s++) begin : g_slot
      always_ff @(posedge clk_i) begin
        if (push && next_q[w] == slot_t'(s)) begin
          waits_q[s] <= hazards_i.waits;
          unit_q[s] <= decoded_i.instr.unit;
          ordered_q[s] <= decoded_i.ordering.ordered;
          paired_q[s] <= decoded_i.rider.valid;
          guards_q[s] <= pred_mask_t'(1) << decoded_i.instr.guard |
                         pred_mask_t'(decoded_i.rider.valid) << decoded_i.rider.instr.guard;
        end else if (push) begin
          // Forget entries that have come free: this younger instruction may be taking one.
          waits_q[s] <= waits_q[s] & busy_i[w];
        end
      end
    end

    always_ff @(posedge clk_i) begin
      if (push) next_q[w] <= next_q[w] + 1'b1;
      if (pop) first_q[w] <= first_q[w] + 1'b1;
      if (push != pop) free_q <= push ? free_q >> 1 : {free_q[IbufferDepth-2:0], 1'b1};
      if (!rst_ni) {next_q[w], first_q[w]} <= '0;
      if (!rst_ni) free_q <= '1;
    end

    `WS_ALWAYS(NeverOverflows, !push || free_q[0])
  end

  always_comb begin
    chosen_slot = '0;
    for (int w = 0; w < Warps; w++) chosen_slot |= choice_i[w] ? first_q[w] : '0;
  end

  localparam int unsigned RiderBits = $bits(rider_t) + $bits(entry_t);
  localparam int unsigned RowBits = $bits(instr_t) + $bits(entry_t) + (Dual ? RiderBits : 0);

  logic [RowBits-1:0] row;

  assign {rider_o, rider_entry_o, instr_o, entry_o} = (RowBits + (Dual ? 0 : RiderBits))'(row);

  ws_ram #(.Depth(Warps * IbufferDepth), .Width(RowBits)) u_instrs (
    .clk_i, .rst_ni,
    .write_i(decoded_i.valid), .write_row_i(ram_row_t'({decoded_i.warp, next_q[decoded_i.warp]})),
    .write_data_i(RowBits'({decoded_i.rider, hazards_i.rider_entry, decoded_i.instr, hazards_i.entry})),
    .read_i(advance_i), .read_row_i(ram_row_t'({warp_of(choice_i), chosen_slot})),
    .read_data_o(row)
  );
endmodule
