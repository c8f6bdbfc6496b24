#!/usr/bin/env bash
# The counters, the verdicts and the page of --report.
source tb/tests/lib.sh
source tb/tests/profile/browser.sh

flaws=$scratch/flaws
warpstep cc -O3 sim/examples/flaws.cu -o "$flaws"

# marked_line FILE COMMENT: the number of the line that ends in it.
marked_line() { grep -n -- "// $2\$" "$1" | cut -d: -f1; }

# of_kernel NAME FILTER: from $tmp/stats.json.
of_kernel() { jq -r --arg name "$1" ".kernels[] | select(.name == \$name) | $2" "$tmp/stats.json"; }
counter() { of_kernel "$1" ".counters[\"$2\"]"; }

# verdict_of KERNEL: its lines in the summary.
verdict_of() { sed -n "/^  $1: /,/-bound, /p" "$tmp/err"; }

# findings_of KERNEL: its boxes in $tmp/r.html, as plain text.
findings_of() {
  sed -n "/<h2>$1<\/h2>/,/class=\"cards\"/{/class=\"finding/s/<[^>]*>//gp}" "$tmp/r.html"
}

# finds_and_loses KERNEL VERDICT WORDS
finds_and_loses() {
  local place
  place=flaws.cu:$(marked_line sim/examples/flaws.cu "flaw: $1")
  expect_status 0 warpstep run --report "$tmp/r.html" --stats "$tmp/stats.json" "$flaws" -- "$1"
  expect_equal verdict "$(of_kernel "$1" .verdict)" "$2"
  expect_in <(verdict_of "$1") "limited by $3: "
  expect_in <(verdict_of "$1") "at $place "
  expect_in <(findings_of "$1") "Limited by $3 at $place: "
  expect_in <(sed -n '/<h1>/s/<[^>]*>//gp' "$tmp/r.html") "$1, the costliest kernel, is limited by $3"
  expect_in <(verdict_of "$1_fixed") "limited by"
  if { verdict_of "$1_fixed" && findings_of "$1_fixed"; } | grep -F "$3"; then fail "it is still found"; fi

  # The counters alone give the same verdict.
  grep '^    [^a]' "$tmp/err" >"$tmp/with_report"
  expect_status 0 warpstep run "$flaws" -- "$1"
  grep '^    ' "$tmp/err" | diff - "$tmp/with_report"
}

other_kernels_get_their_verdicts() {
  local source=tb/tests/profile/variants.cu kernel verdict count=0
  expect_status 0 warpstep run --report "$tmp/r.html" --stats "$tmp/stats.json" $source
  while read -r kernel verdict; do
    expect_equal "$kernel" "$(of_kernel "$kernel" .verdict)" "$verdict"
    expect_in <(findings_of "$kernel" | head -n 1) " at variants.cu:$(marked_line $source "$kernel: $verdict"): "
    count=$((count + 1))
  done < <(sed -n 's|.*[;)] // \([a-z_]*\): \([a-z_]*\)$|\1 \2|p' $source)
  expect_equal kernels $count "$(jq '.kernels | length' "$tmp/stats.json")"
}

blocks_of_one_thread_are_named() {
  cat >"$tmp/one.cu" <<'END'
__global__ void one(float *p) { p[blockIdx.x] += 1; }
int main() { float *p; cudaMalloc(&p, 2048); one<<<512, 1>>>(p); return cudaDeviceSynchronize(); }
END
  expect_status 0 warpstep run "$tmp/one.cu"
  expect_err "limited by partly filled warps"
}

the_page_leads_with_a_failure() {
  expect_status 123 warpstep run --out "$tmp" --report "$tmp/r.html" tb/tests/debug/steps.cu -- stray <<<5
  expect_in <(sed '/<h1>/q' "$tmp/r.html") "The run failed"
  expect_in "$tmp/r.html" "kernel stray faulted"
}

counters_have_the_values_that_the_source_gives() {
  expect_status 0 warpstep run --stats "$tmp/stats.json" "$flaws"
  expect_equal loads "$(counter strided l1tex__t_requests_pipe_lsu_mem_global_op_ld)" 512
  expect_equal sectors "$(counter strided l1tex__t_sectors_pipe_lsu_mem_global_op_st)" $((512 * 32))
  expect_equal sectors "$(counter strided_fixed l1tex__t_sectors_pipe_lsu_mem_global_op_ld)" $((512 * 4))
  expect_equal excess "$(counter strided derived__memory_l2_theoretical_sectors_global_excessive)" \
    $((2 * 512 * 28))
  # Each of 64 warps reads 15 columns: the one of weight 0 is never loaded.
  expect_equal conflicts "$(counter conflicts l1tex__data_bank_conflicts_pipe_lsu_mem_shared)" $((64 * 15 * 31))
  expect_equal conflicts "$(counter conflicts_fixed l1tex__data_bank_conflicts_pipe_lsu_mem_shared)" 0
  expect_equal splits "$(counter divergence smsp__branch_targets_threads_divergent)" 64
  expect_equal splits "$(counter divergence_fixed smsp__branch_targets_threads_divergent)" 0
  expect_equal reloads "$(counter spills_fixed l1tex__t_requests_pipe_lsu_mem_local_op_ld)" 0
  (($(counter spills l1tex__t_requests_pipe_lsu_mem_local_op_ld) > 32 * 12 * 16))
  expect_equal additions "$(($(counter chain flop_count_sp) / 128 / 16))" $((2048 / 16))
  # Each of 4 warps waits 3 cycles for each of its 2048 additions, and a little for its loop.
  (($(counter chain smsp__warps_issue_stalled_wait) * 10 / (4 * 3 * 2048) == 10))
  expect_equal barriers "$(counter chain smsp__warps_issue_stalled_barrier)" 0
  (($(counter occupancy smsp__warps_issue_stalled_barrier) > 0))
  expect_sums
}

# In every launch of $tmp/stats.json, the stall reasons add up, and so do the units' instructions.
expect_sums() {
  jq -e '.kernels | length > 0 and all(.counters
    | def sum(pattern): [to_entries[] | select(.key | test(pattern)).value] | add;
      .smsp__warps_active > 0 and sum("^smsp__warps_issue_stalled") == .smsp__warps_active
      and .smsp__warps_issue_stalled_selected == .smsp__inst_executed
      and sum("inst_executed_pipe|^warp_unit") == .smsp__inst_executed)' "$tmp/stats.json"
}

# the_rtl_gives_the_same_files CONFIG FLAW...
the_rtl_gives_the_same_files() {
  local engine file
  for engine in model rtl; do
    mkdir "$tmp/$engine"
    expect_status 0 warpstep run --config "$1" --engine $engine --stats "$tmp/stats.json" \
      --report "$tmp/r.html" --konata "$tmp/$engine/konata" --perfetto "$tmp/$engine/perfetto" \
      "$flaws" -- "${@:2}"
    expect_sums
    jq .kernels "$tmp/stats.json" >"$tmp/$engine/counters"
    grep -v 'warpstep report</b>\|<footer' "$tmp/r.html" >"$tmp/$engine/report"
  done
  for file in counters report konata perfetto; do cmp "$tmp/model/$file" "$tmp/rtl/$file"; done
}

# The page's timeline and lines come from probes, and its breakdown from the counters.
the_lines_add_up_to_the_counters() {
  expect_status 0 warpstep run --report "$tmp/r.html" --stats "$tmp/stats.json" "$flaws" -- divergence
  local issues
  issues=$(sed -n 's/.*<td class="n">\([0-9,]*\)<\/td><td class="n at">0x.*/\1/p' "$tmp/r.html" |
    tr -d , | awk '{ sum += $1 } END { print sum }')
  expect_equal issues "$issues" "$(jq .warp_instructions "$tmp/stats.json")"
  sed -n '/<h2>divergence<\/h2>/,/<\/section>/{/id="k0-/p}' "$tmp/r.html" |
    grep -o 'title="branch_resolving: [0-9,]*' | tr -cd '0-9\n' >"$tmp/waits"
  awk -v all="$(counter divergence smsp__warps_issue_stalled_branch_resolving)" \
    '{ sum += $1 } END { exit !(sum <= all && sum > 0.8 * all) }' "$tmp/waits" # slivers are not drawn
}

func_says_what_it_cannot_give() {
  expect_status 0 warpstep run --engine func --report "$tmp/r.html" "$flaws" -- occupancy divergence
  expect_in "$tmp/r.html" "cannot name a bottleneck" "--engine model" "<b>Shared memory</b>" \
    "<b>Not measured</b>" "runs for 17."
  if grep "limited by" "$tmp/err"; then fail "func has a verdict"; fi
}

the_page_works_in_a_browser() {
  expect_status 0 warpstep run --report "$tmp/r.html" "$flaws" -- conflicts
  browse "$tmp/r.html"
  expect_in "$tmp/dom" "Is there enough parallel work?" "What limits occupancy?" "coalesced?" \
    "bank conflicts?" "divergence?" "spilling?" "Bound by bandwidth" 'class="roofline"' \
    'class="timeline"' "mio_throttle" "32.0-way conflict" 'class="blamed chosen"'
  grep -q 'class="chosen">.*LDS' "$tmp/dom" # the script has marked the line's machine code
  if grep -E '(src|href)="[^#]|url\(|@import|nan|inf[^a-z]' "$tmp/r.html"; then fail "not sound, or not alone"; fi
}

check finds_and_loses strided uncoalesced "uncoalesced global accesses"
check finds_and_loses conflicts bank_conflicts "shared-memory bank conflicts"
check finds_and_loses divergence divergence "branch divergence"
check finds_and_loses spills spills "spills to local memory"
check finds_and_loses occupancy low_occupancy "low occupancy"
check finds_and_loses chain dependent_chain "a dependent chain"
check other_kernels_get_their_verdicts
check blocks_of_one_thread_are_named
check the_page_leads_with_a_failure
check counters_have_the_values_that_the_source_gives
check the_rtl_gives_the_same_files lab divergence conflicts
check the_rtl_gives_the_same_files toy chain
check the_lines_add_up_to_the_counters
check func_says_what_it_cannot_give
if type -P chromium >/dev/null; then check the_page_works_in_a_browser; fi
