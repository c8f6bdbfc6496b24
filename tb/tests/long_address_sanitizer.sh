#!/usr/bin/env bash
# Every command and engine under the address and undefined-behaviour sanitizers: `make sanitize`.
tree=build/fuzz flags=-fsanitize=address
source tb/tests/sanitizers.sh

add=tb/programs/core/vector_add.cu streams=tb/tests/chip/streams.cu
scale=(tb/tests/runtime/scale.ptx --block 4 --arg 'i32[4]=iota' --arg i32=3 --print 0)

the_debugger_steps() { command=debug runs 0 $add -ex "cycle 300" -ex "reverse-cycle 100" -ex "info warps" -ex continue; }

sweeps_and_compares() {
  clean 0 sweep --set banks=2,4 --keep "$tmp/kept" --csv "$tmp/t.csv" "${scale[@]}"
  local kept=("$tmp"/kept/*.json)
  clean 0 compare "${kept[@]:0:2}"
}

assembles_and_lists() {
  clean 0 asm tb/tests/runtime/scale.ptx -o "$tmp/scale.wsm"
  clean 0 disasm "$tmp/scale.wsm"
}

shrinks() { clean 124 fuzz --engine model --seeds 1 --length 100 --max-cycles 300 --out "$tmp"; }

check the_build_has_its_sanitizer __asan_report
check the_build_has_its_sanitizer __ubsan_handle
check clean 0 config hopper
check clean 0 occupancy --threads 256 --registers 40
check clean 0 supported
check clean 0 run "${scale[@]}"
check assembles_and_lists
check sweeps_and_compares
check clean 0 fuzz --seeds 0..7 --engine model --chained
check clean 0 fuzz --seeds 30..33 --engine model --config random
check clean 0 fuzz --seeds 0 --config toy --length 300
check shrinks
check leaves_every_output 0 $add --sms 2 --threads 2
check runs 0 $add --engine func --check
check runs 0 $add --engine lockstep --config toy
check runs 0 $add --config hopper --sms 4 --cold --stalls 20
check runs 124 $add --max-cycles 500
for config in toy lab hopper; do
  check runs 124 tb/programs/bench/sgemm.cu --engine lockstep --config $config --max-cycles 1500 -- 64
done
check the_debugger_steps
check runs 0 $streams --sms 2 -- kernels_share_an_sm
check runs 123 $streams --sms 3 --threads 2 -- a_fault_ends_every_stream
check runs 0 tb/programs/cluster/bulk_forms.cu --sms 2
check runs 0 tb/programs/simt/device_printf.cu --check
check runs 0 tb/programs/tensor/wmma_gemm.cu --engine func
check runs 0 tb/programs/ptx/device_library.cu --engine func --max-registers 24
