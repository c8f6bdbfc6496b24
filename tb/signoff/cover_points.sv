// The functional cover points of `make coverage`: situations that the regression must reach. Each is
// bound into a block, and its condition uses that block's names. No other build reads this file.
`verilator_config
coverage_off -file "*ws_wrapper.sv"
`verilog

`define WS_COVER(block, name, condition) \
  module block``_``name (input logic clk_i, holds_i); \
    block``__``name: cover property (@(posedge clk_i) holds_i); \
  endmodule \
  bind block block``_``name u_``name (.clk_i, .holds_i(condition));

// ---- The front end ----
`WS_COVER(ws_fetch, MissWhileAnotherWarpSleeps, replay_o.valid && asleep_q != '0)
`WS_COVER(ws_fetch, WordDroppedBehindABranch, stop_i && (in_turn & looking_q) != '0)
`WS_COVER(ws_l0_cache, Prefetch, starts_o && hit_o)
`WS_COVER(ws_l0_cache, FlushDuringARefill, flush_i && refilling_q)
`WS_COVER(ws_decode, Rider, rider.valid)
`WS_COVER(ws_decode, IllegalInstruction, fetched_i.valid && !legal)
`WS_COVER(ws_scoreboard, LastFreeEntryTaken, taking && $countones(~busy_q[decoded_i.warp]) == 1)
`WS_COVER(ws_scoreboard, WaitsForThreeResults, $countones(hazards_o.waits) >= 3)
`WS_COVER(ws_scoreboard, WokenAsItIsLookedUp, early_i.valid && early_i.warp == decoded_i.warp && hazards_o.waits[early_i.entry])
`WS_COVER(ws_scheduler, FourWarpsEligible, $countones(eligible) >= 4)
`WS_COVER(ws_scheduler, PairIssues, paired_o)
`WS_COVER(ws_scheduler, TwoMmasOnTheirWay, 32'(tensor_pending_q) >= 2)

// ---- Operands and results ----
`WS_COVER(ws_partition, BankConflict, u_bank_arbiter.conflict_o)
`WS_COVER(ws_partition, TwoBanksWritten, u_writeback.write_o[0].lanes != '0 && u_writeback.write_o[1].lanes != '0)
`WS_COVER(ws_partition, PredicateConflict, $countones(u_writeback.wants_pred) == 2)
`WS_COVER(ws_collector, Full, used_q == '1)
`WS_COVER(ws_collector, UnitRefusesDispatch, dispatch_q.valid && !dispatch_rdy_i.ready)
`WS_COVER(ws_collector, RiderRefused, rider_o.valid && !rider_rdy_i.ready)
`WS_COVER(ws_operand_slot, CatchAsItLeaves, dispatch_i && catching[oldest_i] != '0 && reads_i[oldest_i].slot[Slot].origin == FROM_BANK)
`WS_COVER(ws_operand_slot, SomeLanesCaughtAndOthersRead, landing_i[0] && filling[0] != '0 && filling[0] != '1)
`WS_COVER(ws_operand_slot, ReuseOfAPairsOddHalf, dispatch_i && odd && reads_i[oldest_i].slot[Slot].origin == FROM_REUSE)
`WS_COVER(ws_reservations, ResultBusTaken, candidate_i.valid && (needed & booked_q) != '0)
`WS_COVER(ws_tensor, AllBuffersFull, TensorBuffers > 1 && !uop_rdy_o.ready)
`WS_COVER(ws_tensor, ResultRefused, result_o.valid && !result_rdy_i.ready)
`WS_COVER(ws_tensor, MmaWaitsForItsInterval, jobs_q != '0 && position_q == '0 && pause_q != '0)

// ---- Divergence and barriers ----
`WS_COVER(ws_control, LoopDiverges, phase_q == DECIDE && uop_q.opcode == OP_BRA && threads_q != '0 && rest != '0 && target <= uop_q.pc)
`WS_COVER(ws_control, IndirectBranchDiverges, phase_q == READY && scanned && uop_q.opcode == OP_BRX && found != sets_q.ready)
`WS_COVER(ws_control, BsyncReleasedWithoutItsMembers, phase_q == RELEASE)
`WS_COVER(ws_control, YieldedThreadsResume, phase_q == CHOOSE && path_q == '0 && waiting == sets_q.yielded && waiting != '0)
`WS_COVER(ws_control, TwoGroupsAtWarpsync, phase_q == GROUP && scanned && unchecked_q != found)
`WS_COVER(ws_control, PathsMeetAtABarrier, phase_q == DECIDE && uop_q.opcode == OP_BAR && stored.at_bar != '0)
`WS_COVER(ws_control, WarpDeadlocks, finishing && state_q == WARP_STUCK && fault_q.fault == FAULT_NONE)
`WS_COVER(ws_barriers, EndingWarpOpensABarrier, complete && arrival_q.ended)
`WS_COVER(ws_barriers, CountedBarrierOpens, complete && arrival_q.bar.expected != '0)
`WS_COVER(ws_barriers, ArrivalWithoutWaiting, counts && !arrival_q.ended && !arrival_q.bar.waits)
`WS_COVER(ws_barriers, PartitionsArriveTogether, $countones(requests) > 1)
`WS_COVER(ws_cluster_barrier, LastToArrive, complete && announces && state.clustered)
`WS_COVER(ws_cluster_barrier, OpenedByABlockThatEnds, complete && hears && notice_i.leaves)

// ---- Blocks ----
`WS_COVER(ws_block_manager, AllSlotsInUse, used_q == '1)
`WS_COVER(ws_block_manager, WaitsForWarpSlots, phase_q == FIT && flushed_i && free_blocks != '0 && !fits)
`WS_COVER(ws_block_manager, ShapesShareTheSm, phase_q == SHAPE && used_q != '0 && compatible && shape != shape_q)
`WS_COVER(ws_block_manager, WaitsForTheSmToEmpty, phase_q == SHAPE && used_q != '0 && !compatible)
`WS_COVER(ws_block_manager, Fault, faulting)
`WS_COVER(ws_l1_handover, LinesHandedOverWithMissesInFlight, state_q == DRAIN && retired_i != mark_q)

// ---- Memory ----
`WS_COVER(ws_lsu_queue, Full, !uop_rdy_o.ready)
`WS_COVER(ws_lsu_queue, TwinLoad, push && plan.twins)
`WS_COVER(ws_coalescer, SharedBankConflict, advance && outer == '0 && !final_pass)
`WS_COVER(ws_coalescer, SharedAndGlobalInOneAccess, advance && group_i.job.kind != LSU_COPY && group_i.shared != '0 && group_i.outer != '0)
`WS_COVER(ws_coalescer, EveryLookupUsed, L1Lookups > 1 && advance && others[L1Lookups-1].mask != '0)
`WS_COVER(ws_l1, LoadBehindAFill, fire && cached && kind == LSU_LOAD && missing == '0 && filling)
`WS_COVER(ws_l1, SectorMissInAPresentLine, fire && installs && hit && missing != '0)
`WS_COVER(ws_l1, StoreInPlace, fire && in_place)
`WS_COVER(ws_l1, StoreOvertakesAFill, fire && cached && kind == LSU_STORE && filling)
`WS_COVER(ws_l1, AtomicEvicts, fire && evicts && kind == LSU_ATOMIC)
`WS_COVER(ws_l1, LineReplaced, fire && installs && !hit && (usable_q & empty) == '0)
`WS_COVER(ws_l1, SetWhollyInSharedMemory, fire && cached && kind == LSU_LOAD && usable_q == '0)
`WS_COVER(ws_l1, SomeLinesHitAndOthersStay, fire && along != '0 && staying != '0)
`WS_COVER(ws_l1, MissTableFull, pass_q.valid && is_outer && entries_i[EntryBits])
`WS_COVER(ws_l1, StoreQueueFull, pass_q.valid && writes_port && stores_full_i)
`WS_COVER(ws_l1, PassWaitsForTheSweep, pass_q.valid && sweeping)
`WS_COVER(ws_miss_table, AnswerOutOfOrder, arrives && head_valid && arrived != head_q && awaited_q[head_q] != '0)
`WS_COVER(ws_miss_table, FenceInvalidates, invalidate_o)
`WS_COVER(ws_banks, ReplayWaitsForAnAtomic, replay_i.valid && !free)
`WS_COVER(ws_banks, PeerGoesBeforeAReplay, visits && replay_i.valid)
`WS_COVER(ws_copy_groups, LandingWakesAWait, valid_i && wakes)
`WS_COVER(ws_lsu_results, EntryClosedEarly, write && open_q && !joins)
`WS_COVER(ws_lsu_results, NoRoom, !room_o && head_q != tail_q)
`WS_COVER(ws_read_cache, ClientsShareAnAnswer, answered && $countones(served_q) > 1)
`WS_COVER(ws_read_cache, AllFillsInFlight, filling_q == '1)
`WS_COVER(ws_memory_port, CodeGoesBeforeData, code_i.valid && data_i.valid)
`WS_COVER(ws_copy_unit, CommandsFull, offered && commands_full)
`WS_COVER(ws_copy_unit, TakesTurnsWithInstructions, made_q.valid && passing)
`WS_COVER(ws_peer_port, SendersCompete, $countones(senders) >= 2)
`WS_COVER(ws_peer_server, BlockIsGone, takes && !present_i)
