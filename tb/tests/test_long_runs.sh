#!/usr/bin/env bash
# Progress, the note on a long launch, and the ways out: --sample, --func and --timed.
source tb/tests/lib.sh

crowd=tb/tests/long_runs/crowd.cu sgemm=tb/programs/bench/sgemm.cu
totals="count 384000, wide 5dc000005dc00, guarded 6000, chain 5dc000005dc, clusters 6000, synced 8"

# values KEY: in $tmp/stats.json, that of the whole run, if it has one, and then of each launch.
values() { grep -oE "\"$1\": [a-z0-9]+" "$tmp/stats.json" | cut -d' ' -f2 | paste -sd' '; }

blocks_that_need_each_other() {
  expect_status 0 warpstep run "$@" $crowd
  expect_out "$totals"
}

chosen_launches_run_on_func() {
  expect_status 0 warpstep run --timed 5 --stats "$tmp/stats.json" $crowd
  expect_equal estimates "$(values estimated)" "true true true true true false"
  expect_equal "timed blocks" "$(values timed_blocks)" "0 0 0 0 8"
  expect_err "cycles (an estimate)" "4 launches ran on func"
  expect_status 0 warpstep run --func pairs,1-2,3 --stats "$tmp/stats.json" $crowd
  expect_equal "timed blocks" "$(values timed_blocks)" "0 0 0 0 8"
}

a_sample_is_close_to_the_whole() {
  local whole sample threads
  expect_status 0 warpstep run --stats "$tmp/stats.json" $sgemm -- 256
  read -ra whole <<<"$(values cycles) $(values warp_instructions)"
  expect_equal estimates "$(values estimated)" "false false"
  for threads in 1 3; do
    expect_status 0 warpstep run --sample --threads $threads --stats "$tmp/stats.json" $sgemm -- 256
    expect_output ${sgemm%.cu}.256.expected
    expect_err "cycles (an estimate)" "of the 16 blocks of 1 launch were timed"
    expect_equal estimates "$(values estimated)" "true true"
    expect_equal instructions "$(values warp_instructions)" "${whole[*]:2}"
    sample[threads]=$(json_number "$tmp/stats.json" cycles)
  done
  expect_equal "cycles on 1 and 3 threads" "${sample[1]}" "${sample[3]}"
  (((sample[1] - whole[0]) ** 2 * 400 < whole[0] ** 2)) || fail "${sample[1]} is far from ${whole[0]}"
}

every_output_labels_the_estimate() {
  expect_status 0 warpstep run --sample --report "$tmp/r.html" --perfetto "$tmp/p.json" \
    --stats "$tmp/stats.json" tb/tests/long_runs/mandelbrot.cu
  expect_err "the estimate is rough"
  expect_in "$tmp/r.html" "an estimated " "Only a sample"
  expect_in "$tmp/p.json" '"estimated":true'
  expect_status 0 warpstep compare "$tmp/stats.json" "$tmp/stats.json"
  expect_out "~$(json_number "$tmp/stats.json" cycles)"
}

a_small_launch_is_timed_whole() {
  expect_status 0 warpstep run --stats "$tmp/whole.json" $sgemm
  expect_status 0 warpstep run --sample --stats "$tmp/stats.json" $sgemm
  expect_err "each was timed whole"
  diff <(grep -v _seconds "$tmp/whole.json") <(grep -v _seconds "$tmp/stats.json")
}

failures_on_func_are_reported() {
  expect_status 123 warpstep run --sample $crowd -- fault
  expect_err "kernel late faulted" "block (5998, 0, 0)"
  expect_status 124 warpstep run --sample --max-cycles 3000000 $crowd -- spin
  expect_err "cycle limit" "block (5998, 0, 0)"
  expect_status 124 warpstep run --func 1- --max-cycles 10 tb/programs/core/saxpy.cu
}

mistakes_are_named() {
  expect_status 125 warpstep run --func 0-2 $crowd
  expect_err "numbers from 1"
  expect_status 125 warpstep run --timed piars $crowd
  expect_err "did you mean pairs"
  expect_status 125 warpstep run --engine func --sample $crowd
  expect_err "times nothing"
  expect_status 0 warpstep run --func 2- $sgemm
  expect_err "--func 2- chose none of the 1 launches"
}

a_pipe_gets_one_note() {
  warpstep run $sgemm -- 2048 2>"$tmp/err" &
  await "$tmp/err" "--func 1 runs" || true
  sleep 1
  kill $!
  wait $! || true
  expect_err "launch 1, sgemm, will take" "--sample times"
  expect_equal notes "$(grep -c 'will take' "$tmp/err")" 1
  expect_equal "control characters" "$(tr -cd '\r\033' <"$tmp/err")" ""
}

a_terminal_gets_a_line() {
  { await "$tmp/screen" "of 1024 blocks" && printf '\003'; } |
    SHELL=$BASH TERM=xterm script -qfc "warpstep run $sgemm -- 2048" "$tmp/screen" >/dev/null
  expect_in "$tmp/screen" "launch 1, sgemm: " $'\033[Kwarpstep: stopped by a signal'
}

check blocks_that_need_each_other --func 1- --threads 1
check blocks_that_need_each_other --func 1- --threads 5
check blocks_that_need_each_other --sample --sms 3
check chosen_launches_run_on_func
check a_sample_is_close_to_the_whole
check every_output_labels_the_estimate
check a_small_launch_is_timed_whole
check failures_on_func_are_reported
check mistakes_are_named
check a_pipe_gets_one_note
check a_terminal_gets_a_line
