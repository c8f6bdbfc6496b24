#!/usr/bin/env bash
# Builds the RTL of some unit benches (see tb/tests/unit/bench.c).
#
#   scripts/unit.sh DIR
#
# DIR holds ws_config_pkg.sv and ws_bench.sv. It is removed, and the result is DIR.so.
set -euo pipefail

cd "$(dirname "$0")/.."
PATH=$PWD/build/tools/bin:$PATH
dir=$1
trap 'rm -rf "$dir"' EXIT

mapfile -t rtl < <(tr -d '\r' <rtl/files.f | grep -E '\.sv$' | grep -v ws_config_pkg.sv)
# The wrapper reaches into the blocks, so its inputs are assigned to, and their pins are missing.
verilator --cc --quiet --no-timing --top-module ws_bench -Mdir "$dir" -I. --assert --x-initial unique \
  -Wno-fatal -Wno-lint -Wno-style -Wno-ASSIGNIN -Wno-ENUMVALUE -Wno-UNOPTFLAT --unroll-count 1 \
  --output-split 0 "$dir/ws_config_pkg.sv" "${rtl[@]}" "$dir/ws_bench.sv"

include=$(verilator --getenv VERILATOR_ROOT)/include
compile=(g++ -std=c++17 -w -fPIC -fvisibility=hidden -pthread -I"$include" -I"$include/vltstd")

# Verilator's own library is compiled once.
library=build/unit/verilated-$(verilator --version | cksum | cut -d' ' -f1).o
if [[ ! -e $library ]]; then
  printf '#include "%s"\n' verilated.cpp verilated_threads.cpp | "${compile[@]}" -O1 -x c++ -c - -o "$dir/library.o"
  mv "$dir/library.o" "$library"
fi

# As one file, so that the headers are read once. It pays to optimise only for a long run.
printf '#include "%s"\n' "$dir"/*.cpp tb/tests/unit/shim.cpp |
  "${compile[@]}" -O$((${WARPSTEP_TEST_SCALE:-1} > 1)) -I. -I"$dir" -shared -x c++ - -x none "$library" -o "$dir.so"
