#!/usr/bin/env bash
# Writes the parts of the manual that come from the command's help and from the RTL: `make generate`.
#
#   scripts/manual.sh pages FOLDER     commands.md, counters.md, supported.md and blocks/
#   scripts/manual.sh man PROGRAM      prints the man page
set -euo pipefail
cd "$(dirname "$0")/.."
export LC_ALL=C
warpstep=build/bin/warpstep

commands() { "$warpstep" --help | awk '/^  [a-z]/ { print $1 }'; }

commands_page() {
  local command
  # shellcheck disable=SC2016 # the backquotes are Markdown's
  printf '%s\n' "# Commands" "" '`make generate` writes this page from each `--help`. [The command line](command-line.md) explains more.' \
    "" '```text' "$("$warpstep" --help)" '```'
  for command in $(commands); do printf '%s\n' "" "## warpstep $command" "" '```text' "$("$warpstep" "$command" --help)" '```'; done
}

verbatim() { echo .nf && sed 's/\\/\\e/g; s/-/\\-/g; s/^[.'\'']/\\\&&/' && echo .fi; }

man_page() {
  local command
  printf '%s\n' ".TH WARPSTEP 1 \"\" \"$("$warpstep" --version)\"" ".SH NAME" \
    'warpstep \- run CUDA programs on an open GPU streaming multiprocessor' ".SH SYNOPSIS"
  "$warpstep" --help | verbatim
  for command in $(commands); do
    echo ".SH WARPSTEP ${command^^}"
    "$warpstep" "$command" --help | verbatim
  done
  printf '%s\n' ".SH ENVIRONMENT" \
    ".TP" ".B WARPSTEP_OPTIONS" "Options of warpstep run, also for a program that is started by itself." \
    ".TP" ".B WARPSTEP_CACHE" "The folder for built programs and RTL; by default warpstep in the user's cache." \
    ".TP" ".B WARPSTEP_CACHE_MIB" "Its size; by default 2048." \
    ".SH SEE ALSO" "The manual, in share/doc/warpstep."
}

pages() {
  commands_page >"$1/commands.md"
  "$warpstep" counters >"$1/counters.md"
  "$warpstep" supported >"$1/supported.md"
  mkdir -p "$1/blocks"
  rm -f "$1"/blocks/*.md
  out=$1/blocks awk -f scripts/block_pages.awk rtl/{sm,partition,exec,memory,cells}/*.sv
}

case ${1:-} in
  pages) pages "$2" ;;
  man) warpstep=$2 man_page ;;
  *) sed -n '2,5s/^# \{0,1\}//p' "$0" >&2 && exit 125 ;;
esac
