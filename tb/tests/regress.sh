# What the tests of scripts/regress.sh share. `mode` is parallel or slurm.
# shellcheck shell=bash disable=SC2154
source tb/tests/lib.sh

regress() { scripts/regress.sh "$mode" --out "$tmp/a <run> 100%" "$@"; }
expect_junit() { expect_in "$tmp/a <run> 100%/junit.xml" "$@"; }

shards_pass_and_merge() {
  expect_status 0 regress --shard 4 --seeds 2..9 --engine model --length 200
  expect_out "3 shards: 3 passed, 0 failed, 0 unfinished; 8 programs"
  expect_junit 'tests="3" failures="0" errors="0"' '"--seeds 2..3 --engine' '"--seeds 8..9 --engine'
}

# The second shard reads its configuration from a pipe, so it waits there until `kill_shard` acts.
a_killed_shard_is_reported_and_resumed() {
  local runner status=0 run="$tmp/a <run> 100%"
  mkfifo "$tmp/slow.cfg"
  printf '%s\n' "0..1 --engine model" "2..3 --engine model --config '$tmp/slow.cfg'" >"$tmp/plan"
  regress --plan "$tmp/plan" --jobs 1 >"$tmp/out" &
  runner=$!
  exec 8>"$tmp/slow.cfg"
  kill_shard "$runner"
  wait "$runner" || status=$?
  exec 8>&-
  expect_equal status "$status" 1
  expect_out "shard 2 (2..3" "was killed" "1 passed, 0 failed, 1 unfinished"
  expect_junit 'failures="0" errors="1"' '<error message="it was killed'

  rm "$tmp/slow.cfg" "$run/1.log"
  echo "base = toy" >"$tmp/slow.cfg"
  expect_status 0 regress --plan "$tmp/plan"
  expect_junit 'tests="2" failures="0" errors="0"'
  [[ ! -e $run/1.log ]] || fail "the shard that had passed ran again"
}
