#!/usr/bin/env bash
# Cuts runs of `warpstep fuzz` into shards, runs them side by side, and merges their results.
#
#   scripts/regress.sh parallel [OPTIONS] --seeds A..B [OPTIONS OF warpstep fuzz]
#   scripts/regress.sh parallel [OPTIONS] --plan FILE      on this machine, with GNU parallel
#   scripts/regress.sh slurm ...                           the same, as Slurm job arrays
#   scripts/regress.sh report [--out DIR]                  merge what there is so far
#
#   --out DIR     logs, results and junit.xml (default warpstep-out/regress)
#   --shard N     seeds in a shard (default 256)
#   --jobs N      shards at once (default: one a core, or as many as Slurm allows)
#   --plan FILE   a line for each range: A..B, then options of warpstep fuzz
#
# The same command again runs only the shards that have no result. The status is 0 if every shard
# passed, 1 if not, and 125 after a mistake in the command. docs/fuzzing.md says more.
set -euo pipefail

self=$(realpath "$0")
root=$(dirname "$(dirname "$self")")
PATH=$root/build/bin:$root/build/tools/bin:$PATH
format="warpstep regression, format 1"
most_shards=100000
most_tasks=1000 # in one job array, as Slurm allows by default

die() {
  echo "error: $*" >&2
  exit 125
}

# DIR/shards has the format, the build and the working folder, and then a line for each shard: its
# words, with tabs between.
header_lines=3
shard_count() { echo $(($(wc -l <"$dir/shards") - header_lines)); }
header() { sed -n "$1{p;q}" "$dir/shards"; }

# ---- Cutting ----

# Shards start at multiples of their size, as the groups of seeds that share a device do.
cut_range() {
  [[ $1 =~ ^([0-9]{1,18})(\.\.([0-9]{1,18}))?$ ]] || die "$place$1 is no range of seeds, such as 1..1000"
  local first=$((10#${BASH_REMATCH[1]})) last=$((10#${BASH_REMATCH[3]:-$1})) end IFS=$'\t'
  ((first <= last)) || die "$place$1 runs backwards"
  (((last - first) / size < most_shards)) || die "$place$1 makes over $most_shards shards; raise --shard"
  for (( ; first <= last; first = end + 1)); do
    end=$((first - first % size + size - 1))
    local words=("$first..$((end < last ? end : last))" "${@:2}")
    printf '%s\n' "${words[*]}"
  done
}

cut_plan() {
  local line split words number=0
  [[ -r $plan && ! -d $plan ]] || die "cannot read the plan $plan"
  while IFS= read -r line || [[ $line ]]; do
    place="$plan:$((++number)): "
    [[ ! $line =~ ^[[:space:]]*(#|$) ]] || continue
    split=$(xargs printf '%s\n' <<<"$line" 2>/dev/null) || die "${place}a quote is not closed"
    mapfile -t words <<<"$split"
    cut_range "${words[@]}"
  done < <(sed '1s/^\xef\xbb\xbf//; s/\r$//' "$plan")
}

# A result holds only for the simulator and the RTL that gave it.
build_hash() {
  cat "$root"/build/{bin/warpstep,lib/libwarpstep_runtime.so} "$root"/rtl/*/*.sv* | sha256sum | cut -c1-16
}

prepare() {
  local list place=
  [[ -x $root/build/bin/warpstep ]] || die "warpstep is not built; run make"
  list=$(if [[ $plan ]]; then cut_plan; else cut_range "$seeds" "${options[@]}"; fi) || exit
  [[ $list ]] || die "the plan $plan names no seeds"
  list=$(printf '%s\n' "$format" "$(build_hash)" "$PWD" "$list")
  if [[ -e $dir/shards ]]; then
    [[ $list == "$(<"$dir/shards")" ]] ||
      die "$dir holds the results of other shards, or of another build; remove it, or give another --out"
  else
    { mkdir -p "$dir" && echo "$list" >"$dir/shards.new" && mv "$dir/shards.new" "$dir/shards"; } ||
      die "cannot write in $dir; give another --out"
  fi
}

# ---- Running ----

# N.json appears only when warpstep has run to its end, so nothing else counts as a result.
run_shard() {
  local words status=0
  IFS=$'\t' read -ra words < <(header $(($1 + header_lines)))
  exec 9>"$dir/$1.lock"
  flock 9
  [[ ! -e $dir/$1.json ]] || return 0
  rm -f "$dir/$1.exit"
  cd "$(header 3)"
  warpstep fuzz --seeds "${words[@]}" --keep-going --out "$dir/$1.failures" --stats "$dir/$1.json" \
    >"$dir/$1.log" 2>&1 9>&- || status=$?
  echo "$status $SECONDS" >"$dir/$1.exit"
}

pending() {
  local shard
  for shard in $(seq "$(shard_count)"); do [[ -e $dir/$shard.json ]] || echo "$shard"; done
}

run_parallel() {
  pending | parallel --will-cite --quote --jobs "${jobs:-100%}" \
    env "REGRESS_DIR=$dir" "$self" shard || true # the report says what went wrong
}

run_slurm() {
  local shards list first count
  mapfile -t shards < <(pending)
  for ((first = 0; first < ${#shards[@]}; first += most_tasks)); do
    list=("${shards[@]:first:most_tasks}")
    count=${#list[@]}
    # Array indices are limited in size, so a task's index is its place in this list.
    REGRESS_DIR=$dir sbatch --wait --export=ALL --job-name=warpstep-fuzz \
      --array="0-$((count - 1))${jobs:+%$jobs}" --output="${dir//%/%%}/slurm-%A_%a.log" <<-END || true
	#!/usr/bin/env bash
	shards=(${list[*]})
	exec $(printf %q "$self") shard "\${shards[SLURM_ARRAY_TASK_ID]}"
	END
  done
}

# If warpstep refused every shard, the command is wrong, and its correction may use the same folder.
check_not_refused() {
  local shard reason
  for shard in $(seq "$(shard_count)"); do grep -qs '^125 ' "$dir/$shard.exit" || return 0; done
  reason=$(<"$dir/1.log")
  for shard in $(seq "$(shard_count)"); do rm -f "$dir/$shard".{exit,log,lock}; done
  rm "$dir/shards"
  die "${reason#*error: }"
}

# ---- Merging ----

as_xml() {
  iconv -c -f UTF-8 -t UTF-8 | tr -d '\000-\010\013-\037' |
    sed 's/&/\&amp;/g; s/</\&lt;/g; s/>/\&gt;/g; s/"/\&quot;/g'
}

figure() { sed -n "s/^ *\"$2\": \([0-9]*\).*/\1/p" "$dir/$1.json"; }

# Sets `verdict`, which is a JUnit element's name or empty, and `why`; and adds to the totals.
judge() {
  local ran=0 failed=0 wanted=$((${2#*..} - ${2%..*} + 1))
  verdict=error status='' seconds=0
  [[ ! -s $dir/$1.exit ]] || read -r status seconds <"$dir/$1.exit"
  if [[ -e $dir/$1.json ]]; then
    ran=$(figure "$1" programs) failed=$(figure "$1" failures)
    programs=$((programs + ${ran:-0}))
    instructions=$((instructions + $(figure "$1" warp_instructions) + 0))
    if [[ $ran != "$wanted" ]]; then
      why="its result has ${ran:-none} of $wanted seeds; remove $dir/$1.json to run it again"
    elif [[ $failed != 0 ]]; then
      verdict=failure why="$failed of $wanted seeds failed"
    else
      verdict=
    fi
  elif [[ ! -e $dir/$1.log ]]; then
    why="it has not started"
  elif [[ -z $status ]]; then
    why="it was killed, or is still running"
  elif ((status > 128)); then
    why="it was killed by signal $((status - 128))"
  else
    why="it stopped with status $status"
  fi
}

write_case() {
  printf '  <testcase classname="warpstep.fuzz" name="%s" time="%s">' "$(as_xml <<<"$2")" "$seconds"
  if [[ $verdict ]]; then
    printf '<%s message="%s">' "$verdict" "$(as_xml <<<"$why")"
    [[ ! -e $dir/$1.log ]] || head -c 65536 "$dir/$1.log" | as_xml || true
    printf '</%s>' "$verdict"
  fi
  echo '</testcase>'
}

report() {
  [[ -e $dir/shards && $(header 1) == "$format" ]] || die "$dir holds no $format; --out names the folder"
  local shard=0 failures=0 errors=0 programs=0 instructions=0 verdict why status seconds line
  local cases=$dir/cases.$$ draft=$dir/junit.$$
  while IFS= read -r line; do
    judge $((++shard)) "${line%%$'\t'*}"
    write_case "$shard" "--seeds ${line//$'\t'/ }" >>"$cases"
    [[ $verdict != failure ]] || ((++failures))
    [[ $verdict != error ]] || ((++errors))
    [[ -z $verdict ]] || echo "shard $shard (${line//$'\t'/ }): $why; see $dir/$shard.log"
  done < <(tail -n +$((header_lines + 1)) "$dir/shards")
  {
    echo '<?xml version="1.0" encoding="UTF-8"?>'
    echo "<testsuite name=\"warpstep fuzz\" tests=\"$shard\" failures=\"$failures\" errors=\"$errors\">"
    cat "$cases"
    echo '</testsuite>'
  } >"$draft"
  mv "$draft" "$dir/junit.xml"
  rm "$cases"
  echo "$shard shards: $((shard - failures - errors)) passed, $failures failed, $errors unfinished;" \
    "$programs programs of $((programs ? instructions / programs : 0)) warp instructions on average"
  ((errors == 0)) || echo "the same command again runs the unfinished shards"
  ((failures + errors == 0))
}

# ---- The command ----

mode=${1:-} dir=warpstep-out/regress size=256 jobs='' plan='' seeds='' options=()
case $mode in
shard) dir=$REGRESS_DIR && run_shard "$2" && exit ;;
parallel | slurm | report) shift ;;
-h | --help) sed -n '2,/^set /s/^# \?//p' "$self" && exit ;;
*) die "the first word is parallel, slurm or report; --help says more" ;;
esac
while (($#)); do
  [[ ! $1 =~ ^(--(out|shard|jobs|plan|seeds))=(.*) ]] || set -- "${BASH_REMATCH[1]}" "${BASH_REMATCH[3]}" "${@:2}"
  [[ ! $1 =~ ^--(out|shard|jobs|plan|seeds)$ || ${2:-} ]] || die "$1 needs a value"
  case $1 in
  --out) dir=$2 && shift ;;
  --shard) size=$2 && shift ;;
  --jobs) jobs=$2 && shift ;;
  --plan) plan=$2 && shift ;;
  --seeds) seeds=$2 && shift ;;
  *) options+=("$1") ;;
  esac
  shift
done
[[ $size =~ ^[1-9][0-9]{0,8}$ && ${jobs:-1} =~ ^[1-9][0-9]{0,8}$ ]] ||
  die "--shard and --jobs take a whole number above 0"
dir=$(realpath -m -- "$dir")

if [[ $mode != report ]]; then
  [[ $plan$seeds ]] || die "give --seeds A..B, or --plan FILE"
  [[ -z $plan || -z $seeds${options[*]} ]] || die "with --plan, seeds and options of warpstep fuzz go in the plan"
  [[ $mode != parallel ]] || parallel --version 2>/dev/null | grep GNU >/dev/null ||
    die "GNU parallel is missing; run $root/scripts/setup.sh parallel"
  [[ $mode != slurm ]] || command -v sbatch >/dev/null || die "sbatch is missing; run this where Slurm is"
  prepare
  "run_$mode"
  check_not_refused
fi
report
