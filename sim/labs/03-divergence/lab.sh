# shellcheck shell=bash disable=SC2034,SC2154
kind=measure minutes=60
question='What does it cost when the threads of a warp disagree, and when does it hang?'
files=(answers.txt kernel.cu)
checks=(
  'threads 20 The threads in an instruction of the first form'
  'paths 40 The same results from warps that agree'
  'lock 40 A lock that works without independent thread scheduling'
)

ways=$(pick ways 2 3 4)

start() {
  give kernel.cu main.c work.h ../host.h
  replace_once work.h "WAYS = 4" "WAYS = $ways"
  printf '%s\n' "format = 1" "yield = off" >my.cfg
  task "Make \`paths\` issue at most 1.3 / $ways of the warp instructions that it does at first." \
    "Make \`take_turns\` end on my.cfg, which has yield = off."
  ask threads "For \`paths\` as it is given: thread_instructions / warp_instructions, within 3%."
}

run_given() { cp ../given/kernel.cu given.cu && run_kernel given.cu -- paths >/dev/null; }

check_threads() {
  run_given
  expect_answer threads "($(figure thread_instructions) / $(figure warp_instructions))" 3
}

check_paths() {
  local before
  run_given
  before=$(figure warp_instructions)
  run_kernel kernel.cu -- paths
  expect_at_most "warp instructions" "$(figure warp_instructions)" $((before * 13 / 10 / ways))
}

# Each of the 64 threads needs an atomic of its own to take the lock.
check_lock() {
  run_kernel kernel.cu --max-cycles 500000 -- take_turns
  (($(figure l1tex__t_sectors_pipe_lsu_mem_global_op_atom) >= 64)) || fail "Not every thread takes the lock."
}
