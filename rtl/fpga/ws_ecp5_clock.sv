// The ECP5's PLL: from 25 MHz, the design's clock and a delayed copy for the SDRAM. Reset lasts
// until the PLL has locked, and for as long as the button is down.
module ws_ecp5_clock #(
  parameter int unsigned Mhz = 50,         // a multiple of 5
  parameter int unsigned SdramPhase = 270  // the delay, in degrees
) (
  input  logic oscillator_i,
  input  logic button_i,
  output logic clk_o, sdram_clk_o,
  output logic rst_no
);
  localparam int InputDivisor = Mhz % 25 == 0 ? 1 : 5;
  localparam int OutputDivisor = 600 / Mhz;  // its oscillator is best near 600 MHz
  localparam int Eighths = (SdramPhase * OutputDivisor * 8 + 180) / 360;  // of that one's period

  logic locked;

  // The FPGA's configuration gives these two their first values, and they reset all the others.
  /* verilator lint_off PROCASSINIT */
  logic [1:0] steady_q = '0;  // [1] is safe to use
  logic [4:0] cycles_q = '0;
  /* verilator lint_on PROCASSINIT */

  (* ICP_CURRENT = "12", LPF_RESISTOR = "8", MFG_ENABLE_FILTEROPAMP = "1", MFG_GMCREF_SEL = "2" *)
  EHXPLLL #(
    .CLKI_DIV(InputDivisor), .CLKFB_DIV(Mhz * InputDivisor / 25), .FEEDBK_PATH("CLKOP"),
    .CLKOP_ENABLE("ENABLED"), .CLKOP_DIV(OutputDivisor), .CLKOP_CPHASE(OutputDivisor - 1),
    .CLKOS_ENABLE("ENABLED"), .CLKOS_DIV(OutputDivisor),
    .CLKOS_CPHASE(OutputDivisor - 1 + Eighths / 8), .CLKOS_FPHASE(Eighths % 8)
  ) u_pll (
    .CLKI(oscillator_i), .CLKFB(clk_o), .RST(1'b0), .STDBY(1'b0),
    .CLKOP(clk_o), .CLKOS(sdram_clk_o), .LOCK(locked)
  );

  always_ff @(posedge clk_o) begin
    steady_q <= {steady_q[0], locked && !button_i};
    if (!steady_q[1]) cycles_q <= '0;
    else if (!rst_no) cycles_q <= cycles_q + 1'b1;
  end

  assign rst_no = cycles_q[4];
endmodule
