# What the tests of an installed copy share. It is in $prefix.
# shellcheck shell=bash
source tb/tests/lib.sh

chmod a+rx "$scratch"
prefix="$scratch/the class"
expected=$scratch/vector_add.expected
cp tb/programs/core/vector_add.expected "$expected"
cp tb/programs/core/vector_add.cu "$scratch"
unset MAKEFLAGS MAKELEVEL

# as_student COMMAND...: with a bare environment, and if we are root, as nobody.
as_student() {
  local become=()
  ((EUID != 0)) || become=(setpriv --reuid=65534 --regid=65534 --clear-groups)
  "${become[@]}" env -i HOME="$tmp/home" PATH="$prefix/bin:/usr/bin:/bin" "$@"
}

# Enters a new student's folder, with a program that was saved on Windows.
enrol() {
  mkdir -p "$tmp/home/my work"
  cd "$tmp/home/my work" || return
  sed 's/$/\r/; 1s/^/\xef\xbb\xbf/' "$scratch/vector_add.cu" >"my add.cu"
  chmod -R a+rwX "$tmp"
}

a_student_runs_in_lockstep_without_building_rtl() {
  enrol
  as_student warpstep doctor
  for config in toy lab; do
    expect_status 0 as_student warpstep run --engine lockstep --config $config "my add.cu"
    expect_output "$expected"
  done
  ! compgen -G "$tmp/home/.cache/warpstep/rtl/*.so" || fail "the RTL was built again"
  expect_equal "what the run wrote to the installed copy" "$(find "$prefix" -newer "my add.cu")" ""
}

thirty_runs_at_once_are_right() {
  local i runs=()
  enrol
  for i in {1..30}; do
    as_student warpstep run --engine lockstep --config toy "my add.cu" >"$tmp/$i.out" 2>"$tmp/$i.err" &
    runs+=($!)
  done
  for i in {1..30}; do
    wait "${runs[i - 1]}" || fail "run $i failed:" "$(<"$tmp/$i.err")"
    diff "$expected" "$tmp/$i.out"
  done
}

the_library_links() {
  enrol
  cp --no-preserve=mode "$prefix"/lib/warpstep/sim/examples/library/* .
  PKG_CONFIG_PATH=$prefix/lib/pkgconfig pkg-config --cflags --libs libwarpstep | xargs cc step_sm.c -o step_sm
  expect_status 0 as_student ./step_sm
  expect_out "data[3] is 4.5"
}

the_labs_come_without_solutions() {
  enrol
  expect_status 0 as_student warpstep lab start 4
  expect_status 1 as_student warpstep lab check lab-04-memory
  expect_out "All 16384 results are right"
  [[ ! -e $prefix/lib/warpstep/tb/tests/labs ]]
}
