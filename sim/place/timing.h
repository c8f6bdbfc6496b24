// An estimate of the design's paths, from where its cells are. Only nextpnr's report counts; this
// tells the placer which wires to keep short.
#ifndef WS_PLACE_TIMING_H
#define WS_PLACE_TIMING_H

#include "sim/place/netlist.h"

typedef struct {
  const ws_netlist_t *netlist;
  uint32_t *first_wire; // into each cell, and one more
  uint32_t *order;      // the cells, each after those whose logic feeds it
  float *ready;         // by cell: when its output settles, in ns
  float *blame;         // by cell: the sum of the next, over the wires that it drives
  float *urgency;       // by wire: how many late paths run through it, and how late they are
} ws_timing_t;

void ws_timing_init(ws_timing_t *timing, const ws_netlist_t *netlist);
// Returns the longest path, in ns. The sharper, the less a shorter path adds to an urgency.
float ws_timing_update(ws_timing_t *timing, float sharpness);

#endif
