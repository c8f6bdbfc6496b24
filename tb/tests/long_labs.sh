#!/usr/bin/env bash
# Every lab's starter fails its check, and its solution passes: `make test-labs`.
# LABS picks some, as in "08 11", and LAB_SEEDS the students.
source tb/tests/labs.sh

for lab in sim/labs/*/; do
  lab=$(basename "$lab")
  [[ ${LABS:-$lab} == *"${lab%%-*}"* ]] || continue
  for seed in ${LAB_SEEDS:-ada}; do check the_starter_fails_and_the_solution_passes "$lab" "$seed"; done
done
