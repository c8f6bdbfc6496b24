#!/usr/bin/env bash
# The C engines are compiled for any host, and again for AVX2. Both give the same output, cycles and
# counters; on a host without AVX2 there is only one to run.
source tb/tests/lib.sh

# same_on_every_host PROGRAM OPTION...
same_on_every_host() {
  local level
  for level in portable avx2; do
    WARPSTEP_VECTORS=$level expect_status 0 warpstep run --stats "$tmp/stats.json" "${@:2}" \
      "tb/programs/$1.cu"
    expect_output "tb/programs/$1.expected"
    grep -v _seconds "$tmp/stats.json" >"$tmp/$level.json"
  done
  cmp "$tmp/portable.json" "$tmp/avx2.json"
}

an_unknown_level_is_refused() {
  WARPSTEP_VECTORS=sse9 expect_status 125 warpstep run tb/programs/core/collatz.cu
  expect_err "WARPSTEP_VECTORS is 'sse9'" portable
}

for program in bench/{sgemm,hgemm_mma} memory/access_widths simt/shuffle_scan; do
  check same_on_every_host "$program" --config hopper
  check same_on_every_host "$program" --engine func
done
check same_on_every_host memory/access_widths --config toy
check an_unknown_level_is_refused
