#!/usr/bin/env bash
# Each generation's preset: its RTL is clean, it runs programs on the model, and its peak rates are
# those of the data sheet. `make test-presets` runs them in lockstep.
source tb/tests/presets.sh

# Lint needs neither unrolled loops nor optimisation, which take most of the time.
rtl_is_clean() {
  warpstep config "$1" --package >"$tmp/ws_config_pkg.sv"
  sed "s|rtl/pkg/ws_config_pkg.sv|$tmp/ws_config_pkg.sv|" rtl/files.f >"$tmp/files.f"
  verilator --lint-only -Wall --unroll-count 1 -fno-dfg -fno-gate -fno-inline \
    -I. --top-module ws_sm -f "$tmp/files.f"
}

# peak NAME COLUMN: from the output of `warpstep config`; 1 is the chip's, and 3 an SM's.
peak() { sed -n "s/^# $1  *\([0-9]\)/\1/p" "$tmp/config" | awk "{ print \$$2 }"; }

# has_peaks PRESET SMS MHZ NAME=RATE...
has_peaks() {
  local figure
  warpstep config "$1" --sms "$2" --clock "$3" >"$tmp/config"
  for figure in "${@:4}"; do expect_equal "${figure%=*}" "$(peak "${figure%=*}" 1)" "${figure#*=}"; done
  warpstep config "$tmp/config" --sms "$2" --clock "$3" | diff - "$tmp/config"
}

loops_reach_the_peaks() {
  local pair kernel products cycles
  warpstep config "$1" >"$tmp/config"
  expect_status 0 warpstep run --config "$1" --stats "$tmp/stats.json" sim/examples/peak_rates.cu
  for pair in ffma=FP32 dfma=FP64 "dense=f16 tensor" "sparse=f16 tensor, sparse"; do
    kernel=${pair%=*}
    products=$(sed -n "s/^$kernel //p" "$tmp/out")
    cycles=$(json_number <(sed -n "/\"name\": \"$kernel\"/,\$p" "$tmp/stats.json") cycles)
    percent=$((100 * products / (cycles * $(peak "${pair#*=}" 3))))
    ((percent >= 95 && percent < 100)) || fail "$kernel reaches $percent% of its peak"
  done
}

the_ridge_point_is_the_peak_over_the_bandwidth() {
  warpstep config ampere --sms 108 --clock 1410 >"$tmp/config"
  expect_equal "ridge point" "$(peak FP32 4)" 12.5
}

mistakes_are_refused() {
  expect_status 125 warpstep config ampere --set warps=20
  expect_err "warps is 20, but must be at most 16"
  expect_status 125 warpstep config ampere --set shared_kib=300
  expect_err "shared_kib is '300', but must be from 8 to 228"
  expect_status 125 warpstep config ampere --set fp32_lane=8
  expect_err "did you mean 'fp32_lanes'?"
  expect_status 125 warpstep run --config ampre tb/programs/core/saxpy.cu
  expect_err "did you mean 'ampere'?"
  expect_status 125 warpstep config ampere --clock 1.4
  expect_err "--clock 1.4" "from 1 to 10000"
}

each_generation rtl_is_clean
each_generation runs_programs model
check rtl_is_clean mini
check has_peaks toy 1 50 FP32=0.200 "f16 tensor=0.400" # GFLOPS
check has_peaks tesla 30 1296 FP32=0.622 FP64=0.078
check has_peaks fermi 14 1150 FP32=1.030 FP64=0.515
check has_peaks kepler 15 875 FP64=1.680
check has_peaks maxwell 24 1114 FP32=6.8 FP64=0.214
check has_peaks pascal 56 1480 FP32=10.6 FP64=5.3 "f16 pairs=21.2"
check has_peaks volta 80 1530 FP32=15.7 FP64=7.8 "f16 tensor=125"
check has_peaks turing 72 1770 FP32=16.3 "f16 tensor=130" "int8 tensor=261"
check has_peaks ampere 108 1410 FP32=19.5 FP64=9.7 "f16 tensor=312" "tf32 tensor=156" DRAM=1555
check has_peaks ada 128 2520 FP32=82.6 "f16 tensor=330"
check has_peaks hopper 132 1980 FP32=66.9 FP64=33.5 DRAM=3350
check loops_reach_the_peaks ampere
check the_ridge_point_is_the_peak_over_the_bandwidth
check mistakes_are_refused
