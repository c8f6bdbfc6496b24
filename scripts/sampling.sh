#!/usr/bin/env bash
# Runs programs whole and with --sample, and prints the estimate's error and what it saves.
# usage: scripts/sampling.sh [PATTERN]   only the rows that match
set -euo pipefail

rows=(
  "4 tb/programs/bench/sgemm.cu 1024"
  "1 tb/programs/bench/sgemm.cu 320"
  "1 tb/programs/bench/hgemm_mma.cu 640"
  "4 tb/programs/bench/triad.cu 4000000"
  "1 tb/tests/long_runs/mandelbrot.cu"
)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# measure NAME OPTION...: prints the cycles, CPU seconds and wall seconds of the current row.
measure() {
  local key
  build/bin/warpstep run --quiet --sms "$sms" --stats "$scratch/$1.json" "${@:2}" "$program" \
    -- ${size:+"$size"} >"$scratch/$1.out"
  for key in cycles sim_cpu_seconds sim_wall_seconds; do
    grep -m1 "\"$key\":" "$scratch/$1.json" | tr -cd '0-9.'
    printf ' '
  done
}

printf '%-18s %3s %10s %10s %7s %16s %16s\n' program SMs cycles estimate error "CPU s" "wall s"
for row in "${rows[@]}"; do
  [[ $row =~ ${1:-.} ]] || continue
  read -r sms program size <<<"$row"
  figures="$(measure whole) $(measure sample --sample)"
  cmp "$scratch/whole.out" "$scratch/sample.out"
  awk -v name="$(basename "$program" .cu) $size" -v sms="$sms" '{
    printf "%-18s %3d %10d %10d %+6.1f%% %6.1f of %6.1f %6.1f of %6.1f\n", name, sms, $1, $4,
           100 * ($4 / $1 - 1), $5, $2, $6, $3 }' <<<"$figures"
done
