// The SM's ports, and the links between its partitions and the blocks that they share.
// `valid` travels forward with its payload; a link with no ready_t beside it cannot be refused.
package ws_pkg;
  import ws_config_pkg::*;
  import ws_isa_pkg::*;

  // Bits to count from 0 to n - 1; never 0, so that a size of 1 needs no special case.
  function automatic int unsigned index_bits(int unsigned n);
    return n > 1 ? $clog2(n) : 1;
  endfunction

  localparam int unsigned WarpSize = 32;
  localparam int unsigned Beats = WarpSize / Lanes;
  localparam int unsigned Sources = 3;
  localparam int unsigned PortBytes = Lanes >= 8 ? 32 : 4 * Lanes;
  localparam int unsigned CodeLineWords = 8;  // 128-bit words in a line of the L0 instruction cache
  localparam int unsigned ConstLineWords = 4;  // and of the L0 constant cache
  localparam logic [31:0] SharedWindow = 32'h0100_0000;  // high words of generic addresses
  localparam logic [31:0] LocalWindow = 32'h0200_0000;

  typedef logic [index_bits(Partitions)-1:0] partition_t;
  typedef logic [index_bits(Warps)-1:0] warp_t;  // within its partition
  typedef logic [index_bits(Blocks)-1:0] block_t;
  typedef logic [index_bits(Beats)-1:0] beat_t;
  typedef logic [index_bits(ScoreboardEntries)-1:0] entry_t;
  typedef logic [index_bits(Registers)-1:0] phys_reg_t;
  typedef logic [15:0] cluster_t;  // which cluster, among those running
  typedef logic [3:0] rank_t;  // which of its blocks
  typedef logic [2:0] pred_t;
  typedef logic [23:0] pc_t;  // a physical address, in 16-byte instructions
  typedef logic [23:0] const_base_t;  // a physical address, in 256-byte units
  typedef logic [AddressBits-1:0] address_t;
  typedef logic [127:0] word_t;
  typedef logic [Warps-1:0] warp_mask_t;
  typedef logic [WarpSize-1:0] thread_mask_t;
  typedef logic [Lanes-1:0] lane_mask_t;
  typedef logic [Lanes-1:0][31:0] lanes_t;
  typedef lanes_t [Sources-1:0] operands_t;  // a, b, c

  typedef struct packed {logic ready;} ready_t;

  typedef enum logic [2:0] {
    FAULT_NONE,
    FAULT_INSTRUCTION,
    FAULT_TRAP,
    FAULT_MISALIGNED,
    FAULT_GLOBAL,
    FAULT_SHARED,
    FAULT_LOCAL,
    FAULT_SPACE
  } fault_e;

  // ---- Ports of the SM (docs/ports.md) ----

  typedef struct packed {
    logic data;  // L1 and the constant caches
    logic code;  // the instruction caches
  } flush_t;

  // One block to run.
  typedef struct packed {
    logic              valid;
    logic [15:0]       tag;             // comes back in its reports
    flush_t            flush;           // what to invalidate first
    pc_t               pc;
    const_base_t [1:0] const_base;
    logic [2:0][10:0]  block_dim;       // [0] is x
    logic [10:0]       threads;         // their product
    logic [2:0][31:0]  block_id;
    logic [5:0]        reg_granules;    // of 8 registers, for each thread
    logic [10:0]       shared_granules; // of 128 bytes, for the block
    logic [10:0]       carve_granules;  // of the SRAM, for all blocks' shared memory; the rest is L1
    logic [15:0]       window;          // bits 47:32 of the generic address of physical address 0
    address_t          local_base;      // of this SM's local memory
    logic [4:0]        local_log2;      // of each thread's local bytes
    cluster_t          cluster;
    rank_t             cluster_rank;
    rank_t             cluster_last;    // blocks in the cluster, less one
  } launch_t;

  // A block has finished (FAULT_NONE), or one of its threads has faulted.
  typedef struct packed {
    logic        valid;
    logic [15:0] tag;
    fault_e      fault;
    logic [9:0]  thread;  // within the block
    pc_t         pc;
    logic [63:0] address;
  } report_t;

  typedef enum logic [1:0] {MEM_READ, MEM_WRITE, MEM_ATOMIC} mem_op_e;

  // A read names a 32-byte sector, and is answered by 32 / PortBytes consecutive responses. A write
  // or an atomic names PortBytes aligned bytes, and is answered by one. Requests for one address
  // are performed in order; responses to different requests may come in any order.
  typedef struct packed {
    logic                   valid;
    mem_op_e                op;
    atomic_e                atomic;   // applied to each element that the mask covers
    logic                   wide;     // the elements are 64 bits
    logic [15:0]            tag;
    address_t               address;
    logic [PortBytes-1:0]   mask;
    logic [8*PortBytes-1:0] data;
    logic [63:0]            compare;  // for CAS
    pc_t                    pc;       // of the instruction, for error messages only
  } mem_req_t;

  typedef struct packed {
    logic                   valid;
    logic [15:0]            tag;
    logic [8*PortBytes-1:0] data;
  } mem_rsp_t;

  typedef enum logic [2:0] {
    PEER_JOIN,     // block from_rank has started here
    PEER_ARRIVE,   // all of its threads have arrived at the cluster's barrier
    PEER_LEAVE,    // or have ended
    PEER_REQUEST,  // an access to PortBytes aligned bytes of block to_rank's shared memory
    PEER_REPLY,    // the answer: access.data, and on its way in access.tag
    PEER_REFUSAL   // instead of a reply: that block is not here
  } peer_kind_e;

  // A message between the SMs of a cluster (docs/clusters.md).
  typedef struct packed {
    logic       valid;
    peer_kind_e kind;
    cluster_t   cluster;
    rank_t      from_rank, to_rank;
    mem_req_t   access;
  } peer_t;

  typedef struct packed {
    logic       valid;
    logic [7:0] index;
  } counter_req_t;

  typedef struct packed {
    logic        valid;
    logic [31:0] value;  // counters wrap: read them often enough, and take differences
  } counter_rsp_t;

  // ---- From the block manager ----

  // Of the latest block to start. Without MixedBlocks it changes only while the SM is empty. With
  // it, that holds for the window alone, and the carve-out can grow at any time.
  typedef struct packed {
    logic [5:0]  reg_granules;
    logic [10:0] shared_granules;
    logic [10:0] carve_granules;
    logic [15:0] window;
    address_t    local_base;
    logic [4:0]  local_log2;
  } shape_t;

  // Starts a warp, in Beats beats that each carry their lanes' thread indices.
  typedef struct packed {
    logic              valid;
    logic              last;
    beat_t             beat;
    partition_t        partition;
    warp_t             warp;
    block_t            block;
    pc_t               pc;
    thread_mask_t      threads;
    phys_reg_t         reg_base;
    logic [10:0]       shared_base;  // in 128-byte granules
    const_base_t [1:0] const_base;
    logic [2:0][31:0]  block_id;
    cluster_t          cluster;
    rank_t             cluster_rank, cluster_last;
  } start_t;

  // ---- Between the cluster barrier and the peer port ----

  // A block has arrived at its cluster's barrier, or has ended. On the way out that is `block`.
  // On the way in it is the one of rank from_rank, and `block` is to be told.
  typedef struct packed {
    logic   valid;
    logic   leaves;
    block_t block;
    rank_t  from_rank;
  } notice_t;

  // ---- Between a partition and its units ----

  // Where an instruction's result goes. Units carry it and hand it back untouched.
  typedef struct packed {
    logic      tracked;  // it holds a scoreboard entry, which its last result frees
    warp_t     warp;
    entry_t    entry;
    logic      has_rd;
    phys_reg_t rd;
    pred_t     pd;
  } ticket_t;

  // One step of one beat of an instruction; operands_t travels beside it. Beats go in order, and
  // within a beat step s carries register s of each source group that is large enough (zero
  // otherwise). The fourth source takes one more step, as a. No beat is skipped, and the steps of
  // two instructions are never mixed, but there may be idle cycles between steps.
  typedef struct packed {
    logic       valid;
    unit_e      unit;
    opcode_e    opcode;
    mods_t      mods;
    logic [31:0] imm;
    pc_t        pc;
    ticket_t    ticket;
    logic [2:0] results;    // registers in the result: 0, 1, 2 or 4, even when rd is RZ
    beat_t      beat;
    logic [2:0] step;
    logic       last_step;  // of this beat
    logic       last;       // of the instruction
    lane_mask_t active;     // running, with a true guard
    lane_mask_t ps, pq;     // the source predicates, after any negation
  } uop_t;

  // Some lanes of one beat of one result register; lanes_t travels beside it. A tracked
  // instruction gets exactly one result with `last` set, even if no lane is active.
  typedef struct packed {
    logic       valid;
    logic       last;
    ticket_t    ticket;
    logic [1:0] index;   // within the result's group
    beat_t      beat;
    lane_mask_t active;
    lane_mask_t pred;    // for ticket.pd
  } result_t;

  // ---- Between a partition and the memory system ----

  // Asks for a line of an L0 cache; held until taken, and one at a time for each cache.
  typedef struct packed {
    logic        valid;
    logic [31:0] address;
  } refill_req_t;

  // The line's words, in order.
  typedef struct packed {
    logic       valid;
    logic [2:0] index;
    word_t      word;
  } refill_t;

  // What a partition needs to know of its accesses.
  typedef struct packed {
    logic       room;          // advice to the scheduler: another instruction would not wait long
    logic       ordered;       // an instruction has taken its place in the SM's one order ...
    warp_t      ordered_warp;  // ... for this warp; once for each memory instruction
    warp_mask_t busy;          // from then, until all of it is done, stores and copies too
  } lsu_status_t;

  typedef struct packed {
    fault_e      fault;
    partition_t  partition;
    warp_t       warp;
    logic [4:0]  lane;  // within the warp
    pc_t         pc;
    logic [63:0] address;
  } fault_t;

  typedef enum logic [1:0] {ACCESS_LOAD, ACCESS_STORE, ACCESS_ATOMIC} access_op_e;

  // One pass of the load/store unit, for the counters. All is zero without one.
  typedef struct packed {
    logic       pass;
    access_op_e op;
    logic       is_local;
    logic       request;  // it is its instruction's first to global or local memory
    logic [4:0] sectors;  // that it touches there
    logic [7:0] excess;   // with the last pass: the instruction's sectors beyond the fewest possible
    logic       shared_request, shared_pass;
    logic       conflict;  // a bank conflict left these slots over
  } access_events_t;

  // One-cycle pulses, for the counters.
  typedef struct packed {
    access_events_t access;
    logic [$clog2(L1Lookups)+2:0] l1_hit;  // counts of sectors
    logic [2:0] l1_miss;
    logic icache_miss, const_miss;
  } memory_events_t;

endpackage
