#!/usr/bin/env bash
# `warpstep asm` and `warpstep disasm`.
source tb/tests/lib.sh

the_manuals_example_runs_as_machine_code() {
  sed -n '/^\.kernel scale/,/EXIT/p' docs/assembly.md >"$tmp/my scale.wsa"
  cd "$tmp" || return
  expect_status 0 warpstep asm "my scale.wsa"
  expect_status 0 warpstep disasm "my scale.wsm"
  expect_out ".kernel scale" "FMUL r1, r1, c[0][0x108]"
  expect_status 0 warpstep run --engine func "my scale.wsm" --arg 'f32[32]=iota' --arg f32=2.5 --print 0
  expect_out 77.5
}

compiled_code_survives_a_round_trip() {
  expect_status 0 warpstep asm "tb/programs/$1.cu" -o "$tmp/a.wsm"
  expect_status 0 warpstep disasm "$tmp/a.wsm" -o "$tmp/a.wsa"
  expect_status 0 warpstep asm "$tmp/a.wsa" -o "$tmp/b.wsm"
  expect_status 0 warpstep disasm "$tmp/b.wsm"
  expect_output "$tmp/a.wsa"
}

the_compilers_largest_alignment_can_be_stored() {
  printf '%s\n' ".version 8.0" ".target sm_90" ".address_size 64" ".visible .global .align 65536 .u32 x;" \
    ".visible .entry k() { st.global.u32 [x], 1; }" >"$tmp/a.ptx"
  expect_status 0 warpstep asm "$tmp/a.ptx" -o "$tmp/a.wsm"
  expect_status 0 warpstep disasm "$tmp/a.wsm"
  expect_out "x, 65536"
}

mistakes_get_their_status_and_leave_no_file() {
  printf '.kernel k\n  MOV r0\n' >"$tmp/bad.wsa"
  expect_status 121 warpstep asm "$tmp/bad.wsa" -o "$tmp/bad.wsm"
  expect_err "bad.wsa:2:9: an operand is missing"
  test ! -e "$tmp/bad.wsm"
  warpstep asm tb/tests/fuzz/every_directive.wsa -o "$tmp/whole.wsm"
  head -c 600 "$tmp/whole.wsm" >"$tmp/cut.wsm"
  expect_status 121 warpstep disasm "$tmp/cut.wsm"
  expect_err "cut.wsm: byte"
  expect_status 125 warpstep disasm "$tmp/missing.wsm"
  expect_status 125 warpstep asm "$tmp/bad.wsa" -o "$tmp/bad.wsa"
  expect_status 125 warpstep asm --bogus "$tmp/bad.wsa"
}

check the_manuals_example_runs_as_machine_code
check compiled_code_survives_a_round_trip simt/device_calls
check compiled_code_survives_a_round_trip memory/device_symbols
check the_compilers_largest_alignment_can_be_stored
check mistakes_get_their_status_and_leave_no_file
