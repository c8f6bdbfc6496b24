#!/usr/bin/env bash
# Synthesizes the SM, or one of its modules, for the ECP5, and prints what it takes. Fails if it has
# a latch, or a large array that is not in block RAM.
#
#   scripts/synth.sh [OPTIONS] [MODULE]    MODULE is ws_sm unless given
#     --config NAME    a preset or a file; toy unless given
#     --list FILE      the sources, in place of rtl/files.f
#     --file FILE      one more source file
#     -G NAME=NUMBER   a parameter of MODULE
#     --out DIR        for the logs, netlist, summary.json and blocks.md; build/synth/MODULE unless given
# shellcheck source=scripts/fpga/lib.sh
source "$(dirname "$0")/fpga/lib.sh"

parse_options "$@"
enter_output synth
rm -f summary.json
elaborate
synthesize "$top"
awk -f "$root/scripts/fpga/blocks.awk" netlist.json >blocks.md

# A carry cell takes the place of two LUTs, and a LUT RAM of six.
awk -v top="$top" '
  $1 ~ /^[0-9]+$/ { n[$2] = $1 }
  END {
    luts = n["LUT4"] + 2 * n["CCU2C"] + 6 * n["TRELLIS_DPR16X4"]
    rams = n["DP16KD"] + n["PDPW16KD"]
    printf "%s: %d LUT4 (%d logic, %d carry, %d RAM), %d FF, %d BRAM, %d DSP\n", top, luts,
      n["LUT4"], 2 * n["CCU2C"], 6 * n["TRELLIS_DPR16X4"], n["TRELLIS_FF"], rams, n["MULT18X18D"]
    printf "{\"format\": 1, \"lut4\": %d, \"ff\": %d, \"bram\": %d, \"dsp\": %d}\n", luts,
      n["TRELLIS_FF"], rams, n["MULT18X18D"] >"summary.json"
  }' cells.txt
