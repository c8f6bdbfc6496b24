#!/usr/bin/env bash
# Exports one configuration for other tools: `make export` (docs/porting.md). It writes the
# SystemVerilog with a file list, files.f, and the same design as plain Verilog, TOP.v.
#
#   scripts/export.sh [OPTIONS] [TOP]    TOP is ws_sm unless given; or ws_gpu, ws_axi_gpu or ws_board
#     --config NAME|FILE   toy unless given
#     --out DIR            build/export unless given
# shellcheck source=scripts/fpga/lib.sh
source "$(dirname "$0")/fpga/lib.sh"

parse_options "$@"
destination=${out:-$root/build/export}
mkdir -p "$destination" || die "cannot make the folder $destination"
destination=$(realpath "$destination")
[[ $destination != "$root" ]] || die "an export there would replace warpstep's own rtl" "Name another folder."
out=$(mktemp -d)
trap '(($? == 1)) || rm -rf "$out"' EXIT # Yosys's log outlives its failure
enter_output export

run_yosys export.log "
  read_slang -I. -f files.f --top $top
  bwmuxmap; opt_clean
  write_verilog -noattr $top.v"

sed 's|^config.sv$|rtl/pkg/ws_config_pkg.sv|' files.f >"$destination/files.f"
# shellcheck disable=SC2046 # warpstep's own file names have no spaces
cp --parents --no-preserve=mode $(grep -v '^config.sv$' files.f) rtl/*/*.svh "$top.v" "$destination"
cp --no-preserve=mode config.sv "$destination/rtl/pkg/ws_config_pkg.sv"
echo "wrote $destination/files.f and $destination/$top.v"
