// A 32 MiB SDR SDRAM, as a controller sees it at the pins. It holds data, which starts as noise,
// and it checks every command against the chip's rules and timing. It has bursts of 2 and a CAS
// latency of 2, and objects to any other mode. Set-up and hold times are beyond it.
#ifndef WS_BOARD_SDRAM_H
#define WS_BOARD_SDRAM_H

#include "tb/board/virtual/shim.h"

typedef struct ws_sdram ws_sdram_t;

ws_sdram_t *ws_sdram_create(uint32_t clock_khz);
void ws_sdram_destroy(ws_sdram_t *sdram);

// One rising edge of its clock. Returns what its data pins hold at that edge: noise, unless a
// read is due.
uint16_t ws_sdram_cycle(ws_sdram_t *sdram, const ws_sdram_pins_t *pins);
// The first rule that was broken, or NULL.
const char *ws_sdram_violation(const ws_sdram_t *sdram);

#endif
