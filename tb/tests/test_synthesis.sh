#!/usr/bin/env bash
# The toy SM synthesizes within its budget.
# scripts/synth.sh maps arrays to block RAM, and refuses latches and arrays that end up elsewhere.
source tb/tests/lib.sh

# synthesize STATUS: the body of a module comes on stdin.
synthesize() {
  {
    echo "module sample (input logic clk_i, write_i, input logic [9:0] to_i, from_i,"
    echo "               input logic [31:0] data_i, output logic [31:0] data_o);"
    cat
    echo "endmodule"
  } >"$tmp/a sample.sv"
  printf '%s\n' rtl/cells/ws_ram.sv >"$tmp/files.f"
  expect_status "$1" scripts/synth.sh --list "$tmp/files.f" --file "$tmp/a sample.sv" \
    --out "$tmp/out dir" sample
}

toy_fits_its_budget() {
  scripts/synth.sh --out "$tmp"
  (($(json_number "$tmp/summary.json" lut4) <= 45000))
  (($(json_number "$tmp/summary.json" bram) <= 208))
  (($(json_number "$tmp/summary.json" dsp) <= 156))
}

the_ram_cell_is_block_ram() {
  synthesize 0 <<<"ws_ram #(.Depth(1024)) u (.clk_i, .rst_ni(1'b1), .write_i, .write_row_i(to_i),
    .write_data_i(data_i), .read_i(1'b1), .read_row_i(from_i), .read_data_o(data_o));"
  expect_out "0 FF, 2 BRAM"
}

a_latch_is_refused() {
  synthesize 1 <<<"always_latch if (write_i) data_o = data_i;"
  expect_err latches data_o
}

an_unclocked_read_of_a_large_array_is_refused() {
  synthesize 1 <<<"logic [31:0] rows[256];
    always_ff @(posedge clk_i) if (write_i) rows[to_i[7:0]] <= data_i;
    assign data_o = rows[from_i[7:0]];"
  expect_err "rows (256 by 32 bits) is in LUT RAM"
}

an_array_that_is_no_memory_is_refused() {
  synthesize 1 <<<"logic [31:0] rows[1024];
    always_ff @(posedge clk_i) begin data_o <= rows[from_i]; if (write_i) rows[to_i] = data_i; end"
  expect_err "(32768 bits) is in flip-flops"
}

a_bad_option_is_named() {
  expect_status 125 scripts/synth.sh -G "Lanes=2; exec"
  expect_err "is not NAME=NUMBER"
}

# A default in any other makefile would reach it as an option.
make_fpga_passes_on_only_what_it_is_given() {
  MAKEFLAGS='' expect_status 0 make -n fpga MAKE=: MHZ=40
  expect_equal options "$(sed -n '/^scripts.fpga.sh/,$p' "$tmp/out" | grep -oE -- '--[a-z]+')" --mhz
}

check make_fpga_passes_on_only_what_it_is_given
check toy_fits_its_budget
check the_ram_cell_is_block_ram
check a_latch_is_refused
check an_unclocked_read_of_a_large_array_is_refused
check an_array_that_is_no_memory_is_refused
check a_bad_option_is_named
