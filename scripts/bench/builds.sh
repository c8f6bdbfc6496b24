# How long it takes to build a program, the C engines, and each configuration's RTL.
# shellcheck shell=bash disable=SC2154

note_build() {
  note "$1.wall" "$elapsed"
  note "$1.cpu" "$used"
  note "$1.peak" "$peak"
}

report_build() {
  progress
  printf '%-18s %-22s %-22s %s\n' "$1" "$(shown "$1.wall")" "$(shown "$1.cpu")" "$(shown "$1.peak")"
  printf '{"build": "%s", "wall_seconds": %s, "cpu_seconds": %s, "peak_mib": %s}\n' "$1" \
    "$(as_json "$1.wall")" "$(as_json "$1.cpu")" "$(as_json "$1.peak")" >>"$work/builds.json"
}

# The long ones run once. The later parts use the RTL that this one leaves in a cache of its own.
measure_builds() {
  local program config round
  export WARPSTEP_CACHE=$work/cache CCACHE_DISABLE=1
  printf '\n%-18s %-22s %-22s %s\n' build seconds "CPU seconds" "largest process, MiB"
  for program in "${programs[@]}"; do
    for ((round = 0; round < rounds; round++)); do
      compile "$program"
      note_build "$program.cu"
    done
    report_build "$program.cu"
  done
  if [[ ${engines[*]} =~ func|model ]]; then
    progress "building func and model"
    rm -rf build/bench
    timed env -u MAKEFLAGS make -j"$(nproc)" B=build/bench build/bench/lib/libwarpstep_runtime.so
    rm -rf build/bench
    note_build "func and model"
    report_build "func and model"
  fi
  [[ ${engines[*]} =~ rtl|lockstep ]] || return 0
  for config in "${configs[@]}"; do
    simulate untouched 0 --engine rtl --config "$config"
    note_build "rtl of $config"
    report_build "rtl of $config"
  done
}
