# shellcheck shell=bash disable=SC2034,SC2154
kind=fit minutes=120 seconds=5400
question='What can an SM give up to fit a smaller budget, and still do its job in time?'
files=(my.cfg)
checks=(
  'speed 30 It runs the job, within 110% of the cycles that toy takes'
  'area 40 It packs into your budget of LUT4s'
  'clock 30 It is placed and routed at 50 MHz'
)

budget=$((41000 + 250 * $(draw budget 0 4)))

start() {
  give job.cu
  printf '%s\n' "format = 1" "base = mini" >my.cfg
  task "Make my.cfg fit $budget LUT4s of an ECP5-85F at 50 MHz, with the board's shell." \
    "It must keep 8 warps, and run job.cu within 110% of toy's cycles."
}

# What lies around the SM is the board's to decide, so those settings stay toy's.
check_speed() {
  local limit
  warpstep config my.cfg >mine.txt
  awk '$1 == "warps" && $3 < 8 { exit 1 }' mine.txt || fail "my.cfg has fewer than 8 warps."
  [[ $(sed -n '/^peer_latency/,/^$/p' mine.txt) == "$(warpstep config toy | sed -n '/^peer_latency/,/^$/p')" ]] ||
    fail "my.cfg changes a setting from peer_latency on. Those describe the chip around the SM, and are not yours to choose."
  simulate --config toy job.cu >expected.txt
  limit=$(($(figure cycles) * 11 / 10))
  simulate job.cu | cmp -s - expected.txt || fail "job.cu does not print what it does on toy."
  expect_at_most cycles "$(figure cycles)" "$limit"
}

# A design that only misses its clock still has a summary.
check_area() {
  needs speed
  "$root/scripts/fpga.sh" --config my.cfg --luts "$budget" --out fpga >fpga.log 2>&1 || true
  cp fpga/blocks.md "$out" 2>/dev/null || true
  [[ -e fpga/summary.json ]] || fail "$(tail -n 8 fpga.log)"
  grep LUT4 fpga.log
}

check_clock() {
  needs area
  [[ -e fpga/warpstep.bit ]] || fail "$(tail -n 40 fpga.log)"
  cp fpga/warpstep.bit "$out"
}
