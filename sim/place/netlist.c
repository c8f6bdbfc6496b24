// nextpnr writes its JSON one member to a line, and a line's indentation tells what it belongs to.
#include "sim/place/netlist.h"

#include <stdlib.h>
#include <string.h>

#include "cmodel/util/alloc.h"
#include "sim/common/status.h"
#include "sim/common/text.h"

enum { SECTION_DEPTH = 6, CELL_DEPTH = 8, PART_DEPTH = 10, MEMBER_DEPTH = 12 };
enum { MOST_NETS = 1 << 24 };

typedef struct {
  FILE *in;
  char *text;
  size_t room;
  size_t depth;
  char key[1024], value[64]; // without their quotes or brackets
  bool in_cells;
} reader_t;

static bool next_line(reader_t *r) {
  if (getline(&r->text, &r->room, r->in) < 0) return false;
  r->depth = strspn(r->text, " ");
  r->key[0] = r->value[0] = '\0';
  if (sscanf(r->text, " \"%1023[^\"]\": %*[\"[]%63[^]\"]", r->key, r->value) < 1) r->depth = 0;
  if (r->depth == SECTION_DEPTH) r->in_cells = strcmp(r->key, "cells") == 0;
  if (!r->in_cells) r->depth = 0;
  return true;
}

static ws_cell_e kind_of(const char *type) {
  if (strcmp(type, "TRELLIS_COMB") == 0) return WS_CELL_LUT;
  if (strcmp(type, "TRELLIS_FF") == 0) return WS_CELL_FLIP_FLOP;
  if (strcmp(type, "TRELLIS_RAMW") == 0) return WS_CELL_WRITE_PORT;
  if (strcmp(type, "DP16KD") == 0) return WS_CELL_RAM;
  if (strcmp(type, "MULT18X18D") == 0) return WS_CELL_MULTIPLIER;
  return WS_CELL_FIXED;
}

// Of a parameter or an attribute.
static void take_property(ws_cell_t *cell, const char *key, const char *value) {
  if (strcmp(key, "MODE") == 0 && cell->kind == WS_CELL_LUT) {
    if (strcmp(value, "CCU2") == 0) cell->kind = WS_CELL_CARRY;
    if (ws_is_among(value, "DPRAM RAMW_BLOCK")) cell->kind = WS_CELL_LUT_RAM;
  }
  if (strcmp(key, "CEMUX") == 0) cell->enable |= strcmp(value, "INV") == 0;
  if (strcmp(key, "LSRMUX") == 0) cell->reset |= strcmp(value, "INV") == 0;
  if (ws_is_among(key, "BEL NEXTPNR_BEL") && strchr(value, 'Y')) {
    cell->kind = WS_CELL_FIXED;
    cell->site = (ws_site_t){(int16_t)strtol(value + 1, NULL, 10),
                             (int16_t)strtol(strchr(value, 'Y') + 1, NULL, 10), 0};
  }
}

static bool is_output(ws_cell_e kind, const char *pin) {
  if (kind == WS_CELL_RAM) return ws_starts_with(pin, "DO");
  if (kind == WS_CELL_MULTIPLIER) return pin[0] == 'P';
  return ws_is_among(pin, "F FCO Q O LOCK");
}

// A LUT RAM's write port reaches its LUTs within the tile, and of a fixed cell only a pin counts.
static bool is_wired(ws_cell_e kind, const char *pin) {
  if (kind == WS_CELL_FIXED) return ws_is_among(pin, "I T");
  return !ws_starts_with(pin, "CLK") && (pin[0] != 'W' || ws_is_among(pin, "WRE WEA WEB"));
}

static ws_wire_e wire_into(ws_cell_e kind, const char *pin) {
  if (strcmp(pin, "FCI") == 0) return WS_WIRE_CARRY;
  if (strcmp(pin, "DI") == 0) return WS_WIRE_PAIR;
  bool passes_on = kind == WS_CELL_LUT || kind == WS_CELL_CARRY || kind == WS_CELL_MULTIPLIER ||
                   (kind == WS_CELL_LUT_RAM && strcmp(pin, "WRE") != 0);
  return passes_on ? WS_WIRE_LOGIC : WS_WIRE_REGISTER;
}

typedef struct {
  uint32_t driver; // its cell's number, plus one
  uint32_t loads;
} net_t;

// Until all are read, a wire comes `from` a net.
static void take_pin(ws_netlist_t *n, net_t *nets, const char *pin, unsigned long net) {
  uint32_t number = n->cell_count - 1;
  ws_cell_t *cell = &n->cells[number];
  if (net >= MOST_NETS) ws_die(WS_STATUS_USAGE, "the design has too many nets");
  if (ws_is_among(pin, "FXA F1 OFX"))
    ws_die(WS_STATUS_USAGE, "%s is a wide LUT; synthesize with -nowidelut", cell->name);
  if (strcmp(pin, "CE") == 0) cell->enable |= (uint32_t)net << 1;
  if (strcmp(pin, "LSR") == 0) cell->reset |= (uint32_t)net << 1;
  if (is_output(cell->kind, pin)) {
    nets[net].driver = number + 1;
  } else if (is_wired(cell->kind, pin)) {
    nets[net].loads++;
    WS_APPEND(n->wires, n->wire_count,
              (ws_wire_t){(uint32_t)net, number, 0, wire_into(cell->kind, pin)});
  }
}

static void connect_drivers(ws_netlist_t *n, const net_t *nets) {
  uint32_t kept = 0;
  for (uint32_t i = 0; i < n->wire_count; i++) {
    ws_wire_t wire = n->wires[i];
    net_t net = nets[wire.from];
    if (!net.driver) continue;
    bool constant = ws_is_among(n->cells[net.driver - 1].name, "$PACKER_GND $PACKER_VCC");
    if (!constant || wire.kind == WS_WIRE_PAIR)
      n->wires[kept++] = (ws_wire_t){net.driver - 1, wire.to, net.loads, wire.kind};
  }
  n->wire_count = kept;
}

void ws_netlist_read(ws_netlist_t *n, FILE *in) {
  reader_t r = {.in = in};
  net_t *nets = ws_alloc(MOST_NETS, sizeof *nets);
  bool in_pins = false;
  *n = (ws_netlist_t){0};
  while (next_line(&r)) {
    if (r.depth == CELL_DEPTH)
      WS_APPEND(n->cells, n->cell_count, (ws_cell_t){.name = ws_format("%s", r.key)});
    if (!n->cell_count) continue;
    ws_cell_t *cell = &n->cells[n->cell_count - 1];
    if (r.depth == PART_DEPTH && strcmp(r.key, "type") == 0) cell->kind = kind_of(r.value);
    if (r.depth == PART_DEPTH) in_pins = strcmp(r.key, "connections") == 0;
    if (r.depth != MEMBER_DEPTH) continue;
    unsigned long net = in_pins ? strtoul(r.value, NULL, 10) : 0;
    if (net) take_pin(n, nets, r.key, net);
    if (!in_pins) take_property(cell, r.key, r.value);
  }
  if (!n->cell_count) ws_die(WS_STATUS_USAGE, "no cells: this is not what nextpnr's --write gives");
  connect_drivers(n, nets);
  free(nets);
  free(r.text);
}

void ws_netlist_write(const ws_netlist_t *n, const ws_chip_t *chip, FILE *in, FILE *out) {
  reader_t r = {.in = in};
  uint32_t seen = 0;
  for (bool due = false; next_line(&r);) {
    if (due) {
      fputs("            \"BEL\": \"", out);
      ws_chip_print_site(chip, n->cells[seen - 1].site, out);
      fputs(r.depth == MEMBER_DEPTH ? "\",\n" : "\"\n", out);
    }
    fputs(r.text, out);
    seen += r.depth == CELL_DEPTH;
    due = r.depth == PART_DEPTH && strcmp(r.key, "attributes") == 0 &&
          n->cells[seen - 1].kind != WS_CELL_FIXED;
  }
  free(r.text);
}
