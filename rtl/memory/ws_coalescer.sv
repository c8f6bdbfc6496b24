// The coalescer: cuts a group into passes, one in each cycle. An outer pass takes the slots that
// are in the same row as the first one left. A shared pass takes one word of each bank, and every
// slot that wants that word. A copy's pass obeys both rules, and an atomic's never shares a word.
// A load from L1 also takes the next rows, up to L1Lookups in all, while their columns are free.
module ws_coalescer import ws_config_pkg::*, ws_isa_pkg::*, ws_pkg::*, ws_memory_pkg::*; (
  input  logic             clk_i, rst_ni,
  input  lsu_group_t       group_i,     // from the windows
  input  row_t [Lanes-1:0] rows_i,
  input  lanes_t           slots_i, data_i, compare_i,
  output ready_t           group_rdy_o,
  output logic             next_o,      // to L1's tags: what pass_o will be in the next cycle
  output row_t [L1Lookups-1:0] next_rows_o,
  output lsu_pass_t        pass_o,      // to L1
  output lsu_others_t      others_o,
  output lanes_t           slots_o, data_o, compare_o,
  input  ready_t           pass_rdy_i,
  output pass_notes_t      notes_o      // to the access meter
);
  lane_mask_t done_q, left, outer, chosen;
  column_t    leader;
  lane_mask_t along;  // the slots of the others
  lsu_others_t others, others_q;
  logic       advance, final_pass, is_global, is_shared;
  lsu_pass_t  pass_q;
  lanes_t     slots_q, data_q, compare_q;

  function automatic logic [2:0] quad_of(column_t j);
    return 3'(32'(slot_column(slots_i[j])) >> 2);
  endfunction

  // The port carries one CAS at a time, and the constant cache gives 16 bytes.
  function automatic lane_mask_t near_leader();
    lane_mask_t near;
    logic       single = group_i.job.kind == LSU_ATOMIC && group_i.job.atomic == ATOMIC_CAS;
    for (int j = 0; j < Lanes; j++) begin
      near[j] = rows_i[j] == rows_i[leader] && group_i.peer[j] == group_i.peer[leader];
      if (group_i.constant) near[j] &= quad_of(column_t'(j)) == quad_of(leader);
      if (single) near[j] = (column_t'(j) ^ leader) >> group_i.job.step.size == '0;
    end
    return near;
  endfunction

  // The lowest slot that wants a bank decides which of its words is accessed.
  function automatic lane_mask_t without_conflicts(lane_mask_t wanting);
    lane_mask_t taken = '0, served = '0;
    lanes_t     owners = '0;
    for (int j = 0; j < Lanes; j++) begin
      column_t bank = group_i.shared[j] ? slot_bank(slots_i[j]) : slot_column(slots_i[j]);
      if (wanting[j] && !taken[bank]) begin
        served[j] = 1'b1;
        taken[bank] = 1'b1;
        owners[bank] = slots_i[j];
      end else if (wanting[j] && group_i.job.kind != LSU_ATOMIC) begin
        served[j] = slot_row(owners[bank]) == slot_row(slots_i[j]);
      end
    end
    return served;
  endfunction

  function automatic part_mask_t parts_of(lane_mask_t mask);
    part_mask_t parts = '0;
    for (int j = 0; j < Lanes; j++) begin
      if (mask[j]) parts |= part_mask_t'(1) << (32'(slot_column(slots_i[j])) >> 3);
    end
    return parts;
  endfunction

  assign left = (group_i.shared | group_i.outer) & ~done_q;
  assign outer = group_i.outer & ~done_q;

  always_comb begin
    leader = '0;
    chosen = '0;
    if (group_i.valid) begin
      chosen = left;
      if (outer != '0) begin
        for (int j = Lanes - 1; j >= 0; j--) if (outer[j]) leader = column_t'(j);
        chosen = near_leader() & outer | (group_i.job.kind == LSU_COPY ? left & ~outer : '0);
      end
      if (outer == '0 || group_i.job.kind inside {LSU_COPY, LSU_ATOMIC}) begin
        chosen = without_conflicts(chosen);
      end
    end
  end

  function automatic lane_mask_t columns_of(lane_mask_t mask);
    lane_mask_t columns = '0;
    for (int j = 0; j < Lanes; j++) if (mask[j]) columns[slot_column(slots_i[j])] = 1'b1;
    return columns;
  endfunction

  function automatic lsu_other_t first_row_of(lane_mask_t rest);
    lsu_other_t other = '0;
    for (int j = Lanes - 1; j >= 0; j--) if (rest[j]) other.row = rows_i[j];
    for (int j = 0; j < Lanes; j++) other.mask[j] = rest[j] && rows_i[j] == other.row;
    other.parts = parts_of(other.mask);
    return other;
  endfunction

  always_comb begin
    {others, along} = '0;
    if (group_i.valid && group_i.job.kind == LSU_LOAD && !group_i.job.bypass &&
        !group_i.constant && group_i.peer == '0) begin
      for (int k = 1; k < L1Lookups; k++) begin
        if ((outer & ~chosen & ~along) != '0) others[k] = first_row_of(outer & ~chosen & ~along);
        if ((columns_of(others[k].mask) & columns_of(chosen | along)) != '0) others[k] = '0;
        along |= others[k].mask;
      end
    end
    for (int k = 0; k < L1Lookups; k++) next_rows_o[k] = k == 0 ? rows_i[leader] : others[k].row;
  end

  assign others_o = L1Lookups > 1 ? others_q : '0;
  assign final_pass = (chosen | along) == left;
  assign is_global = (chosen & outer & ~group_i.peer) != '0 && !group_i.constant;
  assign is_shared = (chosen & group_i.shared) != '0;
  assign advance = group_i.valid && (!pass_q.valid || pass_rdy_i.ready);
  assign group_rdy_o.ready = final_pass && (!pass_q.valid || pass_rdy_i.ready);
  assign next_o = advance && outer != '0;
  assign pass_o = pass_q;
  assign slots_o = slots_q;
  assign data_o = data_q;
  assign compare_o = compare_q;

  always_ff @(posedge clk_i) begin
    notes_o.fresh <= 1'b0;
    if (pass_rdy_i.ready) pass_q.valid <= 1'b0;
    if (advance) begin
      automatic logic ends = final_pass && group_i.job.step.last;
      automatic lsu_job_t job = group_i.job;
      job.step.close &= final_pass;
      job.step.last = ends;
      pass_q <= '{valid: 1'b1, job: job, pc: group_i.pc, mask: chosen, row: rows_i[leader],
                  parts: parts_of(chosen & outer), quad: quad_of(leader),
                  target: is_global ? TARGET_GLOBAL : (chosen & group_i.peer) != '0 ? TARGET_PEER
                        : (chosen & outer) != '0 ? TARGET_CONST : TARGET_SHARED};
      others_q <= others;
      slots_q <= slots_i;
      if (job.kind != LSU_LOAD) data_q <= data_i;
      if (job.kind == LSU_ATOMIC) compare_q <= compare_i;
      done_q <= final_pass ? '0 : done_q | chosen | along;
      notes_o <= '{fresh: 1'b1, is_local: group_i.is_local, shared: is_shared,
                   again: (done_q & group_i.shared) != '0};
    end
    if (!rst_ni) {pass_q.valid, done_q, notes_o.fresh} <= '0;
  end
endmodule
