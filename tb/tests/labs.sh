# What the tests of the labs share. tb/tests/labs has each lab's solution, as a script that does the
# student's work in a working copy.
# shellcheck shell=bash
source tb/tests/lib.sh
root=$PWD
source tb/tests/labs/helpers.sh

# start_lab LAB SEED: into "$tmp/my lab".
start_lab() {
  expect_status 0 warpstep lab start "$1" "$tmp/my lab" --seed "$2"
  cd "$tmp/my lab" || return
}

# shellcheck disable=SC1090
solve() { source "$root/tb/tests/labs/$1.sh"; }

# expect_score SCORE [OPTION...]
expect_score() {
  local status=0
  warpstep lab check "${@:2}" >"$tmp/out" || status=$?
  [[ $(jq .score results/results.json) == "$1" ]] || fail "the score is not $1:" "$(<"$tmp/out")"
  expect_equal "the status" "$status" $(($1 < 100))
}

the_starter_fails_and_the_solution_passes() {
  start_lab "$1" "$2"
  expect_status 1 warpstep lab check
  (($(jq .score results/results.json) <= 35)) || fail "the starter scores too well:" "$(<"$tmp/out")"
  solve "$1"
  expect_score 100
  cat "$tmp/out"
}
