#!/usr/bin/env bash
# `warpstep fuzz`: a share of the seeds that `make fuzz` and `make fuzz-cuda` run, and what it does
# with a failure.
source tb/tests/lib.sh

# passes COUNT OPTIONS...
passes() {
  expect_status 0 warpstep fuzz --out "$tmp" --stats "$tmp/stats.json" "${@:2}"
  expect_out "$1 passed, 0 failed"
  expect_equal programs "$(json_number "$tmp/stats.json" programs)" "$1"
}

passes_in_lockstep() {
  passes "$@"
  local cycles
  cycles=$(json_number "$tmp/stats.json" cycles)
  expect_equal "cycles compared" "$(json_number "$tmp/stats.json" cycles_compared)" "$cycles"
  ((cycles > $1 * 1000))
}

a_seed_runs_alike_alone_and_after_others() {
  local seeds cycles=()
  for seeds in 64..65 64 65; do
    expect_status 0 warpstep fuzz --engine model --seeds $seeds --stalls 30 --stats "$tmp/stats.json"
    cycles+=("$(json_number "$tmp/stats.json" cycles)")
  done
  expect_equal cycles "${cycles[0]}" $((cycles[1] + cycles[2]))
}

# The planted fault flips a bit of an FFMA's operand in the C model.
# a_fault_is_shrunk_and_repeats ENGINE MOST_INSTRUCTIONS REPORT
a_fault_is_shrunk_and_repeats() {
  local files repeat
  expect_status 122 build/tests/warpstep-planted fuzz --engine "$1" --seeds 0..31 --length 500 \
    --out "$tmp/a folder"
  expect_err "$3"
  expect_out "1 failed"
  files=("$tmp/a folder"/*.wsa)
  expect_in "${files[0]}" FFMA
  (($(grep -c '^ */\*' "${files[0]}") <= $2)) || fail "it is still long:" "$(cat "${files[0]}")"

  grep '^error:' "$tmp/err" >"$tmp/first"
  repeat=$(sed -n 's/^  repeat: warpstep //p' "$tmp/err")
  [[ $repeat == *--program* ]]
  eval "expect_status 122 build/tests/warpstep-planted $repeat"
  expect_err "$(<"$tmp/first")"
  eval "expect_status 0 warpstep $repeat"
}

it_can_go_on_after_a_failure() {
  expect_status 122 build/tests/warpstep-planted fuzz --engine model --seeds 0..15 --chained \
    --keep-going --out "$tmp" --stats "$tmp/stats.json"
  expect_equal programs "$(json_number "$tmp/stats.json" programs)" 16
  (($(json_number "$tmp/stats.json" failures) > 1))
}

a_hang_is_a_failure() {
  expect_status 124 warpstep fuzz --engine model --seeds 1 --max-cycles 500 --no-shrink --out "$tmp"
  expect_err "still running after 500 cycles" "repeat: warpstep fuzz --seeds 1 "
}

# A macro that only the device's side has makes the two differ.
a_wrong_cuda_result_is_found() {
  echo '#ifdef __CUDA_ARCH__
#define __popcll(a) (__popcll(a) + 1)
#endif' >"$tmp/wrong.h"
  NVCC_APPEND_FLAGS="-include $tmp/wrong.h" expect_status 122 warpstep fuzz --cuda --seeds 0..1 --out "$tmp"
  expect_err "on the host" "repeat: warpstep run"
  eval "expect_status 0 $(sed -n 's/^  repeat: //p' "$tmp/err")"
}

is_refused() {
  expect_status 125 warpstep fuzz "${@:2}"
  expect_err "$1"
}

check passes_in_lockstep 8 --seeds 0..7
check passes_in_lockstep 4 --seeds 32..35 --chained --sms 2
check passes_in_lockstep 4 --seeds 0..3 --config toy
check passes_in_lockstep 6 --seeds 0..5 --config tb/tests/other_options.cfg
check passes 16 --seeds 0..15 --engine model --config hopper
check passes 192 --seeds 0..191 --engine model --config random --length 1000
check passes 8 --seeds 656..663 --cuda # nvcc makes a min of zeros in 659
check a_seed_runs_alike_alone_and_after_others
check a_fault_is_shrunk_and_repeats lockstep 5 "RTL and C model disagree"
check a_fault_is_shrunk_and_repeats model 40 "the output differs from func's"
check it_can_go_on_after_a_failure
check a_hang_is_a_failure
check a_wrong_cuda_result_is_found
check is_refused "say which seeds" --config toy
check is_refused "rising range" --seeds 9..1
check is_refused "rising range" --seeds 1 --config random:x
check is_refused "func is what" --seeds 1 --engine func
check is_refused "goes with one seed" --seeds 1..2 --program x.wsa
check is_refused "no setting 'lane'" --seeds 1 --config random --set lane=2
check is_refused "unexpected --check" --seeds 1 --check
