#!/usr/bin/env bash
# Places and routes the SM, or one of its modules, on an ECP5-85F, and prints its critical path,
# size and clock. Ports need no pins: a harness feeds them from shift registers, and adds to the
# figures a flip-flop for each input bit, and a LUT and two flip-flops for each output bit.
#
#   scripts/pnr.sh [OPTIONS] [MODULE]    takes the options of scripts/synth.sh, and:
#     --mhz N    the clock to aim for, 50 unless given; missing it is not an error
#     --seed N   for the placer
#     --out DIR  for the logs and summary.json; build/pnr/MODULE unless given
# shellcheck source=scripts/fpga/lib.sh
source "$(dirname "$0")/fpga/lib.sh"
# shellcheck source=scripts/fpga/nextpnr.sh
source "$root/scripts/fpga/nextpnr.sh"

parse_options "$@"
find_tool nextpnr-ecp5
enter_output pnr
rm -f summary.json
elaborate
awk -f "$root/scripts/fpga/harness.awk" ports.txt >harness.v
synthesize harness "read_verilog harness.v"
printf 'LOCATE COMP "%s" SITE "%s";\n' clk_i G2 rst_ni R1 serial_i M1 serial_o L4 >harness.lpf
place_and_route 85F harness.lpf
summarize "$top, with its harness"
