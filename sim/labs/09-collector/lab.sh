# shellcheck shell=bash disable=SC2034,SC2154
kind=build minutes=180 seconds=900
question='How do the operands of several instructions share a few register banks?'
files=(rtl/partition/ws_{bank_arbiter,collector}.sv cmodel/partition/ws_{bank_arbiter,collector}.{c,h})
checks=(
  'rule 45 The RTL keeps to your rules, and gives right results on random programs'
  'twin 35 The C twins agree with it in lockstep'
  'size 20 It synthesizes, within 900 LUT4s for the arbiter and 5000 for the collector'
)

entry=$(pick entry fewest most) slot=$(pick slot first last) limit=$(draw limit 2 4)

start() {
  give_tree
  cut_module rtl/partition/ws_bank_arbiter.sv "Bank arbiter: gives each bank's read port to one read. TASK.txt has its rule." \
    "  // Write this."
  cut_module rtl/partition/ws_collector.sv "Operand collector: a ring of entries, each gathering the operands of one uop." \
    "  uop_t dispatch_q, rider_q;  // lockstep compares these by name"$'\n\n'"  // Write this."
  cut_functions cmodel/partition/ws_bank_arbiter.c
  cut_functions cmodel/partition/ws_collector.c
  task "1. Of the entries that want a bank, it goes to the one that has the $entry wanted reads, in all banks." \
    "   Of equals it goes to the oldest, and within the entry to the $slot slot that wants it." \
    "2. The collector takes new reads exactly when an entry is free, and fewer than $limit reads are wanted in all."
}

check_rule() {
  judged_rtl "FEWEST=$([[ $entry == fewest ]] && echo 1 || echo 0)" "FIRST=$([[ $slot == first ]] && echo 1 || echo 0)" "LIMIT=$limit"
  random_programs warpstep rtl
}

check_size() {
  needs rule
  expect_luts ws_bank_arbiter 900
  expect_luts ws_collector 5000
}
