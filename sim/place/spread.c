#include "sim/place/spread.h"

#include <math.h>
#include <stdlib.h>

#include "cmodel/util/alloc.h"
#include "sim/place/pressure.h"
#include "tb/gpc/chance.h"

enum { STEPS = 1600, STEPS_IN_AN_UPDATE = 8, STEPS_IN_A_LOG_LINE = 80 };
typedef enum { LUTS, FLIP_FLOPS, RAMS, MULTIPLIERS, FLUIDS } fluid_e;

// The pressure's strength beside the wires' rises from the first to the last. At the second, the
// RAMs and multipliers take their sites, and the logic has time to follow them.
static const float WEAKEST = 1e-4F, SETTLING = 0.05F, STRONGEST = 2;
static const float MOMENTUM = 0.95F, PACE = 0.6F, LONGEST_STEP = 2, SHARPEST = 10;
// The wires of one cell pull about this hard.
static const float TYPICAL_PULL[FLUIDS] = {4, 3, 30, 50};
// Flip-flops that differ in reset or enable cannot share a tile or a slice, so they need slack.
static const float FLIP_FLOPS_IN_A_TILE = 4.5F;

typedef struct {
  ws_floor_t *floor;
  ws_pulls_t *pulls;
  ws_point_t *at, *speed; // by piece
  ws_pressure_t fluids[FLUIDS];
  bool blocks_settled;
  float strength;
} spreader_t;

// Returns how much of the fluid the cell is. A carry chain uses the slots that LUTs leave free.
static float fluid_of(const ws_floor_t *f, uint32_t cell, fluid_e *fluid) {
  ws_cell_e kind = f->netlist->cells[cell].kind;
  *fluid = kind == WS_CELL_FLIP_FLOP    ? FLIP_FLOPS
           : kind == WS_CELL_RAM        ? RAMS
           : kind == WS_CELL_MULTIPLIER ? MULTIPLIERS
                                        : LUTS;
  if (kind == WS_CELL_CARRY) return (float)f->lut_slots / WS_TILE_LUTS;
  return kind == WS_CELL_FIXED || kind == WS_CELL_WRITE_PORT ? 0 : 1;
}

static ws_point_t place_of(const spreader_t *s, uint32_t cell) {
  ws_member_t member = s->floor->members[cell];
  return (ws_point_t){s->at[member.piece].x + (float)member.column, s->at[member.piece].y};
}

static float clamp(float value, float least, float most) {
  return value < least ? least : value > most ? most : value;
}

// A wire pulls equally hard at any length beyond `slack`. Dividing the force by the stiffness
// gives the step that would balance it.
static void accelerate(spreader_t *s, uint32_t number, float slack) {
  const ws_floor_t *f = s->floor;
  const ws_piece_t *piece = &f->pieces[number];
  ws_point_t *at = &s->at[number], *speed = &s->speed[number];
  ws_point_t force = {0, 0}, stiffness = {1e-3F, 1e-3F};
  for (uint32_t i = s->pulls->first[number]; i < s->pulls->first[number + 1]; i++) {
    ws_pull_t pull = s->pulls->all[i];
    float x = s->at[pull.other].x - (float)pull.columns - at->x, y = s->at[pull.other].y - at->y;
    ws_point_t spring = {pull.weight / (fabsf(x) + slack), pull.weight / (fabsf(y) + slack)};
    force = (ws_point_t){force.x + spring.x * x, force.y + spring.y * y};
    stiffness = (ws_point_t){stiffness.x + spring.x, stiffness.y + spring.y};
  }
  for (uint32_t i = piece->first; i < piece->end; i++) {
    fluid_e fluid;
    float crowding, share = fluid_of(f, f->ordered[i], &fluid) * s->strength;
    ws_point_t push = ws_pressure_push(&s->fluids[fluid], place_of(s, f->ordered[i]), &crowding);
    share *= TYPICAL_PULL[fluid];
    force = (ws_point_t){force.x + share * push.x, force.y + share * push.y};
    stiffness =
        (ws_point_t){stiffness.x + 4 * share * crowding, stiffness.y + 4 * share * crowding};
  }
  speed->x = clamp(MOMENTUM * speed->x + PACE * force.x / stiffness.x, -LONGEST_STEP, LONGEST_STEP);
  speed->y = clamp(MOMENTUM * speed->y + PACE * force.y / stiffness.y, -LONGEST_STEP, LONGEST_STEP);
}

static void move_piece(spreader_t *s, uint32_t number) {
  const ws_floor_t *f = s->floor;
  ws_point_t *at = &s->at[number], *speed = &s->speed[number];
  at->x = clamp(at->x + speed->x, 2, (float)(f->chip->columns - f->pieces[number].columns));
  at->y = clamp(at->y + speed->y, 2, (float)(f->chip->rows - 1));
  f->sites[number] = (ws_site_t){(int16_t)(at->x + 0.5F), (int16_t)(at->y + 0.5F), 0};
}

static bool is_afloat(const spreader_t *s, uint32_t piece) {
  ws_tile_e tile = s->floor->pieces[piece].tile;
  return tile == WS_TILE_LOGIC || (tile != WS_TILE_NONE && !s->blocks_settled);
}

// Returns the part of the LUTs that has no room.
static float take_step(spreader_t *s) {
  const ws_floor_t *f = s->floor;
  for (int fluid = 0; fluid < FLUIDS; fluid++) ws_pressure_clear(&s->fluids[fluid]);
  for (uint32_t cell = 0; cell < f->netlist->cell_count; cell++) {
    fluid_e fluid;
    float amount = fluid_of(f, cell, &fluid);
    if (amount > 0) ws_pressure_load(&s->fluids[fluid], place_of(s, cell), amount);
  }
  for (int fluid = FLIP_FLOPS; fluid < FLUIDS; fluid++) ws_pressure_relax(&s->fluids[fluid]);
  float excess = ws_pressure_relax(&s->fluids[LUTS]);
  // All move at once: one after another, their momentum would set them shaking.
  for (uint32_t i = 0; i < f->piece_count; i++)
    if (is_afloat(s, i)) accelerate(s, i, 1 + 3 * excess);
  for (uint32_t i = 0; i < f->piece_count; i++)
    if (is_afloat(s, i)) move_piece(s, i);
  return excess;
}

// ---- Taking sites ----

static float squared_distance(ws_point_t at, ws_site_t site) {
  float x = at.x - (float)site.x, y = at.y - (float)site.y;
  return x * x + y * y;
}

// The last to come may have gone far. Trading sites shares that out.
static bool trade_blocks(spreader_t *s, uint32_t a, uint32_t b) {
  ws_floor_t *f = s->floor;
  ws_site_t of_a = f->sites[a], of_b = f->sites[b];
  float before = squared_distance(s->at[a], of_a) + squared_distance(s->at[b], of_b);
  float after = squared_distance(s->at[a], of_b) + squared_distance(s->at[b], of_a);
  if (f->pieces[a].tile != f->pieces[b].tile || after + 0.1F >= before) return false;
  ws_floor_lift(f, a);
  ws_floor_lift(f, b);
  return ws_floor_put(f, a, of_b) && ws_floor_put(f, b, of_a);
}

static void settle_blocks(spreader_t *s) {
  ws_floor_t *f = s->floor;
  uint32_t *blocks = NULL, count = 0;
  for (uint32_t i = 0; i < f->piece_count; i++) {
    if (f->pieces[i].tile != WS_TILE_RAM && f->pieces[i].tile != WS_TILE_MULTIPLIER) continue;
    ws_floor_put_nearby(f, i);
    WS_APPEND(blocks, count, i);
  }
  for (bool traded = true; traded;) {
    traded = false;
    for (uint32_t i = 0; i < count * count; i++)
      traded |= trade_blocks(s, blocks[i / count], blocks[i % count]);
  }
  for (uint32_t i = 0; i < count; i++)
    s->at[blocks[i]] = (ws_point_t){f->sites[blocks[i]].x, f->sites[blocks[i]].y};
  s->blocks_settled = true;
  free(blocks);
}

// The larger a piece, the sooner it takes its site.
static void settle_logic(ws_floor_t *f) {
  for (int turn = 3; turn >= 0; turn--) {
    for (uint32_t i = 0; i < f->piece_count; i++) {
      const ws_piece_t *piece = &f->pieces[i];
      int size = piece->slots == 1 ? 2 + (piece->columns > 1) : piece->end - piece->first > 1;
      if (piece->tile == WS_TILE_LOGIC && size == turn) ws_floor_put_nearby(f, i);
    }
  }
}

static void heap_up(spreader_t *s, uint64_t seed) {
  ws_floor_t *f = s->floor;
  for (uint32_t i = 0; i < f->piece_count; i++) {
    uint64_t noise = ws_scramble(seed << 32 | i);
    s->at[i] = (ws_point_t){f->sites[i].x, f->sites[i].y};
    if (f->pieces[i].tile != WS_TILE_NONE)
      s->at[i] = (ws_point_t){(float)f->chip->columns / 2 + (float)(noise >> 56) / 32 - 4,
                              (float)f->chip->rows / 2 + (float)(noise >> 48 & 0xff) / 32 - 4};
  }
}

void ws_spread(ws_pulls_t *pulls, uint64_t seed, FILE *log) {
  ws_floor_t *f = pulls->floor;
  spreader_t *s = ws_alloc(1, sizeof *s);
  s->floor = f;
  s->pulls = pulls;
  s->at = ws_alloc(f->piece_count, sizeof *s->at);
  s->speed = ws_alloc(f->piece_count, sizeof *s->speed);
  ws_pressure_init(&s->fluids[LUTS], f->chip, WS_TILE_LOGIC, 0.96F * (float)f->lut_slots, 2);
  ws_pressure_init(&s->fluids[FLIP_FLOPS], f->chip, WS_TILE_LOGIC, FLIP_FLOPS_IN_A_TILE, 2);
  ws_pressure_init(&s->fluids[RAMS], f->chip, WS_TILE_RAM, 1, 12);
  ws_pressure_init(&s->fluids[MULTIPLIERS], f->chip, WS_TILE_MULTIPLIER, 0.7F, 12);
  heap_up(s, seed);
  for (int step = 0; step < STEPS; step++) {
    float progress = (float)step / STEPS;
    s->strength = WEAKEST * powf(STRONGEST / WEAKEST, progress);
    if (step % STEPS_IN_AN_UPDATE == 0) ws_pulls_update(pulls, 1 + SHARPEST * progress);
    if (s->strength > SETTLING && !s->blocks_settled) settle_blocks(s);
    float excess = take_step(s);
    if (step % STEPS_IN_A_LOG_LINE) continue;
    fprintf(log, "%3.0f%% without room, ", 100 * excess);
    ws_pulls_report(pulls, "spreading", log);
  }
  settle_logic(f);
  free(s->at);
  free(s->speed);
  free(s);
}
