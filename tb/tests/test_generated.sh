#!/usr/bin/env bash
# The checked-in files that come from the tables are up to date.
source tb/tests/lib.sh

the_generated_files_are_fresh() { expect_status 0 build/generate --check; }
check the_generated_files_are_fresh

the_generated_pages_are_fresh() {
  local page
  scripts/manual.sh pages "$tmp"
  for page in "$tmp"/*; do diff -r "$page" "docs/${page##*/}" || fail "run make generate"; done
}
check the_generated_pages_are_fresh

a_stale_file_is_named_and_rewritten() {
  local generate=$PWD/build/generate
  cp -r rtl cmodel docs "$tmp"
  cd "$tmp" || return
  sed -i 's/OP_FFMA/OP_FMAF/' rtl/pkg/ws_isa_pkg.sv
  expect_status 1 "$generate" --check
  expect_err "rtl/pkg/ws_isa_pkg.sv is stale"
  expect_status 0 "$generate"
  expect_status 0 "$generate" --check
}
check a_stale_file_is_named_and_rewritten
