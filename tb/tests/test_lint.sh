#!/usr/bin/env bash
# The linters: `make lint`. `make format` mends what the first check finds.
source tb/tests/lib.sh

c_is_formatted() { scripts/sources.sh c h cpp | xargs clang-format --dry-run --Werror; }

c_is_tidy() {
  scripts/sources.sh c | xargs -P "$(nproc)" -n 8 bash -o pipefail -c \
    'clang-tidy --quiet "$@" -- -std=c11 -D_GNU_SOURCE -I. -Isim/labs -Isim/library -Isim/runtime/include -isystem build/tools/include 2>&1 |
       sed "/ generated\.$/d"' clang-tidy
}

shell_is_clean() { scripts/sources.sh sh | xargs shellcheck .ci/run; }

# The RTL by itself, as it is checked in.
rtl_is_clean() { verilator --lint-only -Wall -I. --top-module ws_sm -f rtl/files.f; }

the_board_is_clean() {
  verilator --lint-only -Wall -I. --top-module ws_ulx3s -f rtl/files.f -f rtl/fpga/files.f
  verilator --lint-only -Wall -Wno-UNUSEDPARAM -I. --top-module ws_axi_gpu -f rtl/files.f \
    -f rtl/fpga/files.f -f rtl/fpga/axi/files.f
}

cell_models_are_clean() {
  verilator --lint-only -Wall -Wno-MULTITOP tb/board/netlist/*.sv
}

check c_is_formatted
check c_is_tidy
check shell_is_clean
check rtl_is_clean
check cell_models_are_clean
check the_board_is_clean
