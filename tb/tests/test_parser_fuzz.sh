#!/usr/bin/env bash
# Garbled input for each parser, under the sanitizers. `make fuzz-parsers` runs more of the same.
source tb/tests/lib.sh

scale=${FUZZ_SCALE:-1}
export FUZZ_INPUT=build/fuzz/input

# survives PARSER CASES FILE...: a failure leaves its input behind, and ends the test.
survives() {
  ((failures == 0)) || fail "not run, so as to keep $FUZZ_INPUT"
  expect_status 0 build/fuzz/parsers "$1" "${FUZZ_SEED:-1}" $(($2 * scale)) "${@:3}"
  cat "$tmp/out"
}

the_compiler_survives() {
  local programs=(core/matmul_tiled core/mma_single simt/device_calls memory/device_symbols) name
  ((scale == 1)) || programs+=(simt/{irregular_flow,device_printf,shuffle_scan} tensor/wmma_gemm)
  for name in "${programs[@]}"; do
    nvcc -ptx -arch=sm_90 -lineinfo "tb/programs/$name.cu" -o "$tmp/${name#*/}.ptx"
  done
  # The cases are not to depend on where the checkout and the toolkit lie.
  sed -i -E 's|^(\s*\.file\s+[0-9]+ ").*/|\1|' "$tmp"/*.ptx
  survives ptx 400 "$tmp"/*.ptx
}

check survives assembly 2000 tb/tests/fuzz/every_directive.wsa
check survives machine-code 1000 tb/tests/fuzz/every_directive.wsa
check survives config 1500 sim/configs/*.cfg
check the_compiler_survives
