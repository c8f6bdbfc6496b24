# What the board's shell tests share.
# shellcheck shell=bash
source tb/tests/lib.sh

# A virtual board on a busy machine is slow to answer.
export WARPSTEP_BOARD_PATIENCE=20

# eventually COMMAND...: it succeeds before the board, $board, has ended.
eventually() {
  until "$@"; do
    kill -0 "$board" || fail "the virtual board has ended:" "$(cat "$tmp/board.err")"
    sleep 0.1
  done
}

# switch_on [OPTION...]: a virtual board at $port, with the process id $board, until the check ends.
switch_on() {
  port="$tmp/the port"
  warpstep board virtual --link "$port" "$@" >"$tmp/board.out" 2>"$tmp/board.err" &
  board=$!
  trap '{ kill -KILL "$board" && wait "$board"; } 2>/dev/null || true' EXIT
  eventually test -L "$port"
}

# build_top PACKAGE "VERILATOR'S ARGUMENTS" [FILE...]: prints the path of another build of the top.
build_top() {
  local cache=${WARPSTEP_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/warpstep}/rtl sources object
  mkdir -p "$cache"
  sources=$(mktemp -d "$cache/sources.XXXXXX")
  cp "$1" "$sources/ws_config_pkg.sv"
  echo "$2" >"$sources/options.f"
  (($# == 2)) || cp "${@:3}" "$sources"
  object=$(scripts/verilate.sh "$sources" board) || fail "$object" >&2
  echo "$object"
}

# on_board STATUS ARGUMENT...
on_board() { expect_status "$1" warpstep run --engine board --port "$port" "${@:2}"; }

prints_what_an_h100_does() {
  on_board 0 "tb/programs/core/$1.cu"
  expect_output "tb/programs/core/$1.expected"
}
