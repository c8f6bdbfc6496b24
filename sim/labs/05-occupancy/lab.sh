# shellcheck shell=bash disable=SC2034,SC2154
kind=measure minutes=60
question='What keeps an SM from being full, and which roof does a kernel meet?'
files=(answers.txt kernel.cu)
checks=(
  'blocks 15 The blocks that an SM holds'
  'ridge 15 The ridge point of the roofline'
  'local 35 Right results, with nothing in local memory'
  'full 35 Every warp slot can be filled'
)

threads=$(pick threads 96 128 160 192) registers=$(pick registers 72 88 104 120) bytes=$(pick bytes 9000 17000 25000 33000)
bandwidth=$(pick bandwidth 16 20 32 40 64)

start() {
  give kernel.cu crowded.cu main.c ../host.h
  printf '%s\n' "format = 1" "dram_bandwidth = $bandwidth" >my.cfg
  task "Make kernel.cu use no local memory, and let 4 of its blocks fit an SM."
  ask blocks "The blocks that an SM of my.cfg holds, of $threads threads with $registers registers each, and $bytes shared bytes."
  ask ridge "The FP32 operations for each byte of DRAM traffic at which my.cfg's two roofs meet, within 3%."
}

# resident THREADS REGISTERS BYTES
resident() {
  warpstep occupancy --config my.cfg --block "$1" --registers "$2" --shared "$3" | awk '/blocks? an SM/ { print $1 }'
}

check_blocks() { expect_answer blocks "$(resident "$threads" "$registers" "$bytes")"; }
check_ridge() { expect_answer ridge "$(warpstep config my.cfg | awk '$2 == "FP32" { print $NF }')" 3; }

check_local() {
  run_kernel kernel.cu
  expect_at_most "bytes of local memory for each thread" "$(figure local_bytes)" 0
}

check_full() {
  local blocks
  run_kernel kernel.cu
  blocks=$(resident 256 "$(grep -oE '"block".*' stats.json | grep -oE '"registers": [0-9]+' | cut -d' ' -f2)" "$(figure shared_bytes)")
  echo "blocks that fit an SM: $blocks, where 4 fill it"
  ((blocks >= 4))
}
