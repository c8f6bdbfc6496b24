# shellcheck shell=bash disable=SC2034,SC2154
kind=measure minutes=30
question='In which cycle does an instruction run, and what does it carry?'
files=(answers.txt)
checks=(
  'dispatch 25 The cycle in which the IMAD is dispatched'
  'value 25 Its result in one lane'
  'gap 25 The wait for an arithmetic result'
  'load 25 The wait for a load'
)

factor=$(draw factor 1000 60000) offset=$(draw offset 1 999) lane=$(draw lane 3 31)

start() {
  local i
  printf '%s\n' "format = 1" "base = toy" "l2_latency = $(draw l2 40 200)" >my.cfg
  {
    printf '%s\n' ".kernel walk" "  .param data, 8" "  S2R.TID_X r0" "  IADD3 r1, r0, $offset, rz"
    for ((i = $(draw fillers 1 6); i > 0; i--)); do echo "  MOV r$((7 + i)), $i"; done
    printf '  %s\n' "IMAD r4, r1, $factor, r0" "I2F.F32.S32 r5, r4" "FMUL r5, r5, 0.5" "MOV.64 r2, c[0][data]" \
      "IMAD.WIDE r2, r0, 4, r2" "LDG r6, [r2]" "FADD r6, r6, r5" "STG [r2], r6" EXIT
  } >walk.wsa
  task "Your kernel is walk.wsa, and your questions are in answers.txt."
  ask dispatch "The first cycle in which the collector's dispatch_q holds the IMAD (not the IMAD.WIDE)."
  ask value "That instruction's result in thread $lane, in hex, as in 0x1f."
  ask gap "The cycles from the first beat of the I2F in dispatch_q to that of the FMUL, which needs its result."
  ask load "The same from the LDG to the FADD."
}

walk() { simulate walk.wsa --arg 'f32[32]=iota' --konata konata.log; }

check_dispatch() { walk && expect_answer dispatch "$(dispatches IMAD)"; }
check_value() { expect_answer value $(((lane + offset) * factor + lane)); }
check_gap() { walk && expect_answer gap "$(cycles_between I2F.F32.S32 FMUL)"; }
check_load() { walk && expect_answer load "$(cycles_between LDG FADD)"; }
