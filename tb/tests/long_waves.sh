#!/usr/bin/env bash
# The long checks of waveforms and of --rtl: make test-waves-long. They build toy twice more.
source tb/tests/waves.sh

a_late_mismatch_repeats_nothing() {
  plant_faults "$tmp/rtl"
  late 122 35000 shift --rtl "$tmp/rtl" --sms 2 --rtl-sms 1 --threads 2
  expect_err "disagree at cycle $(marker) in sm1." "sum = big >>"
  (($(marker) > 10000000)) || fail "the mismatch is at cycle $(marker)"
  nothing_was_repeated
  gtkwave_shows "$tmp"/o/mismatch-*.gtkw "$(marker)"
  expect_in "$tmp/values" "sm1.mismatch = 1"
}

# The copy has renamed a signal that lockstep compares.
a_copy_may_lack_probes() {
  local program
  cp -r rtl "$tmp/rtl"
  sed -i 's/\bjobs_q\b/waiting_q/g' "$tmp/rtl/exec/ws_tensor.sv"
  late 125 1 pass --rtl "$tmp/rtl"
  expect_err jobs_q "use --rtl with --engine rtl"
  for program in "$cases/orders.cu" tb/programs/core/{vector_add,reduce_tree}.cu; do
    expect_status 0 warpstep run --config toy --sms 2 --stalls 30 --rtl "$tmp/rtl" \
      --engine rtl "$program"
    expect_err "lacks some probes" "launches equal func's"
  done
}

check a_late_mismatch_repeats_nothing
check a_copy_may_lack_probes
