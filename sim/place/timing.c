#include "sim/place/timing.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cmodel/util/alloc.h"

// In ns, as nextpnr reports them for speed grade 6.
static const float WIRE_START = 0.6F, WIRE_TILE = 0.075F, CARRY_STEP = 0.04F;
static const float INPUT_DELAY[] = {
    [WS_CELL_LUT] = 0.23F,       [WS_CELL_CARRY] = 0.42F,    [WS_CELL_LUT_RAM] = 0.25F,
    [WS_CELL_WRITE_PORT] = 0.3F, [WS_CELL_FLIP_FLOP] = 0.3F, [WS_CELL_RAM] = 0.8F,
    [WS_CELL_MULTIPLIER] = 4.5F};
static const float OUTPUT_DELAY[] = {[WS_CELL_CARRY] = 0.4F,
                                     [WS_CELL_FLIP_FLOP] = 0.5F,
                                     [WS_CELL_RAM] = 6.3F,
                                     [WS_CELL_MULTIPLIER] = 0.6F};
// An input that settles this much before a cell's last one takes 1/e as much of the blame.
static const float BLAME_SPREAD = 0.5F;

// nextpnr does not time the way to or from a pin, but the SDRAM needs it to be short.
static const float PIN_URGENCY = 30;

static bool ends_path(const ws_wire_t *wire) {
  return wire->kind == WS_WIRE_REGISTER || wire->kind == WS_WIRE_PAIR;
}

static float arrival(const ws_timing_t *t, const ws_wire_t *wire) {
  const ws_cell_t *from = &t->netlist->cells[wire->from], *to = &t->netlist->cells[wire->to];
  if (wire->kind == WS_WIRE_CARRY) return t->ready[wire->from] + CARRY_STEP;
  float start = t->ready[wire->from] + OUTPUT_DELAY[from->kind];
  if (wire->kind == WS_WIRE_PAIR) return start;
  int tiles = abs(from->site.x - to->site.x) + abs(from->site.y - to->site.y);
  return start + WIRE_START + WIRE_TILE * (float)tiles + INPUT_DELAY[to->kind];
}

static void visit(ws_timing_t *t, uint32_t cell, bool *seen, uint32_t *count) {
  if (seen[cell]) return;
  seen[cell] = true;
  for (uint32_t i = t->first_wire[cell]; i < t->first_wire[cell + 1]; i++)
    if (!ends_path(&t->netlist->wires[i])) visit(t, t->netlist->wires[i].from, seen, count);
  t->order[(*count)++] = cell;
}

void ws_timing_init(ws_timing_t *t, const ws_netlist_t *n) {
  *t = (ws_timing_t){n,
                     ws_alloc(n->cell_count + 1, sizeof *t->first_wire),
                     ws_alloc(n->cell_count, sizeof *t->order),
                     ws_alloc(n->cell_count, sizeof *t->ready),
                     ws_alloc(n->cell_count, sizeof *t->blame),
                     ws_alloc(n->wire_count, sizeof *t->urgency)};
  for (uint32_t i = 0; i < n->wire_count; i++) t->first_wire[n->wires[i].to + 1]++;
  for (uint32_t i = 0; i < n->cell_count; i++) t->first_wire[i + 1] += t->first_wire[i];
  bool *seen = ws_alloc(n->cell_count, sizeof *seen);
  for (uint32_t cell = 0, count = 0; cell < n->cell_count; cell++) visit(t, cell, seen, &count);
  free(seen);
}

// Shares a cell's blame among its inputs, most to the latest.
static void pass_blame_back(ws_timing_t *t, uint32_t cell) {
  const ws_wire_t *wires = t->netlist->wires;
  float total = 0;
  for (uint32_t i = t->first_wire[cell]; i < t->first_wire[cell + 1]; i++) {
    if (ends_path(&wires[i])) continue;
    t->urgency[i] = expf((arrival(t, &wires[i]) - t->ready[cell]) / BLAME_SPREAD);
    total += t->urgency[i];
  }
  for (uint32_t i = t->first_wire[cell]; i < t->first_wire[cell + 1]; i++) {
    if (ends_path(&wires[i])) continue;
    t->urgency[i] *= t->blame[cell] / total;
    t->blame[wires[i].from] += t->urgency[i];
  }
}

float ws_timing_update(ws_timing_t *t, float sharpness) {
  const ws_netlist_t *n = t->netlist;
  for (uint32_t at = 0; at < n->cell_count; at++) {
    uint32_t cell = t->order[at];
    t->ready[cell] = 0;
    for (uint32_t i = t->first_wire[cell]; i < t->first_wire[cell + 1]; i++)
      if (!ends_path(&n->wires[i]))
        t->ready[cell] = fmaxf(t->ready[cell], arrival(t, &n->wires[i]));
  }
  float longest = 0;
  for (uint32_t i = 0; i < n->wire_count; i++)
    if (ends_path(&n->wires[i])) longest = fmaxf(longest, arrival(t, &n->wires[i]));

  memset(t->blame, 0, n->cell_count * sizeof *t->blame);
  for (uint32_t i = 0; i < n->wire_count; i++) {
    if (!ends_path(&n->wires[i])) continue;
    bool at_pin = n->cells[n->wires[i].to].kind == WS_CELL_FIXED ||
                  n->cells[n->wires[i].from].kind == WS_CELL_FIXED;
    t->urgency[i] = at_pin ? PIN_URGENCY : powf(arrival(t, &n->wires[i]) / longest, sharpness);
    t->blame[n->wires[i].from] += t->urgency[i];
  }
  for (uint32_t at = n->cell_count; at-- > 0;) pass_blame_back(t, t->order[at]);
  return longest;
}
