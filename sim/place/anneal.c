#include "sim/place/anneal.h"

#include <math.h>
#include <stdlib.h>

enum { STEPS = 150, ROUNDS = 8, STEPS_IN_A_LOG_LINE = 15, MOST_MOVED = 160, REACH = 2 };

// A temperature is in tiles of a wire that has one load.
static const float HOTTEST = 0.8F, COLDEST = 0.08F, SHARPNESS = 14;

typedef struct {
  uint32_t piece;
  ws_site_t from, to;
} step_t;

typedef struct {
  ws_floor_t *floor;
  const ws_pulls_t *pulls;
  uint64_t random;
  float temperature;
  step_t move[MOST_MOVED];
  uint32_t moved;
} annealer_t;

static uint32_t below(annealer_t *a, uint32_t count) {
  a->random = a->random * UINT64_C(6364136223846793005) + 1;
  return (uint32_t)((a->random >> 32) * count >> 32);
}

// ---- A move: one piece goes to a site, and those in its way go to where it was ----

static ws_site_t pick_site(annealer_t *a, uint32_t number) {
  const ws_floor_t *f = a->floor;
  const ws_piece_t *piece = &f->pieces[number];
  ws_site_t centre = f->sites[number];
  int reach = REACH + piece->columns / 2 + (piece->tile != WS_TILE_LOGIC);
  for (int tries = 0; tries < 20; tries++) {
    int x = centre.x - reach + (int)below(a, 2 * (uint32_t)reach + 1);
    int y = centre.y - reach + (int)below(a, 2 * (uint32_t)reach + 1);
    if (x >= 0 && x + piece->columns <= f->chip->columns && y >= 0 && y < f->chip->rows &&
        f->chip->tile[y][x] == piece->tile)
      return (ws_site_t){(int16_t)x, (int16_t)y, (int16_t)below(a, piece->slots)};
  }
  return f->sites[number];
}

static bool add_step(annealer_t *a, uint32_t piece, ws_site_t from, ws_site_t to) {
  if (piece == WS_NO_PIECE) return true;
  for (uint32_t i = 0; i < a->moved; i++)
    if (a->move[i].piece == piece) return true;
  ws_site_t now = a->floor->sites[piece];
  ws_site_t next = {(int16_t)(now.x + to.x - from.x), (int16_t)(now.y + to.y - from.y),
                    (int16_t)(now.slot + to.slot - from.slot)};
  if (a->moved == MOST_MOVED || next.slot < 0 || next.slot >= a->floor->pieces[piece].slots)
    return false;
  a->move[a->moved++] = (step_t){piece, now, next};
  return true;
}

// A large piece may also trade whole tiles, whose flip-flops are sure to agree.
static bool plan_move(annealer_t *a, uint32_t number) {
  const ws_floor_t *f = a->floor;
  const ws_piece_t *piece = &f->pieces[number];
  ws_site_t from = f->sites[number], to = pick_site(a, number);
  a->moved = 0;
  bool possible = (from.x != to.x || from.y != to.y) && add_step(a, number, from, to);
  if (piece->slots == 1 && below(a, 2)) {
    for (int i = 0; possible && i < piece->columns * WS_TILE_SLOTS; i++) {
      int column = i / WS_TILE_SLOTS, slot = i % WS_TILE_SLOTS;
      possible = add_step(a, f->tiles[to.y][to.x + column].piece[slot], to, from) &&
                 add_step(a, f->tiles[from.y][from.x + column].piece[slot], from, to);
    }
    return possible;
  }
  for (uint32_t i = piece->first; possible && i < piece->end; i++) {
    ws_member_t m = f->members[f->ordered[i]];
    possible = add_step(a, f->tiles[to.y][to.x + m.column].piece[to.slot + m.slot], to, from);
  }
  return possible;
}

// The pieces go one after another, so that a wire between two of them is counted rightly.
static float cost_of_move(annealer_t *a) {
  ws_site_t *sites = a->floor->sites;
  float cost = 0;
  for (const step_t *s = a->move; s < a->move + a->moved; s++) {
    const ws_pull_t *end = a->pulls->all + a->pulls->first[s->piece + 1];
    for (const ws_pull_t *pull = a->pulls->all + a->pulls->first[s->piece]; pull < end; pull++) {
      int x = sites[pull->other].x - pull->columns, y = sites[pull->other].y;
      int longer = abs(s->to.x - x) + abs(s->to.y - y) - abs(s->from.x - x) - abs(s->from.y - y);
      cost += pull->weight * (float)longer;
    }
    sites[s->piece] = s->to;
  }
  for (const step_t *s = a->move; s < a->move + a->moved; s++) sites[s->piece] = s->from;
  return cost;
}

static void make_move(annealer_t *a) {
  uint32_t done = 0;
  for (uint32_t i = 0; i < a->moved; i++) ws_floor_lift(a->floor, a->move[i].piece);
  while (done < a->moved && ws_floor_put(a->floor, a->move[done].piece, a->move[done].to)) done++;
  if (done == a->moved) return;
  while (done > 0) ws_floor_lift(a->floor, a->move[--done].piece);
  for (uint32_t i = 0; i < a->moved; i++) ws_floor_put(a->floor, a->move[i].piece, a->move[i].from);
}

static void try_move(annealer_t *a, uint32_t piece) {
  enum { DRAWS = 1 << 24, HOPELESS = 12 };
  if (a->floor->pieces[piece].tile == WS_TILE_NONE || !plan_move(a, piece)) return;
  float cost = cost_of_move(a) / a->temperature;
  if (cost <= 0 || (cost < HOPELESS && (float)below(a, DRAWS) < DRAWS * expf(-cost))) make_move(a);
}

void ws_anneal(ws_pulls_t *pulls, uint64_t seed, FILE *log) {
  annealer_t a = {.floor = pulls->floor, .pulls = pulls, .random = seed};
  for (int step = 0;; step++) {
    a.temperature = HOTTEST * powf(COLDEST / HOTTEST, (float)step / STEPS);
    ws_pulls_update(pulls, SHARPNESS);
    if (step % STEPS_IN_A_LOG_LINE == 0) ws_pulls_report(pulls, "annealing", log);
    if (step == STEPS) return;
    for (uint32_t piece = 0; piece < a.floor->piece_count; piece++)
      for (int round = 0; round < ROUNDS; round++) try_move(&a, piece);
  }
}
