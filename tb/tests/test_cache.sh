#!/usr/bin/env bash
# The cache of programs keeps to its size, and outlives a full disk and a killed build.
source tb/tests/lib.sh

run_host() { warpstep run -I. tb/tests/runtime/{host.c,number.wsa,scale.ptx} "$@"; }

old_files_go_when_it_is_over_its_size() {
  export WARPSTEP_CACHE=$tmp WARPSTEP_CACHE_MIB=4
  mkdir "$tmp/programs-1"
  truncate -s 1500K "$tmp"/programs-1/{old,older}
  touch -d '1 hour ago' "$tmp/programs-1/old"
  touch -d '2 hours ago' "$tmp/programs-1/older"
  expect_status 0 run_host
  [[ -e $tmp/programs-1/old && ! -e $tmp/programs-1/older ]]
  WARPSTEP_CACHE_MIB=lots expect_status 125 run_host -DOTHER
  expect_err 'WARPSTEP_CACHE_MIB is "lots"'
}

a_killed_build_is_made_again() {
  export WARPSTEP_CACHE=$tmp/cache TMPDIR=$tmp
  mkfifo "$tmp/slow.h"
  printf '#include "slow.h"\n#include "tb/tests/runtime/host.c"\n' >"$tmp/main.c"
  local command=(warpstep run -I. "$tmp/main.c" tb/tests/runtime/{number.wsa,scale.ptx})
  setsid "${command[@]}" &
  exec 3>"$tmp/slow.h" # returns once the compiler reads it
  kill -KILL -- -$!
  wait $! 2>/dev/null || true
  rm "$tmp/slow.h" && touch "$tmp/slow.h"
  expect_status 0 "${command[@]}"
  expect_out "0 3 6 9"
}

on_a_small_disk() {
  set -e
  mount -t tmpfs -o size=8m none "$WARPSTEP_CACHE"
  cat /dev/zero >"$WARPSTEP_CACHE/ballast" 2>/dev/null || true
  expect_status 125 run_host
  expect_err "is full" WARPSTEP_CACHE
  rm "$WARPSTEP_CACHE/ballast"
  expect_status 0 run_host
  expect_out "0 3 6 9"
  cat /dev/zero >"$WARPSTEP_CACHE/ballast" 2>/dev/null || true
  expect_status 0 run_host
  expect_status 125 run_host --engine rtl
  expect_err "No space left" WARPSTEP_CACHE
}

a_full_disk_is_named_and_spoils_nothing() {
  mkdir "$tmp/disk"
  export -f on_a_small_disk run_host expect_status expect_in expect_err expect_out fail
  export tmp WARPSTEP_CACHE=$tmp/disk
  unshare --map-root-user --mount bash -c on_a_small_disk
}

check old_files_go_when_it_is_over_its_size
check a_killed_build_is_made_again
if unshare --map-root-user --mount mount -t tmpfs none "$scratch" 2>/dev/null; then
  check a_full_disk_is_named_and_spoils_nothing
else
  echo "left out: this user cannot mount a small disk"
fi
