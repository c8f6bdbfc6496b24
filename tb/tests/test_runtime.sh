#!/usr/bin/env bash
# The stand-in for the CUDA runtime, and how a run ends. PATH chooses the nvcc, so this also serves
# for CUDA 12.
source tb/tests/lib.sh

dir=tb/tests/runtime
program=$scratch/behaviour
warpstep cc -Xptxas -v "$dir/behaviour.cu" -o "$program" 2>"$scratch/report" || cat "$scratch/report"

# runs STATUS CASE [OPTION...]
runs() { expect_status "$1" timeout 60 warpstep run --out "$tmp" "${@:3}" "$program" -- "$2"; }
passes() { runs 0 "$@"; }

the_interface_matches_nvidias_headers() {
  warpstep cc -I. -DNVIDIA "$dir/layout.c" -o "$tmp/theirs"
  "$tmp/theirs" >"$tmp/expected" 2>/dev/null
  expect_status 0 warpstep run -I. "$dir/layout.c"
  expect_output "$tmp/expected"
  expect_out "cudaErrorAssert 710"
}

every_listed_call_exists() {
  nm -DP --defined-only build/lib/libwarpstep_runtime.so | grep -o '^cuda[A-Za-z0-9]*' | sort -u \
    >"$tmp/defined"
  grep -o 'CALL(cuda[A-Za-z0-9]*' sim/runtime/include/warpstep/calls.def | cut -c6- | sort |
    diff - "$tmp/defined"
}

mistakes_get_cudas_codes() {
  expect_status 123 warpstep run --engine func --out "$tmp" "$dir/errors.cu"
  # CUDA 12 has a code of its own for an impossible grid or block: that of the first four launches.
  local edit=''
  [[ $(nvcc --version) != *"release 12"* ]] ||
    edit='/<<<1, 1025/,+3 s/InvalidValue/InvalidConfiguration/'
  expect_output <(sed "$edit" "$dir/errors.expected")
  expect_err "cudaFree returns cudaErrorInvalidValue" "4 bytes into 16 bytes from cudaMalloc"
}

wide_atomics_lose_and_tear_nothing() {
  expect_status 0 warpstep run --sms 2 --out "$tmp" "$@" "$dir/wide_atomics.cu"
  expect_out "global 20 210, shared 10 155, exchanged 210, torn 0"
}

events_count_the_kernels_cycles() {
  passes polling --engine "$1" --stats "$tmp/stats.json"
  expect_equal "cycles between events" "$(<"$tmp/out")" "$(($(json_number "$tmp/stats.json" cycles) + 1))"
}

device_output_appears_at_the_wait() {
  passes printing
  printf '%s\n' issued '-1  2.50 ab  | z 0x10000000000 1   9 %' 'done' >"$tmp/expected"
  expect_output "$tmp/expected"
}

an_assertion_is_sticky_until_reset() {
  runs 123 assertion
  expect_err "block: [0,0,0], thread: [0,0,0] Assertion \`n == 1\` failed." "behaviour.cu:"
  expect_equal errors "$(xargs <"$tmp/out")" "cudaErrorAssert cudaSuccess"
}

each_fault_names_its_cause() {
  runs 123 faults --engine "$1"
  expect_err "give_back faulted: a block is freed twice, or is not from malloc" "in free" \
    "call faulted: a jump out of its code" "in vprintf" "raise cudaLimitStackSize"
  expect_equal "with a larger stack" "$(sed -n 5p "$tmp/out")" cudaSuccess
  [[ $1 != func ]] || expect_err "look_up faulted: a read outside constant memory"
}

a_fault_wins_over_the_programs_status() {
  runs 123 out_of_bounds
  expect_out "an illegal memory access was encountered"
  expect_err "400 bytes past the end of 16 bytes of managed memory" "behaviour.cu:"
  runs 3 out_of_bounds --program-status
  runs 123 fault_then_abort --stats "$tmp/stats.json"
  expect_in "$tmp/stats.json" '"status": 123'
  runs 123 fault_then_leave --stats "$tmp/left.json"
  expect_in "$tmp/left.json" '"status": 123'
  runs 3 fault_then_leave --program-status
  expect_err "1 launch"
}

the_host_cannot_touch_device_memory() {
  runs 139 touch_device_memory
  expect_err "host code touched device memory, 8 bytes into 64 bytes from cudaMalloc"
}

an_endless_kernel_meets_the_limit() {
  runs 124 endless --max-cycles 5000 --engine "$1" --stats "$tmp/stats.json"
  expect_err "5000" "spin"
  expect_in "$tmp/stats.json" '"name": "spin"'
}

a_signal_leaves_the_statistics() {
  mkfifo "$tmp/pipe"
  warpstep run --stats "$tmp/stats.json" "$program" -- endless >"$tmp/pipe" 2>"$tmp/err" &
  local pid=$! status=0
  read -r <"$tmp/pipe"
  kill -TERM "$pid"
  wait "$pid" || status=$?
  expect_equal status "$status" 143
  expect_in "$tmp/stats.json" '"format": 1'
}

a_launch_too_big_names_the_setting() {
  runs 125 big_block --config toy
  expect_err "512 threads" "--set warps=16"
  passes big_block --config toy --set warps=16
  runs 125 big_shared
  expect_err "--set shared_kib=100"
  passes big_shared --set shared_kib=100
}

input_output_and_status_pass_through() {
  cd "$tmp"
  printf 'a\0b\r\n' >in
  runs 7 echo --stats 'odd "name".json' <in
  cmp in out
  expect_in 'odd "name".json' '"kernels": ['
}

the_program_runs_by_itself() {
  cp sim/configs/toy.cfg "$tmp/a \"b\".cfg"
  WARPSTEP_OPTIONS="--sms 2 --config '$tmp/a \"b\".cfg' --stats $tmp/s.json" \
    expect_status 0 "$program" threads
  expect_in "$tmp/s.json" '"sms": 2' 'a \"b\".cfg"' '"name": "add", "symbol": "_Z3addPii"'
  expect_err "80 launches"
  WARPSTEP_OPTIONS=--sms=0 expect_status 125 "$program" threads
  expect_err "--sms 0"
}

check expect_in "$scratch/report" hungry registers
check the_interface_matches_nvidias_headers
check every_listed_call_exists
check mistakes_get_cudas_codes
check passes properties --config toy --sms 3
for case in boxes host_memory symbols_and_reset host_functions fewer_registers occupancy heap; do
  check passes "$case"
done
for engine in func model; do
  check wide_atomics_lose_and_tear_nothing --check
check wide_atomics_lose_and_tear_nothing --engine lockstep --stalls 20
check events_count_the_kernels_cycles "$engine"
  check each_fault_names_its_cause "$engine"
  check an_endless_kernel_meets_the_limit "$engine"
done
check device_output_appears_at_the_wait
check an_assertion_is_sticky_until_reset
check a_fault_wins_over_the_programs_status
check the_host_cannot_touch_device_memory
check a_signal_leaves_the_statistics
check a_launch_too_big_names_the_setting
check input_output_and_status_pass_through
check the_program_runs_by_itself
