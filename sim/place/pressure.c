#include "sim/place/pressure.h"

#include <string.h>

enum { SWEEPS = 24 };
static const float OVERSHOOT = 1.8F; // of each sweep, which makes it converge sooner

// A point between four nodes of the grid.
typedef struct {
  int x, y;
  float right, down; // from 0 to 1
} between_t;

static between_t locate(const ws_pressure_t *p, ws_point_t at) {
  float x = at.x / p->spacing, y = at.y / p->spacing;
  return (between_t){(int)x, (int)y, x - (float)(int)x, y - (float)(int)y};
}

static void share_out(ws_grid_t grid, between_t b, float amount) {
  grid[b.y][b.x] += amount * (1 - b.right) * (1 - b.down);
  grid[b.y][b.x + 1] += amount * b.right * (1 - b.down);
  grid[b.y + 1][b.x] += amount * (1 - b.right) * b.down;
  grid[b.y + 1][b.x + 1] += amount * b.right * b.down;
}

void ws_pressure_init(ws_pressure_t *p, const ws_chip_t *chip, ws_tile_e tile, float room,
                      float spacing) {
  *p = (ws_pressure_t){spacing, (int)((float)(chip->columns - 1) / spacing) + 2,
                       .rows = (int)((float)(chip->rows - 1) / spacing) + 2};
  for (int y = 0; y < chip->rows; y++) {
    for (int x = 0; x < chip->columns; x++) {
      if (chip->tile[y][x] != tile) continue;
      share_out(p->room, locate(p, (ws_point_t){(float)x, (float)y}), room);
      p->mean_room += room / (float)(p->columns * p->rows);
    }
  }
}

void ws_pressure_clear(ws_pressure_t *p) { memset(p->load, 0, sizeof p->load); }

void ws_pressure_load(ws_pressure_t *p, ws_point_t at, float cells) {
  share_out(p->load, locate(p, at), cells);
}

// Poisson's equation, with walls all round, for a pressure that is never negative.
float ws_pressure_relax(ws_pressure_t *p) {
  float scale = p->spacing * p->spacing / p->mean_room, excess = 0, total = 1e-9F;
  for (int half = 0; half < 2 * SWEEPS; half++) {
    for (int y = 0; y < p->rows; y++) {
      float *row = p->pressure[y];
      const float *above = p->pressure[y - (y > 0)], *below = p->pressure[y + (y < p->rows - 1)];
      for (int x = (y + half) % 2; x < p->columns; x += 2) {
        float around = above[x] + below[x] + row[x - (x > 0)] + row[x + (x < p->columns - 1)];
        float source = scale * (p->load[y][x] - p->room[y][x]);
        float next = row[x] + OVERSHOOT * ((around + source) / 4 - row[x]);
        row[x] = next > 0 ? next : 0;
      }
    }
  }
  for (int y = 0; y < p->rows; y++) {
    for (int x = 0; x < p->columns; x++) {
      total += p->load[y][x];
      if (p->load[y][x] > p->room[y][x]) excess += p->load[y][x] - p->room[y][x];
    }
  }
  return excess / total;
}

ws_point_t ws_pressure_push(const ws_pressure_t *p, ws_point_t at, float *crowding) {
  between_t b = locate(p, at);
  const float *top = &p->pressure[b.y][b.x], *bottom = &p->pressure[b.y + 1][b.x];
  float load = p->load[b.y + (b.down > 0.5F)][b.x + (b.right > 0.5F)];
  *crowding = load > p->mean_room ? load / p->mean_room : 1;
  return (ws_point_t){
      ((top[0] - top[1]) * (1 - b.down) + (bottom[0] - bottom[1]) * b.down) / p->spacing,
      ((top[0] - bottom[0]) * (1 - b.right) + (top[1] - bottom[1]) * b.right) / p->spacing};
}
