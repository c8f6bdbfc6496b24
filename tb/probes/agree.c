// Runs probes.def and ports.def, whose macros here compare. They meet the signals in the order of
// the tables, so they only have to count words.
#include "tb/probes/agree.h"

#include <stdlib.h>
#include <string.h>

#include "cmodel/util/alloc.h"
#include "tb/probes/fields.h"
#include "tb/probes/sample.h"

// ON_HANG has no word, and stands at that of the first probe inside it. Going backwards lets it
// win.
static uint32_t *find_ends(const ws_probe_table_t *table) {
  uint32_t *after = ws_alloc(table->words, sizeof *after);
  for (uint32_t i = table->count; i-- > 0;) {
    const ws_probe_t *probe = &table->probes[i];
    after[probe->word] = probe->end < table->count ? table->probes[probe->end].word : table->words;
  }
  return after;
}

ws_comparer_t ws_comparer_make(const ws_probes_t *probes, const ws_config_t *config) {
  ws_comparer_t comparer = {.config = config};
  for (int t = 0; t < WS_TABLES; t++) comparer.after[t] = find_ends(&probes->table[t]);
  return comparer;
}

void ws_comparer_free(ws_comparer_t *comparer) {
  for (int t = 0; t < WS_TABLES; t++) free(comparer->after[t]);
}

// ---- A walk along a sample. Inlined, each step is a few instructions. ----

typedef struct {
  const uint32_t *sample, *after;
  size_t at;
  uint64_t differences;
} walk_t;

#define INLINED static inline __attribute__((always_inline))

INLINED const uint32_t *next_words(walk_t *walk, size_t size) {
  const uint32_t *words = &walk->sample[walk->at];
  walk->at += (size + 3) / 4;
  return words;
}

// Returns the member's value, if it has one of up to 64 bits.
INLINED uint64_t compare(walk_t *walk, const void *member, size_t size, uint64_t mask) {
  const uint32_t *words = next_words(walk, size);
  uint64_t value = 0;
  if (size > sizeof value) {
    walk->differences |= memcmp(words, member, size) != 0;
    return 0;
  }
  memcpy(&value, member, size);
  walk->differences |= (value ^ (size > 4 ? words[0] | (uint64_t)words[1] << 32 : words[0])) & mask;
  return value;
}

INLINED void compare_parts(walk_t *walk, const void *member, size_t size, size_t part,
                           uint64_t mask) {
  const uint32_t *words = next_words(walk, size);
  if (mask) walk->differences |= ws_differing_parts(words, member, size, part) & mask;
}

INLINED bool enter(walk_t *walk, size_t condition, bool holds) {
  if (!holds) walk->at = walk->after[condition];
  return holds;
}

// ---- The macros of probes.def ----

#pragma GCC diagnostic ignored "-Wshadow"

#define LET(type, name, value)                                                                     \
  for (bool once = true; once; once = false)                                                       \
    for (type name = (value); once; once = false)
#define INSTANCE(pointer) LET(__attribute__((unused)) __typeof__(pointer), here, pointer)
#define BLOCK(path, stem) INSTANCE(&root->path)
#define SM INSTANCE(root)
#define INPUTS                                                                                     \
  if (false) INSTANCE((const ws_sm_in_t *)NULL)
#define OUTPUTS INSTANCE(&root->out)
#define EACH(i, count) for (uint32_t i = 0; i < (count); i++)

#define MASKED(signal, mask) compare(walk, &here->signal, sizeof here->signal, mask)
#define PROBE(signal) MASKED(signal, UINT64_MAX)
#define BITS(signal, mask) MASKED(signal, PROBE(mask))
#define BYTES(signal, mask) compare_parts(walk, &here->signal, sizeof here->signal, 1, PROBE(mask))
#define LANES(signal, mask) compare_parts(walk, &here->signal, (size_t)4 * c->lanes, 4, PROBE(mask))

#define CONDITION(holds) LET(size_t, condition, walk->at) if (enter(walk, condition, holds))
#define WHEN(signal) CONDITION(PROBE(signal) != 0)
#define WHEN_IS(signal, n) CONDITION(PROBE(signal) == (n))
#define UNLESS(signal) WHEN_IS(signal, 0)
#define WHEN_BIT(signal, i) CONDITION(PROBE(signal) >> (i)&1)
#define ON_HANG CONDITION(false)

#define ABOUT(warp, pc) (PROBE(warp), PROBE(pc))
#define ABOUT_PC(pc) PROBE(pc)
#define WAITS(warp, pc, reason) PROBE(pc)
#define WAITS_BEFORE WAITS

bool ws_samples_agree(const ws_comparer_t *comparer, uint32_t *const samples[WS_TABLES],
                      const ws_sm_t *root) {
  const ws_config_t *c = comparer->config;
  walk_t *walk = &(walk_t){samples[WS_TABLE_INSIDE], comparer->after[WS_TABLE_INSIDE], 0, 0};
#include "tb/probes/probes.def"
  *walk =
      (walk_t){samples[WS_TABLE_OUTPUTS], comparer->after[WS_TABLE_OUTPUTS], 0, walk->differences};
#include "tb/probes/ports.def"
  return !walk->differences;
}
