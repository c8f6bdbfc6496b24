#include "sim/place/chip.h"

#include <string.h>

#include "cmodel/util/alloc.h"

// A row of RAMs or multipliers has four of them in every nine columns. At the clock's spine, in the
// middle, it skips two columns.
enum { MARGIN = 2, FIRST_GROUP = 4, GROUP_COLUMNS = 9, SPINE_COLUMNS = 2 };

static const struct {
  const char *name;
  int columns, rows, spine;
  int ram_rows[5], multiplier_rows[4]; // each ends with 0
} devices[] = {
    {"25F", 71, 49, 31, {25, 37}, {13}},
    {"45F", 89, 70, 40, {10, 34, 58}, {22, 46}},
    {"85F", 125, 94, 67, {22, 46, 70, 82}, {10, 34, 58}},
};

// `places` has a bit for each column of a group that holds one.
static void fill_rows(ws_chip_t *chip, const int *rows, int spine, ws_tile_e tile,
                      uint32_t places) {
  for (; *rows; rows++) {
    memset(chip->tile[*rows], WS_TILE_NONE, sizeof chip->tile[0]);
    for (int x = FIRST_GROUP; x + GROUP_COLUMNS <= chip->columns; x += GROUP_COLUMNS) {
      if (x == spine) x += SPINE_COLUMNS;
      for (int i = 0; i < GROUP_COLUMNS; i++) {
        chip->number[x + i] = (uint8_t)i;
        if (places >> i & 1) chip->tile[*rows][x + i] = (uint8_t)tile;
      }
    }
  }
}

bool ws_chip_init(ws_chip_t *chip, const char *device) {
  size_t d = 0;
  while (d < WS_COUNT_OF(devices) && strcmp(device, devices[d].name) != 0) d++;
  if (d == WS_COUNT_OF(devices)) return false;
  *chip = (ws_chip_t){.columns = devices[d].columns, .rows = devices[d].rows};
  for (int y = MARGIN; y < chip->rows; y++)
    memset(&chip->tile[y][MARGIN], WS_TILE_LOGIC, (size_t)(chip->columns - MARGIN));
  fill_rows(chip, devices[d].ram_rows, devices[d].spine, WS_TILE_RAM, 0x55);
  fill_rows(chip, devices[d].multiplier_rows, devices[d].spine, WS_TILE_MULTIPLIER, 0x33);
  return true;
}

void ws_chip_print_site(const ws_chip_t *chip, ws_site_t site, FILE *out) {
  ws_tile_e tile = chip->tile[site.y][site.x];
  fprintf(out, "X%d/Y%d/", site.x, site.y);
  if (tile == WS_TILE_RAM)
    fprintf(out, "EBR%d", chip->number[site.x] / 2);
  else if (tile == WS_TILE_MULTIPLIER)
    fprintf(out, "MULT18_%d", chip->number[site.x]);
  else if (site.slot == WS_SLOT_WRITE_PORT)
    fputs("SLICEC.RAMW", out);
  else
    fprintf(out, "SLICE%c.%s%d", 'A' + site.slot % WS_TILE_LUTS / 2,
            site.slot < WS_SLOT_FLIP_FLOPS ? "K" : "FF", site.slot % 2);
}
