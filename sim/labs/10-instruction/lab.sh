# shellcheck shell=bash disable=SC2034,SC2154
kind=build minutes=120 seconds=900
question='What does it take to add an instruction, from its table to a CUDA kernel?'
files=(cmodel/isa/instructions.def cmodel/arith/integer.c rtl/exec/ws_int.sv sim/compiler/lower/integer.c)
checks=(
  'table 15 It assembles, to your opcode'
  'func 20 The interpreter computes it'
  'lockstep 35 The RTL computes it, and all else as before'
  'cuda 20 The compiler uses it for a CUDA kernel'
  'size 10 The integer unit still synthesizes, within 4500 LUT4s'
)

declare -A meanings=(
  [ISAD]='d = c + the distance between a and b, which are unsigned'
  [IDP4A]='d = c + the sum of the four products of the unsigned bytes of a and b'
  [IMAD24]='d = c + the product of the low 24 bits of a and b, which are unsigned'
)
declare -A ptx=([ISAD]=sad.u32 [IDP4A]=dp4a.u32.u32 [IMAD24]=mad24.lo.u32)
name=$(pick name ISAD IDP4A IMAD24) opcode=$(printf '%02x' "$(draw opcode 23 31)")

start() {
  give_tree
  give kernel.cu kernel.wsa main.c ../host.h
  replace_once kernel.wsa "MNEMONIC" "$name"
  replace_once kernel.cu "MNEMONIC" "${ptx[$name]}"
  task "Add $name to the integer unit, with the opcode 0x$opcode, three sources and no modifier:" \
    "  ${meanings[$name]}" "Then make the compiler use it for PTX's ${ptx[$name]}." \
    "To try it: build/bin/warpstep run --config my.cfg main.c kernel.wsa -- $name"
}

# The code starts at byte 12 of the file, and the new instruction is its seventh.
check_table() {
  make_tree build/generate && build/generate
  make_tree all
  build/bin/warpstep asm kernel.wsa -o kernel.wsm
  [[ $(od -An -tx1 -j $((12 + 6 * 16)) -N 1 kernel.wsm) == " $opcode" ]] || fail "$name does not have the opcode 0x$opcode."
}

# mine FILE OPTION...
mine() {
  DATA_SEED=$RANDOM build/bin/warpstep run --quiet --config my.cfg --max-cycles 1000000 --out "$out" main.c "$@" -- "$name"
}

check_func() { needs table && mine kernel.wsa --engine func; }

check_lockstep() {
  needs func
  judged_rtl
  mine kernel.wsa --engine lockstep --rtl judged
  # The original knows nothing of the new instruction, and so tries only the others.
  random_programs warpstep rtl
}

check_cuda() {
  needs func
  build/bin/warpstep disasm --config my.cfg kernel.cu >listing.txt
  grep -qw "$name" listing.txt || fail "\`warpstep disasm kernel.cu\` shows no $name."
  mine kernel.cu
}

check_size() { needs lockstep && expect_luts ws_int 4500; }
