#!/usr/bin/env bash
# --konata and --perfetto, and what they share with --report: limits, failures and users' text.
source tb/tests/lib.sh
source tb/tests/profile/browser.sh

# The source has a byte-order mark, CRLF, and a name and a line that would be markup.
markup=$'</script><img src=x onerror="console.error(1)"> &amp; \xff'
source_file="$scratch/<b>it's & \"odd\""$'\\\t\xc3\xbc.cu'
program=$scratch/awkward
text=$(<tb/tests/profile/awkward.cu)
printf '\xef\xbb\xbf%s\n' "${text%MARKUP*}$markup${text##*MARKUP}" | LC_ALL=C sed 's/$/\r/' >"$source_file"
warpstep cc -O3 "$source_file" -o "$program"

# traced STATUS OPTION... -- ARGUMENT...: runs it with every output.
traced() {
  expect_status "$1" warpstep run --report "$tmp/r.html" --konata "$tmp/k.log" \
    --perfetto "$tmp/p.json" --stats "$tmp/stats.json" "$program" "${@:2}"
}

# Leaves the Konata log's counts in $retired, $flushed and $dependences.
expect_whole_files() {
  awk -f tb/tests/profile/konata.awk "$tmp/k.log" >"$tmp/counts" || fail "$(<"$tmp/counts")"
  read -r retired flushed dependences <"$tmp/counts"
  jq -e '.traceEvents | length > 0' "$tmp/p.json" >/dev/null
  expect_equal "the page's end" "$(tail -c 8 "$tmp/r.html")" "</html>"
  expect_equal "drafts" "$(find "$tmp" -name '*.part')" ""
}

slices() { jq "[.traceEvents[] | select(.cat == \"$1\")] | ${2:-length}" "$tmp/p.json"; }

# konata_has_every_instruction OPTION...
konata_has_every_instruction() {
  traced 0 "$@" -- 100 3
  expect_whole_files
  expect_equal retired "$retired" "$(jq .warp_instructions "$tmp/stats.json")"
  expect_equal flushed "$flushed" 0
  ((dependences > 6 * 70))
  expect_in "$tmp/k.log" "FFMA" $'\t1\twait' $'\t0\tWb'
}

# docs/architecture.md has these cycles for lab.
konata_shows_the_documented_timing() {
  traced 0 -- 100
  awk -F'\t' '
    $1 == "C" { now += $2 }
    $1 == "L" && $4 ~ /^sm0 p0 .*FFMA/ { wanted[$2] = 1 }
    $1 == "S" && $3 == 0 && $2 in wanted { at[$2, $4] = now }
    $1 == "W" && $2 in wanted && $3 in wanted { producer[$2] = $3 }
    END {
      for (id in producer)
        print at[id, "X"] - at[producer[id], "X"], at[id, "X"] - at[id, "Is"], at[id, "Wb"] - at[id, "X"]
    }' "$tmp/k.log" | sort | uniq -c | sort -rn >"$tmp/gaps"
  expect_equal "apart, from issue, to writeback" "$(awk 'NR == 1 { print $2, $3, $4 }' "$tmp/gaps")" "4 4 3"
}

perfetto_has_kernels_copies_blocks_and_warps() {
  traced 0 --sms 2 -- 100 4
  expect_equal slices "$(slices kernel) $(slices copy) $(slices block) $(slices warp)" "4 2 8 8"
  expect_equal "tracks of overlapping kernels" "$(slices kernel 'map(.tid) | unique | length')" 2
  # Everything on an SM lies between the fill and the copy back, and nothing on a track overlaps.
  jq -e '[.traceEvents[] | select(.ph == "X") | .from = (.ts * 1000 | round) | .to = .from + (.dur * 1000 | round)]
    | map(select(.cat == "copy")) as [$fill, $back]
    | all(.cat == "copy" or (.from >= $fill.to and .to <= $back.from))
      and (group_by(.tid, .cat) | all(sort_by(.from) | . as $s | all(range(1; length); $s[. - 1].to <= $s[.].from)))' \
    "$tmp/p.json"
  jq -e '[.traceEvents[] | select(.name == "warps: resident").args.value] | max == 2 and last == 0' "$tmp/p.json"
  jq -e '.kernels | all(.counters | ([to_entries[] | select(.key | test("stalled")).value] | add)
    == .smsp__warps_active)' "$tmp/stats.json"
}

threads_change_nothing() {
  local file
  traced 0 --sms 3 -- 50 4
  mkdir "$tmp/one" && mv "$tmp"/{r.html,k.log,p.json} "$tmp/one"
  traced 0 --sms 3 --threads 2 -- 50 4
  for file in r.html k.log p.json; do
    cmp <(grep -av '<footer' "$tmp/one/$file") <(grep -av '<footer' "$tmp/$file")
  done
}

users_text_stays_text() {
  local file
  traced 0 -- 100
  expect_whole_files
  for file in r.html k.log p.json err; do iconv -f UTF-8 -t UTF-8 "$tmp/$file" >/dev/null; done
  expect_equal name "$(slices kernel '.[0].name')" '"script<img<int> >"'
  expect_in <(slices stall '.[0].args.source' | jq -r .) "<b>it's & \"odd\"\\"
  expect_in "$tmp/k.log" "<b>it's & \"odd\"\\ ü.cu:11"
  expect_err "<b>it's & \"odd\"\\ ü.cu:11" "x = fmaf(x, x, 0.25f); // </script>"
  if grep -a '<img\|<b>it' "$tmp/r.html"; then fail "it has become markup"; fi
  type -P chromium >/dev/null || return 0
  browse "$tmp/r.html"
  expect_in "$tmp/dom" '&lt;/script&gt;&lt;img src=x onerror="console.error(1)"&gt; &amp;amp; ' \
    "<h2>script&lt;img&lt;int&gt; &gt;</h2>" "&lt;b&gt;it's &amp; \"odd\"\\"
}

traces_end_at_the_limit_and_memory_stays_the_same() {
  local short
  traced 0 --trace-limit 1 --no-replay -- 6000 4
  short=$(tail -n 1 "$tmp/out")
  traced 0 --trace-limit 1 --no-replay -- 60000 4
  (($(tail -n 1 "$tmp/out") < short + 1024)) || fail "$(tail -n 1 "$tmp/out") KiB, up from $short"
  expect_err "--konata $tmp/k.log ends early" "--perfetto $tmp/p.json ends early" "--trace-limit"
  expect_whole_files
  expect_equal "larger than the limit" "$(find "$tmp" -size +1024k)" ""
  ((retired > 1000))
  expect_equal kernels "$(slices kernel)" 4
  jq -e .otherData.cut_short "$tmp/p.json"
}

many_launches_keep_the_summary_and_the_page_short() {
  expect_status 0 warpstep run --report "$tmp/r.html" "$program" -- 1 1000
  (($(wc -l <"$tmp/err") <= 6 && $(wc -c <"$tmp/r.html") < 100000))
  expect_in "$tmp/r.html" "1,000 launches" "The first 16 launches"
}

failures_leave_whole_files() {
  traced 123 -- 100 1 fault
  expect_whole_files
  expect_in "$tmp/r.html" "A launch did not finish"
  traced 124 --max-cycles 1000 -- 100000
  expect_whole_files
  ((retired > 100 && flushed > 0))
  expect_equal slices "$(slices kernel) $(slices block) $(slices warp)" "1 2 2"
  traced 0 -- 1 0
  expect_whole_files
  expect_in "$tmp/r.html" "launched no kernel"
}

a_signal_leaves_whole_files() {
  mkfifo "$tmp/pipe"
  warpstep run --report "$tmp/r.html" --konata "$tmp/k.log" --perfetto "$tmp/p.json" \
    --stats "$tmp/stats.json" "$program" -- 2000000000 >"$tmp/pipe" 2>"$tmp/err" &
  local pid=$! status=0
  read -r <"$tmp/pipe"
  until [[ -s $(echo "$tmp"/k.log.*.part) ]]; do kill -0 "$pid" && sleep 0.1; done
  kill -TERM "$pid"
  wait "$pid" || status=$?
  expect_equal status "$status" 143
  expect_whole_files
  expect_equal slices "$(slices kernel) $(slices warp)" "1 2"
  (($(json_number "$tmp/stats.json" warp_instructions) >= retired))
}

a_stopped_build_is_no_error() {
  WARPSTEP_CACHE=$tmp setsid warpstep run --config toy --engine rtl "$program" -- 1 >/dev/null 2>"$tmp/err" &
  local pid=$! status=0
  until compgen -G "$tmp/rtl/*.log" >/dev/null; do kill -0 "$pid" && sleep 0.1; done
  kill -TERM -- "-$pid"
  wait "$pid" || status=$?
  expect_equal status "$status" 143
  expect_err "stopped by a signal"
}

a_closed_pipe_leaves_whole_files() {
  local status=0 pipe
  exec {pipe}> >(:)
  wait $!
  env --default-signal=PIPE warpstep run --report "$tmp/r.html" --konata "$tmp/k.log" --perfetto "$tmp/p.json" \
    "$program" -- 100 1>&"$pipe" 2>"$tmp/err" || status=$?
  expect_equal status "$status" 141
  expect_whole_files
}

# It is under /dev, but no device.
a_file_in_memory_is_replaced() {
  [[ -w /dev/shm ]] || return 0
  local file
  file=$(mktemp -p /dev/shm)
  echo old >"$file"
  warpstep run --quiet --perfetto "$file" "$program" -- 1 >/dev/null
  mv "$file" "$tmp/p.json"
  expect_equal kernels "$(slices kernel)" 1
}

blocking_launches_are_judged_apart() {
  traced 0 -- 100 2
  expect_err "beside other launches" CUDA_LAUNCH_BLOCKING=1
  CUDA_LAUNCH_BLOCKING=1 traced 0 -- 100 2
  expect_equal overlapped "$(jq -c '[.kernels[].overlapped]' "$tmp/stats.json")" "[false,false]"
  if grep "beside other launches" "$tmp/err" "$tmp/r.html"; then fail "they still overlap"; fi
}

# bad_outputs_are_errors OPTION
bad_outputs_are_errors() {
  expect_status 125 warpstep run "$1" "$tmp/no/such" "$program" -- 1
  expect_err "$1 $tmp/no/such: cannot write it"
  expect_equal "the program's output" "$(<"$tmp/out")" ""
  expect_status 125 warpstep run "$1" "$tmp/same" --stats "$tmp/same" "$program" -- 1
  expect_err "both write"
  expect_status 125 warpstep run "$1" "$program" "$program" -- 1
  expect_err "is an input"
  expect_status 125 warpstep run "$1" /dev/full "$program" -- 100
  expect_err "$1 /dev/full: cannot write it: No space left on device"

  # A limit on a file's size stands in for a disk that fills.
  echo good >"$tmp/file"
  expect_status 125 bash -c 'ulimit -f 4; exec "$@"' - warpstep run "$1" "$tmp/file" "$program" -- 100
  expect_err "$1 $tmp/file: cannot write it: File too large"
  expect_equal "the old file" "$(cat "$tmp"/file*)" good
}

check konata_has_every_instruction --sms 2
check konata_has_every_instruction --config toy --engine lockstep
check konata_has_every_instruction --config kepler
check konata_shows_the_documented_timing
check perfetto_has_kernels_copies_blocks_and_warps
check threads_change_nothing
check users_text_stays_text
check traces_end_at_the_limit_and_memory_stays_the_same
check many_launches_keep_the_summary_and_the_page_short
check failures_leave_whole_files
check a_signal_leaves_whole_files
check a_stopped_build_is_no_error
check a_closed_pipe_leaves_whole_files
check a_file_in_memory_is_replaced
check blocking_launches_are_judged_apart
for option in --report --konata --perfetto; do check bad_outputs_are_errors $option; done
