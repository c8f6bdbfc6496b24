#!/usr/bin/env bash
# Programs that use the tensor core: their results, its rates, and what a configuration refuses.
source tb/tests/programs.sh

# other_seeds_agree FOLDER/NAME
other_seeds_agree() {
  local seed
  for seed in 2 3; do
    expect_status 0 warpstep run --engine func "$(compiled "$1")" -- $seed
    expect_output "tb/programs/$1.$seed.expected"
  done
}

# figure KERNEL KEY: from $tmp/stats.json.
figure() { json_number <(sed -n "/\"name\": \"$1\"/,\$p" "$tmp/stats.json") "$2"; }

# at_least PERCENT PART WHOLE
at_least() { ((100 * $2 >= $1 * $3)) || fail "$2 is less than $1% of $3"; }

# tensor_busy KERNEL PERCENT: over the whole launch, on lab's four partitions.
tensor_busy() { at_least "$2" "$(figure "$1" smsp__pipe_tensor_cycles_active)" $((4 * $(figure "$1" cycles))); }

# rate KERNEL PEAK: it does 95% of PEAK multiply-adds a cycle, by its own count of them.
rate() { at_least 95 "$(sed -n "s/^$1 //p" "$tmp/out")" $(($2 * $(figure "$1" cycles))); }

independent_instructions_reach_the_peaks() {
  expect_status 0 warpstep run --stats "$tmp/stats.json" sim/examples/peak_rates.cu
  tensor_busy dense 95
  rate dense 512
  rate sparse 1024
  rate ffma 128
}

each_gemm_step_is_faster_and_the_last_is_busy() {
  local step before=
  warpstep cc -O3 sim/examples/gemm_steps.cu -o "$tmp/gemm"
  expect_status 0 warpstep run --stats "$tmp/stats.json" "$tmp/gemm" -- 128
  for step in naive tiled register_blocked tensor_core pipelined; do
    [[ -z $before ]] || (($(figure $step cycles) < before))
    before=$(figure $step cycles)
  done
  expect_status 0 warpstep run --stats "$tmp/stats.json" "$tmp/gemm" -- 4096 5
  tensor_busy pipelined 80
}

# compile STATUS STATEMENT [OPTION...]: the statement may use the register r, and d for f64.
compile() {
  printf '%s\n' ".version 8.7" ".target sm_90" ".address_size 64" \
    ".visible .entry k() { .reg .b32 r; .reg .f64 d; mov.b32 r, 0; mov.f64 d, 0.0;" "$2; }" >"$tmp/k.ptx"
  expect_status "$1" warpstep run --engine func "${@:3}" "$tmp/k.ptx"
}

# toy_lacks SETTING FORM OPERANDS
toy_lacks() {
  compile 121 "$2 $3" --config toy
  expect_err "$2" "--set $1=on"
  compile 0 "$2 $3" --config toy --set "$1=on"
}

bad_forms_are_named() {
  compile 121 "$mma.m16n8k16.row.col.f32.f16.f16.f32 $full" --set tensor_dots=0
  expect_err "--set tensor_dots=1"
  compile 121 "$mma.m16n8k16.col.row.f32.f16.f16.f32 $full"
  expect_err "only the layouts .row.col"
  compile 121 "$mma.m16n8k32.row.col.f32.f16.f16.f32 $full"
  expect_err "$mma.m16n8k32" "not supported"
  compile 121 "$mma.m16n8k8.row.col.f32.f16.f16.f32 $full"
  expect_err "expected a vector of 2"
  compile 121 "$sparse, 2"
  expect_err "a number from 0 to 1"
  compile 121 "cp.async.cg.shared.global [r], [r], 8"
  expect_err "the size must be 16"
}

mma=mma.sync.aligned four='{r,r,r,r}'
full="$four, $four, {r,r}, $four"
sparse="mma.sp.sync.aligned.m16n8k32.row.col.f32.f16.f16.f32 $four, $four, $four, $four, r"

check toy_lacks tensor_bf16 $mma.m16n8k16.row.col.f32.bf16.bf16.f32 "$full"
check toy_lacks tensor_tf32 $mma.m16n8k8.row.col.f32.tf32.tf32.f32 "$full"
check toy_lacks tensor_fp8 $mma.m16n8k32.row.col.f32.e4m3.e5m2.f32 "$full"
check toy_lacks tensor_int4 $mma.m16n8k64.row.col.s32.s4.u4.s32 "$full"
check toy_lacks tensor_b1 $mma.m16n8k256.row.col.s32.b1.b1.s32.and.popc "$full"
check toy_lacks tensor_f64 $mma.m8n8k4.row.col.f64.f64.f64.f64 "{d,d}, {d}, {d}, {d,d}"
check toy_lacks tensor_sparse "${sparse%% *}" "${sparse#* }, 0"
check bad_forms_are_named
check independent_instructions_reach_the_peaks
check each_gemm_step_is_faster_and_the_last_is_busy
for name in $(programs_in matrix); do check agrees "$name" func,lockstep; done
check agrees matrix/matrix_moves model --config toy
for name in matrix/{mma,wmma}_forms arith/mma_{f16,bf16_tf32,fp8,int8,sparse}; do
  check other_seeds_agree "$name"
done
