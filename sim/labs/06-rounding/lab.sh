# shellcheck shell=bash disable=SC2034,SC2154
kind=measure minutes=75
question='Why does a tensor core give other bits than a chain of fused multiply-adds?'
files=(answers.txt kernel.cu)
checks=(
  'by_hand 30 A dot product of three terms, by hand'
  'bits 70 The bits of the tensor core, without it'
)

# Two large products cancel, and a small one loses its low bits. Each pair is a and b, as f16.
large=$(printf '%x' $(($(draw large 16 18) << 10)))
terms=("$large" "$large" "$(printf '%x' $((0x$large | 0x8000)))" "$large"
  "$(printf '%x' $((0x1c01 + 2 * $(draw a 0 511))))" "$(printf '%x' $((0x2001 + 2 * $(draw b 0 511))))")

start() {
  give kernel.cu tensor.cu main.c ../host.h
  echo "format = 1" >my.cfg
  task "Make kernel.cu give the bits that tensor.cu does, with no tensor instruction."
  ask by_hand "The f32 bits that a tensor core gives for this sum of f16 products, in hex, as in 0x3f800000:" \
    "$(printf '0x%s * 0x%s + 0x%s * 0x%s + 0x%s * 0x%s' "${terms[@]}")"
}

check_by_hand() {
  local bits
  bits=$(simulate main.c tensor.cu -- "${terms[@]}")
  expect_answer by_hand $((bits))
}

check_bits() {
  warpstep cc -ptx kernel.cu -o kernel.ptx
  ! grep -qw on_tensor_core kernel.ptx || fail "kernel.cu may not have an on_tensor_core of its own."
  run_kernel kernel.cu tensor.cu
  expect_at_most "tensor instructions" "$(figure smsp__inst_executed_pipe_tensor)" 0
}
