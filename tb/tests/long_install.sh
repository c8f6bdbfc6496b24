#!/usr/bin/env bash
# Installs from the tarball and from a clone, and uses each copy with its sources deleted: `make test-install`.
source tb/tests/install.sh

install_and_delete() {
  expect_status 0 make -C "$1" install PREFIX="$prefix"
  rm -rf "$1"
}

it_installs_from_the_tarball() {
  expect_status 0 make dist
  tar -xf "$(cut -d' ' -f2 "$tmp/out")" -C "$tmp"
  install_and_delete "$tmp"/warpstep-*
}

# Over the first.
it_installs_from_a_clone() {
  git clone --quiet "file://$PWD" "$tmp/a clone"
  install_and_delete "$tmp/a clone"
}

# This takes the copy's own Verilator and Yosys, and its objects.
a_student_does_a_build_lab() {
  local root=$PWD
  enrol
  expect_status 0 as_student warpstep lab start 8 mine --seed ada
  (cd mine && source "$root/tb/tests/labs/helpers.sh" && source "$root/tb/tests/labs/08-scheduler.sh")
  as_student warpstep lab check mine
}

for source in the_tarball a_clone; do
  check it_installs_from_$source
  check a_student_runs_in_lockstep_without_building_rtl
  check thirty_runs_at_once_are_right
  check the_library_links
  check the_labs_come_without_solutions
done
check a_student_does_a_build_lab
