# shellcheck shell=bash disable=SC2034,SC2154
kind=build minutes=120 seconds=900
question='How do you build a warp scheduler that is greedy, yet starves no warp?'
files=(rtl/partition/ws_policy.sv cmodel/partition/ws_policy.{c,h})
checks=(
  'rule 45 The RTL keeps to your rule in every cycle of random programs'
  'twin 35 The C twin agrees with it in lockstep'
  'size 20 It synthesizes, within 400 LUT4s'
)

burst=$(draw burst 2 6)

start() {
  give_tree
  cut_module rtl/partition/ws_policy.sv "The scheduling policy: which of the eligible warps issues. TASK.txt has its rule." \
    "  assign choice_o = '0;  // write this"
  cut_functions cmodel/partition/ws_policy.c
  sed -i '/^typedef struct {/,/^} ws_policy_t;/c\typedef struct {\n  uint8_t yours_q; // all zero is the state after reset\n} ws_policy_t;' \
    cmodel/partition/ws_policy.h
  task "A warp is used in a cycle in which it is taken, and in one in which started_i names it." \
    "If both happen to two warps in one cycle, the started one was used later." "" \
    "1. If the warp that was taken last is eligible, and has been taken fewer than $burst times in a row, choose it." \
    "2. Otherwise choose the eligible warp that was used longest ago."
}

check_rule() { judged_rtl "BURST=$burst" && random_programs warpstep rtl; }
check_size() { needs rule && expect_luts ws_policy 400; }
