// The C interface of a simulated ws_ulx3s: pins in, pins out. Any build of that module can stand
// behind it, such as a synthesized netlist; it is a shared object that exports ws_board_shim.
#ifndef WS_BOARD_SHIM_H
#define WS_BOARD_SHIM_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
  bool cke, cs_n, ras_n, cas_n, we_n;
  uint8_t bank, dqm;
  uint16_t address;
  bool driving; // the data pins
  uint16_t data;
} ws_sdram_pins_t;

typedef struct {
  bool reset_button, serial;
  uint16_t sdram_data;
} ws_pins_in_t;

typedef struct {
  bool serial;
  uint8_t leds;
  ws_sdram_pins_t sdram;
} ws_pins_out_t;

#define WS_BOARD_SHIM_SYMBOL "ws_board_shim"

typedef struct ws_fpga ws_fpga_t;

typedef struct {
  uint32_t clock_khz, baud; // as the design was built
  ws_fpga_t *(*create)(void);
  void (*destroy)(ws_fpga_t *fpga);
  // One rising edge, and the outputs after it. Returns false if an assertion has failed.
  bool (*cycle)(ws_fpga_t *fpga, const ws_pins_in_t *in, ws_pins_out_t *out);
} ws_board_shim_t;

#endif
