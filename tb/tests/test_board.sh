#!/usr/bin/env bash
# Programs on the virtual board, and what goes wrong around a board. test_board_link.c damages
# frames, and long_board.sh runs the rest.
source tb/tests/board.sh

cases=tb/tests/board/cases.cu

one_command_runs_a_program() {
  port=virtual
  prints_what_an_h100_does mma_single
  expect_err "board, toy, 1 SM: 1 launch"
}

the_self_test_passes() {
  switch_on
  expect_status 0 warpstep board test --port "$port"
  expect_out "agrees with the C model in all 9 tests"
  expect_status 0 warpstep board config --port "$port"
  warpstep config toy | grep -v '^#' | grep . | diff - <(grep -v '^#' "$tmp/out" | grep .)
}

printf_and_every_kind_of_memory_work() {
  switch_on
  expect_status 0 warpstep run --config toy --stats "$tmp/model.json" $cases -- memory
  on_board 0 --stats "$tmp/board.json" $cases -- memory
  printf '%s\n' "thread 1 has 7" "thread 1 has 65" "120 65 120 65 227" | expect_output -
  expect_in "$tmp/board.json" '"engine": "board"' '"config": "toy"'
  expect_equal "threads' instructions" "$(json_number "$tmp/board.json" thread_instructions)" \
    "$(json_number "$tmp/model.json" thread_instructions)"
}

# Of the 4 KiB that each of three kernels writes, the host reads a few words.
a_stray_store_is_placed_and_the_board_recovers() {
  switch_on
  on_board 123 $cases -- stray
  expect_err "24 bytes past the end of 4096 bytes from cudaMalloc" "data[at] = 1"
  printf '%s\n' cudaErrorIllegalAddress "3 101 201" | expect_output -
  (($(sed -n 's/.* sent, \([0-9]*\) received.*/\1/p' "$tmp/err") < 4096))
}

a_kernel_that_cannot_finish_is_explained() {
  switch_on
  on_board 123 $cases -- assert
  expect_err "Assertion \`blockIdx.y != block" "block (1, 2, 0), thread (3, 0, 0)"
  on_board 121 $cases -- halves
  expect_err "adds f16 atomically in global memory, which the board cannot do"
  on_board 124 --max-cycles 5000 $cases -- spin
  expect_err "still running at the cycle limit" "1 launch, 5000 cycles"
  on_board 124 $cases -- deadlock
  expect_err "kernel wait_for_each_other is deadlocked"
}

is_running() { tail -n 1 "$tmp/board.out" | grep -q '#...$'; }

# interrupt SIGNAL STATUS: a run, once the LED shows that its kernel is running.
interrupt() {
  local run status=0
  env --default-signal=INT warpstep run --port "$port" $cases -- spin 2>"$tmp/run.err" &
  run=$!
  eventually is_running
  expect_status 125 warpstep board info --port "$port"
  expect_err "another run is using it"
  kill "-$1" "$run"
  wait "$run" 2>/dev/null || status=$?
  expect_equal status "$status" "$2"
}

a_hung_kernel_can_be_stopped() {
  switch_on --leds
  interrupt INT 130
  expect_status 0 warpstep board info --port "$port"
  expect_out "state: idle"
  interrupt KILL 137
  expect_status 0 warpstep board reset --port "$port"
  expect_out "the board was running a kernel, and is now idle"
}

a_missing_port_is_named() {
  port=$tmp/none
  on_board 125 $cases
  expect_err "cannot open the board's port $port: No such file" "--port virtual"
  cp $cases "$tmp/file" && port=$tmp/file
  on_board 125 $cases
  expect_err "it is not a serial port"
  cmp $cases "$tmp/file"
}

a_silent_board_is_named() {
  switch_on
  kill -STOP "$board"
  WARPSTEP_BOARD_PATIENCE=1 on_board 125 $cases
  expect_err "the board on $port does not answer" "make flash"
}

a_link_is_not_taken_from_a_board_that_is_on() {
  switch_on
  ln -s "$(realpath "$port")" "$tmp/taken"
  expect_status 125 warpstep board virtual --link "$tmp/taken"
  expect_err "another board may be using it"
  expect_status 0 warpstep board info --port "$tmp/taken"
}

a_program_too_large_is_named() {
  switch_on
  on_board 125 $cases -- large
  expect_out cudaErrorMemoryAllocation
  expect_err "error: the program is too large for the board: no room for 67108864 bytes"
  printf '%s\n' '.version 8.0' '.target sm_90' '.address_size 64' \
    '.visible .global .b8 table[40000000];' '.visible .entry k() { ret; }' >"$tmp/large.ptx"
  on_board 125 "$tmp/large.ptx"
  expect_err "the program is too large for the board: no room for 40000000 bytes"
}

options_that_cannot_work_are_named() {
  local option
  port=virtual
  for option in --check "--wave $tmp/w" "--report $tmp/r" "--config lab" "--set lanes=4" "--sms 2"; do
    # shellcheck disable=SC2086 # it is an option and its value
    on_board 125 $option $cases
    expect_err "error: ${option%% *}"
  done
  expect_status 125 warpstep run --engine board $cases
  expect_err "needs --port"
  expect_status 125 warpstep run --port "$tmp/none" --baud 12345 $cases
  expect_err "--baud 12345" "the rates are 115200,"
  expect_status 125 warpstep board virtual --config lab
  expect_err "cannot go on a board"
  expect_status 125 scripts/fpga.sh --config lab --out "$tmp"
  expect_err "cannot go on a board"
  expect_status 125 scripts/fpga.sh --mhz 52
  expect_err "cannot make 52 MHz"
}

# The loader here is a stand-in, which notes its arguments and finds no board.
flash_says_what_is_missing() {
  expect_status 125 scripts/flash.sh "$tmp/a.bit"
  expect_err "there is no bitstream" "make fpga"
  echo bits >"$tmp/a.bit"
  ln -s "$(type -P bash)" "$(type -P dirname)" "$(type -P realpath)" "$tmp"
  expect_status 125 env PATH="$tmp" scripts/flash.sh "$tmp/a.bit"
  expect_err "openFPGALoader is not on PATH"
  printf '%s\n' '#!/bin/sh' 'echo "$@"' 'exit 1' >"$tmp/openFPGALoader"
  chmod +x "$tmp/openFPGALoader"
  expect_status 125 env PATH="$tmp" scripts/flash.sh --keep "$tmp/a.bit"
  expect_out "--board ulx3s --write-flash"
  expect_err "could not load the board" "plugged in"
}

check one_command_runs_a_program
check the_self_test_passes
check printf_and_every_kind_of_memory_work
check a_stray_store_is_placed_and_the_board_recovers
check a_kernel_that_cannot_finish_is_explained
check a_hung_kernel_can_be_stopped
check a_missing_port_is_named
check a_silent_board_is_named
check a_link_is_not_taken_from_a_board_that_is_on
check a_program_too_large_is_named
check options_that_cannot_work_are_named
check flash_says_what_is_missing
