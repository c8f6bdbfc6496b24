#!/usr/bin/env bash
# Builds one configuration's SM into a shared object, unless the cache has it (see tb/rtl/build.c).
#
#   scripts/verilate.sh SOURCES plain|waves|board
#
# SOURCES is a folder in the cache that holds ws_config_pkg.sv and ws_wrapper.sv; it is removed.
# `board` builds the virtual board (tb/board/virtual/shim.h) instead. Its SOURCES need no wrapper,
# and may hold options.f, with arguments for Verilator that choose another top or other parameters.
# Prints the object's path, or else what went wrong. Progress goes to stderr.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
sources=$1 variant=$2
cache=$(dirname "$sources")
tools=$root/build/tools
PATH=$tools/bin:$PATH
kept=24 # objects in the cache; the least recently used go
work=
trap 'rm -rf "$sources" "$work"' EXIT
unset MAKEFLAGS MFLAGS MAKELEVEL CFLAGS CXXFLAGS CPPFLAGS LDFLAGS

die() {
  printf '%s\n' "$@"
  exit 125
}

# Everything that the result depends on, with paths from the root.
cd "$root"
mapfile -t rtl < <(tr -d '\r' <rtl/files.f | grep -E '\.sv$' | grep -v ws_config_pkg.sv)
shim=tb/rtl/shim
if [[ $variant == board ]]; then
  shim=tb/board/virtual/shim
  mapfile -t -O "${#rtl[@]}" rtl < <(tr -d '\r' <rtl/fpga/files.f | grep -E '\.sv$')
fi
inputs=("${rtl[@]}" rtl/*/*.svh "$shim".{h,cpp} tb/rtl/{shim,immortal}.h scripts/verilate.sh)
key=$({ echo "$variant $HOSTTYPE" && cat "$sources"/* "${inputs[@]}"; } | sha256sum) ||
  die "cannot read the RTL that $root/rtl/files.f lists"
object=$cache/${key:0:24}.so

verilate() {
  local options=(
    --cc --exe --top-module ws_wrapper -Mdir obj -o sm.so -I.
    --assert --timescale 1ns/100ps -Wno-fatal -Wno-lint -Wno-style
    -O3 --x-assign fast --x-initial unique
    # Loops over lanes stay loops, which keeps the C++ small.
    --unroll-count 4 --output-split 30000 --output-split-cfuncs 2000 --output-groups 4
    -CFLAGS "-fPIC -fvisibility=hidden"
    -CFLAGS "-isystem ../tools/include" -LDFLAGS "-shared -L../tools/lib"
  )
  case $variant in
    plain) options+=(ws_wrapper.sv) ;;
    waves) options+=(ws_wrapper.sv --trace-fst --trace-structs --no-trace-params) ;;
    board)
      # A bit on its serial link takes two cycles.
      options+=(--top-module ws_ulx3s --prefix Vws_wrapper --pins-inout-enables -GBaud=25000000
        -CFLAGS "-DWS_MHZ=50 -DWS_BAUD=25000000")
      [[ ! -e options.f ]] || options+=(-f options.f)
      ;;
  esac
  verilator ws_config_pkg.sv "${rtl[@]}" "${options[@]}" "$work/$shim.cpp"
}

compile() {
  local jobs=$(($(nproc) < 8 ? $(nproc) : 8))
  # Where set-up fetched the waveform writer's libraries, the object must find them again.
  local lz4=$tools/lib/liblz4.so link=
  # shellcheck disable=SC2016
  [[ ! -e $lz4 ]] || link='-Wl,-rpath,"$$FST_LIBRARIES"'
  FST_LIBRARIES=$(dirname "$(realpath -m "$lz4")") make -C obj -f Vws_wrapper.mk -j"$jobs" \
    VM_PARALLEL_BUILDS=1 CXX=g++ LINK=g++ AR=ar USER_LDFLAGS="$link" \
    OPT_FAST=-O1 OPT_SLOW=-O0 OPT_GLOBAL="-O1 -include ../tb/rtl/shim.h -DVL_PRINTF=ws_shim_printf"
}

build() {
  local tool log=${object%.so}.log
  for tool in verilator g++ make; do
    command -v "$tool" >/dev/null ||
      die "the RTL engines need $tool, which is missing" "  run $root/scripts/setup.sh"
  done
  [[ $variant != waves ]] ||
    g++ -isystem "$tools/include" -include lz4.h -include zlib.h -E -x c++ /dev/null &>/dev/null ||
    die "--wave needs the zlib and lz4 libraries, which are missing" "  run $root/scripts/setup.sh"
  echo "warpstep: building this configuration's RTL with Verilator; it takes a few minutes, once" >&2
  # Verilator's makefiles cannot work where the path has a space, so they work on a copy.
  [[ ${TMPDIR:-} != *[[:space:]]* ]] || unset TMPDIR
  work=$(mktemp -d -t warpstep-rtl.XXXXXX)
  printf '%s\n' "${inputs[@]}" | sort -u | xargs -d '\n' cp --parents -t "$work"
  cp "$sources"/* "$work"
  ln -s "$tools" "$work/tools"
  (cd "$work" && verilate && compile) >"$log" 2>&1 ||
    die "the RTL does not build:" "$(grep -m 4 -A 3 -iE '%error|error:' "$log" || tail "$log")" \
      "  the whole log is in $log"
  # The rename is the moment at which it exists, so a killed build leaves no half of one.
  { cp "$work/obj/sm.so" "$sources/sm.so" && mv "$sources/sm.so" "$object"; } ||
    die "cannot write $object"
  rm "$log"
  echo "warpstep: built it in $SECONDS s" >&2
}

prune() {
  find "$cache" -maxdepth 1 -name '*.so' -printf '%T@ %p\0' | sort -zrn | tail -zn +$((kept + 1)) |
    cut -zd' ' -f2- | xargs -0r rm -f
  find "$cache" -mindepth 1 -maxdepth 1 ! -name '*.so' -mtime +1 -exec rm -rf {} +
}

if [[ ! -e $object ]]; then
  exec 9>"${object%.so}.lock"
  flock -n 9 || { echo "warpstep: waiting for another run, which is building this RTL" >&2 && flock 9; }
  [[ -e $object ]] || { build; prune; }
fi
touch -c "$object" 2>/dev/null || true
echo "$object"
