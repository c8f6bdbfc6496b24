# The regression that coverage.sh and mutate.sh measure: tb/signoff/regression.txt, run in a copy of
# the source tree, which they instrument.
# Its results go to the caller's $out.
# shellcheck shell=bash disable=SC2034,SC2154 source=scripts/signoff/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

steps=()
declare -A suits # the pattern of the files whose mutants meet a step first
while IFS='|' read -r step pattern; do
  steps+=("$step")
  suits[$step]=$pattern
done < <(sed -E 's/[[:space:]]*(#.*)?$//; /^$/d; s/[[:space:]]+/ /g; s/ \| /|/' tb/signoff/regression.txt)
declare -A configs=([wide]=tb/signoff/wide.cfg [toy]=toy)
mapfile -t sm_files < <(grep -E '^rtl/.*\.sv' rtl/files.f | grep -vE 'ws_(lint|config_pkg)\.sv|^rtl/fpga')

# Leaves the sources in $out/sources, to be edited. There `lab` is the wide SM, so that the cmocka
# kernels need no third build.
copy_sources() {
  rm -rf "$out/sources" && mkdir -p "$out/sources"
  cp -r Makefile cmodel mk rtl scripts sim tb "$out/sources"
  cp tb/signoff/wide.cfg "$out/sources/sim/configs/lab.cfg"
}

# build_tree [MAKE ARGUMENT...]: moves what has changed to $out/tree, and builds the steps' needs there.
build_tree() {
  local file step name targets=(all)
  mkdir -p "$out/tree/build"
  ln -sfn "$root/build/tools" "$out/tree/build/tools"
  (cd "$out/tree" && find . -path ./build -prune -o -type f -print0 | xargs -0r cksum) | sort >"$out/sums"
  (cd "$out/sources" && find . -type f -print0 | xargs -0 cksum) | sort | comm -3 "$out/sums" - |
    cut -d' ' -f3- | while IFS= read -r file; do
    rm -f "$out/tree/$file"
    [[ ! -e $out/sources/$file ]] || (cd "$out/sources" && cp --parents "$file" "$root/$out/tree")
  done
  rm -r "$out/sources" "$out/sums"
  for step in "${steps[@]}"; do
    read -r step name _ <<<"$step"
    [[ $step != cmocka ]] || targets+=("build/tests/$name")
  done
  echo "building the instrumented C"
  # The tools were set up for the original, and the twin's faster second copy is not worth its build.
  MAKEFLAGS='' make -C "$out/tree" -j"$jobs" -o scripts/setup.sh INLINED_TWIN= "$@" "${targets[@]}" >"$out/make.log" 2>&1 ||
    die "the instrumented C does not build:" "$(grep -A3 -m2 -i error "$out/make.log")"
}

# linked SOURCE: prints the program's path in the tree. Its object is shared by all trees.
linked() {
  local name=${1//\//-}
  local object=$root/build/signoff/$name.o program=build/programs/$name.out
  mkdir -p "$root/build/signoff" build/programs
  [[ $object -nt $root/$1 ]] || build/bin/warpstep cc -O3 --extended-lambda -c "$1" -o "$object" >&2 || return
  [[ $program -nt $object ]] || build/bin/warpstep cc "$object" -o "$program" >&2 || return
  echo "$program"
}

# ---- The kinds of step ----

fuzz() {
  build/bin/warpstep fuzz --config "${configs[$1]}" --seeds "$2" --chained --no-shrink \
    --out "$scratch" "${@:3}"
}

# ends CONFIG SOURCE STATUS [OPTION...] [-- ARGUMENT...]
ends() {
  local program status=0 options=()
  program=$(linked "$2") || return 125
  while (($# > 3)) && [[ $4 != -- ]]; do
    options+=("$4")
    set -- "${@:1:3}" "${@:5}"
  done
  build/bin/warpstep run --engine lockstep --config "${configs[$1]}" --no-replay --threads 1 \
    --max-cycles 3000000 --out "$scratch" "${options[@]}" "$program" "${@:4}" || status=$?
  ((status == $3)) || { echo "status $status, not $3" >&2 && return $((status == 125 ? 125 : 1)); }
}

program() {
  ends "$1" "tb/programs/$2.cu" 0 "${@:3}" >"$scratch/out" || return
  diff "tb/programs/$2.expected" "$scratch/out"
}

# cmocka passes a filter that matches nothing.
cmocka() {
  WARPSTEP_TEST_SCALE=${3:-1} "build/tests/$1" "${2:-*}" 2>&1 | tee "$scratch/out" || return 1
  grep -qF '[       OK ]' "$scratch/out" || return 125
}

# run_step STEP LOG [CPU SECONDS]: status 125 to 127 means that it could not be run.
run_step() (
  local words
  read -ra words <<<"$1"
  exec >"$2" 2>&1 </dev/null
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  cd "$root/$out/tree" || exit 125
  [[ -z ${3:-} ]] || ulimit -t "$3"
  WARPSTEP_CACHE=$root/build/signoff/cache "${words[@]}"
)

# step_name STEP: for files. It changes with the step, and with the test that it runs.
step_name() {
  local name
  read -r _ name _ <<<"$1"
  name=tb/tests/$name.c
  [[ -e $name ]] || name=/dev/null
  cat - "$name" <<<"$1" | cksum | cut -d' ' -f1
}

# keep_results_if_unchanged: empties $out/results if anything but the tests has changed in the tree.
keep_results_if_unchanged() {
  local sum
  sum=$(cd "$out/tree" && find cmodel rtl sim tb -type f ! -path 'tb/tests/*' ! -path 'tb/signoff/*.txt' -print0 |
    sort -z | xargs -0 cat | cksum)
  [[ $(cat "$out/results/tree" 2>/dev/null) == "$sum" ]] || rm -rf "$out/results"
  mkdir -p "$out/results"
  echo "$sum" >"$out/results/tree"
}

# passes_clean STEP: runs it with no fault, unless it has passed before. Leaves NAME.passed.
passes_clean() {
  local result TIMEFORMAT='%U %S'
  result=$out/results/$(step_name "$1")
  [[ ! -e $result.passed ]] || return 0
  rm -f "$result".*
  if { time WARPSTEP_COVERAGE=$root/$result run_step "$1" "$result.log"; } 2>"$result.time"; then
    mv "$result.time" "$result.passed"
    awk -v step="$1" '{ printf "passed  %5.1f s  %s\n", $1 + $2, step }' "$result.passed"
  else
    echo "FAILED           $1"
  fi
}

# Two steps never share a program while it is being linked, so that comes first.
run_clean() {
  local step kind source
  for step in "${steps[@]}"; do
    read -r kind _ source _ <<<"$step"
    [[ $kind != program ]] || kind=ends source=tb/programs/$source.cu
    [[ $kind != ends ]] || (cd "$out/tree" && linked "$source" >/dev/null) || die "cannot compile $source"
  done
  echo "running the regression; the first step on each SM builds its RTL, for some minutes"
  in_parallel passes_clean "${steps[@]}"
  for step in "${steps[@]}"; do
    [[ -e $out/results/$(step_name "$step").passed ]] ||
      die "a step fails with no fault planted: $step" "$(tail -n 20 "$out/results/$(step_name "$step").log")"
  done
}
