#!/usr/bin/env bash
# make install, uninstall and dist, from this tree. long_install.sh starts from a tarball and a clone.
source tb/tests/install.sh

it_installs() {
  mkdir -p "$prefix/bin"
  echo theirs >"$prefix/bin/other"
  expect_status 0 make install PREFIX="$prefix" FPGA_TOOLS=no
  [[ -s $prefix/share/man/man1/warpstep.1 && -s $prefix/share/doc/warpstep/tutorial.md ]]
  ! grep -rlF "$PWD/" "$prefix/lib/warpstep/build/tools/bin" || fail "a tool leads back to the checkout"
}

it_uninstalls_only_itself() {
  expect_status 0 make uninstall PREFIX="$prefix"
  expect_equal "what is left" "$(find "$prefix" ! -type d)" "$prefix/bin/other"
  expect_status 2 make uninstall PREFIX="$prefix"
  expect_err "holds no installed warpstep"
}

it_replaces_nothing_of_others() {
  mkdir -p "$tmp/bin"
  echo theirs >"$tmp/bin/warpstep"
  expect_status 125 scripts/install.sh "$tmp"
  expect_err "is not warpstep's"
  mkdir -p "$tmp/lib/warpstep"
  expect_status 125 scripts/install.sh "$tmp"
  expect_err "is not an installed warpstep"
}

the_tarball_can_leave_out_the_solutions() {
  expect_status 0 make dist SOLUTIONS=no
  tar -tf "$(cut -d' ' -f2 "$tmp/out")" >"$tmp/files"
  expect_in "$tmp/files" /Makefile /sim/labs/08-scheduler/lab.sh /.clang-tidy
  ! grep -e /tb/tests/labs -e /build/ "$tmp/files" || fail "it holds too much"
}

check it_installs
check a_student_runs_in_lockstep_without_building_rtl
check thirty_runs_at_once_are_right
check the_library_links
check the_labs_come_without_solutions
check it_uninstalls_only_itself
check it_replaces_nothing_of_others
check the_tarball_can_leave_out_the_solutions
