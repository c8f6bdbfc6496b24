#!/usr/bin/env bash
# Loads a bitstream into a ULX3S with openFPGALoader: `make flash` (docs/board.md).
#
#   scripts/flash.sh [--keep] FILE.bit
#     --keep   write it to the board's flash memory, so that it is there after a power cycle
# shellcheck source=scripts/fpga/lib.sh
source "$(dirname "$0")/fpga/lib.sh"

options=(--board ulx3s)
[[ ${1:-} != --help ]] || { usage && exit 0; }
[[ ${1:-} != --keep ]] || { options+=(--write-flash) && shift; }
(($# == 1)) || die "name one bitstream" "See $0 --help."
[[ -s $1 ]] || die "there is no bitstream at $1" "Run make fpga first, with the same DESIGN=."
command -v openFPGALoader >/dev/null ||
  die "openFPGALoader is not on PATH" "Install it; Debian and Ubuntu call the package openfpgaloader."

openFPGALoader "${options[@]}" "$(realpath "$1")" ||
  die "openFPGALoader could not load the board" \
    "Check that the ULX3S is plugged in at US1, that no program has its serial port open," \
    "and that you may use the device: openFPGALoader's udev rules allow the group plugdev."
