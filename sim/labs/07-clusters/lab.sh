# shellcheck shell=bash disable=SC2034,SC2154
kind=measure minutes=75
question="What does another SM's shared memory cost, and what is it good for?"
files=(answers.txt kernel.cu)
checks=(
  'near 15 A load from the shared memory of the same block'
  'far 15 A load from that of another SM'
  'histogram 70 A right histogram, kept in the shared memory of a cluster'
)

start() {
  give peek.wsa kernel.cu main.c ../host.h
  printf '%s\n' "format = 1" "peer_latency = $(draw peer 10 60)" "shared_delay = $(draw delay 2 7)" "l1_delay = 8" >my.cfg
  task "Make kernel.cu read each key once, and send at most 16384 sectors of atomics to L2, on 8 SMs."
  ask near "In peek.wsa, the cycles from the dispatch of the LDS to that of the POPC, for rank 0."
  ask far "The same for rank 1."
}

peek() {
  simulate peek.wsa --sms 2 --grid 2 --arg "u32=$1" --konata konata.log
  cycles_between LDS POPC
}

check_near() { expect_answer near "$(peek 0)"; }
check_far() { expect_answer far "$(peek 1)"; }

# The keys take 16384 sectors, and the bins 4096.
check_histogram() {
  run_kernel kernel.cu --sms 8 --check
  expect_at_most "sectors of global atomics" "$(figure l1tex__t_sectors_pipe_lsu_mem_global_op_atom)" 16384
  expect_at_most "sectors of global loads" "$(figure l1tex__t_sectors_pipe_lsu_mem_global_op_ld)" 16384
}
