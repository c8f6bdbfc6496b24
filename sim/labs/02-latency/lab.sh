# shellcheck shell=bash disable=SC2034,SC2154
kind=measure minutes=45
question='How many warps, or independent instructions, does it take to hide a latency?'
files=(answers.txt kernel.cu)
checks=(
  'latency 20 The latency of an FFMA'
  'warps 20 The warps that hide it'
  'speed 60 One warp hides it alone, and its results are right'
)

start() {
  give chain.wsa kernel.cu main.c ../host.h
  printf '%s\n' "format = 1" "partitions = 1" "warps = 16" "scheduler = rr" "fp32_depth = $(draw depth 5 11)" >my.cfg
  task "Make kernel.cu take at most 3 cycles for each of its 4096 FFMAs, on my.cfg."
  ask latency "On my.cfg, the cycles from the dispatch of one FFMA of chain.wsa to that of the next, with one warp."
  ask warps "The fewest warps with which chain.wsa has warp_instructions / cycles of 0.8 or more."
}

check_latency() {
  local cycles
  simulate chain.wsa --konata konata.log
  mapfile -t cycles < <(dispatches FFMA)
  expect_answer latency $((cycles[-1] - cycles[-2]))
}

check_warps() {
  local warps
  for warps in {1..16}; do
    simulate chain.wsa --block $((32 * warps))
    ! holds "$(figure warp_instructions) / $(figure cycles) >= 0.8" || break
  done
  expect_answer warps "$warps"
}

check_speed() {
  run_kernel kernel.cu
  expect_at_most cycles "$(figure cycles)" $((3 * 4096))
}
