#!/usr/bin/env bash
# Host threads change nothing that a run shows.
source tb/tests/chip.sh

# shown STATUS FILE ARGUMENT OPTION...: all that a run prints and counts, less its times.
shown() {
  expect_status "$1" warpstep run --stats "$tmp/stats.json" --out "$tmp" "${@:4}" "$(built "$2")" -- "$3"
  cat "$tmp/out"
  sed '/look:\|repeat:\|saved:\|simulated in/d' "$tmp/err"
  grep -v _seconds "$tmp/stats.json"
}

is_the_same_on_any_threads() {
  local threads
  shown "$@" >"$tmp/alone"
  expect_in "$tmp/alone" '"counters"'
  for threads in 2 300; do
    shown "$@" --threads $threads >"$tmp/shared"
    diff "$tmp/alone" "$tmp/shared"
  done
}

check is_the_same_on_any_threads 0 tb/programs/bench/triad.cu 50000 --config hopper --sms 20 --cold
check is_the_same_on_any_threads 0 tb/tests/chip/litmus.cu '' --sms 4 --stalls 30
check is_the_same_on_any_threads 0 tb/programs/cluster/dsmem_forms.cu '' --sms 4 --stalls 20
check is_the_same_on_any_threads 0 tb/tests/chip/streams.cu kernels_share_an_sm --sms 2
check is_the_same_on_any_threads 123 tb/tests/chip/streams.cu a_fault_ends_every_stream --sms 3
check is_the_same_on_any_threads 124 tb/programs/bench/triad.cu 50000 --sms 7 --max-cycles 777
check is_the_same_on_any_threads 0 tb/programs/bench/triad.cu 2000 --config toy --sms 4 --rtl-sms 0-2
