// The state machines here name their steps as tasks, which Verilator mistakes for processes of
// their own. A signal that does have two drivers still fails in synthesis.
`ifdef VERILATOR
`verilator_config
lint_off -rule MULTIDRIVEN -file "*rtl/fpga/*" -match "Variable written to in always_ff also*"
`verilog
`endif
