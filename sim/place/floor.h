// What stands where on the chip. Cells that must keep their places relative to each other, such as
// a carry chain and its flip-flops, are one piece.
#ifndef WS_PLACE_FLOOR_H
#define WS_PLACE_FLOOR_H

#include "sim/place/netlist.h"

enum { WS_NO_PIECE = UINT32_MAX };

typedef struct {
  uint32_t piece;
  uint8_t column, slot; // from the piece's site
} ws_member_t;

typedef struct {
  uint32_t first, end; // in `ordered`
  ws_tile_e tile;      // WS_TILE_NONE if it is fixed
  uint8_t slots;       // its site's slot is less than this
  uint8_t columns;
} ws_piece_t;

typedef struct {
  uint32_t piece[WS_TILE_SLOTS];
  uint32_t reset, enable[WS_TILE_LUTS / 2]; // that a tile's flip-flops share, and a slice's
  uint8_t flip_flops;                       // a bit for each slot that has one
} ws_tile_t;

typedef struct {
  const ws_chip_t *chip;
  ws_netlist_t *netlist;
  ws_member_t *members; // by cell
  uint32_t *ordered;    // the cells, piece by piece
  ws_piece_t *pieces;
  ws_site_t *sites; // by piece
  uint32_t piece_count;
  uint8_t lut_slots; // of each tile, that plain LUTs may use
  ws_tile_t tiles[WS_CHIP_ROWS][WS_CHIP_COLUMNS];
} ws_floor_t;

// Makes the pieces. None stands on the floor yet.
void ws_floor_init(ws_floor_t *floor, const ws_chip_t *chip, ws_netlist_t *netlist);
// Returns false, and changes nothing, if the site is taken or breaks a rule of the chip.
bool ws_floor_put(ws_floor_t *floor, uint32_t piece, ws_site_t site);
// As near as it can be to what `sites` has for it. Ends the process if there is no room.
void ws_floor_put_nearby(ws_floor_t *floor, uint32_t piece);
void ws_floor_lift(ws_floor_t *floor, uint32_t piece);
// Brings the sites of the netlist's cells up to date.
void ws_floor_publish(const ws_floor_t *floor);

#endif
