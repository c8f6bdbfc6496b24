#!/usr/bin/env bash
# `warpstep run` and `warpstep cc`: options, refusals, the cache, and existing build systems.
source tb/tests/lib.sh

dir=$PWD/tb/tests/runtime

# refused TEXT ARGUMENT...
refused() {
  expect_status 125 warpstep "${@:2}"
  expect_err "$1"
  [[ ! -s $tmp/out ]] || fail "it wrote to stdout"
}

bad_options_are_named() {
  local ptx=$dir/scale.ptx
  refused "did you mean --engine?" run --engin rtl "$ptx"
  refused "func, model, rtl, lockstep and board" run --engine fast "$ptx"
  refused "from 1 to 192" run --sms=-1 "$ptx"
  refused "--max-cycles needs a value" run "$ptx" --max-cycles
  refused "func has none" run --engine func --konata k.log "$ptx"
  refused "--threads 0" run --threads 0 "$ptx"
  refused "--engine model, rtl or lockstep" run --engine func --wave "$tmp/w.fst" "$ptx"
  refused "No such file" run --stats "$tmp/none/s.json" "$ptx"
  refused "is an input" run --stats "$ptx" "$ptx"
  refused "lanes" run --set lanes=3 "$ptx"
  refused "missing.cu" run missing.cu
  refused "not a file" run "$tmp"
  refused "not a kind of file" run LICENSE
  head -c 2000 build/bin/warpstep >"$tmp/half" && chmod +x "$tmp/half"
  refused "cut short" run "$tmp/half"
  refused "nothing to run" run
  refused "did you mean config?" confg
  refused "nonesuch" config nonesuch
}

outputs_never_replace_inputs() {
  cd "$tmp"
  cp "$dir/scale.ptx" k.ptx && warpstep config toy >my.cfg && mkdir folder.cu w.gtkw
  refused "is an input" run k.ptx --config my.cfg --stats ./my.cfg
  refused "is an input" run --save 0=k.ptx k.ptx --arg 'i32[32]' --arg i32=1
  refused "both write" run k.ptx --stats ./v.gtkw --wave v.fst
  refused "w.gtkw: cannot write it" run k.ptx --wave w.fst
  refused "is a directory" cc folder.cu
  refused "cannot write none/k.o: No such file" cc -c k.ptx -o none/k.o
  cmp k.ptx "$dir/scale.ptx"
  warpstep config toy | cmp - my.cfg
}

the_small_commands_answer() {
  expect_status 0 warpstep --version
  expect_out "warpstep 0."
  expect_status 0 warpstep run --help
  expect_out --program-status --kernel
  warpstep config toy --set warps=4 >"$tmp/mine.cfg"
  expect_status 0 warpstep config "$tmp/mine.cfg"
  expect_output "$tmp/mine.cfg"
  expect_status 0 warpstep doctor
  expect_out nvcc verilator
}

# cannot_run FILE TEXT...: the source is on stdin, and its program prints unless it is refused.
cannot_run() {
  cat >"$tmp/$1"
  expect_status 121 warpstep run "$tmp/$1"
  expect_err "${@:2}"
  [[ ! -s $tmp/out ]] || fail "the program started"
}

a_syntax_error_is_placed() {
  cannot_run bad.cu "bad.cu(2)" "does not compile" <<<$'\nint main() { return 0 }'
}

unsupported_ptx_is_named() {
  cannot_run odd.cu tex.1d "odd.cu:2" <<'END'
#include <cstdio>
__global__ void k(int *p, cudaTextureObject_t t) { *p = tex1Dfetch<int>(t, 0); }
int main() { puts("started"); k<<<1, 1>>>(nullptr, 0); }
END
}

missing_calls_are_named() {
  cannot_run calls.c "cudaGraphLaunch is not supported (CUDA graphs)" "cuInit" "cuBLAS" <<'END'
int cudaGraphLaunch(), cuInit(), cublasSgemm_v2();
int main(void) { return cudaGraphLaunch() + cuInit() + cublasSgemm_v2(); }
END
}

nvidias_runtime_is_refused() {
  echo '__global__ void k() {} int main() { k<<<1, 1>>>(); }' >"$tmp/k.cu"
  nvcc -c "$tmp/k.cu" -o "$tmp/k.o"
  for kind in static shared; do
    nvcc -nodlink -cudart "$kind" "$tmp/k.o" -o "$tmp/k"
    expect_status 121 warpstep run "$tmp/k"
    expect_err "NVIDIA's own runtime" "warpstep cc"
  done
  expect_status 121 warpstep run "$tmp/k.o"
  expect_err "nvcc itself compiled it"
}

# A shell would run the commands in this name. The source has a byte-order mark and CRLF.
# shellcheck disable=SC2016
odd_files_work() {
  local folder=$tmp/'a b, $(touch X) `touch X` "q" '\'
  mkdir "$folder" && cd "$folder"
  echo '__device__ __noinline__ int value() { return 5; }' >value.h
  printf '\xef\xbb\xbf' >'my Kernel.CU'
  printf '%s\r\n' '#include <cstdio>' '#include "value.h"' \
    '__global__ void k() { printf("%d %s\n", value(), TEXT); }' \
    'int main(int, char **v) { k<<<1, 1>>>(); cudaDeviceSynchronize(); puts(v[1]); }' >>'my Kernel.CU'
  expect_status 0 warpstep run -D 'TEXT="a, $(touch X)\n"' 'my Kernel.CU' -- '--sms *'
  expect_equal output "$(<"$tmp/out")" $'5 a, $(touch X)\n\n--sms *'
  [[ ! -e X ]] || fail "a shell read the path"
}

# Each build leaves a warning, which shows whether the compiler ran.
the_cache_follows_contents() {
  export WARPSTEP_CACHE=$tmp/cache
  cd "$tmp"
  printf '#include "a b.h"\n#warning compiling\nint main(void) { return VALUE; }\n' >main.c
  echo '#define VALUE 1' >'a b.h'
  for run in 1 2 3 4; do warpstep run main.c 2>"log$run" || echo $? >"status$run" & done
  wait
  expect_equal statuses "$(cat status?)" $'1\n1\n1\n1'
  expect_equal builds "$(grep -l compiling log? | wc -l)" 1
  echo '#define VALUE 2' >'a b.h'
  expect_status 2 warpstep run main.c
  echo '#define VALUE 1' >'a b.h'
  expect_status 1 warpstep run --sms 2 main.c
  if grep compiling err; then fail "it compiled the same contents again"; fi
  expect_status 1 warpstep run --rebuild main.c
  expect_err compiling
}

kernels_run_without_host_code() {
  cd "$tmp"
  expect_status 0 warpstep run "$dir/number.wsa" --block 3 --arg 'i32[3]' --save 0=numbers.bin
  expect_status 0 warpstep run "$dir/scale.ptx" "$dir/number.wsa" --kernel scale --block 2 \
    --arg 'i32[]=@numbers.bin' --arg i32=-7 --print 0
  expect_equal output "$(xargs <out)" "0 -7 2"
  refused "has 2 parameters, and 1 were given" run "$dir/scale.ptx" --arg 'i32[4]'
  refused "has 4 bytes, but its --arg has 8" run "$dir/scale.ptx" --arg 'i32[4]' --arg f64=1
  refused "fits the type" run "$dir/scale.ptx" --arg 'u8[4]=256'
  refused "scale number" run "$dir/scale.ptx" "$dir/number.wsa"
  refused "at most 2147483647, 65535 and 65535" run "$dir/number.wsa" --grid 1,70000 --arg 'i32[32]'
  refused "0 to 232448 bytes" run "$dir/number.wsa" --shared 999999 --arg 'i32[32]'
  expect_status 123 warpstep run "$dir/number.wsa" --block 128 --arg 'i32[3]'
  head -c 300 "$dir/scale.ptx" >cut.ptx
  expect_status 121 warpstep run cut.ptx
  expect_err "cut.ptx, PTX line 12"
}

kernels_link_with_c() {
  expect_status 0 warpstep run -I. "$dir/host.c" "$dir/number.wsa" "$dir/scale.ptx"
  expect_out "0 3 6 9"
}

# As when `make` relinks the command while it is compiling.
a_build_outlives_the_commands_file() {
  mkdir -p "$tmp/build/bin"
  cp build/bin/warpstep "$tmp/build/bin"
  ln -s "$PWD/build/lib" "$tmp/build" && ln -s "$PWD/rtl" "$PWD/sim" "$tmp"
  cd "$tmp"
  printf '#!/bin/sh\nrm -f build/bin/warpstep\nexec g++ "$@"\n' >host && chmod +x host
  export WARPSTEP_CACHE=$tmp/cache
  expect_status 0 build/bin/warpstep cc -ccbin ./host -shared "$dir/scale.ptx"
  [[ ! -e build/bin/warpstep ]] || fail "the host compiler did not run"
}

a_makefile_builds() {
  cp "$dir"/project/* "$tmp"
  expect_status 0 make -C "$tmp" NVCC='warpstep cc'
  expect_status 0 "$tmp/program"
  expect_out "142 from 3 threads"
}

the_toolkit_stands_in() {
  local toolkit
  toolkit=$(warpstep cc --toolkit)
  cd "$tmp"
  echo 'int main() { int n; cudaGetDeviceCount(&n); return 40 + n; }' >main.cpp
  "$toolkit/bin/nvcc" -c "$dir/scale.ptx"
  g++ -I"$toolkit/include" -include cuda_runtime.h main.cpp scale.o -L"$toolkit/lib64" -lcudart
  expect_status 41 ./a.out
}

check bad_options_are_named
check outputs_never_replace_inputs
check the_small_commands_answer
check a_syntax_error_is_placed
check unsupported_ptx_is_named
check missing_calls_are_named
check nvidias_runtime_is_refused
check odd_files_work
check the_cache_follows_contents
check kernels_run_without_host_code
check kernels_link_with_c
check a_build_outlives_the_commands_file
check a_makefile_builds
check the_toolkit_stands_in
