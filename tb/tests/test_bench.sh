#!/usr/bin/env bash
# That the benchmark runs and reports. How fast anything is, no test says.
source tb/tests/lib.sh

one_rate_is_measured() {
  PARTS=rates PROGRAMS=divergent ENGINES=model CONFIGS=toy SMS=2 ROUNDS=1 JSON=$tmp/bench.json \
    expect_status 0 scripts/bench.sh
  expect_out "divergent toy      2 model" "baseline.c takes"
  expect_equal "rates" "$(grep -c '"warp_instructions_per_second": {"median": [1-9]' "$tmp/bench.json")" 1
}

a_wrong_word_is_named() {
  ENGINES="model spice" expect_status 125 scripts/bench.sh
  expect_err "ENGINES has 'spice'; choose from: func model rtl lockstep"
}

check one_rate_is_measured
check a_wrong_word_is_named
