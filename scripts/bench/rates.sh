# Each program's rates on each engine, configuration and number of SMs.
# shellcheck shell=bash disable=SC2154

# Enough to fill 18 SMs.
declare -A large=([sgemm]=576 [hgemm_mma]=1152 [triad]=2000000 [divergent]=100000)

# cycles_for ENGINE CONFIG SMS: as many as take a second or two.
cycles_for() {
  local cycles=60000
  (($3 == 1)) || cycles=$((108000 / $3))
  [[ $1 != model ]] || cycles=$((10 * cycles))
  [[ $2 != toy ]] || cycles=$((3 * cycles))
  echo $cycles
}

# PROGRAM CONFIG SMS ENGINE
measure_rate() {
  local limit=()
  [[ $4 == func ]] || limit=(--max-cycles "$(cycles_for "$4" "$2" "$3")")
  simulate "$1" "${large[$1]}" --config "$2" --sms "$3" --engine "$4" "${limit[@]}"
  note "$*.cycles" "$cycles / $cpu"
  note "$*.warps" "$warps / $cpu"
  note "$*.threads" "$threads / $cpu"
  note "$*.peak" "$peak"
}

rate_row() { printf '%-9s %-6s %3s %-8s  %-24s %-24s %-24s %s\n' "$@"; }

report_rate() {
  rate_row "$@" "$(shown "$*.cycles")" "$(shown "$*.warps")" "$(shown "$*.threads")" "$(shown "$*.peak")"
  {
    printf '{"program": "%s", "config": "%s", "sms": %s, "engine": "%s", ' "$@"
    printf '"size": %s, "cycles_per_second": %s, ' "${large[$1]}" "$(as_json "$*.cycles")"
    printf '"warp_instructions_per_second": %s, ' "$(as_json "$*.warps")"
    printf '"thread_instructions_per_second": %s, ' "$(as_json "$*.threads")"
    printf '"peak_mib": %s}\n' "$(as_json "$*.peak")"
  } >>"$work/rates.json"
}

for_each_rate() {
  local program config sms engine
  for program in "${programs[@]}"; do
    for config in "${configs[@]}"; do
      for sms in "${sm_counts[@]}"; do
        for engine in "${engines[@]}"; do "$1" "$program" "$config" "$sms" "$engine"; done
      done
    done
  done
}

measure_rates() {
  local round
  for ((round = 0; round < rounds; round++)); do
    time_baseline
    for_each_rate measure_rate
  done
  echo
  rate_row program config SMs engine cycles/s "warp instructions/s" "thread instructions/s" "peak MiB"
  for_each_rate report_rate
}
