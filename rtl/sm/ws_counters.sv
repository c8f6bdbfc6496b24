// The performance counters of counters.def, and the port that reads them: one read every three
// cycles. Only the low bits of a counter are flip-flops with an adder. The whole counts are in one
// RAM, and a sweep brings each up to date before its low bits can come round again. A read is such
// a visit out of turn, so it is exact.
`include "rtl/pkg/ws_assert.svh"

module ws_counters import ws_config_pkg::*, ws_isa_pkg::*, ws_pkg::*, ws_partition_pkg::*; (
  input  logic              clk_i, rst_ni,
  input  logic              active_i,
  input  partition_events_t partition_i[Partitions],
  input  memory_events_t    memory_i,
  input  counter_req_t      req_i,
  output ready_t            req_rdy_o,
  output counter_rsp_t      rsp_o,
  input  ready_t            rsp_rdy_i
);
  typedef logic [7:0] index_t;
  typedef logic [15:0] low_t;

  // ---- What each counter gains in this cycle ----

  low_t added[Counters];

  always_comb begin
    access_events_t access;
    access = memory_i.access;
    added = '{default: '0};
    added[int'(COUNTER_ACTIVE_CYCLES)] = low_t'(active_i);
    for (int p = 0; p < Partitions; p++) begin
      added[int'(COUNTER_WARP_INSTRUCTIONS)] += low_t'(partition_i[p].issued);
      added[int'(COUNTER_THREAD_INSTRUCTIONS)] += low_t'(partition_i[p].threads);
      added[int'(COUNTER_BRANCHES)] += low_t'(partition_i[p].branch);
      added[int'(COUNTER_DIVERGENT_BRANCHES)] += low_t'(partition_i[p].divergent);
      added[int'(COUNTER_TENSOR_BUSY_CYCLES)] += low_t'(partition_i[p].tensor_busy);
      added[int'(COUNTER_BANK_CONFLICTS)] += low_t'(partition_i[p].bank_conflict);
      added[int'(COUNTER_REUSE_HITS)] += low_t'(partition_i[p].reuse_hits);
      added[int'(COUNTER_L0_MISSES)] += low_t'(partition_i[p].l0_miss);
      added[int'(COUNTER_WARP_CYCLES)] += low_t'($countones(partition_i[p].resident));
      for (int s = 0; s < Stalls; s++) begin
        added[int'(COUNTER_STALL_SELECTED)+s] += low_t'($countones(partition_i[p].stalled[s]));
      end
      if (partition_i[p].work.uop) begin
        added[int'(COUNTER_UOPS)] += 1;
        added[int'(COUNTER_ENABLED_THREADS)] += low_t'(partition_i[p].work.enabled);
        added[int'(COUNTER_FP32_FLOPS)] += flops_of(partition_i[p].work, UNIT_FP32);
        added[int'(COUNTER_HALF_FLOPS)] += flops_of(partition_i[p].work, UNIT_HALF);
        added[int'(COUNTER_FP64_FLOPS)] += flops_of(partition_i[p].work, UNIT_FP64);
        for (int u = 0; u < Units; u++) begin
          added[int'(COUNTER_INT_INSTRUCTIONS)+u] += low_t'(
              partition_i[p].work.last && (partition_i[p].work.unit == unit_e'(u) ||
                                           (partition_i[p].work.rider && unit_e'(u) == UNIT_MEMORY)));
        end
      end
    end
    for (int op = 0; op < 3; op++) begin
      if (!access.is_local && access.op == access_op_e'(op)) begin
        added[int'(COUNTER_GLOBAL_LOADS)+op] = low_t'(access.request);
        added[int'(COUNTER_LOAD_SECTORS)+op] = low_t'(access.sectors);
      end
    end
    if (access.is_local) begin
      added[int'(COUNTER_LOCAL_LOADS)] = low_t'(access.request && access.op == ACCESS_LOAD);
      added[int'(COUNTER_LOCAL_STORES)] = low_t'(access.request && access.op != ACCESS_LOAD);
      added[int'(COUNTER_LOCAL_SECTORS)] = low_t'(access.sectors);
    end
    added[int'(COUNTER_EXCESS_SECTORS)] = low_t'(access.excess);
    added[int'(COUNTER_PASSES)] = low_t'(access.pass);
    added[int'(COUNTER_SHARED_REQUESTS)] = low_t'(access.shared_request);
    added[int'(COUNTER_SHARED_PASSES)] = low_t'(access.shared_pass);
    added[int'(COUNTER_SHARED_CONFLICTS)] = low_t'(access.conflict);
    added[int'(COUNTER_L1_HITS)] = low_t'(memory_i.l1_hit);
    added[int'(COUNTER_L1_MISSES)] = low_t'(memory_i.l1_miss);
    added[int'(COUNTER_ICACHE_MISSES)] = low_t'(memory_i.icache_miss);
    added[int'(COUNTER_CONST_MISSES)] = low_t'(memory_i.const_miss);
  end

  function automatic low_t flops_of(work_t work, unit_e unit);
    return work.unit == unit && unit_lanes(unit) != 0 ? low_t'(work.flops) : '0;
  endfunction

  // ---- The low bits ----

  // Cycles between two visits at the most: reads take one turn in three.
  localparam int unsigned Period = Counters * 3 / 2 + 4;
  localparam int unsigned RowSectors = Lanes >= 8 ? Lanes / 8 : 1;

  // The most that a counter gains between them. An instruction takes Beats cycles at the least, but
  // a few can bunch up in the load/store unit, and a bulk copy makes many requests.
  function automatic int unsigned most_gain(counter_e counter);
    int unsigned cycles = Period * Partitions;
    int unsigned issues = (Period / Beats + 1) * Partitions;
    int unsigned sectors = Period * L1Lookups * RowSectors;
    if (counter >= COUNTER_INT_INSTRUCTIONS && counter <= COUNTER_TENSOR_INSTRUCTIONS) return issues;
    case (counter)
      COUNTER_WARP_INSTRUCTIONS: return issues << Dual;
      COUNTER_THREAD_INSTRUCTIONS: return issues * WarpSize << Dual;
      COUNTER_ENABLED_THREADS: return cycles * Lanes << Dual;
      COUNTER_FP32_FLOPS, COUNTER_FP64_FLOPS: return cycles * Lanes * 2;
      COUNTER_HALF_FLOPS: return cycles * Lanes * 4;
      COUNTER_BRANCHES, COUNTER_DIVERGENT_BRANCHES, COUNTER_STALL_SELECTED: return issues;
      COUNTER_REUSE_HITS: return cycles * Sources;
      COUNTER_GLOBAL_LOADS, COUNTER_GLOBAL_STORES, COUNTER_GLOBAL_ATOMICS, COUNTER_LOCAL_LOADS,
      COUNTER_LOCAL_STORES, COUNTER_SHARED_REQUESTS: return Clusters != 0 ? Period : Period / Beats + 9;
      COUNTER_LOAD_SECTORS, COUNTER_STORE_SECTORS, COUNTER_ATOMIC_SECTORS, COUNTER_LOCAL_SECTORS,
      COUNTER_L1_HITS, COUNTER_L1_MISSES: return sectors;
      COUNTER_EXCESS_SECTORS: return sectors + (Clusters != 0 ? 255 : 4 * WarpSize);
      COUNTER_STALL_NOT_SELECTED: return issues * Warps;
      default: return counter >= COUNTER_WARP_CYCLES ? cycles * Warps : cycles;
    endcase
  endfunction

  low_t lows[Counters], masks[Counters];

  for (genvar i = 0; i < Counters; i++) begin : g_counter
    localparam int unsigned Bits = $clog2(most_gain(counter_e'(i)) + 1);
    logic [Bits-1:0] low_q;
    always_ff @(posedge clk_i) low_q <= rst_ni ? low_q + Bits'(added[i]) : '0;
    assign lows[i] = low_t'(low_q);
    assign masks[i] = low_t'({Bits{1'b1}});
  end

  // ---- A visit: read the count; add how far the low bits are ahead of its own; write it ----

  logic        asking, asked_q, writes_q;
  index_t      sweep_q, row, read_row_q, write_row_q;
  logic [31:0] stored, count, count_q;
  low_t        ahead;

  assign req_rdy_o.ready = !asked_q && !rsp_o.valid;
  assign asking = req_i.valid && req_rdy_o.ready;
  assign row = asking ? req_i.index : sweep_q;

  // A row that is being read is not written: that visit will bring it up to date in its place.
  ws_ram #(.Depth(2 ** $bits(index_t)), .Scrub(1'b1)) u_counts (
    .clk_i, .rst_ni,
    .write_i(writes_q && write_row_q != row), .write_row_i(write_row_q), .write_data_i(count_q),
    .read_i(1'b1), .read_row_i(row), .read_data_o(stored)
  );

  always_comb begin
    logic [index_bits(Counters)-1:0] i;
    i = $bits(i)'(read_row_q);
    ahead = 32'(read_row_q) < Counters ? (lows[i] - low_t'(stored)) & masks[i] : '0;
    count = stored + 32'(ahead);
  end

  // Until the first block the RAM may still be clearing itself, and there is nothing to add.
  always_ff @(posedge clk_i) begin
    if (!asking) sweep_q <= 32'(sweep_q) == Counters - 1 ? '0 : sweep_q + 1'b1;
    {read_row_q, write_row_q, count_q} <= {row, read_row_q, count};
    writes_q <= writes_q || active_i;
    asked_q <= asking;
    if (asked_q) rsp_o <= '{valid: 1'b1, value: writes_q ? count : '0};
    else if (rsp_rdy_i.ready) rsp_o.valid <= 1'b0;
    if (!rst_ni) {sweep_q, writes_q, asked_q, rsp_o.valid} <= '0;
  end

  `WS_NEXT(AnswerIsHeld, rsp_o.valid && !rsp_rdy_i.ready, rsp_o.valid)
endmodule
