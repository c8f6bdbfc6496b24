# shellcheck shell=bash disable=SC2154
run main.c kernel.cu -- paths
fill threads "$(awk "BEGIN { print $(json_number stats.json thread_instructions) / $(json_number stats.json warp_instructions) }")"
replace_once kernel.cu "unsigned i = threadIdx.x;" "unsigned each = ITEMS / WAYS, i = threadIdx.x % each * WAYS + threadIdx.x / each;"
# The threads of a warp take turns, so the one that spins never waits for a neighbour.
replace_once kernel.cu "  while (atomicCAS" "  for (unsigned lane = 0; lane < 32; lane++, __syncwarp()) if (lane == threadIdx.x % 32) {
  while (atomicCAS"
replace_once kernel.cu "atomicExch(lock, 0);" "atomicExch(lock, 0); }"
