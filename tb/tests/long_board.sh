#!/usr/bin/env bash
# `make test-board`: every core program on the virtual board, the AXI wrapper, and the bring-up
# tests in simulation and through the FPGA tools.
source tb/tests/board.sh

toy=rtl/pkg/ws_config_pkg.sv

a_core_program_runs() {
  switch_on
  prints_what_an_h100_does "$1"
}

float_sums_are_those_of_the_sm() {
  switch_on
  on_board 0 tb/tests/board/float_sums.cu -- 300
  echo "0 wrong" | expect_output -
}

# With four lanes, so that a second width of the SM's memory port is tried.
switch_on_axi() {
  local sources model
  mapfile -t sources <rtl/fpga/axi/files.f
  sources+=(tb/tests/board/axi_bench.sv)
  warpstep config toy --set lanes=4 --set tensor_dots=0 --set half_lanes=0 --package >"$tmp/four.sv"
  model=$(build_top "$tmp/four.sv" "--top-module axi_bench ${sources[*]##*/}" "${sources[@]}")
  switch_on --model "$model"
}

kernels_run_through_axi() {
  switch_on_axi
  expect_status 0 warpstep board test --port "$port"
  expect_out "agrees with the C model in all 8 tests"
  prints_what_an_h100_does vector_add
}

# The kernel multiplies a word by one, and so stores it again.
a_bad_axi_memory_is_noticed() {
  local store=(tb/tests/runtime/scale.ptx --block 1 --arg)
  switch_on_axi
  on_board 125 "${store[@]}" 'u32[1]=0xbad1' --arg i32=1
  expect_err "the board's memory answered kernel scale with an error"
  on_board 125 "${store[@]}" 'u32[1]=0xbad2' --arg i32=1
  expect_in "$tmp/board.err" ResponseFollowsTheWrite
}

# The design takes its clock for 1 MHz, which shortens the wait.
the_light_walks() {
  local model
  model=$(build_top $toy "-GDesign=1 -GMhz=1")
  switch_on --model "$model" --leds
  eventually grep -q '\.#\.$' "$tmp/board.out"
  printf 'LEDs 7..0: %s\n' .......# ......#. | diff - <(sed -n 2,3p "$tmp/board.out")
}

# At the real rate, where a bit is no whole number of cycles.
the_echo_returns_every_byte() {
  local model
  model=$(build_top $toy "-GDesign=2 -GBaud=3000000 -CFLAGS -UWS_BAUD -CFLAGS -DWS_BAUD=3000000")
  switch_on --model "$model"
  printf '%b' "$(printf '\\0%o' {0..255})" >"$tmp/bytes"
  cat "$tmp/bytes" >"$port"
  timeout 100 head -c 256 "$port" | cmp - "$tmp/bytes"
  expect_status 125 warpstep board info --port "$port"
  expect_err "does not answer as a warpstep board would"
}

the_sdram_test_passes() {
  local model
  model=$(build_top $toy "-GDesign=3 -GMemoryKib=64")
  switch_on --model "$model"
  expect_equal "the verdicts" "$(timeout 100 head -c 2 "$port")" ..
}

a_bitstream_is_built() {
  expect_status 0 scripts/fpga.sh --design "$1" --device "$2" --out "$tmp/a folder"
  [[ -s "$tmp/a folder/warpstep.bit" ]]
  expect_in "$tmp/a folder/pack.log" "Derived frequency constraint of 50.0 MHz for net clk"
  (($(json_number "$tmp/a folder/summary.json" lut4) > 20))
}

# A pin that is tied to 0 or 1 has no net, and is easily lost on the way through the placer.
constant_pins_stay_tied() {
  echo "module sample (input logic clk_i, rst_ni, input logic [9:0] a_i, b_i, output logic [17:0] q_o);
    logic [17:0] rows[1024];
    always_ff @(posedge clk_i) begin rows[a_i] <= a_i * b_i; if (rst_ni) q_o <= rows[b_i]; end
  endmodule" >"$tmp/sample.sv"
  echo rtl/cells/ws_ram.sv >"$tmp/files.f"
  expect_status 0 scripts/pnr.sh --list "$tmp/files.f" --file "$tmp/sample.sv" --out "$tmp" sample
  awk '/^\.tile/ { tile = $2 } /^enum: CIB\.J/ { sub(/.*:/, "", tile); print tile }' "$tmp/routed.cfg" >"$tmp/tied"
  expect_in "$tmp/tied" CIB_EBR CIB_DSP
}

# In a copy that asks nextpnr for ten times the clock.
a_missed_clock_leaves_no_bitstream() {
  mkdir "$tmp/build"
  cp -r rtl scripts "$tmp"
  ln -s "$PWD"/build/{bin,libexec,tools} "$tmp/build"
  sed -i 's/--freq [^ ]*/&0/' "$tmp/scripts/fpga/nextpnr.sh"
  expect_status 1 "$tmp/scripts/fpga.sh" --design leds
  expect_err "misses its clock"
  [[ -s $tmp/build/fpga/leds/summary.json && ! -e $tmp/build/fpga/leds/warpstep.bit ]]
}

for program in tb/programs/core/*.cu; do check a_core_program_runs "$(basename "$program" .cu)"; done
check float_sums_are_those_of_the_sm
check kernels_run_through_axi
check a_bad_axi_memory_is_noticed
check the_light_walks
check the_echo_returns_every_byte
check the_sdram_test_passes
check a_bitstream_is_built leds 25F
check a_bitstream_is_built echo 45F
check a_bitstream_is_built sdram 85F
check constant_pins_stay_tied
check a_missed_clock_leaves_no_bitstream
