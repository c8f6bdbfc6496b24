// Control unit: branches, exits, convergence barriers, and a warp's side of block barriers.
// docs/divergence.md gives the rules. It takes one instruction at a time: three cycles if the path
// stays whole, more to park threads or to scan for the next path.
`include "rtl/pkg/ws_assert.svh"

module ws_control import ws_config_pkg::*, ws_isa_pkg::*, ws_pkg::*, ws_partition_pkg::*; (
  input  logic         clk_i, rst_ni,
  input  uop_t         uop_i,          // from the collector
  input  operands_t    operands_i,
  output ready_t       uop_rdy_o,
  input  thread_mask_t path_i[Warps],  // from the warp table
  output redirect_t    redirect_o,
  output arrival_t     arrival_o,      // to the barrier unit
  input  ready_t       arrival_rdy_i,
  output result_t      result_o,       // to writeback, for BSAVE
  output lanes_t       result_data_o,
  input  ready_t       result_rdy_i,
  output fault_t       fault_o,        // held until reset
  output logic         branch_o, divergent_o  // for the counters
);
  typedef enum logic [3:0] {
    GATHER,   // take the instruction's beats
    DECIDE,   // apply it
    SAVE,     // send BSAVE's result, a beat a cycle
    PARK,     // store the PC of threads that leave the path, a beat a cycle
    CHOOSE,   // finish if there is a path; otherwise apply the first rule that gives one
    JOIN,     // scanning: converging threads at the path's PC
    READY,    // scanning: the ready threads with the lowest PC
    GROUP,    // scanning: the next group of syncing threads
    RELEASE,  // scanning: the converging threads with the lowest PC
    FINISH    // redirect the warp
  } phase_e;

  // A warp's parked threads. All are empty when it ends, so a new warp needs no set-up.
  typedef struct packed {
    thread_mask_t ready, converging, syncing, at_bar, yielded;
    bar_t         bar;
  } sets_t;

  phase_e       phase_q;
  uop_t         uop_q;
  thread_mask_t threads_q;            // the path's threads whose guard is true
  thread_mask_t path_q, parking_q, unchecked_q, named_q;  // named_q is the OR of their `a`
  logic [31:0]  a_q;                  // of the first of them
  logic [5:0]   expected_q, votes_q;
  pc_t          pc_q, parking_pc_q;
  beat_t        beat_q;
  sets_t        stored, sets_q;
  warp_state_e  state_q;
  logic         arriving_q;
  arrival_t     arrival_q;
  fault_t       fault_q;

  // ---- The instruction's view of the warp ----

  logic         taking, last_beat, finishing, write_absent, stays;
  thread_mask_t absent, new_absent, rest, parked, live, waiting;
  pc_t          next_pc, target;

  assign uop_rdy_o.ready = phase_q == GATHER;
  assign taking = uop_i.valid && uop_i.unit == UNIT_CONTROL && phase_q == GATHER;
  assign last_beat = beat_q == beat_t'(Beats - 1);
  assign rest = path_q & ~threads_q;
  assign parked = stored.ready | stored.converging | stored.syncing | stored.at_bar | stored.yielded;
  assign live = path_q | parked;
  assign waiting = sets_q.ready | sets_q.converging | sets_q.syncing | sets_q.yielded;
  assign next_pc = uop_q.pc + 1'b1;
  assign target = uop_q.imm[27:4];
  assign stays = uop_q.opcode inside {OP_BSSY, OP_BREAK, OP_BRESTORE};
  assign write_absent = phase_q == DECIDE && threads_q != '0 && (stays || uop_q.opcode == OP_BSYNC);
  assign new_absent = uop_q.opcode == OP_BSSY ? threads_q :
                      uop_q.opcode == OP_BRESTORE ? a_q : absent & ~threads_q;
  // A message to the barrier unit needs the last one to have gone.
  assign finishing = phase_q == FINISH && !(arrival_q.valid && (arriving_q || state_q == WARP_ENDING));

  ws_ram #(.Depth(Warps), .Width($bits(sets_t)), .Scrub(1'b1)) u_sets (
    .clk_i, .rst_ni,
    .write_i(finishing), .write_row_i(uop_q.ticket.warp), .write_data_i(sets_q),
    .read_i(taking), .read_row_i(uop_i.ticket.warp), .read_data_o(stored)
  );

  localparam int unsigned MaskRowBits = $clog2(Warps * Barriers);
  ws_ram #(.Depth(Warps * Barriers), .Scrub(1'b1)) u_absent (
    .clk_i, .rst_ni,
    .write_i(write_absent), .write_data_i(new_absent),
    .write_row_i(MaskRowBits'({uop_q.ticket.warp, mod_barrier(uop_q.mods)})),
    .read_i(taking), .read_row_i(MaskRowBits'({uop_i.ticket.warp, mod_barrier(uop_i.mods)})),
    .read_data_o(absent)
  );

  // ---- Parked threads ----

  logic         scan_q, scanned, own_values;
  logic [31:0]  least;
  thread_mask_t found;
  lanes_t       parked_data;

  // BRX and WARPSYNC store a value from each lane as their beats arrive.
  assign own_values = taking && uop_i.opcode inside {OP_BRX, OP_WARPSYNC};

  always_comb begin
    parked_data = '0;
    if (phase_q == PARK) parked_data = {Lanes{32'(parking_pc_q)}};
    else if (own_values && uop_i.opcode == OP_WARPSYNC) parked_data = operands_i[0];
    else if (own_values) for (int l = 0; l < Lanes; l++) parked_data[l] = 32'(operands_i[0][l][27:4]);
  end

  ws_parked_threads u_parked (
    .clk_i, .rst_ni,
    .write_i(phase_q == PARK ? lanes_of(parking_q, beat_q) : own_values ? uop_i.active : '0),
    .write_warp_i(phase_q == PARK ? uop_q.ticket.warp : uop_i.ticket.warp),
    .write_mask_i(phase_q != PARK && uop_i.opcode == OP_WARPSYNC),
    .write_beat_i(phase_q == PARK ? beat_q : uop_i.beat), .write_data_i(parked_data),
    .scan_i(scan_q), .scan_warp_i(uop_q.ticket.warp), .scan_mask_i(phase_q == GROUP),
    .among_i(phase_q == READY ? sets_q.ready : phase_q == GROUP ? unchecked_q : sets_q.converging),
    .exact_i(phase_q == JOIN), .value_i(32'(pc_q)),
    .done_o(scanned), .value_o(least), .found_o(found)
  );

  // ---- The phases ----

  task automatic gather();
    logic         first = uop_i.beat == '0;
    thread_mask_t threads = first ? '0 : threads_q;
    thread_mask_t named = first ? '0 : named_q;
    for (int l = Lanes - 1; l >= 0; l--) begin
      if (uop_i.active[l]) named |= operands_i[0][l];
      if (uop_i.active[l] && threads == '0) begin
        a_q <= operands_i[0][l];
        expected_q <= operands_i[1][l][10:5];
      end
    end
    threads[32'(uop_i.beat)*Lanes+:Lanes] = uop_i.active;
    threads_q <= threads;
    named_q <= named;
    votes_q <= (first ? '0 : votes_q) + 6'($countones(uop_i.active & uop_i.ps));
    uop_q <= uop_i;
    path_q <= path_i[uop_i.ticket.warp];
    if (uop_i.last) phase_q <= DECIDE;
  endtask

  // The threads leave the path, to go on later from the next instruction.
  task automatic park();
    path_q <= rest;
    phase_q <= PARK;
  endtask

  task automatic scan(phase_e phase);
    scan_q <= 1'b1;
    phase_q <= phase;
  endtask

  task automatic branch();
    if (rest == '0) begin
      pc_q <= target;
    end else if (target <= uop_q.pc) begin
      pc_q <= target;
      path_q <= threads_q;
      parking_q <= rest;
      sets_q.ready <= stored.ready | rest;
      phase_q <= PARK;
    end else begin
      parking_pc_q <= target;
      sets_q.ready <= stored.ready | threads_q;
      park();
    end
  endtask

  task automatic reach_bar();
    sets_q.bar <= '{barrier: mod_barrier(uop_q.mods) | a_q[3:0], expected: expected_q,
                    votes: (stored.at_bar == '0 ? '0 : stored.bar.votes) + votes_q,
                    waits: !mod_arrive(uop_q.mods),
                    cluster: Clusters != 0 && uop_q.opcode == OP_BAR_CLUSTER};
    if (threads_q == live) begin
      arriving_q <= 1'b1;
    end else begin
      sets_q.at_bar <= stored.at_bar | threads_q;
      park();
    end
  endtask

  task automatic fault();
    logic [4:0] lane = '0;
    for (int t = WarpSize - 1; t >= 0; t--) if (threads_q[t]) lane = 5'(t);
    state_q <= WARP_STUCK;
    if (fault_q.fault == FAULT_NONE) begin
      fault_q <= '{fault: uop_q.opcode == OP_TRAP ? FAULT_TRAP : FAULT_INSTRUCTION, partition: '0,
                   warp: uop_q.ticket.warp, lane: lane, pc: uop_q.pc, address: 64'(a_q)};
    end
  endtask

  task automatic decide();
    sets_q <= stored;
    pc_q <= next_pc;
    parking_q <= threads_q;
    parking_pc_q <= next_pc;
    unchecked_q <= stored.syncing;
    state_q <= WARP_RUNNING;
    arriving_q <= 1'b0;
    phase_q <= FINISH;
    if (stays) phase_q <= GATHER;
    else if (uop_q.opcode == OP_BSAVE) phase_q <= SAVE;
    else if (threads_q != '0) begin
      case (uop_q.opcode)
        OP_BRA: branch();
        OP_BAR: reach_bar();
        OP_BAR_CLUSTER: if (Clusters != 0) reach_bar(); else fault();
        OP_BRX, OP_EXIT: begin
          if (uop_q.opcode == OP_BRX) sets_q.ready <= stored.ready | threads_q;
          path_q <= rest;
          phase_q <= CHOOSE;
        end
        OP_BSYNC:
          if ((absent & ~threads_q & live) != '0) begin
            sets_q.converging <= stored.converging | threads_q;
            park();
          end else if (stored.converging != '0) begin
            scan(JOIN);
          end
        OP_WARPSYNC:
          if ((named_q & live & ~threads_q) != '0) begin
            sets_q.syncing <= stored.syncing | threads_q;
            unchecked_q <= stored.syncing | threads_q;
            park();
          end
        OP_YIELD:
          if (Yield != 0 && parked != '0) begin
            sets_q.yielded <= stored.yielded | threads_q;
            park();
          end
        default: fault();
      endcase
    end
  endtask

  task automatic choose();
    if (path_q != '0) phase_q <= FINISH;
    else if (sets_q.ready != '0) scan(READY);
    else if (unchecked_q != '0) scan(GROUP);
    else if (sets_q.converging != '0) scan(RELEASE);
    else if (sets_q.yielded != '0) {sets_q.ready, sets_q.yielded} <= {sets_q.yielded, 32'b0};
    else if (sets_q.syncing == '0 && sets_q.at_bar != '0) begin
      {sets_q.ready, sets_q.at_bar} <= {sets_q.at_bar, 32'b0};
      arriving_q <= 1'b1;
    end else begin
      state_q <= sets_q.syncing == '0 ? WARP_ENDING : WARP_STUCK;
      phase_q <= FINISH;
    end
  endtask

  task automatic check_group();
    if ((least & (waiting | sets_q.at_bar) & ~found) == '0) begin
      sets_q.ready <= sets_q.ready | found;
      sets_q.syncing <= sets_q.syncing & ~found;
    end
    unchecked_q <= unchecked_q & ~found;
    if (unchecked_q != found) scan(GROUP);
    else phase_q <= CHOOSE;
  endtask

  task automatic take_found();
    if (phase_q == READY) sets_q.ready <= sets_q.ready & ~found;
    else sets_q.converging <= sets_q.converging & ~found;
    path_q <= path_q | found;
    pc_q <= least[23:0];
    phase_q <= FINISH;
  endtask

  task automatic next_beat(phase_e when_done);
    beat_q <= last_beat ? '0 : beat_q + 1'b1;
    if (last_beat) phase_q <= when_done;
  endtask

  always_ff @(posedge clk_i) begin
    scan_q <= 1'b0;
    if (arrival_rdy_i.ready) arrival_q.valid <= 1'b0;
    case (phase_q)
      GATHER: if (taking) gather();
      DECIDE: decide();
      SAVE:   if (result_rdy_i.ready) next_beat(GATHER);
      PARK:   next_beat(CHOOSE);
      CHOOSE: choose();
      GROUP:  if (scanned) check_group();
      FINISH:
        if (finishing) begin
          if (arriving_q || state_q == WARP_ENDING) begin
            arrival_q <= '{valid: 1'b1, ended: !arriving_q, warp: uop_q.ticket.warp, bar: sets_q.bar};
          end
          phase_q <= GATHER;
        end
      default: if (scanned) take_found();
    endcase
    if (!rst_ni) begin
      phase_q <= GATHER;
      fault_q.fault <= FAULT_NONE;
      {scan_q, beat_q, arrival_q.valid} <= '0;
    end
  end

  assign redirect_o = '{valid: finishing, warp: uop_q.ticket.warp, pc: pc_q, path: path_q,
                        state: arriving_q && sets_q.bar.waits ? WARP_AT_BARRIER : state_q};
  assign arrival_o = arrival_q;
  assign fault_o = fault_q;
  assign branch_o = phase_q == DECIDE && uop_q.opcode == OP_BRA;
  assign divergent_o = branch_o && threads_q != '0 && rest != '0;
  assign result_data_o = {Lanes{absent}};

  always_comb begin
    result_o = result_for(uop_q.ticket, beat_q, lanes_of(threads_q, beat_q));
    result_o.valid = phase_q == SAVE;
  end

  `WS_ALWAYS(RunsSomeThread, !(finishing && state_q == WARP_RUNNING) || path_q != '0)
  `WS_ALWAYS(PathIsNotParked, !finishing || (path_q & (waiting | sets_q.at_bar)) == '0)
endmodule
