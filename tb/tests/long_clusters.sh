#!/usr/bin/env bash
# The cluster programs in lockstep on a narrow SM with the smallest queues, and on hopper; and the
# memory unit with clusters through Yosys: `make test-clusters`.
source tb/tests/programs.sh

narrow=(--config toy --set clusters=on --set blocks=8 --set bulk_entries=2 --set miss_entries=8
  --set fence_delay=20)
for name in $(programs_in cluster); do
  check agrees "$name" model,lockstep "${narrow[@]}" --sms 4 --stalls 30
  check agrees "$name" model,lockstep --config hopper --sms 2 --stalls 10
done

# synth.sh fails on a latch.
synthesizes() {
  warpstep config toy --set clusters=on >"$tmp/clusters.cfg"
  scripts/synth.sh --config "$tmp/clusters.cfg" --out "$tmp" "$1"
}
check synthesizes ws_memory
check synthesizes ws_barriers
