// The top for the ULX3S: its clock and its pins (ulx3s.lpf), around the GPU or one of the three
// bring-up tests. `make fpga` sets the parameters.
module ws_ulx3s import ws_link_pkg::*, ws_sdram_pkg::*; #(
  parameter int unsigned Design = 0,  // the GPU; 1 to 3 test the LEDs, the UART and the SDRAM
  parameter int unsigned Mhz = 50,
  parameter int unsigned Baud = 3_000_000,
  parameter int unsigned SdramPhase = 270,
  parameter int unsigned MemoryKib = 32 << 10,
  parameter int unsigned BlockRamKib = 32
) (
  input  logic        oscillator_i,
  input  logic        reset_button_i,
  input  logic        serial_i,
  output logic        serial_o,
  output logic [7:0]  led_o,
  output logic        sdram_clk_o, sdram_cke_o,
  output logic        sdram_cs_no, sdram_ras_no, sdram_cas_no, sdram_we_no,
  output logic [1:0]  sdram_bank_o,
  output logic [12:0] sdram_address_o,
  output logic [1:0]  sdram_dqm_o,
  inout  wire  [15:0] sdram_data_io
);
  localparam int unsigned ClockKhz = Mhz * 1000;
  localparam logic [15:0] BitStep = bit_step(Baud, ClockKhz);

  logic        clk, rst_n;
  sdram_pins_t sdram;

  ws_ecp5_clock #(.Mhz(Mhz), .SdramPhase(SdramPhase)) u_clock (
    .oscillator_i, .button_i(reset_button_i), .clk_o(clk), .sdram_clk_o, .rst_no(rst_n)
  );

  assign {sdram_cke_o, sdram_cs_no} = {1'b1, !sdram.selected};
  assign {sdram_ras_no, sdram_cas_no, sdram_we_no} = sdram.command;
  assign {sdram_bank_o, sdram_address_o, sdram_dqm_o} = {sdram.bank, sdram.address, sdram.masked};
  assign sdram_data_io = sdram.driving ? sdram.data : 'z;

  if (Design == 0) begin : g_gpu
    ws_board #(
      .ClockKhz(ClockKhz), .Baud(Baud), .MemoryBytes(MemoryKib << 10),
      .BlockRamBytes(BlockRamKib << 10)
    ) u_board (
      .clk_i(clk), .rst_ni(rst_n), .serial_i, .serial_o, .led_o,
      .sdram_o(sdram), .sdram_data_i(sdram_data_io)
    );
  end else if (Design == 1) begin : g_leds
    ws_led_test #(.ClockKhz(ClockKhz)) u_test (.clk_i(clk), .rst_ni(rst_n), .led_o);
    assign {serial_o, sdram} = {1'b1, sdram_pins_t'(0)};
  end else if (Design == 2) begin : g_echo
    ws_echo_test #(.BitStep(BitStep)) u_test (
      .clk_i(clk), .rst_ni(rst_n), .serial_i, .serial_o, .led_o
    );
    assign sdram = '0;
  end else begin : g_sdram
    ws_sdram_test #(.ClockKhz(ClockKhz), .BitStep(BitStep), .MemoryBytes(MemoryKib << 10)) u_test (
      .clk_i(clk), .rst_ni(rst_n), .serial_o, .led_o, .sdram_o(sdram), .sdram_data_i(sdram_data_io)
    );
  end
endmodule
