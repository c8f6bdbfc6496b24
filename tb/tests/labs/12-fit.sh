# shellcheck shell=bash disable=SC2154
# The job has no f16 and no matrix instruction, and needs few registers and little memory.
printf '%s\n' "tensor_dots = 0" "half_lanes = 0" "blocks = 2" "miss_entries = 16" "store_entries = 4" >>my.cfg
