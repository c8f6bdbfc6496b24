// The kinds of statement. Each kernel leaves some out and favours one, because a pipeline fills up
// only under much of the same.
#include "cmodel/util/alloc.h"
#include "tb/random/generator.h"

static const kind_t kinds[] = {
    {ws_random_integer, 200, false},     {ws_random_fp32, 120, false},
    {ws_random_half, 40, false},         {ws_random_fp64, 40, false},
    {ws_random_sfu, 50, false},          {ws_random_across, 30, false},
    {ws_random_tensor, 12, false},       {ws_random_fresh_value, 50, false},
    {ws_random_divergence, 40, false},   {ws_random_groups, 4, true},
    {ws_random_global, 20, false},       {ws_random_shared, 24, false},
    {ws_random_local, 12, false},        {ws_random_generic, 5, false},
    {ws_random_gather, 16, false},       {ws_random_constant, 4, false},
    {ws_random_atomic, 5, false},        {ws_random_total, 2, false},
    {ws_random_fence, 2, false},         {ws_random_copies, 2, false},
    {ws_random_bulk_copies, 1, false},   {ws_random_bulk_store, 1, true},
    {ws_random_mbarrier, 2, true},       {ws_random_exchange, 8, true},
    {ws_random_named_barriers, 4, true}, {ws_random_cluster_visit, 4, true},
    {ws_random_lock, 1, true},
};

enum { KINDS = WS_COUNT_OF(kinds), FAVOUR = 12 };
_Static_assert(WS_COUNT_OF(kinds) <= MOST_KINDS, "the generator holds a weight for each");

// The first kind is never left out, so there is always one that emits something.
void ws_random_mix(generator_t *g) {
  for (uint32_t k = 0; k < KINDS; k++) g->weights[k] = k && one_in(g, 3) ? 0 : kinds[k].weight;
  uint32_t favourite = below(g, KINDS);
  g->weights[favourite] = FAVOUR * kinds[favourite].weight;
}

static const kind_t *draw_kind(generator_t *g) {
  uint32_t total = 0, k = 0;
  for (uint32_t i = 0; i < KINDS; i++) total += g->weights[i];
  for (uint32_t point = below(g, total); point >= g->weights[k]; k++) point -= g->weights[k];
  return &kinds[k];
}

void ws_random_statement(generator_t *g) {
  const kind_t *kind = draw_kind(g);
  while (kind->whole_block && g->depth) kind = draw_kind(g);
  uint32_t statement = ws_statement_begin(g);
  kind->emit(g);
  ws_statement_end(g, statement);
}
