// Where an ECP5 has its logic, block RAMs and multipliers, under nextpnr's names.
#ifndef WS_PLACE_CHIP_H
#define WS_PLACE_CHIP_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum { WS_CHIP_COLUMNS = 128, WS_CHIP_ROWS = 96 }; // room for the largest

// A logic tile is four slices of two LUTs and two flip-flops, and the write port of a LUT RAM.
// Any other tile has one slot.
enum { WS_TILE_LUTS = 8, WS_SLOT_FLIP_FLOPS = 8, WS_SLOT_WRITE_PORT = 16, WS_TILE_SLOTS = 17 };

typedef enum { WS_TILE_NONE, WS_TILE_LOGIC, WS_TILE_RAM, WS_TILE_MULTIPLIER, WS_TILES } ws_tile_e;

typedef struct {
  int16_t x, y, slot;
} ws_site_t;

typedef struct {
  int columns, rows;
  uint8_t tile[WS_CHIP_ROWS][WS_CHIP_COLUMNS]; // ws_tile_e
  uint8_t number[WS_CHIP_COLUMNS];             // of a column, within its group of nine
} ws_chip_t;

// Returns false unless the device is 25F, 45F or 85F.
bool ws_chip_init(ws_chip_t *chip, const char *device);
void ws_chip_print_site(const ws_chip_t *chip, ws_site_t site, FILE *out);

#endif
