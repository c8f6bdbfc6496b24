#include "sim/place/floor.h"

#include <stdlib.h>
#include <string.h>

#include "cmodel/util/alloc.h"
#include "sim/common/status.h"
#include "sim/common/text.h"

// The router is quick only if tiles are not full, so plain LUTs leave some slots free if they can.
enum { ROOMY_SLOTS = 6, ROOM_PERCENT = 108 };

// ---- Putting and lifting ----

static ws_site_t site_of(const ws_floor_t *f, uint32_t cell, ws_site_t base) {
  ws_member_t member = f->members[cell];
  return (ws_site_t){(int16_t)(base.x + member.column), base.y, (int16_t)(base.slot + member.slot)};
}

static void lift_cells(ws_floor_t *f, uint32_t first, uint32_t end, ws_site_t base) {
  for (uint32_t i = first; i < end; i++) {
    ws_site_t at = site_of(f, f->ordered[i], base);
    ws_tile_t *tile = &f->tiles[at.y][at.x];
    tile->piece[at.slot] = WS_NO_PIECE;
    if (at.slot / WS_SLOT_FLIP_FLOPS == 1) tile->flip_flops &= (uint8_t) ~(1U << at.slot % 8);
  }
}

static bool put_cell(ws_floor_t *f, uint32_t number, ws_site_t at, ws_tile_e kind) {
  if (at.x >= WS_CHIP_COLUMNS || f->chip->tile[at.y][at.x] != kind) return false;
  ws_tile_t *tile = &f->tiles[at.y][at.x];
  if (tile->piece[at.slot] != WS_NO_PIECE) return false;
  if (at.slot / WS_SLOT_FLIP_FLOPS == 1) {
    const ws_cell_t *cell = &f->netlist->cells[number];
    int place = at.slot % 8;
    if (tile->flip_flops && tile->reset != cell->reset) return false;
    if (tile->flip_flops >> (place ^ 1) & 1 && tile->enable[place / 2] != cell->enable)
      return false;
    tile->reset = cell->reset;
    tile->enable[place / 2] = cell->enable;
    tile->flip_flops |= (uint8_t)(1U << place);
  }
  tile->piece[at.slot] = f->members[number].piece;
  return true;
}

bool ws_floor_put(ws_floor_t *f, uint32_t number, ws_site_t site) {
  const ws_piece_t *piece = &f->pieces[number];
  if (site.x < 0 || site.slot < 0 || site.slot >= piece->slots) return false;
  for (uint32_t i = piece->first; i < piece->end; i++) {
    if (put_cell(f, f->ordered[i], site_of(f, f->ordered[i], site), piece->tile)) continue;
    lift_cells(f, piece->first, i, site);
    return false;
  }
  f->sites[number] = site;
  return true;
}

// Tries the tiles in ever wider diamonds.
void ws_floor_put_nearby(ws_floor_t *f, uint32_t number) {
  ws_site_t wanted = f->sites[number];
  for (int distance = 0; distance < WS_CHIP_ROWS + WS_CHIP_COLUMNS; distance++) {
    for (int i = 0; i <= 4 * distance; i++) {
      int down = (i + 1) / 2 - distance, across = (i % 2 ? 1 : -1) * (distance - abs(down));
      ws_site_t site = {(int16_t)(wanted.x + across), (int16_t)(wanted.y + down), 0};
      for (; site.y >= 0 && site.y < WS_CHIP_ROWS && site.slot < f->pieces[number].slots;
           site.slot++)
        if (ws_floor_put(f, number, site)) return;
    }
  }
  ws_die(WS_STATUS_USAGE,
         "the design does not fit the chip: there is no room for %s\n"
         "  choose a larger DEVICE=, or a smaller CONFIG=",
         f->netlist->cells[f->ordered[f->pieces[number].first]].name);
}

void ws_floor_lift(ws_floor_t *f, uint32_t piece) {
  lift_cells(f, f->pieces[piece].first, f->pieces[piece].end, f->sites[piece]);
}

void ws_floor_publish(const ws_floor_t *f) {
  for (uint32_t i = 0; i < f->netlist->cell_count; i++)
    f->netlist->cells[i].site = site_of(f, i, f->sites[f->members[i].piece]);
}

// ---- Making the pieces ----

// By cell; 0 stands for none, so the numbers are one too high.
typedef struct {
  uint32_t next_carry, flip_flop;
  bool follows; // another cell begins its piece
} ties_t;

static void add_cell(ws_floor_t *f, const ties_t *ties, uint32_t cell, int column, int slot) {
  ws_piece_t *piece = &f->pieces[f->piece_count - 1];
  for (uint32_t number = cell + 1; number; number = ties[number - 1].flip_flop) {
    f->members[number - 1] = (ws_member_t){f->piece_count - 1, (uint8_t)column, (uint8_t)slot};
    f->ordered[piece->end++] = number - 1;
    slot += WS_SLOT_FLIP_FLOPS;
  }
  piece->columns = (uint8_t)(column + 1);
}

// Only their names tie a LUT RAM's cells together: NAME$RAMW_SLICE, NAME$DPRAM_COMB0 and so on.
static void add_lut_ram(ws_floor_t *f, const ties_t *ties, uint32_t port) {
  const ws_netlist_t *n = f->netlist;
  const char *name = n->cells[port].name;
  size_t stem = (size_t)(strrchr(name, '$') - name) + 1;
  add_cell(f, ties, port, 0, WS_SLOT_WRITE_PORT);
  for (uint32_t i = 0; i < n->cell_count; i++) {
    const char *other = n->cells[i].name;
    if (n->cells[i].kind != WS_CELL_LUT_RAM || strncmp(other, name, stem) != 0) continue;
    int digit = other[strlen(other) - 1] - '0';
    add_cell(f, ties, i, 0, ws_starts_with(other + stem, "RAMW") ? 4 + digit : digit);
  }
}

static void add_piece(ws_floor_t *f, const ties_t *ties, uint32_t cell) {
  const ws_cell_t *first = &f->netlist->cells[cell];
  uint32_t start = f->piece_count ? f->pieces[f->piece_count - 1].end : 0;
  f->sites[f->piece_count] = first->site;
  ws_piece_t *piece = &f->pieces[f->piece_count++];
  *piece = (ws_piece_t){start, start, WS_TILE_LOGIC, .slots = 1};
  switch (first->kind) {
  case WS_CELL_WRITE_PORT: add_lut_ram(f, ties, cell); return;
  case WS_CELL_CARRY:
    for (int i = 0, at = (int)cell + 1; at; i++, at = (int)ties[at - 1].next_carry)
      add_cell(f, ties, (uint32_t)at - 1, i / WS_TILE_LUTS, i % WS_TILE_LUTS);
    return;
  case WS_CELL_FLIP_FLOP:
    piece->slots = WS_TILE_LUTS;
    add_cell(f, ties, cell, 0, WS_SLOT_FLIP_FLOPS);
    return;
  case WS_CELL_LUT: piece->slots = f->lut_slots; break;
  case WS_CELL_RAM: piece->tile = WS_TILE_RAM; break;
  case WS_CELL_MULTIPLIER: piece->tile = WS_TILE_MULTIPLIER; break;
  default: piece->tile = WS_TILE_NONE;
  }
  add_cell(f, ties, cell, 0, 0);
}

static uint8_t slots_for_luts(const ws_floor_t *f) {
  uint32_t luts = 0, tiles = 0;
  for (uint32_t i = 0; i < f->netlist->cell_count; i++) {
    ws_cell_e kind = f->netlist->cells[i].kind;
    luts += kind == WS_CELL_LUT || kind == WS_CELL_CARRY || kind == WS_CELL_LUT_RAM;
  }
  for (int y = 0; y < f->chip->rows; y++)
    for (int x = 0; x < f->chip->columns; x++) tiles += f->chip->tile[y][x] == WS_TILE_LOGIC;
  uint8_t slots = ROOMY_SLOTS;
  while (slots < WS_TILE_LUTS && luts * ROOM_PERCENT > 100 * slots * tiles) slots++;
  return slots;
}

static void make_pieces(ws_floor_t *f) {
  const ws_netlist_t *n = f->netlist;
  ties_t *ties = ws_alloc(n->cell_count, sizeof *ties);
  for (const ws_wire_t *w = n->wires; w < n->wires + n->wire_count; w++) {
    if (w->kind == WS_WIRE_CARRY) ties[w->from].next_carry = w->to + 1;
    if (w->kind == WS_WIRE_PAIR) ties[w->from].flip_flop = w->to + 1;
    ties[w->to].follows |= w->kind == WS_WIRE_CARRY || w->kind == WS_WIRE_PAIR;
  }
  f->lut_slots = slots_for_luts(f);
  for (uint32_t i = 0; i < n->cell_count; i++)
    if (!ties[i].follows && n->cells[i].kind != WS_CELL_LUT_RAM) add_piece(f, ties, i);
  free(ties);
}

void ws_floor_init(ws_floor_t *f, const ws_chip_t *chip, ws_netlist_t *netlist) {
  f->chip = chip;
  f->netlist = netlist;
  f->members = ws_alloc(netlist->cell_count, sizeof *f->members);
  f->ordered = ws_alloc(netlist->cell_count, sizeof *f->ordered);
  f->pieces = ws_alloc(netlist->cell_count, sizeof *f->pieces);
  f->sites = ws_alloc(netlist->cell_count, sizeof *f->sites);
  for (int y = 0; y < WS_CHIP_ROWS; y++)
    for (int x = 0; x < WS_CHIP_COLUMNS; x++)
      memset(f->tiles[y][x].piece, 0xff, sizeof f->tiles[y][x].piece);
  make_pieces(f);
}
