#!/usr/bin/env bash
# What the tools built is what was verified: the board's netlist, cell by cell, runs an mma and
# a vector add. It takes the netlist that `make fpga` left in $FPGA, unless the RTL is newer.
source tb/tests/lib.sh

fpga=${FPGA:-build/fpga}
export WARPSTEP_BOARD_PATIENCE=5000 # it runs some 700 cycles a second

the_netlist_compiles() {
  [[ -e $fpga/rates.txt && -z $(find rtl -type f -newer "$fpga/rates.txt") ]] ||
    scripts/fpga.sh --netlist --out "$fpga"
  [[ $fpga/netlist.so -nt $fpga/rates.txt ]] || scripts/netlist.sh --out "$fpga"
}

the_netlist_runs() {
  warpstep board virtual --model "$fpga/netlist.so" --link "$tmp/port" &
  trap 'kill $!' EXIT
  until [[ -e $tmp/port ]]; do
    kill -0 $!
    sleep 0.1
  done
  expect_status 0 warpstep run --engine board --port "$tmp/port" "$1.cu"
  expect_output "$1.expected"
  cat "$tmp/err"
}

check the_netlist_compiles
check the_netlist_runs tb/programs/core/mma_single
check the_netlist_runs tb/tests/board/short_add
