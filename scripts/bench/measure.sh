# What the parts of bench.sh share: running things, and keeping their figures.
# shellcheck shell=bash disable=SC2034,SC2154

die() {
  echo "error: $*" >&2
  exit 125
}

progress() { [[ ! -t 2 ]] || printf '\r\033[K%s' "$*" >&2; }
calc() { awk "BEGIN { printf \"%.6g\", $1 }"; }

# ---- Figures. Each has a name, and a value for each round. ----

# note NAME EXPRESSION
note() { printf '%s\n' "$(calc "$2")" >>"$work/figures/$1"; }

# spread NAME: the median, the least and the most.
spread() {
  sort -g "$work/figures/$1" |
    awk '{ v[NR] = $1 } END { print (v[int((NR + 1) / 2)] + v[int(NR / 2) + 1]) / 2, v[1], v[NR] }'
}

as_json() { spread "$1" | awk '{ printf "{\"median\": %s, \"least\": %s, \"most\": %s}", $1, $2, $3 }'; }

# shown NAME: as in "1.52M (1.49M to 1.6M)".
shown() {
  spread "$1" | awk '
    function short(x) {
      return x >= 999.5e6 ? sprintf("%.3gG", x / 1e9) : x >= 999.5e3 ? sprintf("%.3gM", x / 1e6) : \
             x >= 999.5 ? sprintf("%.3gk", x / 1e3) : sprintf("%.3g", x)
    }
    { printf "%s%s", short($1), $2 == $3 ? "" : " (" short($2) " to " short($3) ")" }'
}

# ---- Running ----

# timed COMMAND...: sets elapsed and used, in seconds of the wall and the CPU, and peak, in MiB. It
# must succeed, or else reach a cycle limit, which sets stopped.
timed() {
  stopped=false
  if ! "$work/timed" "$work/usage" "$@" >"$work/out" 2>"$work/err"; then
    grep -q "at the cycle limit" "$work/err" || die "this failed: $*"$'\n'"$(cat "$work/err")"
    stopped=true
  fi
  read -r elapsed used peak <"$work/usage"
}

source_of() { find tb/programs/bench tb/tests/benches -name "$1.cu"; }

compile() { timed build/bin/warpstep cc -O3 "$(source_of "$1")" -o "$work/$1"; }

stat_of() { sed -n "s/^  \"$1\": \([0-9.]*\).*/\1/p" "$work/stats.json"; }

# The program must find its own result right, and print what an H100 did, if this file has that.
is_right() { grep -q 'mismatches 0\b' "$work/out" && { [[ ! -e $1 ]] || cmp -s "$work/out" "$1"; }; }

# simulate PROGRAM SIZE OPTION...: also sets cycles, warps and threads, which count instructions, and
# the simulation's own cpu and wall.
simulate() {
  progress "$*"
  [[ -e $work/$1 ]] || compile "$1"
  timed build/bin/warpstep run --threads 1 --stats "$work/stats.json" --out "$work" \
    "${@:3}" "$work/$1" -- "$2"
  $stopped || is_right "tb/programs/bench/$1.$2.expected" ||
    die "wrong output from $*"$'\n'"$(cat "$work/out")"
  cycles=$(stat_of cycles) warps=$(stat_of warp_instructions) threads=$(stat_of thread_instructions)
  cpu=$(stat_of sim_cpu_seconds) wall=$(stat_of sim_wall_seconds)
  progress
}

# Sets baseline.
time_baseline() {
  timed "$work/baseline"
  baseline=$used
  note baseline "$baseline"
}

prepare() {
  mkdir "$work/figures"
  "${CC:-cc}" -O2 tb/programs/bench/baseline.c -o "$work/baseline"
  "${CC:-cc}" -O2 tb/tests/benches/timed.c -o "$work/timed"
}
