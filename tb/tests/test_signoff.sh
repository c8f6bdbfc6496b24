#!/usr/bin/env bash
# A sample of `make formal`, and checks that the checkers of docs/verification.md can fail.
source tb/tests/lib.sh

# Enters a copy of what they need, in which FILE has been edited by this sed script.
enter_edited_copy() {
  mkdir -p "$tmp/tree/build/unit"
  cp -r --parents rtl scripts tb/formal tb/tests/unit "$tmp/tree"
  ln -s "$PWD/build/tools" "$tmp/tree/build/tools"
  cp build/unit/verilated-*.o "$tmp/tree/build/unit" 2>/dev/null || true
  cd "$tmp/tree"
  sed -i "$2" "$1"
  ! cmp -s "$1" "$OLDPWD/$1" || fail "the edit no longer applies to $1"
}

the_quick_proofs_hold() {
  OUT=$tmp expect_status 0 scripts/formal.sh ram_fifo lsu_queue round_robin policy_greedy writeback
  expect_equal hit "$(json_number "$tmp/summary.json" hit)" 5
}

a_faulty_block_is_not_proved() {
  enter_edited_copy rtl/cells/ws_round_robin.sv 's/else if (taken_i)/else/'
  expect_status 1 scripts/formal.sh round_robin
  expect_out "FAILED  round_robin" "fails in cycle"
  expect_equal hit "$(json_number build/formal/summary.json hit)" 0
}

a_fault_that_no_longer_fits_is_an_error() {
  enter_edited_copy rtl/cells/ws_first_after.sv 's/Below | after_i/after_i | Below/'
  expect_status 1 scripts/formal.sh round_robin
  expect_err "does not hold this exactly once"
}

a_unit_bench_names_the_signal() {
  enter_edited_copy rtl/cells/ws_ram_fifo.sv 's/valid_o && !pop_i/valid_o \&\& !push_i/'
  expect_status 1 "$OLDPWD/build/tests/test_units" ram_fifo
  cat "$tmp/out" >>"$tmp/err"
  expect_err "ws_ram_fifo.sv and its twin disagree in cycle" "valid_o"
}

unknown_names_are_refused() {
  expect_status 125 scripts/formal.sh fifo
  expect_err "ram_fifo"
  expect_status 125 build/tests/test_units fifo
  expect_err "ram_fifo"
}

check the_quick_proofs_hold
check a_faulty_block_is_not_proved
check a_fault_that_no_longer_fits_is_an_error
check a_unit_bench_names_the_signal
check unknown_names_are_refused
check expect_status 0 env OUT="$scratch/mutate" scripts/mutate.sh --check
