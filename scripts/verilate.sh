#!/usr/bin/env bash
# Builds one configuration's SM into a shared object, unless the cache has it (see tb/rtl/build.c).
#
#   scripts/verilate.sh SOURCES plain|waves|board [RTL [all|any]]
#
# SOURCES is a folder in the cache that holds ws_config_pkg.sv and ws_wrapper.sv; it is removed.
# `board` builds the virtual board (tb/board/virtual/shim.h) instead. Its SOURCES need no wrapper,
# and may hold options.f, with arguments for Verilator that choose another top or other parameters.
# RTL is a user's copy of rtl/. With `any`, probes that it no longer has are left out.
# An installed copy has some objects in build/prebuilt; WARPSTEP_PREBUILT names a folder to fill so.
# Prints the object's path, or else what went wrong. Progress goes to stderr, if that is a terminal.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
sources=$1 variant=$2 design=${3:-$root/rtl} probes=${4:-all}
cache=$(dirname "$sources")
tools=$root/build/tools
PATH=$tools/bin:$PATH
work='' ticker=''
trap 'end_progress; rm -rf "$sources" "$work"' EXIT
unset MAKEFLAGS MFLAGS MAKELEVEL CFLAGS CXXFLAGS CPPFLAGS LDFLAGS

die() {
  printf '%s\n' "$@"
  exit 125
}

# show_progress TEXT: keeps one line up to date, until end_progress.
show_progress() {
  [[ -t 2 ]] || return 0
  end_progress
  while kill -0 $$ 2>/dev/null; do
    printf '\r\033[Kwarpstep: %s (%d s)' "$1" "$SECONDS"
    sleep 0.5
  done >&2 9>&- &
  ticker=$!
}

end_progress() {
  [[ -n $ticker ]] || return 0
  kill "$ticker" 2>/dev/null || true
  wait "$ticker" 2>/dev/null || true
  ticker=''
  printf '\r\033[K' >&2
}

# Everything that the result depends on. The design's files are named from its folder.
cd "$design"
shim=tb/rtl/shim lists=(files.f)
[[ $variant != board ]] || shim=tb/board/virtual/shim lists+=(fpga/files.f)
shim_files=("$shim.cpp" tb/rtl/{shim,immortal}.h)
[[ $variant != board ]] || shim_files+=("$shim.h")
mapfile -t modules < <(sed -E '1s/^\xef\xbb\xbf//; s/^[[:space:]]*(rtl\/)?//; s/[[:space:]]*$//' "${lists[@]}" |
  grep -E '^[^#/].*\.sv$' | grep -v ws_config_pkg.sv)
design_files=("${modules[@]}" */*.svh)
[[ ! -e verilator.f ]] || design_files+=(verilator.f) # more options for Verilator
for file in "${design_files[@]}"; do
  [[ -f $file && -r $file ]] || die "cannot read $design/$file, which the RTL needs (see its files.f)"
done
# -O2 runs a fifth faster and compiles a quarter longer: not worth it for RTL that is being edited.
optimise=-O1
if [[ $variant == plain && $design == "$root/rtl" ]]; then
  optimise=-O2
  ! grep -qs '^flags.* avx2 .* bmi2 ' /proc/cpuinfo || optimise+=" -mavx2 -mbmi -mbmi2"
fi
key=$({ echo "$variant $HOSTTYPE $optimise" &&
  cat "$sources"/* "${design_files[@]}" && cd "$root" && cat "${shim_files[@]}" scripts/{verilate.sh,snapshot.awk}; } | sha256sum)
object=$cache/${key:0:24}.so partial=$cache/${key:0:24}-partial.so

verilate() {
  local options=(
    --cc --exe --top-module ws_wrapper -Mdir obj -o sm.so -I.
    --assert --timescale 1ns/100ps -Wno-fatal -Wno-lint -Wno-style
    -O3 --x-assign fast --x-initial unique
    # Loops over lanes stay loops, and copies of lanes become them, which keeps the C++ small.
    --unroll-count 4 --reloop-limit 8 --output-split 30000 --output-split-cfuncs 2000 --output-groups 4
    -CFLAGS "-fPIC -fvisibility=hidden" -LDFLAGS -shared
  )
  case $variant in
    plain) options+=(ws_wrapper.sv) ;;
    waves) options+=(ws_wrapper.sv --trace-vcd --trace-structs --no-trace-params) ;;
    board)
      # A bit on its serial link takes two cycles.
      options+=(--top-module ws_ulx3s --prefix Vws_wrapper --pins-inout-enables -GBaud=25000000
        -CFLAGS "-DWS_MHZ=50 -DWS_BAUD=25000000")
      [[ ! -e options.f ]] || options+=(-f options.f)
      ;;
  esac
  [[ ! -e rtl/verilator.f ]] || options+=(-f rtl/verilator.f)
  verilator ws_config_pkg.sv "${modules[@]/#/rtl/}" "${options[@]}" --error-limit 9999 "$work/$shim.cpp"
}

# Prints a sed command to delete each line of the wrapper whose probe Verilator could not find.
missing_probes() {
  local line
  sed -nE 's/^%Error[^ ]* ws_wrapper\.sv:([0-9]+):.*/\1/p' "$log" | sort -un | while read -r line; do
    [[ $(sed -n "${line}p" "$work/ws_wrapper.sv") != *probes\[* ]] || echo "${line}d"
  done
}

compile() {
  local home jobs=$(($(nproc) < 8 ? $(nproc) : 8))
  awk -f "$root/scripts/snapshot.awk" obj/Vws_wrapper_*.h >obj/snapshot.h
  # The makefile names Verilator's own folder, whose path may have a space too.
  home=$(sed -n 's/^VERILATOR_ROOT = //p' obj/Vws_wrapper.mk)
  if [[ $home == *[[:space:]]* ]]; then
    ln -s "$home" verilator
    rm -f obj/*.d
    sed -i 's|^VERILATOR_ROOT = .*|VERILATOR_ROOT = ../verilator|' obj/Vws_wrapper.mk
  fi
  make -C obj -f Vws_wrapper.mk -j"$jobs" VM_PARALLEL_BUILDS=1 CXX=g++ LINK=g++ AR=ar \
    OPT_FAST="$optimise" OPT_SLOW=-O0 OPT_GLOBAL="-O1 -include ../tb/rtl/shim.h -DVL_PRINTF=ws_shim_printf"
}

fail_build() {
  local errors hint=()
  errors=$(grep -m 4 -A 3 -iE '%error|error:' "$log" || tail "$log")
  [[ -z $(missing_probes) ]] ||
    hint=("  lockstep compares a signal that this RTL lacks: keep it, or use --rtl with --engine rtl")
  die "the RTL does not build:" "${errors// rtl\// "$design"/}" "  the whole log is in $log" "${hint[@]}"
}

build() {
  local tool missing log=${object%.so}.log
  for tool in verilator g++ make; do
    command -v "$tool" >/dev/null ||
      die "the RTL engines need $tool, which is missing" "  run $root/scripts/setup.sh"
  done
  # Verilator's makefiles cannot work where the path has a space, so they work on a copy.
  [[ ${TMPDIR:-} != *[[:space:]]* ]] || unset TMPDIR
  work=$(mktemp -d -t warpstep-rtl.XXXXXX)
  mkdir "$work/rtl"
  cp --parents "${design_files[@]}" "$work/rtl"
  (cd "$root" && cp --parents "${shim_files[@]}" "$work")
  cp "$sources"/* "$work"
  show_progress "building this configuration's RTL, once: step 1 of 2, Verilator"
  until (cd "$work" && verilate) >"$log" 2>&1; do
    missing=$(missing_probes)
    [[ $probes == any && -n $missing ]] || fail_build
    sed -i "$missing" "$work/ws_wrapper.sv"
    object=$partial
  done
  show_progress "building this configuration's RTL, once: step 2 of 2, the C++ compiler"
  (cd "$work" && compile) >>"$log" 2>&1 || fail_build
  # The rename is the moment at which it exists, so a killed build leaves no half of one.
  { cp "$work/obj/sm.so" "$sources/sm.so" && mv "$sources/sm.so" "$object"; } ||
    die "cannot write $object" "  if its disk is full, free some space, or set WARPSTEP_CACHE to another folder"
  rm "$log"
}

# The objects have half of the cache's room. The least recently used go, but none of the last minute.
prune() {
  local used bytes file mib=${WARPSTEP_CACHE_MIB:-2048} room
  [[ $mib =~ ^[1-9][0-9]{0,8}$ ]] || die "WARPSTEP_CACHE_MIB is \"$mib\", and must be a number of MiB, from 1 up"
  room=$((mib << 19))
  find "$cache" -maxdepth 1 -name '*.so' -printf '%T@ %s %p\0' | sort -zrn | while read -rd '' used bytes file; do
    (((room -= bytes) >= 0 || ${used%.*} > EPOCHSECONDS - 60)) || rm -f "$file"
  done
  find "$cache" -mindepth 1 -maxdepth 1 ! -name '*.so' -mtime +1 -exec rm -rf {} +
}

is_built() {
  local prebuilt=$root/build/prebuilt/${object##*/}
  [[ $probes == all || ! -e $partial ]] || object=$partial
  [[ ! -e $prebuilt ]] || object=$prebuilt
  [[ -e $object ]]
}

if ! is_built; then
  exec 9>"${object%.so}.lock"
  flock -n 9 || { show_progress "waiting for another run, which is building this RTL" && flock 9; }
  is_built || { prune; build; prune; }
  end_progress
fi
[[ $object != "$partial" ]] ||
  echo "warpstep: this RTL lacks some probes; they read as 0 in waves and reports" >&2
[[ $object != "$cache"/* ]] || touch -c "$object" 2>/dev/null || true
[[ -z ${WARPSTEP_PREBUILT:-} ]] || cp "$object" "$WARPSTEP_PREBUILT"
echo "$object"
