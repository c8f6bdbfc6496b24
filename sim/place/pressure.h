// Where more of one kind of cell stands than the chip has room for, a pressure builds up, as in a
// fluid, and pushes the cells towards free room. It is kept on a grid, coarser than the tiles.
#ifndef WS_PLACE_PRESSURE_H
#define WS_PLACE_PRESSURE_H

#include "sim/place/chip.h"

typedef struct {
  float x, y;
} ws_point_t;

typedef float ws_grid_t[WS_CHIP_ROWS / 2 + 2][WS_CHIP_COLUMNS / 2 + 2];

typedef struct {
  float spacing; // of the grid, in tiles
  int columns, rows;
  float mean_room;
  ws_grid_t room, load, pressure;
} ws_pressure_t;

// Each tile of that kind has `room` for so many cells.
void ws_pressure_init(ws_pressure_t *p, const ws_chip_t *chip, ws_tile_e tile, float room,
                      float spacing);
void ws_pressure_clear(ws_pressure_t *p);
void ws_pressure_load(ws_pressure_t *p, ws_point_t at, float cells);
// Brings the pressure nearer to what the load calls for. Returns the part of that with no room.
float ws_pressure_relax(ws_pressure_t *p);
// The push at a point, and how many times overfull it is there; at least 1.
ws_point_t ws_pressure_push(const ws_pressure_t *p, ws_point_t at, float *crowding);

#endif
