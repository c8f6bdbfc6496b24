# What the shell tests share. A test is a file of functions:
#
#   source tb/tests/lib.sh
#   a_bad_option_is_named() {
#     expect_status 125 warpstep run --bogus x.cu
#     expect_err "--bogus"
#   }
#   check a_bad_option_is_named     # arguments after the name are passed on
#
# Each check runs in a subshell, from the repository's root, and fails at its first failing command.
# It has an empty folder of its own, $tmp. The file's status is 1 if any check failed.
# A pipe fails if its reader leaves early, so give `grep -q` a file or a string, not a long pipe.
# shellcheck shell=bash
set -uo pipefail

PATH=$PWD/build/bin:$PWD/build/tools/bin:$PATH
scratch=$(mktemp -d)
failures=0
trap 'status=$?; rm -rf "$scratch"; exit $((status || failures))' EXIT

# Prints its verdict as cmocka does, so that one runner counts both kinds of test.
check() {
  local verdict
  tmp=$(mktemp -d -p "$scratch")
  (
    set -eE
    trap 'echo "${BASH_SOURCE[0]}:$LINENO: failed: $BASH_COMMAND"' ERR
    "$@"
  )
  verdict=$?
  if ((verdict == 0)); then
    echo "[       OK ] $*"
  else
    echo "[  FAILED  ] $*"
    failures=$((failures + 1))
  fi
}

fail() {
  printf '%s\n' "$@"
  exit 1
}

# expect_status STATUS COMMAND...: leaves its output in $tmp/out and $tmp/err.
expect_status() {
  local status=0
  "${@:2}" >"$tmp/out" 2>"$tmp/err" || status=$?
  ((status == $1)) || fail "status $status, not $1, from: ${*:2}" "$(tail -n 30 "$tmp/err")"
}

# expect_in FILE TEXT...: the file holds each of these strings.
expect_in() {
  local text
  for text in "${@:2}"; do
    grep -qF -- "$text" "$1" || fail "no \"$text\" in:" "$(head -n 30 "$1")"
  done
}

# await FILE TEXT: waits for another process to write it there, for up to five minutes.
await() {
  local tries=0
  until grep -qsF -- "$2" "$1"; do ((tries++ < 3000)) && sleep 0.1 || return; done
}

expect_out() { expect_in "$tmp/out" "$@"; }
expect_err() { expect_in "$tmp/err" "$@"; }

# expect_output FILE: the last command printed exactly this file.
expect_output() { diff -u "$1" "$tmp/out" | head -n 30; }

# expect_equal WHAT A B
expect_equal() { [[ $2 == "$3" ]] || fail "$1: $2 is not $3"; }

# json_number FILE KEY: the first number with that key.
json_number() { grep -oE -m1 "\"$2\": *[0-9.e+-]+" "$1" | sed -n '1s/.*: *//p'; }
