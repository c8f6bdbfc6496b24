#!/usr/bin/env bash
# `warpstep debug`. The values are worked out from steps.cu with a factor of 5.
# shellcheck disable=SC2016 # $r4 and the like are the debugger's
source tb/tests/lib.sh

program=tb/tests/debug/steps.cu
line_of() { grep -nF -m1 "$1" "$program" | cut -d: -f1; }
store=$(line_of 'data[i] = sum') read=$(line_of 'int sum = tile')

# debug STATUS 'COMMAND; ...' [WORD...]: leaves the transcript in $tmp/err, with single spaces.
debug() {
  tr ';' '\n' <<<"$2" >"$tmp/commands"
  expect_status "$1" warpstep debug --out "$tmp" -x "$tmp/commands" "$program" "${@:3}" <<<5
  sed -i 's/  */ /g' "$tmp/err"
}

stops() { grep '^\[cycle' "$tmp/err"; }

the_program_runs_once_and_as_it_would() {
  warpstep run --quiet --sms 2 --stats "$tmp/run.json" "$program" <<<5 >"$tmp/expected"
  debug 0 "break $store; run; continue 3; rc; rc; rc; rc; rc; delete; finish; rcy 200; continue" \
    --sms 2 --threads 2 --stats "$tmp/debug.json"
  expect_output "$tmp/expected"
  expect_out "factor 5" "total 33017"
  expect_err "The history starts here" "Kernel scale has ended" "The program has ended"
  expect_equal cycles "$(json_number "$tmp/debug.json" cycles)" "$(json_number "$tmp/run.json" cycles)"
}

every_kind_of_breakpoint_stops() {
  debug 0 'break scale; break cycle 300; tbreak *0x20; continue; p $pc; c; p $pc; c; p $cycle; c
           info breakpoints; delete; break steps.cu:'"$store"' if blockIdx.x == 3 && threadIdx.x == 41
           continue; info divergence; warp 0; thread 33; sm 0; block 2; quit' --sms 2
  expect_err '$pc = 0' '$pc = 32' '$cycle = 300' "1 break scale (hits: 2)" \
    "lane 9: scale, block (3,0,0), thread (41,0,0)]" "ready #...#...#...#...#...#...#...#... 0x11111111" \
    "lane 1: scale, block (1,0,0), thread (33,0,0)]"
  [[ $(stops | tail -n 1) == *"sm 0, "*"block (2,0,0)"* ]] || fail "$(stops)"
}

every_warp_stops_once_each_way() {
  debug 0 "break $read; run$(printf '; c%.0s' {1..7}); cycle 1$(printf '; rc%.0s' {1..8}); quit" --sms 2
  expect_equal warps "$(stops | head -n 8 | cut -d, -f2- | sort -u | wc -l)" 8
  expect_equal stops "$(stops | head -n 8)" "$(stops | tail -n 8 | tac)"
}

registers_at_stops() { grep -E '^(=>|[rp][0-9])' "$tmp/err" | sed 's/ (.*//'; }

# They are in program order, so they depend neither on the timing nor on the direction.
registers_do_not_depend_on_the_pipeline() {
  local start='tbreak *0 if blockIdx.x == 0 && threadIdx.x == 3; run' forwards backwards
  forwards=$(printf '; stepi; info registers%.0s' {1..36})
  backwards=$(printf '; reverse-stepi; info registers%.0s' {1..36})
  # The compiler schedules for the configuration, so the code is fixed first.
  warpstep asm "$program" -o "$tmp/steps.wsm"
  local program=$tmp/steps.wsm launch=(--kernel scale --block 64 --arg 'i32[64]=iota' --arg i32=5)
  debug 0 "$start$forwards; quit" "${launch[@]}"
  registers_at_stops | sed 1d >"$tmp/expected"
  expect_in "$tmp/expected" " 175 " " 4759 " # data[35] * 5, and that after three rounds
  debug 0 "$start$forwards; quit" "${launch[@]}" --set lanes=4 --set port_latency=40
  registers_at_stops | sed 1d | diff "$tmp/expected" -
  debug 0 "$start; stepi 37$backwards; quit" "${launch[@]}"
  registers_at_stops | sed 1,2d | tac --before --regex --separator='^=>' | diff "$tmp/expected" -
}

# Forwards, the copy of an SM has run from cycle 0 on its inputs alone. Backwards, it comes from a
# late snapshot of the real one.
a_copy_keeps_step_with_the_device() {
  local program=tb/programs/bench/sgemm.cu
  local look='sm 1; warp 5; info warps; info registers; info collector; x/64w $shared'
  debug 0 "goto 20000; $look; goto 26000; goto 20000; $look; quit" --sms 2 --stalls 30
  sed -n '/(warpstep) warp 5/,/shared+0x00e0/p' "$tmp/err" >"$tmp/looks"
  expect_equal looks "$(grep -c '^.cycle 20000, sm 1, warp 5' "$tmp/looks")" 2
  split -n 2 "$tmp/looks" "$tmp/look-"
  diff "$tmp/look-aa" "$tmp/look-ab"
}

memory_is_as_it_was() {
  debug 0 'watch total; watch ((int *)$arg0)[70]; continue; x/2dw $arg0+280; continue; rc; rc
           print $arg0[70]; print total; delete; goto 150; block 1; watch ((int *)$shared)[6]
           continue; rcy; p ((int *)$shared)[6]; quit'
  # Thread 70 takes 102 * 5 from its neighbour, and then runs two rounds.
  expect_err "Old value = 70" "New value = 4597" "Written by block (1,0,0) thread (6,0,0)" \
    "Old value = 4597" '$arg0[70] = 70' "total = 0" "New value = 350" '((int *)$shared)[6] = 0' \
    "steps.cu:$store data[i] = sum"
}

# KERNEL VALUE WRITER INSTRUCTION
a_shared_watch_finds_its_writer() {
  local program=tb/tests/debug/writers.cu
  debug 0 "break $1 if blockIdx.x == 3; run; delete; watch ((int *)\$shared)[8]; continue; quit" \
    --config hopper --sms 4 -- "$1"
  expect_err "New value = $2" "block $3"
  grep -A2 "which dispatched" "$tmp/err" >"$tmp/writer"
  expect_in "$tmp/writer" " $4"
}

the_hardware_is_shown() {
  debug 0 "break $store; run; delete; rsi; si; cycle 2; info collector; info banks; goto 250
           info scoreboard; info warps; list scale; disassemble; quit" --set banks=1
  expect_err "is being read from bank 0" "waits for bank 0" "conflict: entry" "in flight" \
    "(waits for r" "__shared__ int tile[64];" "STG [r"
}

expressions_are_c() {
  debug 0 'stepi; p 7 - 2 * 3 << 2; p/x -1 & 0xff; p 1.5f * 3; p/f (int)0x40490fdb; p (char)200
           p 0 && 1 / 0; p -7 / 2; p threadIdx.x * blockDim.x; p $arg1; p &((short *)16)[2]; quit'
  expect_err "<< 2 = 4" "= 0xff" "* 3 = 4.5" "= 3.1415927" "= -56" "/ 0 = 0" "/ 2 = -3" \
    "[24] 1536 1600" '$arg1 = 5' "[2] = 20"
}

calls_and_overlapping_launches() {
  local program=tb/tests/debug/calls.cu
  debug 0 'tbreak fibonacci; run; finish; info kernels; finish; print *(float *)weights@4
           watch ((float *)$arg0)[6]; continue; reverse-continue; goto 0; where' --config toy
  expect_err "Temporary breakpoint 1, fibonacci" "weigh<3><<<" "weigh<7><<<" "Kernel weigh<3> has ended" \
    "1.5 2 3 4" "New value = 24" "Old value = 24" "[cycle 0,"
  grep -A2 -m1 "(warpstep) finish" "$tmp/err" | grep -qE "calls.cu:(9|10) " || fail "not in the kernel"
}

a_fault_stops_at_its_instruction() {
  debug 123 'continue; p $rd0 - $arg0; stepi 99; continue' -- stray
  expect_err "Stopped: kernel stray faulted" "thread (37,0,0)]" "144 1200 152" "its last cycle"
  expect_out "total 0"
  debug 123 'continue; reverse-cycle 20; continue; p $rd0 - $arg0' -- stray
  expect_equal stops "$(grep -c 'Stopped: kernel stray faulted' "$tmp/err")" 2
  expect_err "144 1200 152"
}

quitting_leaves_counters_and_the_commands() {
  debug 0 'cycle 500; quit' --stats "$tmp/s.json" -- spin
  (($(json_number "$tmp/s.json" warp_instructions) > 0))
  expect_in "$tmp/s.json" '"cut_short": true'
  debug 125 quit --stats "$tmp/commands"
  expect_err "is an input"
  expect_in "$tmp/commands" quit
}

a_hang_stops_and_the_history_is_bounded() {
  debug 125 'continue; info history; goto 60001; rsi; goto 1000' --max-cycles 70000 --history 10000 -- spin
  expect_err "Stopped: kernel spin is still running" "[cycle 70000," "[cycle 60001," \
    "--history keeps more" "commands:5: the history starts at cycle"
}

gdbs_other_habits_work() {
  debug 125 "break $read; break $store; clear $read; run; info locals; info line; clear $read"
  expect_err "Deleted breakpoint 1" "Breakpoint 2, steps.cu:$store" "r0 0x" "no breakpoint at steps.cu:$read"
  expect_equal "the place, twice" "$(stops | uniq -d | wc -l)" 1
}

a_file_of_commands_may_come_from_windows() {
  printf '\xef\xbb\xbf# a comment\r\n\r\n\tBREAK\t%d \r\nrun\r\nprint nothing\r\n' "$read" >"$tmp/my file"
  expect_status 125 warpstep debug -x "$tmp/my file" "$program" <<<5
  expect_err "Breakpoint 1, steps.cu:$read" "my file:5: \"nothing\" is unknown"
  printf 'run\ncontineu\n' >"$tmp/typo"
  expect_status 125 warpstep debug -x "$tmp/typo" "$program" <<<5
  expect_err "typo:2: " "did you mean continue"
  expect_output /dev/null
  expect_status 125 warpstep debug "$program" <<<5
  expect_err "-x FILE"
  expect_status 125 warpstep debug --engine func -ex run "$program"
  expect_err "use model or lockstep"
}

type_at_the_terminal() {
  await "$tmp/screen" "(warpstep) " && printf 'cycle 5\n\nnonsense\ncontinue\n'
  await "$tmp/screen" "no \"nonsense\"" && sleep 1 && printf '\003'
  await "$tmp/screen" Interrupted && printf 'quit\n'
}

a_launch_on_func_is_passed_over() {
  debug 0 'break scale; run; print $arg1; print $arg0[70]' --timed 2
  expect_err '$arg1 = 1' '$arg0[70] = 4597'
  expect_out "total 33017"
}

a_terminal_repeats_and_interrupts() {
  type_at_the_terminal | SHELL=$BASH script -qfec "echo 5 | warpstep debug $program -- spin" "$tmp/screen" >/dev/null
  expect_in "$tmp/screen" "factor 5" "[cycle 5," "[cycle 10," Interrupted "lane 0: spin"
}

check the_program_runs_once_and_as_it_would
check every_kind_of_breakpoint_stops
check every_warp_stops_once_each_way
check registers_do_not_depend_on_the_pipeline
check a_copy_keeps_step_with_the_device
check memory_is_as_it_was
check a_shared_watch_finds_its_writer copy 108 "(3,0,0) thread (2,0,0)" LDGSTS
check a_shared_watch_finds_its_writer bulk 108 "(3,0,0) thread (5,0,0)" BULK
check a_shared_watch_finds_its_writer neighbour 12 "(2,0,0) thread (8,0,0)" ST
check the_hardware_is_shown
check expressions_are_c
check calls_and_overlapping_launches
check a_fault_stops_at_its_instruction
check quitting_leaves_counters_and_the_commands
check a_hang_stops_and_the_history_is_bounded
check gdbs_other_habits_work
check a_file_of_commands_may_come_from_windows
check a_launch_on_func_is_passed_over
check a_terminal_repeats_and_interrupts
