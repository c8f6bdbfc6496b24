# Runs the nextpnr-ecp5 and ecppack on PATH. Debian 12 has no nextpnr-ecp5, so there this unpacks
# Debian 13's, with its libraries, into the user's cache. Nothing here needs root.
# shellcheck shell=bash

tool_cache=${WARPSTEP_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/warpstep}/tools
# An installed copy has them already.
# shellcheck disable=SC2154
[[ ! -e $root/cache/tools/trellis-trixie/.complete ]] || tool_cache=$root/cache/tools
declare -A package_of=([nextpnr-ecp5]=nextpnr-ecp5 [ecppack]=fpga-trellis)
declare -A unpacked=([nextpnr-ecp5]=$tool_cache/nextpnr-trixie [ecppack]=$tool_cache/trellis-trixie)

debian_mirror() {
  # shellcheck disable=SC2016 # apt expands it
  apt-get indextargets --no-release-info --format '$(REPO_URI)' 'Release: bookworm' |
    grep -m1 '/debian/*$'
}

# unpack PACKAGE, here. The mark is made last, so a killed fetch starts again.
unpack() {
  local mirror archive
  local apt=(apt-get -o "Dir::Etc::sourcelist=$PWD/sources.list" -o "Dir::Etc::sourceparts=$PWD/none"
    -o "Dir::State::lists=$PWD/lists" -o "Dir::State::status=$PWD/status" -o "Dir::Cache=$PWD")
  [[ -e .complete ]] && return
  mirror=$(debian_mirror) || die "apt's sources name no Debian mirror to fetch $1 from"
  echo "fetching Debian 13's $1 from $mirror into $PWD" >&2
  mkdir -p lists/partial archives/partial none
  : >status
  echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror trixie main" \
    >sources.list
  { "${apt[@]}" update && "${apt[@]}" install -yd --no-install-recommends "$1"; } \
    >fetch.log 2>&1 || die "could not fetch $1:" "$(tail -n 5 fetch.log)"
  for archive in archives/*.deb; do dpkg -x "$archive" root; done
  # nextpnr's chip databases' path is built in: replace it with a relative one of the same length.
  [[ $1 != nextpnr-ecp5 ]] || sed -i 's|/usr/share/nextpnr/|.////////////chips/|' "root/usr/bin/$1"
  rm -rf archives lists ./*.bin
  touch .complete
}

# find_tool nextpnr-ecp5|ecppack
find_tool() {
  command -v "$1" >/dev/null && return
  [[ ! -e ${unpacked[$1]}/.complete ]] || return 0
  grep -qsx VERSION_CODENAME=bookworm /etc/os-release ||
    die "$1 is not on PATH" "Install it; Debian 13 and Ubuntu call the package ${package_of[$1]}."
  mkdir -p "${unpacked[$1]}"
  (flock 9 && cd "${unpacked[$1]}" && unpack "${package_of[$1]}") 9>"${unpacked[$1]}/lock"
}

# run_tool nextpnr-ecp5|ecppack ARGUMENT...
run_tool() {
  local usr=${unpacked[$1]}/root/usr lib loader
  if command -v "$1" >/dev/null; then
    "$@"
    return
  fi
  lib=$usr/lib/$(uname -m)-linux-gnu
  loader=("$lib"/ld-linux-*.so.?)
  case $1 in
    ecppack) set -- "$@" --db "$usr/share/trellis/database" ;;
    *) ln -sfn "$usr/share/nextpnr" chips ;;
  esac
  PYTHONHOME=$usr "${loader[0]}" --library-path "$lib:$lib/trellis" "$usr/bin/$1" "${@:2}"
}

# run_nextpnr LOG DEVICE OPTION...
# shellcheck disable=SC2154 # lib.sh sets them
run_nextpnr() {
  run_tool nextpnr-ecp5 "--${2%F}k" --package CABGA381 --freq "$mhz" --seed "$seed" "${@:3}" \
    >"$1" 2>&1 && return
  grep -E '^ERROR|[0-9]+/ *[0-9]+ +[0-9]{3,}%' "$1" >&2 || tail -n 10 "$1" >&2
  echo "${0##*/}: nextpnr failed on $top; its log is $out/$1" >&2
  exit 1
}

# place_and_route DEVICE PIN_FILE: takes netlist.json to routed.cfg, whatever the clock. nextpnr
# packs it, sim/place chooses the cells' sites, and nextpnr checks those, routes and times it.
# shellcheck disable=SC2154
place_and_route() {
  local luts placer=$root/build/libexec/warpstep-place
  [[ -x $placer ]] || die "warpstep is not built" "Run make."
  run_nextpnr pack.log "$1" --json netlist.json --lpf "$2" --pack-only --write packed.json
  luts=$(awk '$2 == "TRELLIS_COMB:" { print $3 + 0; exit }' pack.log)
  if [[ -n ${most_luts:-} ]] && ((luts > most_luts)); then
    echo "${0##*/}: the design has $luts LUT4s, where the limit is $most_luts; blocks.md says where they go" >&2
    exit 1
  fi
  "$placer" "$1" "$seed" packed.json >placed.json 2>place.log || {
    sed -n '/^error/,$p' place.log >&2
    exit 1
  }
  # Not --no-pack: reading drops the RAMs' and multipliers' constant pins, which packing restores.
  run_nextpnr pnr.log "$1" --json placed.json --timing-allow-fail \
    --report report.json --detailed-timing-report --textcfg routed.cfg
  rm packed.json placed.json
}

# summarize TITLE: prints nextpnr's critical path and figures, and writes summary.json.
summarize() {
  awk -v title="$1" '
    /Critical path report for clock/ { on_path = 1; print "critical path, in ns:" }
    on_path && $4 == "Net" && $5 !~ /\$/ { printf "  %5.1f  %s\n", $3, $5 }
    on_path && $4 == "Setup" { printf "  %5.1f  %s\n", $3, $5 }
    on_path && /ns logic/ { on_path = 0; sub(/^Info: /, "  "); print }
    $3 ~ /^[0-9]+\// { used[$2] = $3 + 0 }
    /Max frequency for clock/ { mhz = $(NF - 5) }
    END {
      luts = used["TRELLIS_COMB:"]; ffs = used["TRELLIS_FF:"]
      rams = used["DP16KD:"]; dsps = used["MULT18X18D:"]
      printf "%s: %d LUT4, %d FF, %d BRAM, %d DSP, %.2f MHz\n", title, luts, ffs, rams, dsps, mhz
      printf "{\"format\": 1, \"lut4\": %d, \"ff\": %d, \"bram\": %d, \"dsp\": %d, \"fmax_mhz\": %.2f}\n",
        luts, ffs, rams, dsps, mhz >"summary.json"
    }' pnr.log
}
