#!/usr/bin/env bash
# Runs the proofs of tb/formal/proofs.sh (docs/verification.md).
#
#   scripts/formal.sh [NAME...]     all of them, or these
#
# A proof counts if its assertions hold in every reachable state, and each of its broken blocks fails.
# Logs and summary.json go to OUT, which is build/formal. JOBS sets how many run at once.
# shellcheck source=scripts/signoff/lib.sh
source "$(dirname "$0")/signoff/lib.sh"

out=${OUT:-build/formal}
seconds=600 # for each run of the solver
names=()
declare -A blocks parameters shrinks faults # the last two hold a quoted call on each line

proof() {
  names+=("$1")
  blocks[$1]=$2 parameters[$1]=${*:3}
}
shrink() { shrinks[${names[-1]}]+="replace_once rtl/${1@Q} ${2@Q} ${3@Q}"$'\n'; }
broken() { faults[${names[-1]}]+="${*@Q}"$'\n'; }
source tb/formal/proofs.sh

# enter NAME FOLDER: a copy of the RTL there, at the proof's size. Leaves the harness's parameters in $sizes.
enter() {
  local parameter package=rtl/pkg/ws_config_pkg.sv
  mkdir -p "$2" && cd "$2"
  cp -r "$root/rtl" "$root/tb/formal/formal.svh" "$root/tb/formal/${blocks[$1]}_proof.sv" .
  sizes=
  for parameter in ${parameters[$1]}; do
    if grep -q " ${parameter%=*} = " $package; then
      sed -i "s/ ${parameter%=*} = [0-9]*/ ${parameter/=/ = }/" $package
    else
      sizes+=" -G $parameter"
    fi
  done
  eval "${shrinks[$1]:-}"
}

# solve NAME [ASSERTION]: prints "holds", "fails in cycle N" or else what went wrong. ABC's `pdr`
# looks for an inductive invariant, so what holds does so for any number of cycles.
solve() {
  local top=${blocks[$1]}_proof others=
  [[ -z ${2:-} ]] || others="chformal -assert -remove t:\$check c:*$2 %d"
  yosys -p "
    read_slang --single-unit --relax-enum-conversions -I. formal.svh $(grep -E '^rtl/.*\.sv' rtl/files.f | xargs) $top.sv --top $top $sizes
    $others
    proc; opt_clean; async2sync; chformal -lower; memory_collect; memory_map -formal
    setundef -undriven -anyseq; opt_expr -fine; opt -keepdc -fast; techmap; opt -keepdc -fast
    formalff -clk2ff -ff2anyinit; setundef -undriven -anyseq; dffunmap; aigmap; opt_clean
    select -assert-min 1 t:\$assert
    write_aiger -zinit -B design.aig" >yosys.log 2>&1 ||
    { echo "does not build: $(grep -m1 -i error yosys.log)" && return; }
  local simplify="read_aiger design.aig; fold; strash; scorr; dc2"
  yosys-abc -c "$simplify; print_stats; pdr -T $seconds" >solver.log 2>&1 || true
  # Simplifying may leave no register, and then one SAT call decides.
  ! grep -q "lat = *0 " solver.log || yosys-abc -c "$simplify; orpos; dsat" >solver.log 2>&1 || true
  sed -En 's/^(Property proved|UNSATISFIABLE).*/holds/p; s/.* was asserted in frame ([0-9]+).*/fails in cycle \1/p' solver.log |
    grep . || echo "is undecided after $seconds s"
  rm -r rtl
}

# Prints one line on the proof, and leaves it in $out/NAME/verdict.
prove() {
  local verdict fault seen=() start=$SECONDS
  verdict=$(enter "$1" "$out/$1/sound" && solve "$1") || verdict="does not fit the RTL"
  while IFS= read -r fault && [[ $verdict == holds ]]; do
    eval "fault=($fault)"
    verdict=$(enter "$1" "$out/$1/broken${#seen[@]}" && replace_once "rtl/${fault[1]}" "${fault[@]:2}" &&
      solve "$1" "${fault[0]}") || verdict="does not fit the RTL"
    seen+=("${fault[0]} $verdict")
    if [[ $verdict == fails* ]]; then verdict=holds; else verdict="has a broken block on which ${seen[-1]}"; fi
  done <<<"${faults[$1]%$'\n'}"
  if [[ $verdict == holds ]]; then
    printf -v verdict '%s, ' "${seen[@]}"
    printf 'proved  %-19s %3d s  broken: %s\n' "$1" $((SECONDS - start)) "${verdict%, }"
  else
    printf 'FAILED  %-19s %s; see %s\n' "$1" "$verdict" "$out/$1"
  fi | tee "$out/$1/verdict"
}

chosen=("$@")
(($# > 0)) || chosen=("${names[@]}")
for name in "${chosen[@]}"; do
  [[ " ${names[*]} " == *" $name "* ]] || die "no proof is named \"$name\"" "The proofs are: ${names[*]}"
  [[ -v faults[$name] ]] || die "the proof $name has no broken block" "Give it one in tb/formal/proofs.sh."
  rm -rf "${out:?}/$name" && mkdir -p "$out/$name"
done
command -v yosys-abc >/dev/null || die "yosys or its yosys-abc is missing" "Run scripts/setup.sh yosys."

rm -f "$out/summary.json"
in_parallel prove "${chosen[@]}"

hit=0 rows=
for name in "${chosen[@]}"; do
  proved=false
  ! grep -qs ^proved "$out/$name/verdict" || proved=true hit=$((hit + 1))
  rows+=$',\n'"    {\"name\": \"$name\", \"size\": \"${parameters[$name]}\", \"proved\": $proved}"
done
printf '{\n  "format": 1,\n  "hit": %d,\n  "total": %d,\n  "proofs": [%s\n  ]\n}\n' \
  $hit ${#chosen[@]} "${rows#,}" | write_whole "$out/summary.json"
echo "$hit of ${#chosen[@]} proofs hold, and fail on their broken blocks"
((hit == ${#chosen[@]}))
