# What the tests of waveforms share.
# shellcheck shell=bash disable=SC2154
source tb/tests/lib.sh

cases=$PWD/tb/tests/waves

# A copy of the RTL in which a signed shift takes its sign from the wrong bit, and the collector
# has an assertion that late.cu can trip.
plant_faults() {
  cp -r rtl "$1"
  sed -i 's/\(OP_SHR: .*\)a\[31\]/\1a[30]/' "$1/exec/ws_int.sv"
  sed -i "s/^endmodule/  \`WS_ALWAYS(NoMagic, !dispatch_q.valid || dispatch_q.imm != 32'h0bad0bad)\n&/" \
    "$1/partition/ws_collector.sv"
  [[ $(diff -rq rtl "$1" | wc -l) == 2 ]] || fail "the faults no longer fit the RTL"
}

# late STATUS ROUNDS ENDING OPTION...: runs late.cu on toy, with the rounds through a pipe.
late() {
  rm -f "$tmp/log"
  expect_status "$1" warpstep run --config toy --out "$tmp/o" "${@:4}" "$cases/late.cu" -- "$3" \
    "$tmp/log" < <(echo "$2")
}

nothing_was_repeated() {
  expect_equal "the program's writes" "$(cat "$tmp/log")" started
  expect_equal "the program's first lines" "$(grep -c rounds "$tmp/out")" 1
}

# The cycle that the last report puts the marker on.
marker() { sed -n 's/.*the marker is on cycle \([0-9]*\).*/\1/p' "$tmp/err"; }

has_gtkwave() { type -P gtkwave xvfb-run fst2vcd >/dev/null; }

# gtkwave_shows F.gtkw CYCLE: the real GTKWave finds every signal of the layout, and has the marker
# on this cycle. Leaves "NAME = VALUE", for each signal from the top, in $tmp/values. Those
# in folded groups have no value.
gtkwave_shows() {
  timeout 300 xvfb-run -a gtkwave -S scripts/gtkwave_signals.tcl "$1" >"$tmp/gtkwave" 2>&1 ||
    fail "GTKWave does not open $1:" "$(tail "$tmp/gtkwave")"
  grep -qx "marker $(($2 * 1000))" "$tmp/gtkwave" || fail "not cycle $2: $(grep marker "$tmp/gtkwave")"
  sed -n 's/^signal //p' "$tmp/gtkwave" >"$tmp/values"
  diff <(sed -n 's/^+{[^}]*} //p' "$1") <(sed 's/ = .*//' "$tmp/values") | head
}
