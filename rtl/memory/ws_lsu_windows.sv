// The address windows: finds each slot's space, checks its address and makes it physical. One
// cycle. A slot that faults is left out, and the first fault is held until reset.
module ws_lsu_windows import ws_config_pkg::*, ws_isa_pkg::*, ws_pkg::*, ws_memory_pkg::*; (
  input  logic             clk_i, rst_ni,
  input  shape_t           shape_i,   // from the block manager, which tells others more
  input  start_t           start_i,
  input  lsu_access_t      access_i,  // from address generation
  input  lanes_t           low_i, high_i, data_i, compare_i,
  output ready_t           access_rdy_o,
  output lsu_group_t       group_o,   // to the coalescer
  output row_t [Lanes-1:0] rows_o,
  output lanes_t           slots_o, data_o, compare_o,
  input  ready_t           group_rdy_i,
  output fault_t           fault_o
);
  typedef struct packed {
    logic [10:0]       shared_base;
    const_base_t [1:0] const_base;
  } bases_t;

  typedef struct packed {
    block_t block;
    rank_t  rank, last;
  } member_t;

  typedef struct packed {
    logic        shared, outer, peer;
    fault_e      fault;
    logic        bad_target;  // the fault is in a copy's shared address
    row_t        row;
    logic [31:0] slot;
  } mapped_t;

  bases_t           bases_q[SmWarps], bases;
  shape_t           shapes_q[SmWarps], shape;
  member_t          members_q[SmWarps], member;
  lsu_job_t         job;
  sm_warp_t         warp;
  logic [3:0]       alignment;  // address bits that must be zero
  lsu_group_t       group_q;
  row_t [Lanes-1:0] rows_q;
  lanes_t           slots_q, data_q, compare_q;
  fault_t           fault_q;

  function automatic logic is_byte(width_e width);
    return width inside {WIDTH_U8, WIDTH_S8};
  endfunction

  function automatic logic is_half(width_e width);
    return width inside {WIDTH_U16, WIDTH_S16};
  endfunction

  function automatic lsu_space_e space_of(logic [31:0] high);
    if (access_i.space != SPACE_GENERIC) return access_i.space;
    return high == SharedWindow ? SPACE_SHARED : high == LocalWindow ? SPACE_LOCAL : SPACE_GLOBAL;
  endfunction

  function automatic logic has_atomic(lsu_space_e space);
    if (space == SPACE_LOCAL || !(job.width inside {WIDTH_B32, WIDTH_B64})) return 1'b0;
    if (space != SPACE_SHARED) return 1'b1;
    return job.atomic inside {ATOMIC_EXCH, ATOMIC_CAS} || (Clusters != 0 && job.atomic == ATOMIC_MBAR)
           || (job.width == WIDTH_B32 && job.atomic < ATOMIC_FADD);
  endfunction

  function automatic logic [3:0] bytes_of(logic [1:0] offset);
    return (is_byte(job.width) ? 4'b0001 : is_half(job.width) ? 4'b0011 : 4'b1111) << offset;
  endfunction

  // Of the word at `offset`, the bytes that lie within a copy's first `size`.
  function automatic logic [3:0] bytes_kept(logic [31:0] size, logic [3:0] offset);
    logic [15:0] kept = size[31:4] != '0 || !access_i.zero_fill ? '1 : ~(16'hffff << size[3:0]);
    return 4'(kept >> offset);
  endfunction

  // Whether a shared address names a block of the cluster that this access can reach. A matrix, and
  // the target of an LDGSTS, must be in the thread's own.
  function automatic logic names_member(logic [31:0] address);
    if (Clusters == 0 || address[31:28] != 4'h8) return 1'b0;
    if (job.step.matrix || job.kind == LSU_COPY) return address[27:24] == member.rank;
    return address[27:24] <= member.last;
  endfunction

  function automatic logic outside_shared(logic [31:0] offset);
    return offset >> 7 >= 32'(shape.shared_granules);
  endfunction

  function automatic sram_word_t shared_word(logic [31:0] offset);
    return sram_word_t'({bases.shared_base + 11'(offset >> 7), offset[6:2]});
  endfunction

  // The words of a warp's threads are interleaved, so that a spill is one line.
  function automatic address_t local_address(logic [31:0] offset, logic [4:0] thread);
    logic [31:0] words = 32'(warp) << shape.local_log2 | offset;
    return shape.local_base + address_t'({words[31:2], thread, words[1:0]});
  endfunction

  function automatic mapped_t map(column_t j);
    mapped_t     m = '0;
    lsu_space_e  space = space_of(high_i[j]);
    logic [3:0]  offset = slot_offset(job.step, j);
    logic [31:0] low = low_i[j] | 32'(offset);
    logic [31:0] target = job.kind == LSU_COPY ? data_i[j] | 32'(offset) : low;
    logic [31:0] page = high_i[j] - 32'(shape.window);
    logic [3:0]  bytes = job.kind == LSU_COPY ? bytes_kept(compare_i[j], offset)
                                              : bytes_of(low[1:0]);
    address_t    address = '0;
    if (names_member(target)) begin
      m.peer = space == SPACE_SHARED && target[27:24] != member.rank;
      target[31:24] = '0;
    end
    m.shared = (space == SPACE_SHARED && !m.peer) || job.kind == LSU_COPY;
    m.outer = (space != SPACE_SHARED || m.peer) && (job.kind != LSU_COPY || bytes != '0);
    if ((m.shared || m.peer) && outside_shared(target)) m.fault = FAULT_SHARED;
    if (job.kind == LSU_COPY && (data_i[j][3:0] & alignment) != '0) m.fault = FAULT_MISALIGNED;
    m.bad_target = job.kind == LSU_COPY && m.fault != FAULT_NONE;
    if (m.outer && !m.bad_target) begin
      if (space == SPACE_LOCAL && low >> shape.local_log2 != '0) m.fault = FAULT_LOCAL;
      if (space == SPACE_GLOBAL && page >> (AddressBits - 32) != '0) m.fault = FAULT_GLOBAL;
    end
    if (job.kind == LSU_ATOMIC && !has_atomic(space)) m.fault = FAULT_SPACE;
    if ((m.outer || job.kind != LSU_COPY) && !m.bad_target
        && (low_i[j][3:0] & alignment) != '0) begin
      m.fault = FAULT_MISALIGNED;
    end
    unique case (space)
      SPACE_SHARED: if (m.peer) address[31:0] = peer_address_t'{5'(member.block), low[27:24], low[22:0]};
      SPACE_LOCAL: address = local_address(low, slot_thread(job.step, j));
      SPACE_CONST: address = address_t'({bases.const_base[low[24]] + 24'(low[23:8]), low[7:0]});
      default: address = address_t'({page, low});
    endcase
    m.row = row_t'(address >> (LaneBits + 2));
    m.slot = make_slot(m.shared ? shared_word(target) : '0, column_t'(address >> 2), bytes);
    return m;
  endfunction

  // A narrow store's data is repeated across its word, and the slot's bytes pick from it.
  function automatic logic [31:0] spread(logic [31:0] data);
    return is_byte(job.width) ? {4{data[7:0]}} : is_half(job.width) ? {2{data[15:0]}} : data;
  endfunction

  assign job = access_i.job;
  assign warp = sm_warp(job.step.partition, job.ticket.warp);
  assign bases = bases_q[warp];
  assign shape = MixedBlocks != 0 ? shapes_q[warp] : shape_i;
  assign member = members_q[warp];
  assign alignment = job.step.matrix ? 4'd15 : is_byte(job.width) ? 4'd0 : is_half(job.width) ? 4'd1
                                                                 : ~(4'b1100 << job.step.size);
  assign access_rdy_o.ready = !group_q.valid || group_rdy_i.ready;
  assign group_o = group_q;
  assign rows_o = rows_q;
  assign slots_o = slots_q;
  assign data_o = data_q;
  assign compare_o = compare_q;
  assign fault_o = fault_q;

  always_ff @(posedge clk_i) begin
    if (start_i.valid) begin
      members_q[sm_warp(start_i.partition, start_i.warp)] <=
          {start_i.block, start_i.cluster_rank, start_i.cluster_last};
      bases_q[sm_warp(start_i.partition, start_i.warp)] <=
          {start_i.shared_base, start_i.const_base};
      shapes_q[sm_warp(start_i.partition, start_i.warp)] <= shape_i;
    end
  end

  always_ff @(posedge clk_i) begin
    if (group_rdy_i.ready) group_q.valid <= 1'b0;
    if (access_i.valid && access_rdy_o.ready) begin
      automatic lane_mask_t shared = '0, outer = '0, peer = '0;
      automatic fault_e     fault = FAULT_NONE;
      automatic column_t    culprit = '0;
      automatic logic       bad_target = 1'b0;
      for (int j = Lanes - 1; j >= 0; j--) begin
        automatic mapped_t m = map(column_t'(j));
        rows_q[j] <= m.row;
        slots_q[j] <= m.slot;
        if (job.kind != LSU_LOAD) data_q[j] <= spread(data_i[j]);
        shared[j] = access_i.mask[j] && m.fault == FAULT_NONE && m.shared;
        outer[j] = access_i.mask[j] && m.fault == FAULT_NONE && m.outer;
        peer[j] = outer[j] && m.peer;
        if (access_i.mask[j] && m.fault != FAULT_NONE) begin
          {fault, bad_target, culprit} = {m.fault, m.bad_target, column_t'(j)};
        end
      end
      if (job.kind == LSU_ATOMIC) compare_q <= compare_i;
      group_q <= '{valid: 1'b1, job: job, pc: access_i.pc, constant: access_i.space == SPACE_CONST,
                   is_local: access_i.space == SPACE_LOCAL, shared: shared, outer: outer, peer: peer};
      if (fault_q.fault == FAULT_NONE) begin
        fault_q <= '{fault: fault, partition: job.step.partition, warp: job.ticket.warp,
                     lane: access_i.bulk ? access_i.lane : address_thread(job.step, culprit),
                     pc: access_i.pc,
                     address: bad_target ? 64'(data_i[culprit])
                                         : {high_i[culprit], low_i[culprit]}};
      end
    end
    if (!rst_ni) begin
      group_q.valid <= 1'b0;
      fault_q.fault <= FAULT_NONE;
    end
  end
endmodule
