#!/usr/bin/env bash
# Set-up and the cache of built RTL, in a copy of the tree, with stand-ins for the slow tools.
source tb/tests/lib.sh

# Makes $tree, whose path has a space, and leaves only the base system on the PATH.
hide_tools() {
  local name
  tree="$tmp/a tree"
  mkdir -p "$tree" "$tmp/bin"
  cp -r --parents scripts rtl tb/rtl "$tree"
  for name in bash cat chmod cksum cp cut dirname find flock grep head ln make mkdir mktemp mv nproc \
    realpath rm sed sha256sum sleep sort tail touch tr truncate wc xargs; do
    ln -s "$(command -v "$name")" "$tmp/bin"
  done
  export PATH=$tmp/bin WARPSTEP_CACHE=$tmp/cache
  unset MAMBA_EXE CONDA_EXE
}

# stand_in NAME SCRIPT: it also adds a line to $tmp/NAME.calls.
stand_in() {
  printf '#!%s\necho "$*" >>%q\n%s\n' "$BASH" "$tmp/$1.calls" "$2" >"$tmp/bin/$1"
  chmod +x "$tmp/bin/$1"
}

with_no_installer_it_says_how_to_get_one() {
  hide_tools
  expect_status 125 "$tree/scripts/setup.sh" verilator
  expect_err "verilator is missing" "micromamba-installation"
}

a_suitable_tool_is_used_and_an_old_one_is_not() {
  hide_tools
  stand_in verilator "echo Verilator 5.060 2027-01-01"
  expect_status 0 "$tree/scripts/setup.sh" verilator
  stand_in verilator "echo Verilator 5.006 2023-01-22"
  expect_status 125 "$tree/scripts/setup.sh" verilator
}

verilator_gets_the_interpreters_that_the_system_lacks() {
  hide_tools
  # shellcheck disable=SC2016
  stand_in conda 'mkdir -p "$5/bin"; ln -s "$(command -v cat)" "$5/bin/perl"'
  stand_in perl "exit 2"
  stand_in python3 true
  expect_status 0 "$tree/scripts/setup.sh" verilator
  expect_equal "Perl's output" "$("$tree/build/tools/bin/perl" <<<runs)" runs
  [[ ! -e $tree/build/tools/bin/python3 ]]
}

a_fetched_gcc_may_lie_on_a_path_with_a_space() {
  hide_tools
  # shellcheck disable=SC2016
  stand_in conda 'mkdir -p "$5/lib/gcc/x/13"; echo "-L $5/lib" >"$5/lib/gcc/x/13/conda.specs"'
  WARPSTEP_CACHE="$tmp/a cache" expect_status 0 "$tree/scripts/setup.sh" cc
  expect_in "$tmp/a cache"/tools/cc-*/lib/gcc/x/13/conda.specs "-L $tmp/a\\ cache/tools/"
}

a_tool_is_fetched_once_and_a_failed_fetch_again() {
  hide_tools
  stand_in conda "echo the network is down; exit 1"
  expect_status 125 "$tree/scripts/setup.sh" nvcc
  expect_err "the network is down"
  # shellcheck disable=SC2016
  stand_in conda 'mkdir -p "$5/bin"; ln -s "$(command -v cat)" "$5/bin/nvcc"'
  expect_status 0 "$tree/scripts/setup.sh" nvcc
  expect_err "fetching cuda-version=" "NVIDIA's licence"
  expect_status 0 "$tree/scripts/setup.sh" nvcc
  expect_equal fetches "$(wc -l <"$tmp/conda.calls")" 2
  expect_equal "the wrapper's output" "$("$tree/build/tools/bin/nvcc" <<<runs)" runs
}

# verilate CONFIGURATION_TEXT
verilate() {
  local sources
  mkdir -p "$tmp/the cache"
  sources=$(mktemp -d -p "$tmp/the cache")
  echo "$1" >"$sources/ws_config_pkg.sv"
  : >"$sources/ws_wrapper.sv"
  "$tree/scripts/verilate.sh" "$sources" plain
}

the_rtl_is_built_once_for_its_content() {
  hide_tools
  expect_status 125 verilate a
  expect_out "need verilator" setup.sh
  stand_in g++ :
  stand_in verilator "echo '%Error: ws_sm.sv:3: syntax error'; exit 1"
  expect_status 125 verilate a
  expect_out "ws_sm.sv:3: syntax error" "the whole log"

  rm "$tmp/verilator.calls"
  stand_in verilator "sleep 0.3; mkdir obj; echo 'sm.so:; touch sm.so' >obj/Vws_wrapper.mk"
  for _ in 1 2 3 4; do verilate a >>"$tmp/objects" 2>/dev/null & done
  wait
  expect_equal "runs that got it" "$(grep -cFx "$(verilate a)" "$tmp/objects")" 4
  expect_equal builds "$(wc -l <"$tmp/verilator.calls")" 1
  expect_status 0 verilate b
  echo "// an edit" >>"$tree/rtl/pkg/ws_assert.svh"
  expect_status 0 verilate b
  expect_equal builds "$(wc -l <"$tmp/verilator.calls")" 3

  truncate -s 3M "$tmp/the cache/old.so"
  touch -d '1 hour ago' "$tmp/the cache/old.so"
  WARPSTEP_CACHE_MIB=4 expect_status 0 verilate c
  [[ -e $(<"$tmp/out") && ! -e "$tmp/the cache/old.so" ]]
}

the_runner_counts_crashes_hangs_and_silence_as_failures() {
  cp -r --parents scripts "$tmp"
  echo "echo '[       OK ] one'" | tee "$tmp"/{passes,crashes,hangs}.sh >/dev/null
  echo "exit 3" >>"$tmp/crashes.sh"
  echo "sleep 60" >>"$tmp/hangs.sh"
  : >"$tmp/silent.sh"
  TEST_SECONDS=2 expect_status 1 "$tmp/scripts/test.sh" {passes,crashes,hangs,silent}.sh
  expect_equal "the last line" "$(tail -n 1 "$tmp/out")" "3 passed, 3 failed"
}

check with_no_installer_it_says_how_to_get_one
check a_suitable_tool_is_used_and_an_old_one_is_not
check verilator_gets_the_interpreters_that_the_system_lacks
check a_fetched_gcc_may_lie_on_a_path_with_a_space
check a_tool_is_fetched_once_and_a_failed_fetch_again
check the_rtl_is_built_once_for_its_content
check the_runner_counts_crashes_hangs_and_silence_as_failures
