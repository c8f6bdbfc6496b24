#!/usr/bin/env bash
# Runs one lab for `warpstep lab` (docs/labs/instructors.md says how to write one).
#
#   frame.sh LAB describe
#   frame.sh LAB start SEED FOLDER
#   frame.sh LAB check SEED WORK OUT NAME     the permitted files are in WORK/submission
# shellcheck disable=SC2034,SC2154 # the labs set and read these
set -euo pipefail
shopt -s inherit_errexit

root=$(cd "$(dirname "$0")/../.." && pwd)
lab=$1 action=$2 seed=${3:-}
here=$root/sim/labs/$lab
PATH=$root/build/bin:$root/build/tools/bin:$PATH
export LC_ALL=C
unset WARPSTEP_OPTIONS MAKEFLAGS MFLAGS MAKELEVEL CDPATH

fail() {
  printf '%s\n' "$@" >&2
  exit 1
}

# ---- The student's own numbers ----

# draw NAME LEAST MOST
draw() {
  local sum
  sum=$(sha256sum <<<"$lab/$1/${seed,,}")
  echo $(($2 + 16#${sum:0:12} % ($3 - $2 + 1)))
}

# pick NAME CHOICE...
pick() {
  local index
  index=$(draw "$1" 2 $#)
  echo "${!index}"
}

# task LINE...: adds to the student's TASK.txt.
task() { printf '%s\n' "$@" >>TASK.txt; }

# give FILE...: copies files of the lab, even from a read-only copy of warpstep.
give() { cp -r --no-preserve=mode "${@/#/$here/}" .; }

# needs CHECK: an earlier one must have passed.
needs() { [[ -e $work/passed-$1 ]] || fail "This part needs an earlier one to pass: $1."; }

# ---- The actions ----

describe() {
  local entry name points title
  printf '%s\t%s\n' kind "$kind" minutes "$minutes" seconds "$seconds" question "$question"
  printf 'file\t%s\n' "${files[@]}"
  for entry in "${checks[@]}"; do
    read -r name points title <<<"$entry"
    printf 'check\t%s\t%s\t%s\n' "$name" "$points" "$title"
  done
}

start_in() (
  cd -- "$1"
  task "$lab: $question" "You hand in: ${files[*]}" ""
  start
)

# The clean tree is a new start, with the permitted files laid over it. Their first forms go to given/.
prepare() {
  local file
  rm -rf "$work/tree" && mkdir -p "$work"/{tree,given,tmp}
  start_in "$work/tree"
  cd "$work/tree"
  for file in "${files[@]}"; do
    cp --parents "$file" ../given
    [[ -e ../submission/$file ]] || continue
    cmp -s "../submission/$file" "$file" || cp "../submission/$file" "$file"
  done
  touch "$work/prepared"
}

seconds=300
source "$root/scripts/edit.sh"
source "$root/sim/labs/measure.sh"
source "$root/sim/labs/build.sh"
# shellcheck source=/dev/null
source "$here/lab.sh"

case $action in
  describe) describe ;;
  start) start_in "$4" ;;
  check)
    work=$4 out=$5
    [[ -e $work/prepared ]] || prepare
    cd "$work/tree"
    export TMPDIR=$work/tmp
    "check_$6"
    touch "$work/passed-$6"
    ;;
esac
