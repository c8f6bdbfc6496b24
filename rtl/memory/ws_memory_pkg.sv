// The links inside the memory system (docs/memory.md).
//
// An instruction is cut into groups of Lanes slots, and a slot accesses at most one 32-bit word.
// A group is cut into passes, each of which the banks or L1 can serve in one cycle. A row is Lanes
// aligned words of memory, and a column is a word's place in its row.
package ws_memory_pkg;
  import ws_config_pkg::*;
  import ws_isa_pkg::*;
  import ws_pkg::*;

  localparam int unsigned LaneBits = $clog2(Lanes);
  localparam int unsigned RowBytes = 4 * Lanes;
  localparam int unsigned RowParts = RowBytes / PortBytes;  // port transfers in a row
  localparam int unsigned SectorBeats = 32 / PortBytes;  // and in a sector; one of the two is 1
  localparam int unsigned SramRows = SramKib * 1024 / RowBytes;
  localparam int unsigned QueueDepth = LsuQueue > Beats ? LsuQueue : Beats;
  localparam int unsigned EntryBits = $clog2(MissEntries);
  localparam int unsigned SmWarps = Partitions * Warps;
  localparam bit HasReplyLinks = SharedDelay != 0 || L1Delay != 0 || ReplyInterval > 1;

  // A transposed matrix swaps halves between threads t and t ^ 4. With fewer than 8 lanes those are
  // in different beats, so each thread makes two 16-bit accesses instead.
  localparam bit SwapsHalves = Lanes >= 8;

  typedef logic [LaneBits-1:0] column_t;
  typedef logic [AddressBits-LaneBits-3:0] row_t;  // a physical address, in rows
  typedef logic [$clog2(SramRows)-1:0] sram_row_t;
  typedef logic [$clog2(SramRows)+LaneBits-1:0] sram_word_t;
  typedef logic [RowParts-1:0] part_mask_t;
  typedef logic [$clog2(QueueDepth)-1:0] queue_index_t;
  typedef logic [index_bits(SmWarps)-1:0] sm_warp_t;
  typedef logic [EntryBits-1:0] miss_index_t;
  typedef logic [EntryBits+3:0] miss_count_t;  // entries ever pushed; it wraps

  typedef enum logic [2:0] {
    LSU_NOTHING, LSU_LOAD, LSU_STORE, LSU_ATOMIC, LSU_COPY, LSU_COMMIT, LSU_WAIT, LSU_FENCE
  } lsu_kind_e;

  typedef enum logic [2:0] {
    SPACE_GENERIC, SPACE_GLOBAL, SPACE_SHARED, SPACE_LOCAL, SPACE_CONST
  } lsu_space_e;

  // Whom the banks' reply is for. Without clusters it is always a warp.
  typedef enum logic [2:0] {
    FOR_WARP,
    FOR_NOBODY,
    FOR_MOVER,    // the copy unit: a row that it is to store
    FOR_LANDING,  // the copy unit: all that went before has landed
    FOR_PEER,
    FOR_STRANGER  // a peer that asked for a block that is not here
  } lsu_client_e;

  // How a queued beat is cut into groups.
  typedef struct packed {
    logic       matrix, transposed;
    logic       has_data;
    logic       twins;      // each odd lane loads what the lane before it does
    logic [1:0] registers;  // log2
  } lsu_plan_t;

  // The rest of a queued beat, apart from its operands.
  typedef struct packed {
    opcode_e     opcode;
    mods_t       mods;
    logic [31:0] imm;
    pc_t         pc;
    ticket_t     ticket;
    lane_mask_t  active;
  } lsu_beat_t;

  // Which group this is. Slot j is word f % 2^size of lane f / 2^size, where f = group * Lanes + j.
  typedef struct packed {
    partition_t partition;
    logic       matrix, transposed;
    logic       twins;  // the slots are for the even lanes alone: that lane is 2 * (f / 2^size)
    logic [1:0] size;
    logic [1:0] index;  // which matrix
    beat_t      beat;
    logic [1:0] group;
    logic       close;  // nothing more of this beat follows
    logic       last;   // nor of the instruction
    lsu_client_e client;
  } lsu_step_t;

  // What every stage knows about a group or a pass.
  typedef struct packed {
    lsu_step_t  step;
    lsu_kind_e  kind;
    width_e     width;
    logic       bypass;   // STRONG, or a fence for the whole GPU
    atomic_e    atomic;
    logic [2:0] pending;  // of a DEPBAR; or a fence's scope
    ticket_t    ticket;
  } lsu_job_t;

  // A group with virtual addresses.
  typedef struct packed {
    logic       valid;
    lsu_job_t   job;
    pc_t        pc;
    lsu_space_e space;
    logic       zero_fill;
    lane_mask_t mask;
    logic       bulk;    // it is for the copy unit, or from it
    signal_e    signal;  // for it
    logic [4:0] lane;    // from it: the thread that asked for the copy
  } lsu_access_t;

  // A group with physical addresses. A copy's slot is in both masks, unless it is all zero fill.
  typedef struct packed {
    logic       valid;
    lsu_job_t   job;
    pc_t        pc;
    logic       constant;  // the outer slots go to the constant cache, not to L1
    logic       is_local;  // it is an LDL or an STL; only the counters care
    lane_mask_t shared, outer;
    lane_mask_t peer;      // these outer slots are in another block's shared memory
  } lsu_group_t;

  typedef enum logic [1:0] {TARGET_SHARED, TARGET_GLOBAL, TARGET_CONST, TARGET_PEER} lsu_target_e;

  typedef struct packed {
    logic        valid;
    lsu_job_t    job;
    pc_t         pc;
    lsu_target_e target;
    lane_mask_t  mask;
    row_t        row;      // unless the target is shared memory
    part_mask_t  parts;    // of that row
    logic [2:0]  quad;     // the row's 16 bytes that a constant pass reads
  } lsu_pass_t;

  // What the coalescer tells the access meter about its pass.
  typedef struct packed {
    logic fresh;  // this is its first cycle
    logic is_local, shared;
    logic again;  // an earlier pass has served some of the group's shared slots
  } pass_notes_t;

  // A load's pass may bring other lines, whose slots are in other columns. [0] is always empty: it
  // stands for the pass's own, so that each has the index of the tags that look it up.
  typedef struct packed {
    lane_mask_t mask;
    row_t       row;
    part_mask_t parts;
  } lsu_other_t;
  typedef lsu_other_t [L1Lookups-1:0] lsu_others_t;

  // Line (way, set) is granule way * L1Sets + set of the SRAM, if shared memory has not taken it.
  localparam int unsigned L1SetBits = $clog2(SramKib * 8) - $clog2(L1Ways);
  localparam int unsigned L1Sets = 1 << L1SetBits;

  typedef logic [L1SetBits-1:0] l1_set_t;
  typedef logic [index_bits(L1Ways)-1:0] l1_way_t;
  typedef logic [AddressBits-L1SetBits-8:0] l1_tag_t;

  typedef struct packed {
    l1_tag_t     tag;
    logic [3:0]  sectors;  // present, or on their way
    miss_count_t filled;   // the latest entry of the miss table that writes this line
    miss_count_t used;     // and the latest that writes or reads it
  } l1_line_t;

  // A pass that waits in the miss table.
  typedef struct packed {
    lsu_job_t   job;
    lane_mask_t mask;
    part_mask_t fetched;  // these parts come from the port, and the others from L1
    logic       install;
    sram_row_t  row;
  } lsu_miss_t;

  // What that entry asks of the port.
  typedef struct packed {
    mem_op_e     op;
    atomic_e     atomic;
    logic        wide;
    row_t        row;
    part_mask_t  parts;
    pc_t         pc;
    miss_index_t entry;
    logic        peer;  // it goes to the peer port instead
  } lsu_request_t;

  // One cycle's work for the SRAM. Its data is by slot for a store or a shared atomic, else a row.
  typedef struct packed {
    logic       valid;
    lsu_job_t   job;
    lane_mask_t mask;
    logic       shared;   // slots use their own word addresses, not `row` and their columns
    sram_row_t  row;
    lane_mask_t along;    // these do so in any case: they have hit in other lines
    part_mask_t fresh;    // these parts are read from the data, not from the SRAM
    logic       install;  // and are written to `row`
  } lsu_op_t;

  // What one bank does in a cycle; a word, so that those of all banks are a lanes_t.
  typedef struct packed {
    logic        read;
    logic [3:0]  write;  // bytes
    logic [26:0] row;
  } bank_command_t;

  // Loaded words, by slot, or only the news that an instruction has ended.
  typedef struct packed {
    logic       valid;
    lsu_step_t  step;
    ticket_t    ticket;
    lane_mask_t mask;
    logic       shared;
  } lsu_reply_t;

  // ---- The memory port ----

  typedef enum logic [1:0] {OWNER_DATA, OWNER_CODE, OWNER_CONST} port_owner_e;

  typedef struct packed {
    port_owner_e owner;
    logic        read;
    logic [10:0] entry;
    logic [1:0]  part;
  } port_tag_t;

  // A cache's request for one sector.
  typedef struct packed {
    logic        valid;
    logic [31:0] address;
    logic [3:0]  entry;
  } port_read_t;

  // A response; its data travels beside it.
  typedef struct packed {
    logic       valid;
    port_tag_t  tag;
    logic [1:0] beat;
    logic       last;
  } port_arrival_t;

  typedef logic [8*PortBytes-1:0] port_data_t;

  // ---- Clusters ----

  // Another block's shared memory, as the physical address of an outer slot.
  typedef struct packed {
    logic [4:0]  block;  // that asks
    rank_t       rank;   // that is asked
    logic [22:0] offset;
  } peer_address_t;

  // The terms of an mbarrier (cmodel/isa/abi.h).
  typedef struct packed {
    logic        phase, spare;
    logic [19:0] expected, pending;
    logic [21:0] bytes;
  } mbarrier_t;

  function automatic mbarrier_t mbarrier_add(mbarrier_t old, mbarrier_t change);
    mbarrier_t sum = old + change;
    if ({sum.pending, sum.bytes} == '0) {sum.phase, sum.pending} = {!sum.phase, sum.expected};
    return sum;
  endfunction

  // ---- A slot, packed in a word so that a group's slots are a lanes_t ----

  // Its word of shared memory, its column in an outer row, and the bytes that it moves.
  function automatic logic [31:0] make_slot(sram_word_t word, column_t column, logic [3:0] bytes);
    return {8'(bytes), 8'(column), 16'(word)};
  endfunction

  function automatic column_t slot_bank(logic [31:0] slot);
    return column_t'(slot >> 0);
  endfunction

  function automatic sram_row_t slot_row(logic [31:0] slot);
    return sram_row_t'(slot >> LaneBits);
  endfunction

  function automatic column_t slot_column(logic [31:0] slot);
    return column_t'(slot >> 16);
  endfunction

  function automatic logic [3:0] slot_bytes(logic [31:0] slot);
    return 4'(slot >> 24);
  endfunction

  function automatic logic [31:0] merge_bytes(logic [31:0] old, logic [31:0] word,
                                              logic [3:0] bytes);
    logic [31:0] bits = {{8{bytes[3]}}, {8{bytes[2]}}, {8{bytes[1]}}, {8{bytes[0]}}};
    return old & ~bits | word & bits;
  endfunction

  // ---- Where a slot's address comes from ----

  function automatic column_t slot_lane(lsu_step_t step, column_t j);
    return column_t'({step.group, j} >> step.size) << (TwinLoads != 0 && step.twins);
  endfunction

  function automatic logic [1:0] slot_register(lsu_step_t step, column_t j);
    return 2'({step.group, j}) & ~(2'b11 << step.size);
  endfunction

  function automatic logic [4:0] slot_thread(lsu_step_t step, column_t j);
    return 5'({step.beat, slot_lane(step, j)});
  endfunction

  // The thread whose register holds the address: for a matrix, that of the row.
  function automatic logic [4:0] address_thread(lsu_step_t step, column_t j);
    logic [4:0] t = slot_thread(step, j);
    if (!step.matrix) return t;
    if (!step.transposed) return {step.index, t[4:2]};
    return {step.index, t[1:0], SwapsHalves ? t[2] : j[0]};
  endfunction

  // The slot's byte offset from that address.
  function automatic logic [3:0] slot_offset(lsu_step_t step, column_t j);
    logic [4:0] t = slot_thread(step, j);
    if (!step.matrix) return {slot_register(step, j), 2'b00};
    if (!step.transposed) return {t[1:0], 2'b00};
    return {t[4:3], SwapsHalves ? 1'b0 : t[2], 1'b0};
  endfunction

  // Lane j's half of a 2 by 2 transposition with lane j ^ 4. It is its own inverse.
  function automatic logic [31:0] swap_halves(logic [31:0] own, logic [31:0] other, logic upper);
    return upper ? {own[31:16], other[31:16]} : {other[15:0], own[15:0]};
  endfunction

  function automatic sm_warp_t sm_warp(partition_t partition, warp_t warp);
    return sm_warp_t'(32'(warp) * Partitions + 32'(partition));
  endfunction
endpackage
