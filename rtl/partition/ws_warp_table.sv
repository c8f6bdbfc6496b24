// Warp table: each warp's state, and the PC and mask of its running path. Fetch moves the PC along;
// only the control unit changes the mask. What a launch fixes is in a RAM, read with each fetch.
`include "rtl/pkg/ws_assert.svh"

module ws_warp_table import ws_config_pkg::*, ws_pkg::*, ws_partition_pkg::*; (
  input  logic         clk_i, rst_ni,
  input  start_t       start_i,           // from the block manager; valid only for this partition
  input  warp_mask_t   pick_i,            // from fetch: this warp's PC is being fetched
  input  lookup_t      replay_i,          // from fetch: this one missed, so go back to it
  input  issue_t       stop_i,            // from decode: a control instruction has been fetched
  input  issue_t       paired_i,          // from decode: the word at this warp's PC is a rider
  input  redirect_t    redirect_i,        // from the control unit
  input  warp_mask_t   resume_i,          // from the barrier unit
  input  warp_mask_t   unfinished_i,      // warps with results or accesses in flight
  output warp_mask_t   resident_o, running_o, at_barrier_o, ending_o,
  output pc_t          pc_o[Warps],
  output thread_mask_t path_o[Warps],
  output context_t     context_o          // of the warp picked in the last cycle
);
  warp_state_e  state_q[Warps];
  pc_t          pc_q[Warps];
  thread_mask_t path_q[Warps];
  logic         starting;

  assign starting = start_i.valid && start_i.last;
  assign pc_o = pc_q;
  assign path_o = path_q;

  for (genvar w = 0; w < Warps; w++) begin : g_warp
    assign resident_o[w] = state_q[w] != WARP_IDLE;
    assign running_o[w] = state_q[w] == WARP_RUNNING;
    assign at_barrier_o[w] = state_q[w] == WARP_AT_BARRIER;
    assign ending_o[w] = state_q[w] == WARP_ENDING;

    always_ff @(posedge clk_i) begin
      if (starting && start_i.warp == warp_t'(w)) begin
        state_q[w] <= WARP_RUNNING;
        pc_q[w] <= start_i.pc;
        path_q[w] <= start_i.threads;
      end else if (redirect_i.valid && redirect_i.warp == warp_t'(w)) begin
        state_q[w] <= redirect_i.state;
        pc_q[w] <= redirect_i.pc;
        path_q[w] <= redirect_i.path;
      end else begin
        if (stop_i.valid && stop_i.warp == warp_t'(w)) state_q[w] <= WARP_REDIRECTING;
        if (resume_i[w]) state_q[w] <= WARP_RUNNING;
        if (state_q[w] == WARP_ENDING && !unfinished_i[w]) state_q[w] <= WARP_IDLE;
        if (replay_i.valid && replay_i.warp == warp_t'(w)) pc_q[w] <= replay_i.pc;
        else if (pick_i[w] || (paired_i.valid && paired_i.warp == warp_t'(w))) begin
          pc_q[w] <= pc_q[w] + 1'b1;
        end
      end
      if (!rst_ni) state_q[w] <= WARP_IDLE;
    end
  end

  ws_ram #(.Depth(Warps), .Width($bits(context_t))) u_contexts (
    .clk_i, .rst_ni,
    .write_i(starting), .write_row_i(start_i.warp),
    .write_data_i({start_i.reg_base, start_i.const_base}),
    .read_i(1'b1), .read_row_i(warp_of(pick_i)), .read_data_o(context_o)
  );

  `WS_ALWAYS(StartsAnIdleWarp, !starting || state_q[start_i.warp] == WARP_IDLE)
  `WS_ALWAYS(RedirectWasAwaited, !redirect_i.valid || state_q[redirect_i.warp] == WARP_REDIRECTING)
endmodule
