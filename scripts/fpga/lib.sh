# What the scripts that run Yosys share: their options, and the Yosys flow.
# shellcheck shell=bash
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
PATH=$root/build/tools/bin:$PATH
top=ws_sm list=$root/rtl/files.f config='' out='' mhz=50 seed=1
parameters=() extra_files=()

die() {
  printf '%s\n' "${0##*/}: $1" "${@:2}" >&2
  exit 125
}

# The calling script's opening comment is its help.
usage() { sed -n '2,/^[^#]/s/^# \{0,1\}//p' "$0"; }

# checked WHAT PATTERN VALUE: these end up in tools' scripts, so they must be plain words.
checked() { [[ $3 =~ ^$2$ ]] || die "\"$3\" is not $1" "See $0 --help."; }

# shellcheck disable=SC2034 # pnr.sh reads mhz and seed
parse_options() {
  while (($# > 0)); do
    [[ $1 != -* || $1 == --help || $# -gt 1 ]] || die "$1 needs a value" "See $0 --help."
    case $1 in
      --help) usage && exit 0 ;;
      --config) config=$2 ;;
      --list) list=$(realpath -e "$2") || die "no list of files at $2" ;;
      --file) extra_files+=("$(realpath -e "$2")") || die "no file at $2" ;;
      --out) out=$2 ;;
      --mhz) checked "a frequency" '[1-9][0-9]*' "$2" && mhz=$2 ;;
      --seed) checked "a seed" '[0-9]+' "$2" && seed=$2 ;;
      -G) checked NAME=NUMBER '[A-Za-z0-9_]+=[0-9]+' "$2" && parameters+=(-G "$2") ;;
      -*) die "unknown option $1" "See $0 --help." ;;
      *) checked "a module's name" '[A-Za-z0-9_]+' "$1" && top=$1 && shift && continue ;;
    esac
    shift 2
  done
}

# Prints the RTL's parameters. Those of toy are checked in, and need no build.
config_package() {
  [[ -n $config ]] || { cat "$root/rtl/pkg/ws_config_pkg.sv" && return; }
  [[ -x $root/build/bin/warpstep ]] || die "warpstep is not built" "Run make."
  "$root/build/bin/warpstep" config "$config" --package
}

# enter_output KIND: the tools run in the output folder and reach the sources through links there,
# so that no path needs quoting for Yosys.
enter_output() {
  local i package
  package=$(config_package)
  out=${out:-$root/build/$1/$top}
  mkdir -p "$out" || die "cannot make the folder $out"
  cd "$out" && out=$PWD
  ln -sfn "$root/rtl" rtl
  rm -f config.sv
  echo "$package" >config.sv
  # The modules around the SM come in only for a top among them.
  local lists=("$list")
  [[ ! -e rtl/fpga/$top.sv ]] || lists+=(rtl/fpga/files.f)
  [[ ! -e rtl/fpga/axi/$top.sv ]] || lists+=(rtl/fpga/files.f rtl/fpga/axi/files.f)
  grep -hoE '^[^#/ ][^ ]*\.sv' "${lists[@]}" | sed 's|.*/ws_config_pkg.sv|config.sv|' >files.f
  for i in "${!extra_files[@]}"; do
    ln -sf "${extra_files[i]}" "extra$i.sv"
    echo "extra$i.sv" >>files.f
  done
}

# run_yosys LOG COMMANDS
run_yosys() {
  command -v yosys >/dev/null || die "yosys is missing" "Run scripts/setup.sh yosys."
  yosys -p "$2" >"$1" 2>&1 && return
  grep -E -A3 -m10 'error|ERROR' "$1" >&2 || true
  echo "${0##*/}: Yosys failed on $top; its log is $out/$1" >&2
  exit 1
}

# Leaves design.il, and the top's ports in ports.txt.
elaborate() {
  run_yosys elaborate.log "
    read_slang -I. -Irtl -Irtl/pkg -f files.f --top $top ${parameters[*]}
    proc; opt_clean
    tee -o latches.txt select -list t:\$*latch* %co:+[Q] w:* %i
    tee -o ports.txt portlist $top
    write_rtlil design.il"
  awk -f "$root/scripts/fpga/uninferred.awk" design.il >&2
  [[ -s latches.txt ]] || return 0
  echo "${0##*/}: $top has latches; give these signals a value on every path:" >&2
  head -n 20 latches.txt >&2
  exit 1
}

# ABC's steps. It takes a wire for 900 ps, as on a well-filled chip, and so makes paths of fewer LUTs.
mapping='&sweep;&dc2;&dch,-f,-r;&if,-W,900;&mfs'

# synthesize MODULE [COMMAND]: maps design.il, and what COMMAND adds to it, into netlist.json.
synthesize() {
  run_yosys synth.log "
    read_rtlil design.il; ${2:-}
    synth_ecp5 -top $1 -nowidelut -run :map_ram
    tee -q -o arrays.txt dump t:\$mem_v2
    synth_ecp5 -top $1 -nowidelut -run map_ram:map_luts
    scratchpad -set abc9.verify 0
    abc9 -maxlut 4 -script +$mapping
    clean
    synth_ecp5 -top $1 -nowidelut -run map_cells:check
    check -assert
    tee -o cells.txt stat
    blackbox =A:whitebox
    write_json netlist.json"
  awk -f "$root/scripts/fpga/arrays.awk" arrays.txt synth.log >&2
}
