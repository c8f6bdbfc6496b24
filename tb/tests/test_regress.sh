#!/usr/bin/env bash
# Shards under GNU parallel. `make test-slurm` tries them under Slurm.
mode=parallel
source tb/tests/regress.sh

# Kills the last of a line of processes.
kill_shard() {
  local process=$1 child
  while child=$(grep -ls "^PPid:.$process\$" /proc/[0-9]*/status | cut -d/ -f3 | sort -n | tail -n 1) || true; [[ $child ]]; do
    process=$child
  done
  kill -KILL "$process"
}

a_failure_reaches_the_report() {
  expect_status 1 regress --seeds 1 --engine model --max-cycles 100 --no-shrink
  expect_junit 'failures="1"' '<failure message="1 of 1 seeds failed">' "&lt;run&gt;" "repeat: warpstep fuzz"
}

a_shard_that_cannot_run_does_not_pass() {
  expect_status 125 regress --seeds 1 --config nonesuch
  expect_err nonesuch
  printf '%s\n' '1 --config nonesuch' '1 --engine model' >"$tmp/plan"
  expect_status 1 regress --plan "$tmp/plan"
  expect_junit '<error message="it stopped with status 125">' nonesuch
}

results_of_other_shards_are_not_reused() {
  expect_status 0 regress --seeds 1 --engine model
  expect_status 125 regress --seeds 1 --engine model --config toy
  expect_err "other shards"
}

a_plan_may_come_from_windows() {
  printf '\xef\xbb\xbf# seeds\r\n\r\n\t1..2\t--engine model\r\n3 --engine model' >"$tmp/plan"
  expect_status 0 regress --plan "$tmp/plan"
  expect_out "2 shards: 2 passed" "3 programs"
}

a_bad_plan_names_its_line() {
  printf '1..2\n--config toy\n' >"$tmp/plan"
  expect_status 125 regress --plan "$tmp/plan"
  expect_err "plan:2: --config is no range"
}

check shards_pass_and_merge
check a_killed_shard_is_reported_and_resumed
check a_failure_reaches_the_report
check a_shard_that_cannot_run_does_not_pass
check results_of_other_shards_are_not_reused
check a_plan_may_come_from_windows
check a_bad_plan_names_its_line
