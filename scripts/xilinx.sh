#!/usr/bin/env bash
# Synthesizes for Xilinx 7-series with Yosys, and prints what it takes: `make xilinx`. It leaves an
# EDIF netlist for Vivado, without I/O buffers, so that it can go inside a larger design.
#
#   scripts/xilinx.sh [OPTIONS] [MODULE]    MODULE is ws_sm unless given; or ws_axi, say
#     --config NAME|FILE   toy unless given
#     --out DIR            for the logs, netlist and summary.json; build/xilinx/MODULE unless given
# shellcheck source=scripts/fpga/lib.sh
source "$(dirname "$0")/fpga/lib.sh"

parse_options "$@"
enter_output xilinx
rm -f summary.json
elaborate
run_yosys synth.log "
  read_rtlil design.il
  synth_xilinx -family xc7 -top $top -flatten -noiopad -noclkbuf -nowidelut
  check -assert
  tee -o cells.txt stat
  write_edif -pvector bra $top.edif"

# A distributed RAM takes up to four LUTs, and a block RAM of 18 Kb is half a tile.
awk -v top="$top" '
  $2 ~ /^(LUT[1-6]|SRLC?(16|32)E)$/ { luts += $1 }
  $2 ~ /^RAM(32M|64M|128X1D|256X1S)$/ { luts += 4 * $1 }
  $2 ~ /^RAM(64X1D|128X1S)$/ { luts += 2 * $1 }
  $2 ~ /^FD[CPRS]E$/ { ffs += $1 }
  $2 ~ /^RAMB(18|36)E1$/ { rams += $2 == "RAMB18E1" ? $1 / 2 : $1 }
  $2 == "DSP48E1" { dsps += $1 }
  END {
    printf "%s: %d LUT6, %d FF, %g BRAM36, %d DSP48\n", top, luts, ffs, rams, dsps
    printf "{\"format\": 1, \"lut6\": %d, \"ff\": %d, \"bram36\": %g, \"dsp\": %d}\n",
      luts, ffs, rams, dsps >"summary.json"
  }' cells.txt
