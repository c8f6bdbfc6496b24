# shellcheck shell=bash
# What mini lacks for this job is toy's second lanes, a collector entry, and room for misses.
printf '%s\n' "int_lanes = 2" "fp32_lanes = 2" "collector_entries = 3" "miss_entries = 64" >>my.cfg
