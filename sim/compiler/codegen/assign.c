// Gives bundles their machine registers. The first try packs them tightly: widest first, then in
// order of their start, with a choice of bank wherever that costs no extra register. If they do not
// all fit, a second try goes in order of priority, and those that are left over are spilled.
#include <stdlib.h>

#include "cmodel/isa/abi.h"
#include "sim/compiler/analysis/call_graph.h"
#include "sim/compiler/analysis/flow.h"
#include "sim/compiler/analysis/uses.h"
#include "sim/compiler/codegen/allocate.h"
#include "sim/compiler/codegen/convention.h"
#include "sim/compiler/codegen/taken.h"

typedef struct {
  ws_allocation_t *a;
  ws_readers_t readers;
  WS_VECTOR(ws_bundle_t *) queue;
  ws_taken_t taken;
  uint32_t limit;
  uint32_t paid_for; // registers below this are in use anyway
} assigner_t;

static uint32_t own_reg(const assigner_t *s, const ws_bundle_t *bundle) {
  return (uint32_t)(bundle - s->a->bundles);
}

static void take(assigner_t *s, ws_bundle_t *bundle, uint32_t reg) {
  bundle->reg = (uint16_t)reg;
  for (uint32_t word = 0; word < bundle->size; word++) {
    ws_reg_set_t set = {0};
    ws_reg_set_add(&set, reg + word);
    const ws_range_t *range = &bundle->words[word];
    for (uint32_t i = 0; i < range->count; i++)
      ws_mark_taken(&s->taken, range->at[i].start, range->at[i].end, &set);
  }
  uint32_t step = s->a->pass->function->is_kernel ? WS_REG_GRANULE : 1;
  s->paid_for = ws_greatest(s->paid_for, ws_round_up(reg + bundle->size, step));
}

// Starts afresh, with the stack pointer, what calls overwrite, and the fixed registers.
static void begin(assigner_t *s) {
  ws_allocation_t *a = s->a;
  s->taken = ws_new_taken(a->pass->scratch, a->positions);
  s->paid_for = 0;
  if (!a->predicates && a->pass->needs_stack_pointer)
    ws_mark_taken(&s->taken, 0, a->positions, &(ws_reg_set_t){{1u << WS_STACK_POINTER}});
  WS_FOR_BLOCKS (block, a->pass->function) {
    WS_FOR_INSNS (insn, block) {
      if (insn->op != WS_IR_CALL) continue;
      ws_call_effects_t effects = ws_call_effects(insn);
      ws_reg_set_t lost = {{a->predicates ? effects.predicates : effects.registers}};
      ws_mark_taken(&s->taken, ws_read_position(insn), ws_read_position(insn) + 1, &lost);
    }
  }
  for (uint32_t reg = 0; reg < a->count; reg++) {
    a->bundles[reg].reg = WS_RZ;
    if (!a->predicates && ws_role(a->pass, reg) >= WS_ROLE_FIXED)
      take(s, &a->bundles[reg], ws_role(a->pass, reg) - WS_ROLE_FIXED);
  }
}

// What is taken while each word of a bundle is live.
typedef struct {
  ws_reg_set_t words[WS_WIDEST];
  uint32_t size;
} taken_t;

static taken_t find_taken(const assigner_t *s, const ws_bundle_t *bundle) {
  taken_t taken = {.size = bundle->size};
  for (uint32_t word = 0; word < bundle->size; word++) {
    const ws_range_t *range = &bundle->words[word];
    for (uint32_t i = 0; i < range->count; i++)
      ws_add_taken(&s->taken, range->at[i].start, range->at[i].end, &taken.words[word]);
  }
  return taken;
}

static bool is_free(const taken_t *taken, uint32_t reg, uint32_t limit) {
  if (reg + taken->size > limit) return false;
  for (uint32_t word = 0; word < taken->size; word++)
    if (ws_reg_set_has(&taken->words[word], reg + word)) return false;
  return true;
}

// How likely an operand is to need its bank. An operand slot keeps what it read last, but loses it
// when another warp issues in between.
static float bank_odds(const assigner_t *s, const ws_ir_insn_t *insn, unsigned place) {
  ws_ir_value_t operand = insn->uses[place];
  if (!ws_ir_is_reg(operand)) return 0;
  const ws_ir_insn_t *before = insn->prev;
  bool kept = operand.words <= s->a->pass->target->config->reuse_cache && before &&
              ws_ir_is_machine(before) && ws_ir_same(before->uses[place], operand);
  return kept ? 0.125F : 1;
}

// costs[b] grows by the conflicts in this instruction if the member's bundle starts in bank b.
static void add_conflicts(const assigner_t *s, const ws_ir_insn_t *insn, uint32_t member,
                          float *costs) {
  const ws_allocation_t *a = s->a;
  uint32_t last_bank = a->pass->target->config->banks - 1;
  float weight = ws_block_weight(a->pass->flow, insn->block);
  for (unsigned own = WS_IR_A; own <= WS_IR_C; own++) {
    if (insn->uses[own].id != member || !ws_ir_is_reg(insn->uses[own])) continue;
    for (unsigned other = WS_IR_A; other <= WS_IR_C; other++) {
      uint32_t reg = insn->uses[other].id;
      if (!ws_ir_is_reg(insn->uses[other]) || ws_bundle_of(a, reg)->reg == WS_RZ) continue;
      uint32_t rival = ws_bundle_of(a, reg)->reg + a->bundles[reg].offset;
      costs[(rival - a->bundles[member].offset) & last_bank] +=
          weight * bank_odds(s, insn, own) * bank_odds(s, insn, other);
    }
  }
}

// The free group with the fewest bank conflicts among those that are paid for, or else the lowest.
static uint32_t choose_tightly(const assigner_t *s, const ws_bundle_t *bundle,
                               const taken_t *taken) {
  if (is_free(taken, bundle->hint, s->limit)) return bundle->hint;
  float costs[WS_MAX(banks)] = {0};
  uint32_t last_bank = s->a->pass->target->config->banks - 1, best = WS_RZ;
  for (uint32_t member = own_reg(s, bundle); member != WS_NO_ID && !bundle->predicate;
       member = s->a->bundles[member].next_member) {
    WS_FOR_READERS (reader, s->readers, member) {
      if (ws_ir_is_machine(reader)) add_conflicts(s, reader, member, costs);
    }
  }
  for (uint32_t reg = 0; reg < s->limit && (reg < s->paid_for || best == WS_RZ);
       reg += bundle->size)
    if (is_free(taken, reg, s->limit) &&
        (best == WS_RZ || costs[reg & last_bank] < costs[best & last_bank]))
      best = reg;
  return best;
}

// Single words fill the file from the top and groups from the bottom, to keep aligned room free.
static uint32_t choose_from_ends(const taken_t *taken, uint32_t limit) {
  for (uint32_t i = 0; i < limit; i += taken->size) {
    uint32_t reg = taken->size == 1 ? limit - 1 - i : i;
    if (is_free(taken, reg, limit)) return reg;
  }
  return WS_RZ;
}

static int by_size_and_start(const void *left, const void *right) {
  const ws_bundle_t *x = *(ws_bundle_t *const *)left, *y = *(ws_bundle_t *const *)right;
  if (x->size != y->size) return y->size - x->size;
  if (x->start != y->start) return x->start < y->start ? -1 : 1;
  return x < y ? -1 : x > y;
}

static int by_priority(const void *left, const void *right) {
  const ws_bundle_t *x = *(ws_bundle_t *const *)left, *y = *(ws_bundle_t *const *)right;
  if (x->spillable != y->spillable) return x->spillable - y->spillable;
  if (x->spillable && x->priority != y->priority) return x->priority > y->priority ? -1 : 1;
  return by_size_and_start(left, right);
}

static bool assign_tightly(assigner_t *s) {
  begin(s);
  qsort(s->queue.at, s->queue.count, sizeof(ws_bundle_t *), by_size_and_start);
  for (uint32_t i = 0; i < s->queue.count; i++) {
    taken_t taken = find_taken(s, s->queue.at[i]);
    uint32_t reg = choose_tightly(s, s->queue.at[i], &taken);
    if (reg == WS_RZ) return false;
    take(s, s->queue.at[i], reg);
  }
  return true;
}

static bool assign_by_priority(assigner_t *s, uint32_t held_back) {
  const ws_ir_function_t *function = s->a->pass->function;
  bool all = true;
  begin(s);
  qsort(s->queue.at, s->queue.count, sizeof(ws_bundle_t *), by_priority);
  for (uint32_t i = 0; i < s->queue.count; i++) {
    ws_bundle_t *bundle = s->queue.at[i];
    taken_t taken = find_taken(s, bundle);
    uint32_t reg = choose_from_ends(
        &taken, s->limit - (bundle->spillable ? ws_least(held_back, s->limit) : 0));
    bundle->spilled = reg == WS_RZ;
    all &= !bundle->spilled;
    if (!bundle->spilled)
      take(s, bundle, reg);
    else if (!bundle->spillable)
      ws_fail(s->a->pass->arena->failure, function->place,
              "one instruction of %s needs more than %u registers; raise its register limit",
              function->name, s->limit);
  }
  return all;
}

bool ws_assign(ws_allocation_t *a, uint32_t held_back) {
  assigner_t s = {.a = a,
                  .readers = ws_find_readers(a->pass),
                  .limit = a->predicates ? WS_PT : a->pass->register_limit};
  s.queue.at = WS_PER_REG(a->pass, ws_bundle_t *);
  for (uint32_t reg = 0; reg < a->count; reg++) {
    ws_bundle_t *bundle = &a->bundles[reg];
    if (!bundle->parent && bundle->end && ws_role(a->pass, reg) < WS_ROLE_FIXED)
      s.queue.at[s.queue.count++] = bundle;
  }
  return assign_tightly(&s) || assign_by_priority(&s, held_back);
}
