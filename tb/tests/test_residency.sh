#!/usr/bin/env bash
# Occupancy as a user meets it: the runtime's calls, `warpstep occupancy` and what kernels see agree.
source tb/tests/lib.sh

source=tb/tests/runtime/residency.cu
program=$scratch/residency
warpstep cc -O3 "$source" -o "$program"
warpstep cc -O3 -ptx "$source" -o "$program.ptx"

# all_agree PRESET THREADS SHARED CARVEOUT BLOCKS LIMIT: a CARVEOUT of -1 is no preference.
all_agree() {
  local preference=()
  (($4 < 0)) || preference=(--carveout "$4")
  for engine in func model; do
    expect_status 0 warpstep run --engine $engine --config "$1" --max-cycles 1000000 --out "$tmp" \
      "$program" -- count "$2" "$3" "$4"
    expect_equal "resident blocks on $engine" "$(<"$tmp/out")" "$5"
  done
  expect_status 0 warpstep occupancy --config "$1" --block "$2" --shared "$3" "${preference[@]}" \
    "$program.ptx"
  expect_in <(grep -A1 ^census "$tmp/out") "  $5 blocks an SM, limited by $6"
}

the_command_takes_plain_numbers() {
  expect_status 0 warpstep occupancy --config hopper --block 256 --registers 40 --shared 4096
  expect_out "6 blocks an SM, limited by registers" "48 of 64 warps: 75.0%" "224 KiB of L1"
  expect_status 0 warpstep occupancy --config hopper --threads 1024 --registers 65
  expect_out "0 blocks an SM, limited by registers"
  expect_status 125 warpstep occupancy --block 2000 --registers 8
  expect_err "--block 2000" "from 1 to 1024"
  expect_status 125 warpstep occupancy --block 32
  expect_err "--registers"
  expect_status 125 warpstep occupancy --config fermi --block 32 --registers 64
  expect_err "at most 63"
}

# The table fits lab's L1, unless shared memory takes all that it may.
a_kernels_preference_sets_its_l1() {
  expect_status 0 warpstep run --stats "$tmp/stats.json" "$program" -- split
  expect_equal "sectors missed" "$(grep -o '"l1tex__t_sectors_lookup_miss": *[0-9]*' "$tmp/stats.json" |
    cut -d: -f2 | xargs)" "2048 4096 2048 4096 2048"
}

# ends CASE [OPTION...]: these cases hang if they fail.
ends() { expect_status 0 warpstep run --max-cycles 300000 --out "$tmp" "${@:2}" "$program" -- "$1"; }

check all_agree hopper 32 0 -1 32 "block slots"
check all_agree hopper 416 0 -1 4 "warp slots"
check all_agree hopper 64 45569 -1 4 "shared memory"
check all_agree hopper 64 9000 25 6 "shared memory"
check all_agree fermi 64 8192 0 2 "shared memory"
check all_agree tesla 32 2049 -1 6 "shared memory"
check all_agree toy 96 0 -1 2 "warp slots"
check the_command_takes_plain_numbers
check a_kernels_preference_sets_its_l1
check ends together --config hopper
check ends together --engine lockstep
check ends pieces
check ends progress --config tesla
check ends progress --config toy --engine lockstep
