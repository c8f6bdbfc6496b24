#!/usr/bin/env bash
# `warpstep sweep` and `warpstep compare`.
source tb/tests/lib.sh

scale=(tb/tests/runtime/scale.ptx --grid 4 --block 64 --arg 'i32[256]=iota' --arg i32=3)
moods=(tb/tests/sweep/moods.c tb/tests/runtime/scale.ptx)

# column FILE N: the values of a CSV's column, below its heading.
column_of() { sed 1d "$1" | cut -d, -f"$2" | paste -sd' '; }

rows_equal_single_runs() {
  expect_status 0 warpstep sweep --set int_depth=3,6 --sms 1..2 --csv "$tmp/a table.csv" "${scale[@]}"
  local depth sms cycles=()
  for depth in 3 6; do
    for sms in 1 2; do
      warpstep run --quiet --set int_depth=$depth --sms $sms --stats "$tmp/s.json" "${scale[@]}"
      cycles+=("$(json_number "$tmp/s.json" cycles)")
    done
  done
  expect_equal cycles "$(column_of "$tmp/a table.csv" 5)" "${cycles[*]}"
  expect_equal sms "$(column_of "$tmp/a table.csv" 2)" "1 2 1 2"
  expect_out "${cycles[3]}"
  expect_in "$tmp/a table.svg" "sms=2" "scale.ptx: cycles by int_depth" "<title>${cycles[3]}</title>"
  expect_equal points "$(grep -c '<circle' "$tmp/a table.svg")" 4
  expect_equal "lines of stderr" "$(wc -l <"$tmp/err")" 1
}

a_bad_point_loses_no_others() {
  echo 5 >"$tmp/input"
  expect_status 7 warpstep sweep --sms 1..4,6 --keep "$tmp/kept" --csv "$tmp/t.csv" --out "$tmp" \
    "${moods[@]}" <"$tmp/input"
  expect_equal results "$(column_of "$tmp/t.csv" 2)" "ok failed failed failed ok"
  expect_equal statuses "$(column_of "$tmp/t.csv" 3)" "0 7 134 123 0"
  expect_in "$tmp/t.csv" "exited with status 7" "died of a signal" "kernel scale faulted" ,differs,
  expect_equal "each point's input" "$(cat "$tmp"/kept/point-[15].out | paste -sd' ')" "20 20!"

  expect_status 124 warpstep sweep --sms 5,4 --timeout 1 --csv "$tmp/t.csv" "${moods[@]}" </dev/null
  expect_in "$tmp/t.csv" "5,timeout,124"
  expect_status 125 warpstep sweep --set banks=3,4 --csv "$tmp/t.csv" "${scale[@]}"
  expect_equal results "$(column_of "$tmp/t.csv" 2)" "invalid ok"
  expect_status 124 warpstep sweep --set banks=2..8 --max-cycles 9 --csv "$tmp/t.csv" --out "$tmp" \
    "${scale[@]}"
  expect_equal rows "$(column_of "$tmp/t.csv" 1,2)" "2,hang 4,hang 8,hang"
}

an_interruption_keeps_the_rows() {
  warpstep sweep --sms 1,5,6 -j 1 --keep "$tmp" --csv "$tmp/t.csv" "${moods[@]}" </dev/null &
  local sweep=$! status=0
  until [[ -e $tmp/point-2.out ]]; do
    kill -0 $sweep
    sleep 0.1
  done
  kill -TERM $sweep
  wait $sweep || status=$?
  expect_equal status $status 143
  expect_equal results "$(column_of "$tmp/t.csv" 2)" "ok not run not run"
}

names_stay_text() {
  echo 'banks = 2' >"$tmp/<a&\"b\">"
  expect_status 0 warpstep sweep --config "lab,$tmp/<a&\"b\">" --csv "$tmp/t.csv" "${scale[@]}"
  expect_in "$tmp/t.csv" "\"$tmp/<a&\"\"b\"\">\",ok"
  expect_in "$tmp/t.svg" '&#60;a&#38;&#34;b&#34;&#62;'
}

# refused TEXT COMMAND...
refused() {
  expect_status 125 warpstep "${@:2}"
  expect_err "$1"
}

mistakes_in_a_sweep_are_named() {
  refused "nothing to sweep" sweep "${scale[@]}"
  refused "did you mean 'banks'" sweep --set bnks=2,4 "${scale[@]}"
  refused "the lesser first" sweep --sms 4..2 "${scale[@]}"
  refused "given twice" sweep --sms 1,2 --set sms=3 "${scale[@]}"
  refused "did you mean cycles" sweep --sms 1,2 --metric cycels "${scale[@]}"
  refused "--keep DIR" sweep --sms 1,2 --stats x.json "${scale[@]}"
  refused "Not a directory" sweep --sms 1,2 --keep README.md "${scale[@]}"
  refused "cannot write it" sweep --sms 1,2 --csv "$tmp/no/t.csv" "${scale[@]}"
  refused "is an input" sweep --sms 1,2 --csv "${scale[0]}" "${scale[@]}"
}

two_runs_are_compared() {
  warpstep run --quiet --stats "$tmp/a.json" "${scale[@]}"
  warpstep run --quiet --stats "$tmp/b.json" --set int_depth=6 "${scale[@]}"
  local a b change
  a=$(json_number "$tmp/a.json" cycles) b=$(json_number "$tmp/b.json" cycles)
  change=$(awk "BEGIN { printf \"%+.1f%%\", 100 * ($b / $a - 1) }")
  { printf '\xef\xbb\xbf' && sed 's/$/\r/' "$tmp/b.json"; } >"$tmp/windows.json"
  expect_status 0 warpstep compare "$tmp/a.json" "$tmp/windows.json"
  tr -s ' ' <"$tmp/out" >"$tmp/rows"
  expect_in "$tmp/rows" " int_depth 3 6" " cycles $a $b $change" "equal counters"

  sed 's/"name": "scale"/"name": "other \\u00e9"/' "$tmp/b.json" >"$tmp/c.json"
  refused "no kernel in common" compare "$tmp/a.json" "$tmp/c.json"
  expect_status 0 warpstep compare "$tmp/a.json" "$tmp/c.json" --kernel 'scale=other é'
  expect_out "scale against other é"
  sed 's/"name": "scale"/"name": "lab::scale<4>"/' "$tmp/b.json" >"$tmp/c.json"
  expect_status 0 warpstep compare "$tmp/a.json" "$tmp/c.json" --kernel scale
  expect_out "scale against lab::scale<4>"
  sed 's/"format": 1/"format": 2/' "$tmp/b.json" >"$tmp/c.json"
  refused "has format 2" compare "$tmp/a.json" "$tmp/c.json"
  head -c 200 "$tmp/b.json" >"$tmp/c.json"
  refused "cut short" compare "$tmp/a.json" "$tmp/c.json"
  echo '{"format": 1}' >"$tmp/c.json"
  refused 'lacks "engine"' compare "$tmp/c.json" "$tmp/a.json"
  refused "not a statistics file" compare README.md "$tmp/a.json"
  refused "give two" compare "$tmp/a.json"
}

check rows_equal_single_runs
check a_bad_point_loses_no_others
check an_interruption_keeps_the_rows
check names_stay_text
check mistakes_in_a_sweep_are_named
check two_runs_are_compared
