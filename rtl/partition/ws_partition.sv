// A partition: its own warps, from fetch to writeback. docs/architecture.md has the drawing.
module ws_partition import ws_config_pkg::*, ws_isa_pkg::*, ws_pkg::*, ws_partition_pkg::*; #(
  parameter partition_t Index = '0
) (
  input  logic              clk_i, rst_ni,
  input  logic [7:0]        sm_id_i,
  input  logic [63:0]       clock_i,
  // Block manager
  input  start_t            start_i,
  input  tid_t [Lanes-1:0]  start_tids_i,
  input  flush_t            flush_i,
  output warp_mask_t        resident_o,
  output fault_t            fault_o,
  // Barrier unit
  output arrival_t          arrival_o,
  input  ready_t            arrival_rdy_i,
  input  resume_t           resume_i,
  // Load/store unit
  output uop_t              uop_o,
  output operands_t         operands_o,
  input  ready_t            uop_rdy_i,
  input  lsu_status_t       status_i,
  input  result_t           result_i,
  input  lanes_t            result_data_i,
  output ready_t            result_rdy_o,
  // L1 instruction and constant caches
  output refill_req_t       code_req_o, const_req_o,
  input  ready_t            code_req_rdy_i, const_req_rdy_i,
  input  refill_t           code_refill_i, const_refill_i,
  output partition_events_t events_o
);
  start_t            start;
  warp_mask_t        running, picked, choice, unordered, unfinished;
  pc_t               pc[Warps];
  thread_mask_t      path[Warps];
  context_t          fetch_context;
  lookup_t           replay, fetched;
  word_t             word, next_word;
  op_info_t          info, next_info;
  issue_t            stop, paired, issue;
  logic              issued_pair;
  decoded_t          decoded;
  hazards_t          hazards;
  entry_mask_t       busy[Warps];
  pred_mask_t        fresh[Warps];
  room_t             room;
  head_t             head[Warps];
  instr_t            instr;
  rider_t            rider;
  entry_t            entry, rider_entry;
  reads_t            reads, entry_reads[CollectorEntries];
  slot_mask_t        wanted[CollectorEntries], granted[CollectorEntries];
  collector_entry_t  oldest;
  grant_t            grant[Banks];
  lanes_t            bank_data[Banks], write_data[Banks], result_data[Writers];
  uop_t              sequenced, sequenced_rider, candidate, uop, rider_uop;
  operands_t         operands, rider_operands;
  ready_t            issue_rdy, reads_rdy, candidate_rdy, warp_rdy, control_rdy, tensor_rdy;
  unit_mask_t        unit_ready, unit_room;
  logic [2:0]        tensor_room;
  result_t           warp_result;
  lanes_t            warp_data;
  logic              warp_far;
  ready_t            warp_result_rdy;
  result_t           result[Writers];
  ready_t            result_rdy[Writers];
  bank_write_t       write[Banks];
  pred_write_t       pred_write;
  wake_t             early, written[Writers];
  redirect_t         redirect;
  fault_t            fault;
  partition_events_t events;
  latencies_t        latencies[Warps];
  warp_mask_t        at_barrier, ending, eligible, guarded, queueing;
  logic              const_miss;

  always_comb begin
    start = start_i;
    start.valid = start_i.valid && start_i.partition == Index;
    for (int w = 0; w < Warps; w++) begin
      unfinished[w] = busy[w] != '0 || unordered[w] || status_i.busy[w];
    end
  end

  // ---- Front end ----

  ws_warp_table u_warp_table (
    .clk_i, .rst_ni, .start_i(start), .pick_i(picked), .replay_i(replay), .stop_i(stop),
    .paired_i(paired), .redirect_i(redirect), .resume_i(resume_i.warps), .unfinished_i(unfinished),
    .resident_o, .running_o(running), .pc_o(pc), .path_o(path), .context_o(fetch_context),
    .at_barrier_o(at_barrier), .ending_o(ending)
  );

  ws_fetch u_fetch (
    .clk_i, .rst_ni, .flush_i(flush_i.code), .running_i(running), .pc_i(pc), .picked_o(picked),
    .replay_o(replay), .room_i(room), .fetched_o(fetched), .word_o(word),
    .next_word_o(next_word), .info_o(info), .next_info_o(next_info),
    .stop_i(stop.valid || paired.valid),
    .req_o(code_req_o), .req_rdy_i(code_req_rdy_i), .refill_i(code_refill_i),
    .missed_o(events.l0_miss)
  );

  ws_decode u_decode (
    .clk_i, .rst_ni, .fetched_i(fetched), .word_i(word), .context_i(fetch_context), .stop_o(stop),
    .next_word_i(next_word), .info_i(info), .next_info_i(next_info), .paired_o(paired),
    .decoded_o(decoded)
  );

  ws_scoreboard u_scoreboard (
    .clk_i, .rst_ni, .decoded_i(decoded), .hazards_o(hazards), .early_i(early),
    .written_i(written), .busy_o(busy), .latencies_o(latencies)
  );

  ws_ibuffer u_ibuffer (
    .clk_i, .rst_ni, .decoded_i(decoded), .hazards_i(hazards), .busy_i(busy), .room_o(room),
    .head_o(head), .choice_i(choice), .advance_i(issue_rdy.ready), .instr_o(instr), .entry_o(entry),
    .rider_o(rider), .rider_entry_o(rider_entry), .latencies_i(latencies)
  );

  ws_guard_link u_guard_link (.clk_i, .rst_ni, .write_i(pred_write), .fresh_o(fresh));

  // A warp that yields counts as newly started, or old warps that spin could starve the young one
  // that they are waiting for.
  issue_t started;
  assign started = start.valid ? '{1'b1, start.warp}
                               : '{uop.valid && uop.opcode == OP_YIELD, uop.ticket.warp};

  ws_scheduler u_scheduler (
    .clk_i, .rst_ni, .started_i(started), .head_i(head), .room_i(unit_room),
    .fresh_i(fresh), .tensor_room_i(tensor_room),
    .tensor_took_i(uop.valid && uop.unit == UNIT_TENSOR && uop.last && tensor_rdy.ready),
    .ordered_i('{status_i.ordered, status_i.ordered_warp}), .unordered_o(unordered),
    .issue_o(issue), .choice_o(choice), .paired_o(issued_pair), .issue_rdy_i(issue_rdy),
    .eligible_o(eligible), .guarded_o(guarded), .queueing_o(queueing)
  );

  // ---- Operands ----

  ws_sequencer u_sequencer (
    .clk_i, .rst_ni, .flush_i(flush_i.data), .issue_i(issue), .issue_rdy_o(issue_rdy),
    .instr_i(instr), .entry_i(entry), .path_i(path), .pred_write_i(pred_write),
    .rider_i(rider), .rider_entry_i(rider_entry),
    .reads_o(reads), .reads_rdy_i(reads_rdy), .uop_o(sequenced), .rider_o(sequenced_rider),
    .req_o(const_req_o), .req_rdy_i(const_req_rdy_i), .refill_i(const_refill_i),
    .threads_o(events.threads), .reuse_hits_o(events.reuse_hits), .const_miss_o(const_miss)
  );

  ws_collector u_collector (
    .clk_i, .rst_ni, .reads_i(reads), .reads_rdy_o(reads_rdy), .uop_i(sequenced),
    .reads_o(entry_reads), .wanted_o(wanted), .oldest_o(oldest), .granted_i(granted),
    .bank_data_i(bank_data), .result_i(result[BY_LANES]), .result_data_i(result_data[BY_LANES]),
    .candidate_o(candidate), .candidate_rdy_i(candidate_rdy),
    .dispatch_o(uop), .operands_o(operands), .dispatch_rdy_i('{unit_ready[uop.unit]}),
    .rider_i(sequenced_rider), .rider_o(rider_uop), .rider_operands_o(rider_operands),
    .rider_rdy_i(uop_rdy_i)
  );

  ws_bank_arbiter u_bank_arbiter (
    .reads_i(entry_reads), .wanted_i(wanted), .oldest_i(oldest), .grant_o(grant),
    .granted_o(granted), .conflict_o(events.bank_conflict)
  );

  ws_register_file u_register_file (
    .clk_i, .rst_ni, .grant_i(grant), .data_o(bank_data), .write_i(write),
    .write_data_i(write_data)
  );

  ws_reservations u_reservations (
    .clk_i, .rst_ni, .candidate_i(candidate), .candidate_rdy_o(candidate_rdy), .wake_o(early)
  );

  // ---- Units ----

  always_comb begin
    unit_ready = '1;
    unit_ready[UNIT_WARP] = warp_rdy.ready;
    unit_ready[UNIT_CONTROL] = control_rdy.ready;
    unit_ready[UNIT_MEMORY] = uop_rdy_i.ready;
    unit_ready[UNIT_TENSOR] = tensor_rdy.ready;
    unit_room = unit_ready;
    unit_room[UNIT_MEMORY] = status_i.room;
  end

  ws_lane_units u_lane_units (
    .clk_i, .rst_ni, .uop_i(uop), .operands_i(operands),
    .result_o(result[BY_LANES]), .result_data_o(result_data[BY_LANES])
  );

  ws_tensor u_tensor (
    .clk_i, .rst_ni, .uop_i(uop), .operands_i(operands), .uop_rdy_o(tensor_rdy),
    .room_o(tensor_room), .result_o(result[BY_TENSOR]), .result_data_o(result_data[BY_TENSOR]),
    .result_rdy_i(result_rdy[BY_TENSOR]), .busy_o(events.tensor_busy)
  );

  ws_warp_unit #(.Partition(Index)) u_warp_unit (
    .clk_i, .rst_ni, .sm_id_i, .clock_i, .start_i(start), .start_tids_i, .resume_i,
    .uop_i(uop), .operands_i(operands), .uop_rdy_o(warp_rdy),
    .result_o(warp_result), .result_data_o(warp_data), .far_o(warp_far),
    .result_rdy_i(warp_result_rdy)
  );

  ws_result_link u_warp_link (
    .clk_i, .rst_ni, .result_i(warp_result), .data_i(warp_data), .far_i(warp_far),
    .result_rdy_o(warp_result_rdy), .result_o(result[BY_WARP]), .data_o(result_data[BY_WARP]),
    .result_rdy_i(result_rdy[BY_WARP])
  );

  ws_control u_control (
    .clk_i, .rst_ni, .uop_i(uop), .operands_i(operands), .uop_rdy_o(control_rdy),
    .path_i(path), .redirect_o(redirect), .arrival_o, .arrival_rdy_i,
    .result_o(result[BY_CONTROL]), .result_data_o(result_data[BY_CONTROL]),
    .result_rdy_i(result_rdy[BY_CONTROL]), .fault_o(fault),
    .branch_o(events.branch), .divergent_o(events.divergent)
  );

  // While there is a rider, the other dispatch register is empty or holds a lane unit's uop.
  assign uop_o = rider_uop.valid ? rider_uop : uop;
  assign operands_o = rider_uop.valid ? rider_operands : operands;
  assign result[BY_MEMORY] = result_i;
  assign result_data[BY_MEMORY] = result_data_i;
  assign result_rdy_o = result_rdy[BY_MEMORY];

  ws_writeback u_writeback (
    .result_i(result), .result_data_i(result_data), .result_rdy_o(result_rdy), .write_o(write),
    .write_data_o(write_data), .pred_write_o(pred_write), .written_o(written)
  );

  always_comb begin
    fault_o = fault;
    fault_o.partition = Index;
  end

  // ---- For the counters ----

  ws_stalls u_stalls (
    .resident_i(resident_o), .running_i(running), .at_barrier_i(at_barrier), .ending_i(ending),
    .head_i(head), .has_room_i(room.over[0]), .eligible_i(eligible), .choice_i(choice),
    .guarded_i(guarded), .queueing_i(queueing), .advance_i(issue_rdy.ready),
    .const_miss_i(const_miss), .stalled_o(events.stalled)
  );

  assign events.resident = resident_o;
  assign events.work = work_of(sequenced, sequenced_rider);
  assign events.issued = 2'(issue.valid) << issued_pair;
  always_ff @(posedge clk_i) events_o <= rst_ni ? events : '0;
endmodule
