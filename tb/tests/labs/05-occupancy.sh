# shellcheck shell=bash disable=SC2154
# lab has 96 KiB of shared memory, and 4 partitions of 8 warps and 512 registers.
warps=$((4 * (512 / $(number_after "threads with" answers.txt))))
by_warps=$((warps / ($(number_after "holds, of" answers.txt) / 32)))
by_shared=$((96 * 1024 / $(number_after "each, and" answers.txt)))
fill blocks $((by_warps < by_shared ? by_warps : by_shared))
fill ridge "$(awk "BEGIN { print 2 * 128 / $(number_after "dram_bandwidth =" my.cfg) }")"
replace_once kernel.cu "tile[10000]" "tile[256 + TAPS]"
sed -i 's/unroll 1/unroll/' kernel.cu
