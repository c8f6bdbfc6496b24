#!/usr/bin/env bash
# Makes a virtual board out of the netlist that `make fpga` places and routes: every LUT, flip-flop
# and RAM of it, with Yosys's cell library and the models of tb/board/netlist.
#
#   scripts/netlist.sh [--out DIR]    DIR holds netlist.json; build/fpga unless given
#
# It leaves DIR/netlist.so, for `warpstep board virtual --model`.
# shellcheck source=scripts/fpga/lib.sh
source "$(dirname "$0")/fpga/lib.sh"

top=ws_ulx3s
parse_options "$@"
out=${out:-$root/build/fpga}
[[ -e $out/rates.txt ]] || die "$out has no netlist" "Run make fpga, or scripts/fpga.sh --netlist."
cd "$out" && out=$PWD
read -r mhz baud <rates.txt

# Verilator's makefiles cannot work where the path has a space.
[[ ${TMPDIR:-} != *[[:space:]]* ]] || unset TMPDIR
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
ln -s "$root/tb" "$root/rtl" "$out/netlist.json" "$work"
cd "$work"

# A net for each bit, or Verilator takes a vector that feeds itself for a loop.
run_yosys "$out/netlist.log" "
  read_json netlist.json
  splitnets; opt_clean -purge; rename -hide w:*; rename -enumerate
  write_verilog -noattr netlist.v
  write_file simcells.v +/simcells.v
  write_file common_sim.v +/ecp5/common_sim.vh
  write_file ccu2c_sim.v +/ecp5/ccu2c_sim.vh"

echo "compiling the netlist; this takes some minutes" >&2
{
  verilator --cc --exe --top-module "$top" --prefix Vws_wrapper --pins-inout-enables -Mdir obj \
    -o netlist.so -DNO_INCLUDES --no-timing -Wno-fatal -Wno-lint -Wno-style -O3 --x-assign fast \
    --output-split 40000 --output-split-cfuncs 500 --output-groups 8 \
    -CFLAGS "-fPIC -fvisibility=hidden -DWS_MHZ=$mhz -DWS_BAUD=$baud" -LDFLAGS -shared \
    ./*.v rtl/fpga/EHXPLLL.sv tb/board/netlist/*.sv "$work/tb/board/virtual/shim.cpp" &&
    MAKEFLAGS='' make -C obj -f Vws_wrapper.mk -j"$(nproc)" CXX=g++ LINK=g++ AR=ar \
      OPT_FAST=-O1 OPT_SLOW=-O0 OPT_GLOBAL=-O1
} >>"$out/netlist.log" 2>&1 || die "the netlist does not compile" "The log is $out/netlist.log."
mv obj/netlist.so "$out"
