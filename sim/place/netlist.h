// A design as `nextpnr-ecp5 --pack-only --write` leaves it: cells, and the wires between them.
#ifndef WS_PLACE_NETLIST_H
#define WS_PLACE_NETLIST_H

#include "sim/place/chip.h"

typedef enum {
  WS_CELL_FIXED, // a pin, the PLL or a clock buffer: nextpnr has placed it
  WS_CELL_LUT,
  WS_CELL_CARRY,
  WS_CELL_LUT_RAM, // one of its four LUTs, or of the two that its write port takes
  WS_CELL_WRITE_PORT,
  WS_CELL_FLIP_FLOP,
  WS_CELL_RAM,
  WS_CELL_MULTIPLIER,
} ws_cell_e;

typedef struct {
  char *name;
  ws_cell_e kind;
  uint32_t reset, enable; // of a flip-flop: a number for each signal and polarity; 0 for none
  ws_site_t site;
} ws_cell_t;

typedef enum {
  WS_WIRE_LOGIC,    // into logic, which passes it on within the cycle
  WS_WIRE_CARRY,    // along a carry chain, to the next LUT
  WS_WIRE_REGISTER, // into a flip-flop or a RAM
  WS_WIRE_PAIR,     // from a LUT into the flip-flop beside it
} ws_wire_e;

// From a net's driver to one of its loads. Clocks and constants have none.
typedef struct {
  uint32_t from, to;
  uint32_t loads; // of the net
  ws_wire_e kind;
} ws_wire_t;

typedef struct {
  ws_cell_t *cells;
  ws_wire_t *wires; // in the order of `to`
  uint32_t cell_count, wire_count;
} ws_netlist_t;

// These end the process, with a message, if they cannot.
void ws_netlist_read(ws_netlist_t *netlist, FILE *in);
// Copies the file that was read, and gives each cell its site.
void ws_netlist_write(const ws_netlist_t *netlist, const ws_chip_t *chip, FILE *in, FILE *out);

#endif
