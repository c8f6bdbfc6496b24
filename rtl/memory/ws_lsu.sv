// The load/store unit's front: the partitions' queues, then one pipeline that turns instructions
// into passes. `ready` passes back through it unregistered, and stops at the queues.
module ws_lsu import ws_config_pkg::*, ws_pkg::*, ws_memory_pkg::*; (
  input  logic                  clk_i, rst_ni,
  input  shape_t                shape_i,
  input  start_t                start_i,
  input  uop_t                  uop_i[Partitions],  // from the partitions
  input  operands_t             operands_i[Partitions],
  output ready_t                uop_rdy_o[Partitions],
  output logic [Partitions-1:0] room_o,
  output logic [Partitions-1:0] ordered_o,
  output warp_t                 ordered_warp_o,
  output logic                  next_o,             // to L1
  output row_t [L1Lookups-1:0]  next_rows_o,
  output lsu_pass_t             pass_o,
  output lsu_others_t           others_o,
  output lanes_t                slots_o, data_o, compare_o,
  input  ready_t                pass_rdy_i,
  input  lsu_reply_t            reply_i,            // from the banks, for the copy unit
  input  lanes_t                reply_data_i,
  output fault_t                fault_o,
  output access_events_t        events_o
);
  logic [Partitions-1:0] requests, reads, pops;
  lsu_plan_t             plans[Partitions];
  beat_t                 address_beat, data_beat;
  lsu_beat_t             beats[Partitions];
  lanes_t                addresses[Partitions][2], registers[Partitions][4];

  for (genvar p = 0; p < Partitions; p++) begin : g_queue
    ws_lsu_queue u_queue (
      .clk_i, .rst_ni, .uop_i(uop_i[p]), .operands_i(operands_i[p]), .uop_rdy_o(uop_rdy_o[p]),
      .room_o(room_o[p]), .request_o(requests[p]), .plan_o(plans[p]), .read_i(reads[p]),
      .address_beat_i(address_beat), .data_beat_i(data_beat), .pop_i(pops[p]),
      .beat_o(beats[p]), .address_o(addresses[p]), .data_o(registers[p])
    );
  end

  logic      step_valid, ordered;
  lsu_step_t step;
  ready_t    step_rdy;

  ws_lsu_sequencer u_sequencer (
    .clk_i, .rst_ni, .request_i(requests), .plan_i(plans), .read_o(reads), .pop_o(pops),
    .address_beat_o(address_beat), .data_beat_o(data_beat),
    .valid_o(step_valid), .step_o(step), .step_rdy_i(step_rdy)
  );

  lsu_access_t access;
  lanes_t      low, high, access_data, access_compare;
  ready_t      access_rdy;

  assign ordered_o = Partitions'(ordered) << step.partition;

  ws_lsu_address u_address (
    .clk_i, .rst_ni, .valid_i(step_valid), .step_i(step), .step_rdy_o(step_rdy),
    .beat_i(beats), .address_i(addresses), .data_i(registers), .ordered_o(ordered), .ordered_warp_o,
    .access_o(access), .low_o(low), .high_o(high), .data_o(access_data), .compare_o(access_compare),
    .access_rdy_i(access_rdy)
  );

  lsu_access_t merged;
  lanes_t      merged_low, merged_high, merged_data;
  ready_t      merged_rdy;

  if (Clusters != 0) begin : g_clusters
    ws_copy_unit u_copy_unit (
      .clk_i, .rst_ni, .access_i(access), .low_i(low), .high_i(high), .data_i(access_data),
      .compare_i(access_compare), .access_rdy_o(access_rdy), .access_o(merged), .low_o(merged_low),
      .high_o(merged_high), .data_o(merged_data), .access_rdy_i(merged_rdy), .reply_i, .reply_data_i
    );
  end else begin : g_no_clusters
    logic unused_reply;
    assign unused_reply = ^{reply_i, reply_data_i};
    assign merged = access;
    assign {merged_low, merged_high, merged_data} = {low, high, access_data};
    assign access_rdy = merged_rdy;
  end

  lsu_group_t       group;
  row_t [Lanes-1:0] rows;
  lanes_t           group_slots, group_data, group_compare;
  ready_t           group_rdy;

  ws_lsu_windows u_windows (
    .clk_i, .rst_ni, .shape_i, .start_i, .access_i(merged), .low_i(merged_low),
    .high_i(merged_high), .data_i(merged_data), .compare_i(access_compare), .access_rdy_o(merged_rdy),
    .group_o(group), .rows_o(rows), .slots_o(group_slots), .data_o(group_data),
    .compare_o(group_compare), .group_rdy_i(group_rdy), .fault_o
  );

  pass_notes_t notes;

  ws_coalescer u_coalescer (
    .clk_i, .rst_ni, .group_i(group), .rows_i(rows), .slots_i(group_slots), .data_i(group_data),
    .compare_i(group_compare), .group_rdy_o(group_rdy), .next_o, .next_rows_o, .others_o,
    .pass_o, .slots_o, .data_o, .compare_o, .pass_rdy_i, .notes_o(notes)
  );

  ws_access_meter u_meter (
    .clk_i, .rst_ni, .notes_i(notes), .pass_i(pass_o), .others_i(others_o), .events_o
  );
endmodule
