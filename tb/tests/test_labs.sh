#!/usr/bin/env bash
# `warpstep lab`, and a sample of the labs. long_labs.sh has them all.
source tb/tests/labs.sh

every_lab_starts_and_has_its_page_and_100_points() {
  local lab
  expect_status 0 warpstep lab list
  mapfile -t labs < <(cut -d' ' -f1 "$tmp/out")
  expect_equal labs "${#labs[@]}" 12
  for lab in "${labs[@]}"; do
    bash sim/labs/frame.sh "$lab" describe >"$tmp/lab"
    expect_equal "points of $lab" "$(awk '$1 == "check" { sum += $3 } END { print sum }' "$tmp/lab")" 100
    expect_in "docs/labs/$lab.md" "$(sed -n 's/^question\t//p' "$tmp/lab")"
    expect_in docs/labs/instructors.md "($lab.md) | $(sed -n 's/^minutes\t//p' "$tmp/lab") |"
    expect_status 0 warpstep lab start "$lab" "$tmp/$lab"
    [[ ! -e $tmp/$lab/tb/tests/labs ]] || fail "$lab hands out the solutions"
    rm -r "${tmp:?}/$lab"
  done
}

# They are edits, which fail if the sources have moved on.
a_build_labs_solution_still_fits() {
  start_lab "$1" ada
  solve "$1"
}

every_bug_of_the_hunt_can_be_planted() {
  local seed
  for seed in ada b c d e h; do
    warpstep lab start hunt "$tmp/$seed" --seed "$seed" >/dev/null
    diff -r rtl "$tmp/$seed/my_rtl" | grep '^[<>]' >>"$tmp/lines" || true
  done
  expect_equal "faulty lines" "$(grep '^>' "$tmp/lines" | sort -u | wc -l)" 6
  expect_equal "kinds of bug" "$(grep '^<' "$tmp/lines" | sort -u | wc -l)" 5
}

a_start_never_overwrites() {
  start_lab Memory ada
  echo mine >kernel.cu
  expect_status 125 warpstep lab start 4 "$tmp/my lab"
  expect_err "exists, and is left as it is"
  expect_equal kernel.cu "$(<kernel.cu)" mine
}

only_the_permitted_files_count_however_they_are_saved() {
  start_lab 4 "a <b> \"c\" \$(d)"
  solve 04-memory
  sed -i 's/^sectors = /\tSECTORS=\t/; s/$/\r/; 1s/^/\xef\xbb\xbf/' answers.txt kernel.cu lab.txt
  echo "not C" >main.c
  expect_score 100
  expect_equal seed "$(jq -r .extra_data.seed results/results.json)" "a <b> \"c\" \$(d)"
  expect_in results/junit.xml 'tests="4" failures="0"' 'value="a &#60;b&#62; &#34;c&#34;'
  rm lab.txt
  expect_status 125 warpstep lab check
  expect_err "give --lab and --seed"
  expect_score 70 --lab 4 --seed "$(another_student)"
}

# One for whom both of lab 4's answers differ from those here.
another_student() {
  local seed
  for seed in {1..50}; do
    warpstep lab start 4 "$tmp/$seed" --seed "$seed" >/dev/null
    (cd "$tmp/$seed" && solve 04-memory)
    grep -qwFf <(sed -n 's/^[a-z]* = //p' "$tmp/$seed/answers.txt") <(grep -v '#' answers.txt) || break
  done
  echo "$seed"
}

a_bad_submission_scores_nothing_and_is_told_why() {
  start_lab 3 ada
  echo "threads = system(\"touch $tmp/run\")" >answers.txt
  echo "no <kernel>" >kernel.cu
  expect_score 0
  expect_out "threads is not a number" "error"
  [[ ! -e $tmp/run ]]
  expect_in results/junit.xml 'failures="3"'
  ln -sf "$root/sim/labs/03-divergence/kernel.cu" .
  expect_score 0
  expect_out "kernel.cu is missing, or is not a plain file"
}

a_missing_file_costs_only_its_own_points() {
  start_lab 4 Ada
  solve 04-memory
  mv answers.txt Answers.TXT
  expect_score 100 --seed aDA
  rm Answers.TXT
  expect_score 70
  expect_out "answers.txt is missing"
}

# a_shortcut_earns_less LAB POINTS MESSAGE SED-SCRIPT: of the solution's kernel.cu.
a_shortcut_earns_less() {
  start_lab "$1" ada
  solve "$1"
  sed -i "$4" kernel.cu
  expect_score "$2"
  expect_out "$3"
}

lab_5_has_a_kernel_that_spills() {
  expect_status 0 warpstep run --max-registers 16 sim/labs/05-occupancy/crowded.cu
  expect_err "limited by spills"
}

a_submission_that_never_ends_is_stopped() {
  start_lab 2 ada
  mkfifo "$tmp/silence"
  echo "#include \"$tmp/silence\"" >kernel.cu
  TMPDIR=$tmp expect_score 0 --seconds 3
  expect_out "still running after 3 s"
  ! grep -qsa "$tmp/warpstep-" /proc/[0-9]*/environ || fail "a process of the check lives on"
  expect_score 0 --memory 1
  expect_out "more than 1 MiB"
}

rtl_may_not_reach_outside() {
  start_lab 8 ada
  # shellcheck disable=SC2016
  sed -i 's/^endmodule/  initial $finish;\n&/' rtl/partition/ws_policy.sv
  expect_score 0
  expect_out "a lab's RTL may not use \$finish" "needs an earlier one"
  sed -i 's|  initial .finish;|// synthesis translate_off|' rtl/partition/ws_policy.sv
  expect_score 0
  expect_out "may not use translate_off"
  sed -i 's|// synthesis translate_off|/* force it */ bind|' rtl/partition/ws_policy.sv
  expect_score 0
  expect_out "may not use bind"
}

mistakes_are_named() {
  expect_status 125 warpstep lab start 13
  expect_err "there is no lab 13"
  expect_status 125 warpstep lab start 1 "$tmp/x" --seed $'two\nlines'
  expect_err "on one line"
  expect_status 125 warpstep lab grade
  expect_err "list, start or check"
  expect_status 125 warpstep lab check --frob
  expect_err "does not take --frob"
  start_lab 1 ada
  expect_status 125 warpstep lab check --out /dev/null/x
  expect_err "cannot write"
  sed -i 's/format = 1/format = 2/' lab.txt
  expect_status 125 warpstep lab check
  expect_err "has format 2"
}

check every_lab_starts_and_has_its_page_and_100_points
check the_starter_fails_and_the_solution_passes 02-latency ada
check the_starter_fails_and_the_solution_passes 06-rounding ada
check a_build_labs_solution_still_fits 08-scheduler
check a_build_labs_solution_still_fits 09-collector
check a_build_labs_solution_still_fits 10-instruction
check every_bug_of_the_hunt_can_be_planted
check a_start_never_overwrites
check only_the_permitted_files_count_however_they_are_saved
check a_bad_submission_scores_nothing_and_is_told_why
check a_missing_file_costs_only_its_own_points
check a_shortcut_earns_less 04-memory 30 "sectors of atomics" 's/out\(\[.*\]\) = \(.*\);/atomicExch(\&out\1, \2);/'
check a_shortcut_earns_less 06-rounding 30 "on_tensor_core" \
  's/for (int k = 0; k < 16; k++) units.*//; /^extern/{s/^/extern "C" __global__ void on_tensor_core() {}\n/}'
check a_shortcut_earns_less 07-clusters 30 race '0,/cluster.sync();/s///'
check lab_5_has_a_kernel_that_spills
check a_submission_that_never_ends_is_stopped
check rtl_may_not_reach_outside
check mistakes_are_named
