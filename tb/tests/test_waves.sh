#!/usr/bin/env bash
# --wave, and the waveform that a failure brings. Checks that need GTKWave, its fst2vcd and xvfb-run
# are left out where those are not installed.
source tb/tests/waves.sh

program=tb/programs/core/vector_add

# recorded_cycles F.fst: the first and the last in which the clock falls.
recorded_cycles() {
  fst2vcd "$1" | awk '/^#/ { t = substr($0, 2) } $0 == "0!" { last = int(t / 10); if (first == "") first = last }
                      END { print first, last }'
}

a_wave_changes_neither_output_nor_cycles() {
  expect_status 0 warpstep run --config toy --stats "$tmp/model.json" $program.cu
  expect_status 0 warpstep run --config toy --stats "$tmp/wave.json" --wave "$tmp/a b.fst" $program.cu
  expect_output $program.expected
  expect_equal cycles "$(json_number "$tmp/wave.json" cycles_compared)" \
    "$(json_number "$tmp/model.json" cycles)"
  (($(wc -c <"$tmp/a b.fst") > 100000)) || fail "the waveform is nearly empty"
  expect_equal "the order of the stages" \
    "$(grep -oE '^-partition\[0\]\.(fetch|decode|scheduler|collector|tensor|writeback)$' "$tmp/a b.gtkw" |
      cut -d. -f2 | uniq | xargs)" "fetch decode scheduler collector tensor writeback"
}

# values_of F.fst PATH: the signal's changes, a time and a value to the line.
values_of() {
  fst2vcd "$1" | awk -v wanted="$2" '
    $1 == "$scope" { scope[++depth] = $3 }
    $1 == "$upscope" { depth-- }
    $1 == "$var" { path = ""; for (i = 1; i <= depth; i++) path = path scope[i] "."
                   if (path $5 == wanted) code = $4 "" }
    /^#/ { time = substr($0, 2) }
    /^[01z]/ && substr($0, 2) == code { print time, substr($0, 1, 1) }
    /^[bs]/ && $2 "" == code { print time, substr($1, 2) }'
}

the_rtls_own_signals_line_up_with_the_probes() {
  late 0 2 pass --sms 2 --threads 2 --wave "$tmp/w.fst" --wave-cycles 300..2000 --wave-blocks decode
  values_of "$tmp/w.fst" 'sm1.u_sm.g_partition[0].u_partition.u_decode.decoded_q.valid' >"$tmp/own"
  values_of "$tmp/w.fst" 'sm1.cmodel.partition[0].decode.decoded_q.valid' | grep -v z >"$tmp/probe"
  (($(wc -l <"$tmp/own") > 20)) || fail "decode has hardly moved"
  diff "$tmp/own" "$tmp/probe"
}

gtkwave_shows_both_twins_at_the_cycle_limit() {
  local name="$tmp/it's \"<a> {b}\" \$(c)"
  late 124 20 pass --sms 2 --max-cycles 3000 --wave "$name.fst"
  expect_err "gtkwave '${name//\'/\'\\\'\'}.gtkw'"
  gtkwave_shows "$name.gtkw" 2999
  expect_in "$tmp/values" sm0.rtl.partition sm0.cmodel.partition "sm0.mismatch = 0" "kernel = "
}

a_fault_brings_its_own_waveform() {
  late 123 3 fault --sms 2 --engine "$1"
  expect_err "in which the access leaves the SM"
  expect_in "$tmp"/o/fault-*.txt "outside any allocation" "repeat: warpstep run"
  gtkwave_shows "$tmp"/o/fault-*.gtkw "$(marker)"
  head -n 12 "$tmp/values" >"$tmp/top"
  # shellcheck disable=SC2016
  expect_in "$tmp/top" "kernel = late" "sm1." "mem_req_o.instruction = STG" "mem_req_o.op = WRITE" \
    'x[1 << 20] = sum; // <b>"quoted" & {braced} $(text)</b>'
}

# The other SM works on: with the RTL, for more epochs than a history keeps.
a_deadlock_shows_where_progress_stopped() {
  late 124 "$2" stuck-early --sms 2 --engine "$1" --stats "$tmp/s.json"
  expect_err "block (1, 0, 0), warp 1 (sm 1, partition 0, w1): waiting for other warps at a barrier"
  (($(marker) < 3000 && $(json_number "$tmp/s.json" cycles) > $3)) || fail "marker $(marker)"
  gtkwave_shows "$tmp"/o/hang-*.gtkw "$(marker)"
  head -n 4 "$tmp/values" >"$tmp/top"
  expect_in "$tmp/top" "scheduler.issue_o.valid = 1"
  expect_equal "the last stall" \
    "$(values_of "$tmp"/o/hang-*.fst "sm1.${1/model/cmodel}.partition[0].warp[1].stall" | tail -n 2 | xargs |
      cut -d' ' -f2)" barrier
}

# Each limit lies beyond the second snapshot.
a_replay_equals_a_recording() {
  local options=(--sms 2 --stalls 20 --engine "$1" --max-cycles "$2")
  late 124 100000 pass "${options[@]}" --wave "$tmp/w.fst" --wave-probes --wave-sms 0 \
    --wave-cycles $(($2 - 401))..
  cmp "$tmp/w.fst" "$tmp"/o/hang-*.fst
}

# On lab, Verilator keeps lists on the heap, and they grow after the first snapshot.
a_replay_leaves_the_heap_sound() {
  MALLOC_PERTURB_=165 GLIBC_TUNABLES=glibc.malloc.tcache_count=0 \
    expect_status 124 warpstep run --config lab --engine "$1" --max-cycles 1500 --out "$tmp/o" \
    --wave "$tmp/w.fst" --wave-probes --wave-cycles 1099.. tb/programs/bench/sgemm.cu -- 64
  cmp "$tmp/w.fst" "$tmp"/o/hang-*.fst
}

# snapshot_of ITEM: what the shim is told of a module with this in it, of which there are two.
snapshot_of() {
  cat >"$tmp/top.sv" <<-END
	module part (input clk, input [7:0] n, output logic [7:0] a[64]);
	  /* verilator no_inline_module */
	  always @(posedge clk) for (int i = 0; i < n; i++) a[i] <= n;
	  $1
	endmodule
	module top (input clk, input [7:0] n, m, output logic [7:0] a[64], b[64]);
	  part one (clk, n, a), two (clk, m, b);
	endmodule
	END
  verilator --cc --quiet -Wno-lint -Mdir "$tmp/obj" "$tmp/top.sv"
  awk -f scripts/snapshot.awk "$tmp"/obj/Vtop_*.h >"$tmp/snapshot.h"
  rm -r "$tmp/obj"
}

# shellcheck disable=SC2016
state_on_the_heap_is_found() {
  snapshot_of ''
  expect_in "$tmp/snapshot.h" "STATE_IS_PLAIN 1"
  expect_equal queues "$(grep -c 'DO(TOP' "$tmp/snapshot.h")" 2
  for type in 'string s' 'string s[2]' 'int s[$]' 'int s[int]' 'struct { string t; } s'; do
    snapshot_of "$type; always @(posedge clk) \$display(\"%p\", s);"
    expect_in "$tmp/snapshot.h" "STATE_IS_PLAIN 0"
  done
}

a_late_fault_repeats_nothing() {
  late 123 35000 fault --sms 2 --threads 2
  (($(marker) > 10000000)) || fail "the fault is at cycle $(marker)"
  nothing_was_repeated
  expect_out cudaErrorIllegalAddress
  ! has_gtkwave || gtkwave_shows "$tmp"/o/fault-*.gtkw "$(marker)"
}

runs_at_the_same_time_keep_their_files() {
  for _ in 1 2 3; do
    warpstep run --config toy --out "$tmp/o" "$cases/late.cu" -- fault /dev/null <<<1 &>/dev/null &
  done
  wait
  expect_equal files "$(find "$tmp/o" -type f -size +0 | wc -l)" 9
  # A process may get the id of an earlier one.
  # shellcheck disable=SC2016
  expect_status 123 bash -c 'echo mine >"$0/fault-$$.txt"; exec warpstep run --config toy --out "$0" "$@"' \
    "$tmp/o" "$cases/late.cu" -- fault /dev/null <<<1
  expect_err "-2.gtkw"
  grep -qx mine "$tmp"/o/*.txt
  rm -r "$tmp/o"
  late 123 1 fault --no-replay
  expect_equal "without replay" "$(find "$tmp/o" -type f | sed 's/.*\.//')" txt
}

the_model_needs_no_verilator_and_records_what_is_chosen() {
  late 0 4 pass --engine model --sms 3 --stats "$tmp/s.json" --wave "$tmp/w.fst" --wave-kernel warm_up \
    --wave-sms 0,2 --wave-blocks 'collector, Lane_Units'
  local cycles
  cycles=$(grep -oE '"cycles": *[0-9]+' "$tmp/s.json" | sed -n '2s/.* //p')
  expect_equal "warm_up's cycles" "$(recorded_cycles "$tmp/w.fst")" "0 $((cycles - 1))"
  fst2vcd "$tmp/w.fst" >"$tmp/vcd"
  expect_equal scopes "$(grep -oE 'module (sm[0-9]|rtl|fetch|collector|lane_units) ' "$tmp/vcd" | cut -d' ' -f2 | xargs)" \
    "sm0 collector lane_units sm2 collector lane_units"
  expect_in "$tmp/vcd" 'sw0\040FFMA' 'sFP32' 's2.0,\0403.5'
  late 0 4 pass --engine model --wave "$tmp/w.fst" --wave-kernel late --wave-cycles ..$((cycles + 99))
  expect_equal "late's cycles" "$(recorded_cycles "$tmp/w.fst")" "$cycles $((cycles + 99))"
}

bad_choices_are_named() {
  late 125 1 pass --engine model --wave "$tmp/w.fst" --wave-blocks decode,fech
  expect_err "no block fech" ", fetch,"
  late 125 1 pass --wave "$tmp/w.fst" --wave-cycles 9..3
  expect_err "--wave-cycles 9..3"
  late 125 1 pass --wave "$tmp/w.fst" --wave-sms 1
  expect_err "--wave-sms names SM 1"
  late 125 1 pass --wave-kernel late
  expect_err "add --wave"
  late 125 1 pass --out /dev/null/below
  expect_err "not a directory"
  [[ -z $(find "$tmp" -name 'w.*') ]]
  late 125 1 pass --wave "$tmp/w.vcd"
  expect_err "the waveform is FST"
  echo older >"$tmp/w.fst"
  late 125 1 pass --engine model --wave "$tmp/w.fst" --wave-kernel lat
  expect_err "no kernel lat; did you mean late?"
  late 0 1 pass --engine model --wave "$tmp/w.fst" --wave-cycles 99999999..
  expect_err "no waveform was written"
  expect_in "$tmp/w.fst" older
}

a_wave_ends_at_its_limit() {
  late 0 600 pass --engine model --wave "$tmp/w.fst" --trace-limit 1
  expect_out cudaSuccess
  local size end
  size=$(wc -c <"$tmp/w.fst") end=$(sed -n 's/.*ends at cycle \([0-9]*\).*--trace-limit.*/\1/p' "$tmp/err")
  ((size > 800000 && size <= 1 << 20)) || fail "it has $size bytes"
  ! has_gtkwave || expect_equal "its cycles" "$(recorded_cycles "$tmp/w.fst")" "0 $end"
}

# A limit on the size of files stands in for the disk.
a_full_disk_keeps_the_old_files() {
  late 0 1 pass
  echo old | tee "$tmp/w.fst" >"$tmp/w.gtkw"
  ulimit -f 100
  late 125 "$1" pass --engine model --wave "$tmp/w.fst"
  expect_err "cannot write the waveform $tmp/w.fst: File too large"
  expect_equal "what is left" "$(cat "$tmp"/w.*)" $'old\nold'
}

a_signal_leaves_readable_files() {
  local pid status=0
  set -m # or a job in the background would ignore SIGINT
  warpstep run --config toy --engine "$2" --wave "$tmp/w.fst" --stats "$tmp/s.json" "$cases/late.cu" -- \
    pass "$tmp/log" <<<1000000000 >"$tmp/out" 2>"$tmp/err" &
  pid=$!
  until [[ -n $(find "$tmp" -name 'w.fst.*.part' -size +0) ]]; do kill -0 $pid && sleep 0.1; done
  sleep 1
  kill -"$1" $pid
  wait $pid || status=$?
  expect_equal status $status $((128 + $(kill -l "$1")))
  expect_equal cycles "$(recorded_cycles "$tmp/w.fst")" "0 $(($(json_number "$tmp/s.json" cycles) - 1))"
  [[ -s $tmp/w.gtkw ]]
  expect_in "$tmp/s.json" "\"status\": $status," '"cut_short": true'
  expect_status 0 warpstep compare "$tmp/s.json" "$tmp/s.json"
  expect_out "a launch did not finish"
}

# MOST_CYCLES OPTION...
a_slow_run_heeds_a_signal() {
  local pid status=0
  warpstep run --wave "$tmp/w.fst" --wave-probes --stats "$tmp/s.json" "${@:2}" \
    tb/programs/bench/sgemm.cu -- 1024 >"$tmp/out" 2>"$tmp/err" &
  pid=$!
  until [[ -n $(find "$tmp" -name 'w.fst.*.part') ]]; do kill -0 $pid && sleep 0.1; done
  sleep 1
  kill -TERM $pid
  wait $pid || status=$?
  expect_equal status $status 143
  expect_err "stopped by a signal"
  (($(json_number "$tmp/s.json" cycles) <= $1)) || fail "it ran on for too long"
  [[ -s $tmp/w.gtkw && -z $(find "$tmp" -name '*.part') ]]
}

a_second_failure_keeps_the_firsts_marker() {
  expect_status 123 warpstep run --engine model --out "$tmp/o" --wave "$tmp/w.fst" "$cases/twice.cu"
  grep -o 'look:.*' "$tmp/err" >"$tmp/looks"
  expect_equal "the layouts" "$(grep -oE '/(w\.|fault-)' "$tmp/looks" | xargs)" "/w. /fault-"
  ! has_gtkwave || gtkwave_shows "$tmp/w.gtkw" "$(marker | sed -n 1p)"
}

check a_wave_changes_neither_output_nor_cycles
check a_replay_equals_a_recording model 1500000
check a_replay_equals_a_recording lockstep 70000
check a_replay_leaves_the_heap_sound rtl
check a_replay_leaves_the_heap_sound lockstep
check state_on_the_heap_is_found
check a_late_fault_repeats_nothing
check runs_at_the_same_time_keep_their_files
check a_slow_run_heeds_a_signal 16383 --engine model --config hopper --sms 18
check a_slow_run_heeds_a_signal 0 --engine lockstep --sms 64 --wave-sms 0
check a_slow_run_heeds_a_signal 256 --engine model --check
check a_second_failure_keeps_the_firsts_marker
check bad_choices_are_named
check a_wave_ends_at_its_limit
check a_full_disk_keeps_the_old_files 30
check a_full_disk_keeps_the_old_files 100000000
if has_gtkwave; then
  check the_rtls_own_signals_line_up_with_the_probes
  check gtkwave_shows_both_twins_at_the_cycle_limit
  check a_fault_brings_its_own_waveform model
  check a_fault_brings_its_own_waveform rtl
  check a_deadlock_shows_where_progress_stopped model 100 40000
  check a_deadlock_shows_where_progress_stopped rtl 500 170000
  check the_model_needs_no_verilator_and_records_what_is_chosen
  check a_signal_leaves_readable_files INT model
  check a_signal_leaves_readable_files TERM lockstep
fi
