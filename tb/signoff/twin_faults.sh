# Faults that scripts/mutate.sh plants in both twins at once. Lockstep is blind to them, so func or an
# H100's results must catch them.
#
#   twin_fault DESCRIPTION
#   in_rtl FILE OLD NEW     OLD is in the file once; in NEW, FAULT is true while this fault is active
#   in_c FILE OLD NEW
# shellcheck shell=bash

# ---- Arithmetic. func shares it with the twin, so only an H100 can tell. ----

twin_fault "x - x is +0 even when rounding down"
in_rtl exec/ws_fma.sv "rounding(op.mods) == ROUND_RM" "rounding(op.mods) == ROUND_RM && !FAULT"
in_c arith/fma.c "mode == WS_ROUND_RM" "mode == WS_ROUND_RM && !FAULT"

twin_fault "of two f64 NaNs, a's wins over c's"
in_rtl exec/ws_fma.sv "c.kind == FP_NAN ? c : a" "c.kind == FP_NAN && !(FAULT && a_nan) ? c : a"
in_c arith/fma.c "if (c.kind == WS_FP_NAN)" "if (c.kind == WS_FP_NAN && !(FAULT && a.kind == WS_FP_NAN))"

twin_fault "min.NaN drops a NaN"
in_rtl exec/ws_fma.sv "mod_keepnan(op.mods)" "mod_keepnan(op.mods) && !FAULT"
in_c arith/fma.c "WS_MOD(mods, KEEPNAN)" "(WS_MOD(mods, KEEPNAN) && !FAULT)"

twin_fault "a funnel shift never clamps its count"
in_rtl exec/ws_int.sv "!mod_wrap(op.mods)" "!mod_wrap(op.mods) && !FAULT"
in_c arith/integer.c "WS_MOD(mods, WRAP)" "WS_MOD(mods, WRAP) || FAULT"

twin_fault "PRMT gives zero for a byte's sign"
in_rtl exec/ws_int.sv "chosen[7]" "chosen[7] && !FAULT"
in_c arith/integer.c "(byte >> 7) * 0xff" "(byte >> 7) * (FAULT ? 0 : 0xff)"

twin_fault "FLO of zero is zero"
in_rtl exec/ws_sfu.sv "word == '0 ? '1" "word == '0 && !FAULT ? '1"
in_c arith/integer.c "__builtin_clz(a)) : UINT32_MAX" "__builtin_clz(a)) : FAULT ? 0 : UINT32_MAX"

twin_fault "a NaN converts to 0 in every integer format"
in_rtl exec/ws_convert_pkg.sv "how.to < TO_U64 &&" "FAULT || how.to < TO_U64 &&"
in_c arith/convert.c "to->bits < 64 && from->fp != &ws_fp_f64" "FAULT || (to->bits < 64 && from->fp != &ws_fp_f64)"

twin_fault "the tensor core aligns its terms to one bit fewer"
in_rtl exec/ws_tensor_dot.sv "term.value[26:0] >> distance[4:0]" "term.value[26:0] >> distance[4:0] & ~27'(FAULT)"
in_c arith/mma.c "significand >> (distance < 31 ? distance : 31)" "significand >> (distance < 31 ? distance : 31) & (FAULT ? ~1U : ~0U)"

twin_fault "an atomic increment wraps one late"
in_rtl memory/ws_banks.sv "return less ? sum : '0" "return less || FAULT && old == b ? sum : '0"
in_c arith/atomic.c "old >= operand ? 0" "(FAULT ? old > operand : old >= operand) ? 0"

# ---- The pipeline and the memory system, of which func has nothing ----

twin_fault "the scoreboard forgets guards"
in_rtl partition/ws_scoreboard.sv "on.pd == instr.guard" "on.pd == instr.guard && !FAULT"
in_c partition/ws_scoreboard.c "predicates[instr->guard]" "(FAULT ? 0 : predicates[instr->guard])"

twin_fault "the scoreboard lets a write overtake another"
in_rtl partition/ws_scoreboard.sv "overlap(on.rd, instr.rd)" "overlap(on.rd, instr.rd) && !FAULT"
in_c partition/ws_scoreboard.c "writers_of(pending, instr->rd)" "writers_of(pending, FAULT ? instr->re : instr->rd)"

twin_fault "a source predicate is never negated"
in_rtl partition/ws_decode.sv "= insn.ps_not" "= insn.ps_not && !FAULT"
in_c partition/ws_decode.c "= insn->ps_not" "= insn->ps_not && !FAULT"

twin_fault "WARPSYNC does not wait"
in_rtl partition/ws_control.sv "(named_q & live & ~threads_q) != '0" "(named_q & live & ~threads_q) != '0 && !FAULT"
in_c partition/ws_control.c "m->named_q & live & ~m->threads_q" "(m->named_q & live & ~m->threads_q) && !FAULT"

twin_fault "a vote for uniformity wants all to be true"
in_rtl exec/ws_warp_unit.sv "all || !some" "all || !some && !FAULT"
in_c exec/ws_warp_unit.c "all || !some" "all || (!some && !FAULT)"

twin_fault "a block's barrier opens one warp early"
in_rtl sm/ws_barriers.sv "tally.warps >= (" "tally.warps + 6'(FAULT) >= ("
in_c sm/ws_barriers.c "tally->warps >= (" "tally->warps + FAULT >= ("

twin_fault "a block's last warp always has 32 threads"
in_rtl sm/ws_block_manager.sv "left_q >= 11'd32" "FAULT || left_q >= 11'd32"
in_c sm/ws_block_manager.c "m->left_q < WS_WARP_SIZE ?" "m->left_q < WS_WARP_SIZE && !FAULT ?"

twin_fault "a store that cannot write its line in place leaves it in L1"
in_rtl memory/ws_l1.sv "(writes_port || pass_q.job.bypass)" "(writes_port && !FAULT || pass_q.job.bypass)"
in_c memory/ws_l1.c "(writes_port(pass) || pass->job.bypass)" "((writes_port(pass) && !FAULT) || pass->job.bypass)"

twin_fault "a load does not wait for its line's fill"
in_rtl memory/ws_l1.sv "missing == '0 && !filling" "missing == '0 && (!filling || FAULT)"
in_c memory/ws_l1.c "missing || in_table(c, in, line.filled)" "missing || (in_table(c, in, line.filled) && !FAULT)"

twin_fault "a wait for asynchronous copies does not wait"
in_rtl memory/ws_copy_groups.sv "job_i.kind == LSU_WAIT" "job_i.kind == LSU_WAIT && !FAULT"
in_c memory/ws_copy_groups.h "job_i->kind == LSU_WAIT" "job_i->kind == LSU_WAIT && !FAULT"

twin_fault "all warps share one local memory"
in_rtl memory/ws_lsu_windows.sv "32'(warp) << shape.local_log2" "(FAULT ? '0 : 32'(warp)) << shape.local_log2"
in_c memory/ws_lsu_windows.c "x->warp << x->shape->local_log2" "(FAULT ? 0 : x->warp) << x->shape->local_log2"
