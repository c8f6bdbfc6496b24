#!/usr/bin/env bash
# The examples of libwarpstep, built as their opening comments say.
source tb/tests/lib.sh

export PKG_CONFIG_PATH=$PWD/build/lib/pkgconfig
examples=$PWD/sim/examples/library

# run_comment FILE: the commands in its comments.
run_comment() { sed -n 's|^//   $ ||p' "$1" | bash -e; }

the_sm_is_stepped_and_its_probes_read() {
  cp "$examples"/* "$tmp" && cd "$tmp"
  expect_status 0 run_comment step_sm.c
  expect_out "lane 3 gives 40900000" "data[3] is 4.5"
  expect_equal issues "$(grep -c issues "$tmp/out")" 7
}

a_users_block_is_checked_against_its_twin() {
  cp "$examples"/* "$tmp" && cd "$tmp"
  expect_status 0 run_comment check_block.sv
  expect_out "agrees with its twin for 10000 cycles"
  sed -i "s/grant_o + 3'd1/grant_o + 3'd2/" my_arbiter.sv
  ! run_comment check_block.sv >"$tmp/out" 2>&1 || fail "a wrong arbiter passes"
  expect_out "grant_o is" "in the twin"
}

only_the_headers_names_are_exported() {
  diff <(nm -D --defined-only build/lib/libwarpstep.so | awk '{ print $3 }' | sort) \
    <(grep -v '^//' sim/library/libwarpstep.h | grep -oE 'warpstep_[a-z_]+\(' | tr -d '(' | sort)
}

check the_sm_is_stepped_and_its_probes_read
check a_users_block_is_checked_against_its_twin
check only_the_headers_names_are_exported
