// The ECP5's PLL, with the pins that we use. Synthesis takes it for a black box. In simulation it
// passes its input on, so a testbench drives the oscillator's pin at the design's own rate.
/* verilator lint_off UNUSEDPARAM */
/* verilator lint_off UNUSEDSIGNAL */
/* verilator lint_off PROCASSINIT */
(* blackbox *)
module EHXPLLL #(
  parameter CLKI_DIV = 1, CLKFB_DIV = 1, FEEDBK_PATH = "CLKOP",
  parameter CLKOP_ENABLE = "ENABLED", CLKOP_DIV = 8, CLKOP_CPHASE = 0,
  parameter CLKOS_ENABLE = "DISABLED", CLKOS_DIV = 8, CLKOS_CPHASE = 0, CLKOS_FPHASE = 0
) (
  input  logic CLKI, CLKFB, RST, STDBY,
  output logic CLKOP, CLKOS, LOCK
);
`ifndef SYNTHESIS
  logic [3:0] locking_q = '0;

  always_ff @(posedge CLKI) locking_q <= {locking_q[2:0], 1'b1};
  assign {CLKOP, CLKOS, LOCK} = {CLKI, CLKI, locking_q[3]};
`endif
endmodule
