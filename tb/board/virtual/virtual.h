// A virtual board: the simulated FPGA, with an SDRAM and a serial chip at its pins.
#ifndef WS_BOARD_VIRTUAL_H
#define WS_BOARD_VIRTUAL_H

#include "tb/board/virtual/shim.h"
#include "tb/device.h"

typedef struct ws_virtual ws_virtual_t;

// Powers it up.
ws_virtual_t *ws_virtual_create(const ws_board_shim_t *shim);
void ws_virtual_destroy(ws_virtual_t *board);

// Bytes on their way: those from `first` up to `end`.
typedef struct {
  uint8_t bytes[8192];
  size_t first, end;
} ws_bytes_t;

// Runs for at most `cycles`, and stops early once it is idle or has failed, or the output is full.
// It sends the input down the serial line, and adds what comes back to the output.
void ws_virtual_run(ws_virtual_t *board, uint32_t cycles, ws_bytes_t *input, ws_bytes_t *output);
// Whether nothing can happen until a byte is sent, to judge by its serial line and its LEDs.
bool ws_virtual_is_idle(const ws_virtual_t *board);
uint8_t ws_virtual_leds(const ws_virtual_t *board);
// A broken rule of the SDRAM, or a failed assertion; else NULL.
const char *ws_virtual_failure(const ws_virtual_t *board);

#endif
