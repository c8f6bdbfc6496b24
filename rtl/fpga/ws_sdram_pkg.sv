// The pins of a 16-bit SDR SDRAM.
package ws_sdram_pkg;
  // {RAS, CAS, WE}, each active low.
  typedef enum logic [2:0] {
    SDRAM_MODE = 3'b000,
    SDRAM_REFRESH = 3'b001,
    SDRAM_PRECHARGE = 3'b010,
    SDRAM_ACTIVATE = 3'b011,
    SDRAM_WRITE = 3'b100,
    SDRAM_READ = 3'b101,
    SDRAM_NOP = 3'b111
  } sdram_command_e;

  // All zeros, as after the FPGA's configuration, leaves the chip deselected.
  typedef struct packed {
    logic           selected;
    sdram_command_e command;
    logic [1:0]     bank;
    logic [12:0]    address;
    logic [1:0]     masked;  // DQM
    logic           driving;
    logic [15:0]    data;
  } sdram_pins_t;
endpackage
