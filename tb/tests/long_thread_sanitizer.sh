#!/usr/bin/env bash
# Everything that uses host threads, under the thread sanitizer: `make sanitize`.
tree=build/thread flags=-fsanitize=thread
source tb/tests/sanitizers.sh

# The sanitizer leaves no room for two windows of 40 bits.
export WARPSTEP_OPTIONS="--set address_bits=32 --threads 2"
triad=tb/programs/bench/triad.cu streams=tb/tests/chip/streams.cu

the_outputs_are_written() { leaves_every_output 0 tb/programs/core/vector_add.cu --sms 4; }

check the_build_has_its_sanitizer __tsan_read
check runs 0 $triad --sms 6 --stalls 20 -- 5000
check runs 0 $triad --sms 4 --engine func -- 50000
check runs 0 $triad --sms 3 --config toy --rtl-sms 0-1 -- 500
check runs 124 $triad --sms 4 --max-cycles 777 -- 5000
check the_outputs_are_written
check runs 0 $streams --sms 2 -- kernels_share_an_sm
check runs 123 $streams --sms 3 -- a_fault_ends_every_stream
check runs 0 tb/programs/cluster/dsmem_forms.cu --sms 4
check runs 0 tb/programs/simt/histogram.cu --sms 4 --engine func
check runs 0 tb/tests/runtime/behaviour.cu -- threads
