#!/usr/bin/env bash
# The chip as programs see it: scaling, bandwidth, memory order, streams and mixed engines.
source tb/tests/chip.sh

streams() { measure tb/tests/chip/streams.cu "$@"; }

a_camping_stride_is_slow_only_without_the_hash() {
  local hash spread camping
  for hash in on off; do
    measure sim/examples/camping.cu '' --sms 8 --cold --set address_hash=$hash
    cat "$tmp/out"
    read -r spread camping <<<"$(cut -d ' ' -f 3 "$tmp/out" | xargs)"
    if [[ $hash == on ]]; then
      ((camping * 10 <= spread * 12)) || fail "the stride camps with the hash on"
    else
      ((camping >= spread * 4)) || fail "the stride does not camp with the hash off"
    fi
  done
}

cold_empties_l2() {
  measure tb/programs/bench/triad.cu 4096
  expect_equal "bytes from DRAM, after a copy" "$(measured dram__bytes_read)" 0
  measure tb/programs/bench/triad.cu 4096 --cold
  (($(measured dram__bytes_read) >= 8 * 4096)) || fail "L2 kept the inputs"
  expect_equal "writes" "$(measured lts__t_sectors_op_write)" $((4 * 4096 / 32))
}

kernels_share_an_sm_and_keep_their_output_apart() {
  streams kernels_share_an_sm "$@"
  expect_equal "the output" "$(xargs -n 4 <"$tmp/out" | sort -n | xargs)" \
    "5 before 5 after 40 before 40 after"
  expect_equal "overlapped launches" "$(grep -c '"overlapped": true' "$tmp/stats.json")" 2
}

overlapping_kernels_lose_no_counts() {
  local on_func
  measure tb/programs/memory/streams_events.cu '' --engine func
  on_func=$(measured warp_instructions)
  measure tb/programs/memory/streams_events.cu '' --sms 2 --set copy_latency=1
  expect_in "$tmp/stats.json" '"overlapped": true'
  expect_equal "warp instructions" "$(measured warp_instructions)" "$on_func"
}

a_fault_is_laid_to_its_own_kernel() {
  expect_status 123 warpstep run "$(built tb/tests/chip/streams.cu)" -- a_fault_ends_every_stream
  expect_err "kernel stray faulted" "p[-4096] = 1"
  expect_out recovered
}

# In this program SMs sleep and wake again, which those with RTL never do.
any_mix_of_engines_takes_the_same_cycles() {
  local program=tb/programs/memory/bfs_csr.cu cycles mix
  measure $program '' --config toy --sms 4 --stalls 20
  cycles=$(measured cycles)
  grep counters "$tmp/stats.json" >"$tmp/counters"
  for mix in "--rtl-sms 1" "--rtl-sms 0,2-3" "--engine rtl --rtl-sms 0-1"; do
    # shellcheck disable=SC2086
    measure $program '' --config toy --sms 4 --stalls 20 $mix
    expect_output "${program%.cu}.expected"
    expect_equal "cycles with $mix" "$(measured cycles)" "$cycles"
    grep counters "$tmp/stats.json" | diff "$tmp/counters" -
    [[ $mix == --engine* ]] || expect_equal "cycles compared" "$(measured cycles_compared)" "$cycles"
  done
}

a_bad_mix_is_refused() {
  local program list
  program=$(built tb/programs/bench/triad.cu)
  for list in x 3-1 '1,' 1-2-3 192 -1; do
    expect_status 125 warpstep run --rtl-sms "$list" "$program"
    expect_err "--rtl-sms $list: give numbers from 0 to 191"
  done
  expect_status 125 warpstep run --sms 4 --rtl-sms 1,4 "$program"
  expect_err "names SM 4, but with --sms 4 they are numbered 0 to 3"
  expect_status 125 warpstep run --engine model --rtl-sms 0 "$program"
  expect_err "needs --engine lockstep or rtl"
}

for name in simt/histogram simt/spin_lock memory/streams_events core/reduce_tree; do
  check any_number_of_sms_gives_the_same_output $name
done
check fences_forbid_what_the_fabric_reorders model 1 30
check fences_forbid_what_the_fabric_reorders model 2 50 --config hopper --set sms_per_gpc=1 --set l2_latency=20
check sgemm_is_14_times_as_fast_on_16_sms 512
check triad_levels_off_near_the_dram_bandwidth 400000 "12 18"
check a_camping_stride_is_slow_only_without_the_hash
check cold_empties_l2
check streams copies_and_kernels
check streams one_copy_engine --set copy_engines=1
check streams events_order_streams
check streams a_non_blocking_stream_holds_nobody_up
check streams a_host_function_takes_no_cycles
check kernels_share_an_sm_and_keep_their_output_apart
check overlapping_kernels_lose_no_counts
check a_fault_is_laid_to_its_own_kernel
check a_bad_mix_is_refused
check any_mix_of_engines_takes_the_same_cycles
