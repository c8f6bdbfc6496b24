#!/usr/bin/env bash
# Builds a bitstream for the ULX3S with Yosys, nextpnr and ecppack: `make fpga` (docs/board.md).
# It fails, and leaves no bitstream, if the design misses its clock.
#
#   scripts/fpga.sh [OPTIONS]
#     --design NAME       gpu, unless given; or a bring-up test: leds, echo or sdram
#     --config NAME|FILE  the SM's configuration; toy unless given
#     --device NAME       25F, 45F or 85F; 85F unless given
#     --mhz N             the clock, from 25 to 75 in steps of 5; 50 unless given
#     --baud N            of the serial link; 3000000 unless given
#     --phase DEGREES     by which the SDRAM's clock is delayed; 270 unless given
#     --seed N            for the placer
#     --luts N            fail before placement if the design packs into more LUT4s
#     --netlist           stop after Yosys, with netlist.json
#     --list FILE         the SM's sources, in place of rtl/files.f
#     --out DIR           for warpstep.bit, summary.json and the logs; build/fpga unless given, or
#                         for a bring-up test build/fpga/NAME
# shellcheck source=scripts/fpga/lib.sh
source "$(dirname "$0")/fpga/lib.sh"
# shellcheck source=scripts/fpga/nextpnr.sh
source "$root/scripts/fpga/nextpnr.sh"

declare -A design_number=([gpu]=0 [leds]=1 [echo]=2 [sdram]=3)
# The memory map takes a block RAM for each 2 MiB, so a smaller chip uses less of the SDRAM.
declare -A memory_kib=([25F]=4096 [45F]=16384 [85F]=32768) block_ram_kib=([25F]=4 [45F]=8 [85F]=32)
rates="115200 230400 460800 500000 921600 1000000 1500000 2000000 3000000" # as in tb/board/serial.c
design=gpu device=85F baud=3000000 phase=270 only_netlist=false

take_options() {
  local others=()
  while (($# > 0)); do
    [[ $1 =~ ^--(help|netlist)$ || $1 != -* || $# -gt 1 ]] || die "$1 needs a value" "See $0 --help."
    case $1 in
      --help) usage && exit 0 ;;
      --netlist) only_netlist=true && shift && continue ;;
      --design) checked "a design: gpu, leds, echo or sdram" '(gpu|leds|echo|sdram)' "$2" && design=$2 ;;
      --device) checked "a device: 25F, 45F or 85F" '(25|45|85)[Ff]' "$2" && device=${2^^} ;;
      --baud) checked "a baud rate" '[1-9][0-9]{0,8}' "$2" && baud=$2 ;;
      --phase) checked "a phase in degrees" '[0-9]{1,3}' "$2" && phase=$((10#$2)) ;;
      --luts) checked "a number of LUT4s" '[1-9][0-9]{0,8}' "$2" && most_luts=$2 ;;
      --config | --mhz | --seed | --list | --out) others+=("$1" "$2") ;;
      *) die "unknown option $1" "See $0 --help." ;;
    esac
    shift 2
  done
  parse_options "${others[@]}"
  ((${#mhz} == 2 && mhz >= 25 && mhz <= 75 && mhz % 5 == 0)) ||
    die "the PLL cannot make $mhz MHz" "Choose from 25 to 75, in steps of 5."
  [[ " $rates " == *" $baud "* ]] || die "a serial port has no rate of $baud baud" "Choose from ${rates// /, }."
  ((phase < 360)) || die "a phase of $phase degrees is out of range" "Choose from 0 to 359."
}

check_config() {
  local text
  text=$(config_package)
  [[ $text == *"Clusters = 0;"* && $text == *"AddressBits = 32;"* ]] ||
    die "the configuration $config cannot go on a board" \
      "It needs clusters = off and address_bits = 32; start from sim/configs/toy.cfg."
}

take_options "$@"
check_config
out=${out:-$root/build/fpga/${design#gpu}}
$only_netlist || { find_tool nextpnr-ecp5 && find_tool ecppack; }
top=ws_ulx3s
enter_output fpga
rm -f summary.json warpstep.bit rates.txt
[[ $design == gpu ]] || memory_kib[$device]=32768
parameters=(-G "Design=${design_number[$design]}" -G "Mhz=$mhz" -G "Baud=$baud" -G "SdramPhase=$phase"
  -G "MemoryKib=${memory_kib[$device]}" -G "BlockRamKib=${block_ram_kib[$device]}")

echo "synthesizing $design for the $device; the logs are in $out" >&2
elaborate
synthesize "$top"
echo "$mhz $baud" >rates.txt
! $only_netlist || exit 0

[[ $design != gpu ]] || awk -f "$root/scripts/fpga/blocks.awk" netlist.json >blocks.md
echo "placing and routing; for the GPU this takes about twenty minutes" >&2
place_and_route "$device" rtl/fpga/ulx3s.lpf
summarize "$design on the $device"
if grep 'Max frequency for clock' pnr.log | tail -n 1 | grep -qv '(PASS at'; then
  echo "fpga.sh: the design misses its clock of $mhz MHz, so there is no bitstream." \
    "Try another SEED=, or a lower MHZ=; $out/pnr.log has the critical path." >&2
  exit 1
fi

run_tool ecppack routed.cfg warpstep.part --compress
mv warpstep.part warpstep.bit
echo "wrote $out/warpstep.bit"
