// The links between the blocks of a partition, and from a partition to the barrier unit.
package ws_partition_pkg;
  import ws_config_pkg::*;
  import ws_isa_pkg::*;
  import ws_pkg::*;

  localparam logic [7:0] RZ = 8'd255;
  localparam pred_t PT = 3'd7;
  localparam int unsigned Units = 9;
  localparam int unsigned LaneUnits = 5;  // the first ones: lane by lane, with a fixed latency
  localparam int unsigned Barriers = 16;
  localparam bit Dual = DualIssue != 0;
  localparam int unsigned Slots = Sources + (Dual ? 2 : 0);  // of operands: a, b, c; a rider's a, b
  localparam bit ReusePairs = ReuseCache == 2;
  localparam int unsigned BankRows = Registers / Banks * Beats;

  typedef logic [Units-1:0] unit_mask_t;
  typedef logic [ScoreboardEntries-1:0] entry_mask_t;
  typedef logic [index_bits(Banks)-1:0] bank_t;
  typedef logic [index_bits(BankRows)-1:0] row_t;
  typedef logic [index_bits(CollectorEntries)-1:0] collector_entry_t;
  typedef logic [Slots-1:0] slot_mask_t;
  typedef logic [7:0] pred_mask_t;
  typedef logic [3:0] barrier_t;
  typedef logic [10:0] votes_t;

  // ---- Lane units ----

  function automatic int unsigned unit_lanes(unit_e unit);
    case (unit)
      UNIT_INT:  return IntLanes;
      UNIT_FP32: return Fp32Lanes;
      UNIT_HALF: return HalfLanes;
      UNIT_FP64: return Fp64Lanes;
      UNIT_SFU:  return SfuLanes;
      default:   return Lanes;
    endcase
  endfunction

  // Cycles that a unit takes over the lanes of one beat.
  function automatic int unsigned unit_passes(unit_e unit);
    return unit_lanes(unit) == 0 ? 1 : Lanes / unit_lanes(unit);
  endfunction

  // The units that cannot start while this one is at work: itself, and one that shares its lanes.
  function automatic unit_mask_t unit_rivals(unit_e unit);
    unit_mask_t sharing = unit_mask_t'(1) << UNIT_INT | unit_mask_t'(1) << UNIT_FP32;
    return SharedLanes != 0 && sharing[unit] ? sharing : unit_mask_t'(1) << unit;
  endfunction

  // Cycles from a lane unit's uop to its result.
  function automatic int unsigned unit_latency(unit_e unit);
    case (unit)
      UNIT_INT:  return IntDepth + unit_passes(unit) - 1;
      UNIT_FP32: return Fp32Depth + unit_passes(unit) - 1;
      UNIT_HALF: return HalfDepth + unit_passes(unit) - 1;
      UNIT_FP64: return Fp64Depth + unit_passes(unit) - 1;
      default:   return SfuDepth + unit_passes(unit) - 1;
    endcase
  endfunction

  // ---- Registers ----

  // An aligned group of 1, 2 or 4 physical registers; size 0 is none, or RZ.
  typedef struct packed {
    phys_reg_t  first;
    logic [2:0] size;
  } group_t;

  function automatic logic overlap(group_t a, group_t b);
    logic [1:0] span = 2'(a.size - 1'b1) | 2'(b.size - 1'b1);
    return a.size != 0 && b.size != 0 && ((a.first ^ b.first) & ~phys_reg_t'(span)) == '0;
  endfunction

  // A register's beats are spread over the banks, so that a conflict does not repeat on one bank.
  function automatic bank_t bank_of(phys_reg_t register, beat_t beat);
    return bank_t'((32'(register) ^ 32'(beat)) % Banks);
  endfunction

  function automatic row_t row_of(phys_reg_t register, beat_t beat);
    return row_t'(32'(register) / Banks * Beats | 32'(beat));
  endfunction

  function automatic lane_mask_t lanes_of(thread_mask_t threads, beat_t beat);
    return threads[32'(beat)*Lanes+:Lanes];
  endfunction

  // ---- Front end ----

  // The warp of a mask that has at most one.
  function automatic warp_t warp_of(warp_mask_t one);
    warp_t warp = '0;
    for (int w = 0; w < Warps; w++) warp |= one[w] ? warp_t'(w) : '0;
    return warp;
  endfunction

  // How many more words a warp has room for: over[n] is set for the warps with more than n.
  typedef struct packed {warp_mask_t [2:0] over;} room_t;

  typedef enum logic [2:0] {
    WARP_IDLE,
    WARP_RUNNING,      // may fetch
    WARP_REDIRECTING,  // its control instruction is on the way
    WARP_AT_BARRIER,
    WARP_STUCK,        // deadlocked, or faulted
    WARP_ENDING        // all threads have exited; results and stores are draining
  } warp_state_e;

  typedef struct packed {
    phys_reg_t         reg_base;
    const_base_t [1:0] const_base;
  } context_t;

  typedef struct packed {
    logic  valid;
    warp_t warp;
    pc_t   pc;
  } lookup_t;

  // What an instruction must wait for, other than its registers and predicates.
  typedef struct packed {logic fence, hold, ordered;} ordering_t;

  // A decoded instruction. Its registers and addresses are physical.
  typedef struct packed {
    pc_t                  pc;
    opcode_e              opcode;
    unit_e                unit;
    mods_t                mods;
    logic [31:0]          imm;         // a value, an offset, a target or a constant's address
    imm_kind_e            imm_kind;
    logic [1:0]           imm_source;
    logic [2:0]           imm_size;    // of the source that it replaces
    group_t               rd;
    logic [2:0]           results;
    group_t [Sources-1:0] rs;
    group_t               re;
    logic                 has_e;
    logic [2:0]           last_step;
    pred_t                guard, ps, pq, pd;
    logic                 guard_not, ps_not;
    logic                 tracked;     // it takes a scoreboard entry
  } instr_t;

  // Dual issue: a load or store that travels with the instruction before it, as far as dispatch.
  typedef struct packed {
    logic   valid;
    instr_t instr;
  } rider_t;

  typedef struct packed {
    logic      valid;
    warp_t     warp;
    ordering_t ordering;
    instr_t    instr;
    rider_t    rider;
  } decoded_t;

  // The scoreboard's answer for a decoded instruction.
  typedef struct packed {
    entry_t      entry;  // its own, if it is tracked
    entry_t      rider_entry;
    entry_mask_t waits;  // those that it, or its rider, must wait for
  } hazards_t;

  // Which of a warp's scoreboard entries are for slow results. Only its stall reason depends on it.
  typedef struct packed {
    entry_mask_t long_latency;   // from global or local memory
    entry_mask_t short_latency;  // from the rest of memory, the warp unit or the SFU
  } latencies_t;

  // Frees a scoreboard entry.
  typedef struct packed {
    logic   valid;
    warp_t  warp;
    entry_t entry;
  } wake_t;

  // The oldest instruction in a warp's buffer.
  typedef struct packed {
    logic       ready;   // it is there, and has no hazard
    logic       empty;
    logic       on_long, on_short;  // it waits for such a result; if empty, the warp has one to come
    unit_e      unit;
    logic       ordered;
    logic       paired;  // it has a rider
    pred_mask_t guards;  // of both
  } head_t;

  typedef struct packed {
    logic  valid;
    warp_t warp;
  } issue_t;

  // ---- Operand collection ----

  typedef enum logic [1:0] {FROM_ZERO, FROM_BANK, FROM_REUSE, FROM_IMM} origin_e;

  typedef struct packed {
    origin_e    origin;
    phys_reg_t  number;
    slot_mask_t serves;  // the slots that its bank read fills; none if an earlier slot's read does
    logic       keep;    // in the reuse cache
  } source_t;

  // The register reads of one uop. The uop itself follows a cycle later.
  typedef struct packed {
    logic                  valid;
    beat_t                 beat;
    source_t [Slots-1:0]   slot;
  } reads_t;

  typedef struct packed {
    logic             valid;
    collector_entry_t entry;
    slot_mask_t       slots;
    row_t             row;
  } grant_t;

  // ---- Writeback ----

  // Who has results, in order of priority.
  typedef enum logic [2:0] {BY_LANES, BY_MEMORY, BY_TENSOR, BY_WARP, BY_CONTROL} writer_e;
  localparam int unsigned Writers = 5;

  typedef struct packed {
    lane_mask_t lanes;  // none when the port is idle
    row_t       row;
    writer_e    writer;
  } bank_write_t;

  typedef struct packed {
    lane_mask_t lanes;
    warp_t      warp;
    pred_t      pd;
    beat_t      beat;
    lane_mask_t value;
  } pred_write_t;

  // The result of a uop that is ready at once, before the unit has filled it in.
  function automatic result_t result_for(ticket_t ticket, beat_t beat, lane_mask_t active);
    return '{valid: 1'b1, last: beat == beat_t'(Beats - 1), ticket: ticket, index: '0, beat: beat,
             active: active, pred: '0};
  endfunction

  // ---- Control ----

  // A warp's next path.
  typedef struct packed {
    logic         valid;
    warp_t        warp;
    warp_state_e  state;
    pc_t          pc;
    thread_mask_t path;
  } redirect_t;

  // What a warp brings to a block barrier.
  typedef struct packed {
    barrier_t   barrier;
    logic [5:0] expected;  // warps; 0 is all that have not ended
    logic [5:0] votes;
    logic       waits;
    logic       cluster;   // it is the cluster's barrier instead, where a wait is no arrival
  } bar_t;

  typedef struct packed {
    logic   valid;
    logic   ended;  // the warp has ended, and no longer counts
    warp_t  warp;
    bar_t   bar;
  } arrival_t;

  // A block barrier has completed.
  typedef struct packed {
    warp_mask_t warps;
    votes_t     votes;
  } resume_t;

  // A thread's index in its block.
  typedef struct packed {
    logic [5:0] z;
    logic [9:0] y, x;
  } tid_t;

  // ---- For the counters ----

  typedef warp_mask_t [Stalls-1:0] stalls_t;  // by stall_e

  // The uop that a sequencer sends. All is zero without one.
  typedef struct packed {
    logic                     uop, last, rider;
    unit_e                    unit;
    logic [$clog2(Lanes)+1:0] enabled;  // threads, counted in the last step of their beat
    logic [$clog2(Lanes)+2:0] flops;
  } work_t;

  function automatic work_t work_of(uop_t uop, uop_t rider);
    work_t work = '{uop: 1'b1, last: uop.last, rider: rider.valid, unit: uop.unit, default: '0};
    if (!uop.valid) return '0;
    if (!uop.last_step) return work;
    work.enabled = $bits(work.enabled)'($countones(uop.active));
    case (uop.opcode)
      OP_FADD, OP_FMUL, OP_DADD, OP_DMUL:   work.flops = $bits(work.flops)'(work.enabled);
      OP_FFMA, OP_DFMA, OP_HADD2, OP_HMUL2: work.flops = $bits(work.flops)'(work.enabled) << 1;
      OP_HFMA2:                             work.flops = $bits(work.flops)'(work.enabled) << 2;
      default:                              work.flops = '0;
    endcase
    if (rider.valid) work.enabled += $bits(work.enabled)'($countones(rider.active));
    return work;
  endfunction

  // What happened in a partition in the last cycle.
  typedef struct packed {
    warp_mask_t resident;
    stalls_t    stalled;
    work_t      work;
    logic [1:0] issued;
    logic [6:0] threads;
    logic [1:0] reuse_hits;
    logic       branch, divergent, bank_conflict, l0_miss, tensor_busy;
  } partition_events_t;

endpackage
