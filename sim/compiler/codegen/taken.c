// A stretch of positions is a few whole nodes on each level. Any other node that overlaps it holds
// its first or its last position.
#include "sim/compiler/codegen/taken.h"

enum { LEVEL_BITS = 3, CHILDREN = 1 << LEVEL_BITS };

static void unite(ws_reg_set_t *into, const ws_reg_set_t *other) {
  for (size_t i = 0; i < sizeof into->bits / sizeof *into->bits; i++)
    into->bits[i] |= other->bits[i];
}

ws_taken_t ws_new_taken(ws_arena_t *arena, uint32_t positions) {
  ws_taken_t o = {0};
  for (uint32_t last = positions; last; last >>= LEVEL_BITS, o.levels++) {
    o.throughout[o.levels] = WS_NEW(arena, ws_reg_set_t, last + 1);
    o.somewhere[o.levels] = o.levels ? WS_NEW(arena, ws_reg_set_t, last + 1) : o.throughout[0];
  }
  return o;
}

// Takes the next node off either end of a stretch, and climbs when both ends are on a boundary.
typedef struct {
  uint32_t start, end, level, node;
} cover_t;

static bool next_node(cover_t *c) {
  while (c->start < c->end && c->start % CHILDREN == 0 && c->end % CHILDREN == 0) {
    c->start /= CHILDREN;
    c->end /= CHILDREN;
    c->level++;
  }
  if (c->start == c->end) return false;
  c->node = c->start % CHILDREN ? c->start++ : --c->end;
  return true;
}

void ws_mark_taken(ws_taken_t *o, uint32_t start, uint32_t end, const ws_reg_set_t *regs) {
  for (cover_t c = {.start = start, .end = end}; next_node(&c);) {
    unite(&o->throughout[c.level][c.node], regs);
    unite(&o->somewhere[c.level][c.node], regs);
  }
  for (uint32_t level = 1; level < o->levels; level++) {
    unite(&o->somewhere[level][start >> LEVEL_BITS * level], regs);
    unite(&o->somewhere[level][(end - 1) >> LEVEL_BITS * level], regs);
  }
}

void ws_add_taken(const ws_taken_t *o, uint32_t start, uint32_t end, ws_reg_set_t *regs) {
  for (cover_t c = {.start = start, .end = end}; next_node(&c);)
    unite(regs, &o->somewhere[c.level][c.node]);
  for (uint32_t level = 1; level < o->levels; level++) {
    unite(regs, &o->throughout[level][start >> LEVEL_BITS * level]);
    unite(regs, &o->throughout[level][(end - 1) >> LEVEL_BITS * level]);
  }
}
