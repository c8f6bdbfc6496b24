#!/usr/bin/env bash
# Measures the simulator's speed, prints it, and writes build/bench.json: `make bench`.
# docs/speed.md gives the method. These variables pick a part of it; each is a list of words.
set -euo pipefail

all_parts="builds rates targets" all_programs="sgemm hgemm_mma triad divergent"
all_engines="func model rtl lockstep"
read -ra parts <<<"${PARTS:-$all_parts}"
read -ra programs <<<"${PROGRAMS:-$all_programs}"
read -ra engines <<<"${ENGINES:-$all_engines}"
read -ra configs <<<"${CONFIGS:-toy lab hopper}"
read -ra sm_counts <<<"${SMS:-1 18}"
rounds=${ROUNDS:-3} json=${JSON:-build/bench.json}

cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export LC_ALL=C
unset WARPSTEP_OPTIONS
source scripts/bench/measure.sh
source scripts/bench/builds.sh
source scripts/bench/rates.sh
source scripts/bench/targets.sh

# among VARIABLE KNOWN WORD...
among() {
  local word
  for word in "${@:3}"; do
    [[ " $2 " == *" $word "* ]] || die "$1 has '$word'; choose from: $2"
  done
}
among PARTS "$all_parts" "${parts[@]}"
among PROGRAMS "$all_programs" "${programs[@]}"
among ENGINES "$all_engines" "${engines[@]}"
among CONFIGS "$(basename -s .cfg sim/configs/*.cfg | xargs)" "${configs[@]}"
for count in "$rounds" "${sm_counts[@]}"; do
  [[ $count =~ ^[1-9][0-9]{0,2}$ ]] || die "ROUNDS and SMS take numbers from 1, not '$count'"
done

prepare
for part in $all_parts; do
  [[ " ${parts[*]} " != *" $part "* ]] || "measure_$part"
done
time_baseline
printf '\nbaseline.c takes %s s\n' "$(shown baseline)"

{
  printf '{\n  "format": 2,\n  "rounds": %s,\n' "$rounds"
  for part in $all_parts; do
    printf '  "%s": [\n' "$part"
    [[ ! -e $work/$part.json ]] || sed 's/^/    /; $!s/$/,/' "$work/$part.json"
    printf '  ],\n'
  done
  printf '  "baseline_seconds": %s\n}\n' "$(as_json baseline)"
} >"$json.part"
mv "$json.part" "$json"
echo "wrote $json"
