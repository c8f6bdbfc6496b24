#!/usr/bin/env bash
# Plants faults in the SM, and runs the regression against each (docs/verification.md).
#
#   scripts/mutate.sh            all; a run that was stopped goes on where it was
#   scripts/mutate.sh KEY...     only these mutants, again, and with the failing step's output
#   scripts/mutate.sh --check    only whether the faults of both twins still fit their files
#
# MUTANT_SEED and MUTANTS choose the faults. JOBS sets how many run at once. The results go to build/mutate.
# shellcheck source=scripts/signoff/regression.sh
source "$(dirname "$0")/signoff/regression.sh"

out=${OUT:-build/mutate}
seed=${MUTANT_SEED:-1} count=${MUTANTS:-320} least_percent=97

# ---- Planting. One build has all the faults, and WARPSTEP_MUTANT holds the key of the active one. ----

plant_twin_faults() {
  twins=0
  rm -f "$out/twins.tsv"
  source tb/signoff/twin_faults.sh
  cp tb/signoff/ws_mutant_pkg.sv "$out/sources/rtl/pkg"
  sed -i '1i rtl/pkg/ws_mutant_pkg.sv' "$out/sources/rtl/files.f"
}

# The calls of tb/signoff/twin_faults.sh.
twin_fault() { twins=$((twins + 1)) description=$1; }
in_rtl() {
  replace_once "$out/sources/rtl/$1" "$2" "${3//FAULT/(ws_mutant_pkg::chosen == $twins)}"
  printf '%08x\trtl/%s\t%s\n' $twins "$1" "$description" >>"$out/twins.tsv"
}
in_c() {
  local file=$out/sources/cmodel/$1
  replace_once "$file" "$2" "${3//FAULT/(ws_chosen_mutant == $twins)}"
  sed -i '1i #include "tb/signoff/mutant.h"' "$file"
}

# Prints FILE:LINE for each place that Verilator refuses, in either SM.
lint_errors() {
  local name sum
  sum=$(cat "$out"/sources/rtl/*/*.sv* tb/signoff/wide.cfg | cksum)
  [[ $(cat "$out/linted" 2>/dev/null) != "$sum" ]] || return 0
  for name in "${!configs[@]}"; do
    build/bin/warpstep config "${configs[$name]}" --package >"$out/sources/rtl/pkg/ws_config_pkg.sv"
    (cd "$out/sources" && verilator --lint-only -Wno-fatal -Wno-lint -Wno-style --error-limit 1000 \
      --unroll-count 1 -I. --top-module ws_sm -f rtl/files.f) >"$out/lint.log" 2>&1 && continue
    awk '/^%/ { error = /^%Error/ } error && !/Called from/' "$out/lint.log" | grep -oE 'rtl/[a-z0-9_/]+\.sv:[0-9]+' ||
      echo unknown
    return
  done
  echo "$sum" >"$out/linted"
}

# A mutant that does not build gives its place to the next. Those known from an earlier run stay out.
plant_mutants() {
  local errors before
  rm -rf "$out/true" && mkdir -p "$out/true" && cp -r "$out/sources/rtl" "$out/true"
  touch "$out/refused"
  while :; do
    (cd "$out/true" && "$root/build/signoff/plant" "$seed" "$count" ../refused ../sources "${sm_files[@]}") \
      >"$out/mutants.tsv" 2>"$out/plant.log" || die "$(<"$out/plant.log")"
    errors=$(lint_errors)
    [[ -n $errors ]] || break
    before=$(wc -l <"$out/refused")
    awk -F'[\t:]' 'NR == FNR { bad[$1, $2]; next }
      { for (line = $3; line <= $4; line++) if (($2, line) in bad) { print $1; break } }' \
      - "$out/mutants.tsv" <<<"$errors" >>"$out/refused"
    (($(wc -l <"$out/refused") > before)) || die "the RTL does not build:" "$(grep -m3 -A3 %Error "$out/lint.log")"
  done
  cp rtl/pkg/ws_config_pkg.sv "$out/sources/rtl/pkg"
  rm -r "$out/true"
}

# ---- Running ----

# try KEY: leaves KEY.caught, or KEY.passed with the steps that did not catch it. A fault of both twins
# that makes them differ was planted wrongly, and does not count.
try() {
  local step name status result=$out/results/$1 limit file first=()
  file=$(grep -h "^$1" "$out/twins.tsv" "$out/mutants.tsv" | cut -f2)
  for step in "${steps[@]}"; do
    [[ -z ${suits[$step]} || ! $file =~ ${suits[$step]} ]] || first+=("$step")
  done
  # What the host's vector instructions compute would escape the faults in the twin's arithmetic.
  [[ $1 != 0000* ]] || local -x WARPSTEP_VECTORS=portable
  if [[ -e $result.caught ]]; then
    [[ ! -e $out/results/$(cut -f1 "$result.caught").passed ]] || return 0
    rm "$result.caught"
  fi
  for step in "${first[@]}" "${steps[@]}"; do
    name=${step_names[$step]} status=0
    ! grep -qsx "$name" "$result.passed" || continue
    limit=$(awk '{ print int(10 * ($1 + $2)) + 20 }' "$out/results/$name.passed")
    WARPSTEP_MUTANT=$1 run_step "$step" "$result.log" "$limit" || status=$?
    if ((status == 0)); then
      echo "$name" >>"$result.passed"
    elif ((status >= 125 && status <= 127 || status == 130 || status == 143)); then
      echo "$1  could not be run on: $step; see $result.log" && return
    elif [[ $1 == 0000* ]] && grep -q 'RTL and C model disagree' "$result.log"; then
      echo "$1  is not the same fault in both twins; see $result.log" && return
    else
      printf '%s\t%s\n' "$name" "$step" | write_whole "$result.caught"
      echo "$1  caught by $step" && return
    fi
  done
  echo "$1  survives"
}

# Prints KEY, caught|survived|unfinished, and the step.
verdict() {
  local result=$out/results/$1 step
  if [[ -e $result.caught ]]; then
    printf '%s\tcaught\t%s\n' "$1" "$(cut -f2 "$result.caught")" && return
  fi
  for step in "${steps[@]}"; do
    grep -qsx "${step_names[$step]}" "$result.passed" || { printf '%s\tunfinished\n' "$1" && return; }
  done
  printf '%s\tsurvived\n' "$1"
}

copy_sources
plant_twin_faults
[[ ${1:-} != --check ]] || { echo "the $twins faults of both twins fit their files" && exit; }
rm -f "$out/summary.json"
plant_mutants
echo "planted $(wc -l <"$out/mutants.tsv") of $(<"$out/plant.log"), and $twins in both twins"
mapfile -t keys < <(cut -f1 "$out/mutants.tsv" "$out/twins.tsv")
for key; do
  [[ " ${keys[*]} " == *" $key "* ]] || die "no mutant has the key \"$key\"" "$out/mutants.tsv lists them."
done

build_tree WERROR=
keep_results_if_unchanged
run_clean
declare -A step_names
for step in "${steps[@]}"; do step_names[$step]=$(step_name "$step"); done

if (($# > 0)); then
  for key; do
    rm -f "$out/results/$key".*
    try "$key"
    [[ ! -e $out/results/$key.caught ]] || cat "$out/results/$key.log"
  done
  exit
fi

in_parallel try "${keys[@]}"
for key in "${keys[@]}"; do verdict "$key"; done >"$out/verdicts.tsv"
awk -F'\t' -v out="$out" -v seed="$seed" -v least=$least_percent -v refused="$(wc -l <"$out/refused")" \
  -f scripts/signoff/html.awk -f scripts/signoff/mutants.awk \
  tb/signoff/survivors.txt "$out/verdicts.tsv" "$out/twins.tsv" "$out/mutants.tsv"
