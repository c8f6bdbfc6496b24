// Which machine registers are taken at each position of a function. Both operations take time in
// the logarithm of its length, so bundles can be assigned in any order.
#ifndef WS_TAKEN_H
#define WS_TAKEN_H

#include "sim/compiler/ir/arena.h"
#include <stdbool.h>

typedef struct {
  uint64_t bits[4];
} ws_reg_set_t;

static inline bool ws_reg_set_has(const ws_reg_set_t *set, uint32_t reg) {
  return set->bits[reg / 64] >> reg % 64 & 1;
}
static inline void ws_reg_set_add(ws_reg_set_t *set, uint32_t reg) {
  set->bits[reg / 64] |= UINT64_C(1) << reg % 64;
}

enum { WS_TAKEN_LEVELS = 11 };

// A tree over the positions, with eight children to a node. Level 0 is the positions themselves.
typedef struct {
  uint32_t levels;
  ws_reg_set_t *throughout[WS_TAKEN_LEVELS]; // taken for the whole of a node
  ws_reg_set_t *somewhere[WS_TAKEN_LEVELS];  // taken for some of it
} ws_taken_t;

ws_taken_t ws_new_taken(ws_arena_t *arena, uint32_t positions);
void ws_mark_taken(ws_taken_t *taken, uint32_t start, uint32_t end, const ws_reg_set_t *regs);
// Adds those that are taken anywhere from `start` up to `end`.
void ws_add_taken(const ws_taken_t *taken, uint32_t start, uint32_t end, ws_reg_set_t *regs);

#endif
