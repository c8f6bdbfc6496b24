#!/usr/bin/env bash
# --rtl DIR, on one copy of the RTL with two faults planted in it. It is built for toy.
source tb/tests/waves.sh

copy="$scratch/my rtl"
plant_faults "$copy"

lockstep_leads_from_the_message_to_the_signal() {
  expect_status 122 warpstep run --config toy --rtl "$copy" --out "$tmp/o" --stats "$tmp/s.json" \
    "$cases/halve.cu"
  # Both warps have come at least as far as the shift, which is their fifth instruction.
  (($(json_number "$tmp/s.json" warp_instructions) >= 10))
  expect_err "lane_units.result_data_o, lane 1" "$copy/exec/ws_lane_units.sv" "--engine rtl" \
    "result of w1 SHR r3, r2, 1" "warpstep compare" "disagree at cycle $(marker) "
  ! grep -q "building" "$tmp/err" || fail "a build is not quiet in a pipe"
  has_gtkwave || return 0
  gtkwave_shows "$tmp"/o/mismatch-*.gtkw "$(marker)"
  diff <(sed -n 3,5p "$tmp/values") - <<-END
	sm0.mismatch = 1
	sm0.rtl.partition[0].lane_units.result_data_o.lane[1][31:0] = 44653600
	sm0.cmodel.partition[0].lane_units.result_data_o.lane[1][31:0] = C4653600
	END
}

the_debugger_stops_on_the_warp_that_differs() {
  expect_status 122 warpstep debug --batch --config toy --rtl "$copy" --out "$tmp/o" --sms 2 \
    -ex continue -ex continue "$cases/late.cu" -- shift /dev/null <<<2
  local sm warp
  sm=$(sed -n 's/.*disagree at cycle .* in sm\([0-9]\).*/\1/p;T;q' "$tmp/err")
  warp=$(sed -n 's/.*result of w\([0-9]\).*/\1/p;T;q' "$tmp/err")
  expect_equal "the SM" "$sm" 1
  expect_err ", sm 1, warp $warp, lane"
}

func_finds_the_wrong_result() {
  expect_status 122 warpstep run --config toy --rtl "$copy" --engine rtl --out "$tmp/o" "$cases/halve.cu"
  expect_err "RTL and func disagree on 1 of the 256 bytes that kernel halve writes" \
    "148 bytes into 256 bytes of managed memory" "as an int -1000000000" "warp 1, lane 5" \
    "x[i] = x[i] >> 1;" "in which the RTL writes that address"
  ! has_gtkwave || gtkwave_shows "$tmp"/o/results-*.gtkw "$(marker)"
}

results_that_depend_on_order_are_no_alarm() {
  expect_status 0 warpstep run --config toy --sms 2 --stalls 30 --rtl "$copy" --engine rtl \
    --stats "$tmp/rtl.json" "$cases/orders.cu"
  expect_err "the results of 4 of 9 launches equal func's" "tickets: its results depend on the order"
  expect_status 0 warpstep run --config toy --sms 2 --stalls 30 --stats "$tmp/model.json" "$cases/orders.cu"
  diff <(grep -E '__|"cycles"' "$tmp/rtl.json") <(grep -E '__|"cycles"' "$tmp/model.json")
}

an_assertion_leaves_waves_and_stats() {
  late 122 2 magic --rtl "$copy" --engine "$1" --stats "$tmp/s.json" --wave "$tmp/w.fst" --wave-probes
  expect_err "an RTL assertion fails at cycle $(marker) " NoMagic
  expect_equal cycles "$(json_number "$tmp/s.json" cycles)" "$(marker)"
  nothing_was_repeated
  has_gtkwave || return 0
  for layout in "$tmp/w.gtkw" "$tmp"/o/assertion-*.gtkw; do
    gtkwave_shows "$layout" "$(marker)"
    head -n 24 "$tmp/values" >"$tmp/top"
    expect_in "$tmp/top" "collector.dispatch_q.imm[31:0] = 0BAD0BAD"
  done
}

a_bad_copy_is_named() {
  late 125 1 pass --rtl "$tmp"
  expect_err "it has no files.f"
  late 125 1 pass --rtl "$copy" --engine model
  expect_err "--rtl replaces the RTL"
  cp -r rtl "$tmp"
  echo "no SystemVerilog" >>"$tmp/rtl/exec/ws_int.sv"
  late 125 1 pass --rtl "$tmp"
  expect_err "the RTL does not build" "$tmp/rtl/exec/ws_int.sv:"
  rm "$tmp/rtl/exec/ws_int.sv"
  late 125 1 pass --rtl "$tmp"
  expect_err "cannot read $tmp/rtl/exec/ws_int.sv"
}

check lockstep_leads_from_the_message_to_the_signal
check the_debugger_stops_on_the_warp_that_differs
check func_finds_the_wrong_result
check results_that_depend_on_order_are_no_alarm
check an_assertion_leaves_waves_and_stats lockstep
check an_assertion_leaves_waves_and_stats rtl
check a_bad_copy_is_named
