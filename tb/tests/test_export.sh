#!/usr/bin/env bash
# `make export`: the file list and the plain Verilog stand by themselves.
source tb/tests/lib.sh

icarus_runs_the_plain_verilog() {
  expect_status 0 scripts/export.sh --out "$tmp/an export"
  expect_status 0 iverilog -g2005 -o "$tmp/bench" tb/tests/export_bench.v "$tmp/an export/ws_sm.v"
  expect_status 0 vvp "$tmp/bench"
  expect_out "answers 10, launch ready 0"
}

the_file_list_has_the_configuration() {
  printf 'base = mini\r\nwarps = 4\r\n' >"$tmp/my.cfg"
  expect_status 0 scripts/export.sh --config "$tmp/my.cfg" --out "$tmp/export" ws_gpu
  cd "$tmp/export"
  expect_in rtl/pkg/ws_config_pkg.sv "Warps = 4;" "TensorDots = 0;"
  expect_in ws_gpu.v "module ws_gpu("
  expect_status 0 verilator --lint-only -fno-dfg -I. -f files.f --top-module ws_gpu
}

xilinx_gets_block_ram() {
  expect_status 0 scripts/xilinx.sh --config mini --out "$tmp" ws_register_file
  expect_out " 8 BRAM36"
  expect_in "$tmp/ws_register_file.edif" RAMB36E1
}

mistakes_are_refused() {
  expect_status 125 scripts/export.sh --config toi --out "$tmp"
  expect_err "did you mean 'toy'?"
  expect_status 125 scripts/export.sh --out .
  expect_err "would replace warpstep's own rtl"
}

check icarus_runs_the_plain_verilog
check the_file_list_has_the_configuration
check xilinx_gets_block_ram
check mistakes_are_refused
