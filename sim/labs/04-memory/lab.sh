# shellcheck shell=bash disable=SC2034,SC2154
kind=measure minutes=60
question='Why is a transpose slow, and how does shared memory mend it?'
files=(answers.txt kernel.cu)
checks=(
  'sectors 15 The sectors of a strided load'
  'passes 15 The passes of a strided access to shared memory'
  'coalesced 35 A right transpose that wastes no sector'
  'banks 35 It has no bank conflict either'
)

global=$(pick global 2 3 5 6 7) shared=$(pick shared 2 4 6 8 12 16 20 24)

start() {
  give stride.wsa kernel.cu main.c ../host.h
  echo "format = 1" >my.cfg
  task "Make kernel.cu transpose with no excess sector and no bank conflict."
  ask sectors "The sectors that one warp's load touches, when its threads are $global words apart."
  ask passes "The passes that one warp's load from shared memory takes, when its threads are $shared words apart."
}

stride() { simulate stride.wsa --arg 'u32[1024]' --arg "u32=$1"; }

check_sectors() { stride "$global" && expect_answer sectors "$(figure l1tex__t_sectors_pipe_lsu_mem_global_op_ld)"; }
check_passes() { stride "$shared" && expect_answer passes "$(figure l1tex__data_pipe_lsu_wavefronts_mem_shared)"; }

# The matrix has 2048 sectors.
check_coalesced() {
  run_kernel kernel.cu
  expect_at_most "sectors read" "$(figure l1tex__t_sectors_pipe_lsu_mem_global_op_ld)" 2048
  expect_at_most "sectors written" "$(figure l1tex__t_sectors_pipe_lsu_mem_global_op_st)" 2048
  expect_at_most "sectors of atomics" "$(figure l1tex__t_sectors_pipe_lsu_mem_global_op_atom)" 0
}

check_banks() {
  needs coalesced
  expect_at_most "bank conflicts" "$(figure l1tex__data_bank_conflicts_pipe_lsu_mem_shared)" 0
}
