// Lockstep's compiled comparison against the tables, for every word that it could be shown.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>

#include <cmocka.h>

#include "cmodel/util/alloc.h"
#include "tb/gpc/chance.h"
#include "tb/probes/agree.h"
#include "tb/probes/sample.h"

enum { STATES = 12 };

typedef struct {
  ws_probes_t probes;
  ws_comparer_t comparer;
  ws_sm_t *model;
  uint32_t *samples[WS_TABLES];
  uint32_t seen, unseen; // changes
} bench_t;

static void *state_of(const bench_t *b, ws_table_e table) {
  return table == WS_TABLE_OUTPUTS ? (void *)&b->model->out : b->model;
}

// Gives each signal's first byte a value that most conditions accept, and some do not.
static void invent_state(bench_t *b, ws_table_e which, uint64_t seed) {
  const ws_probe_table_t *table = &b->probes.table[which];
  for (uint32_t i = 0; i < table->count; i++) {
    const ws_probe_t *probe = &table->probes[i];
    bool holds = ws_scramble(seed << 32 | i) >> 61;
    uint8_t wanted = probe->kind == WS_PROBE_WHEN_IS ? (uint8_t)probe->constant : 1;
    if (probe->size) ((uint8_t *)state_of(b, which))[probe->offset] = holds ? wanted : !wanted;
  }
}

static void change_each_word(bench_t *b, ws_table_e which, uint32_t bit) {
  const ws_probe_table_t *table = &b->probes.table[which];
  uint32_t *sample = b->samples[which];
  for (uint32_t word = 0; word < table->words; word++) {
    sample[word] ^= bit;
    bool same = ws_sample_compare(table, sample, state_of(b, which)).probe == WS_NO_PROBE;
    assert_int_equal(ws_samples_agree(&b->comparer, b->samples, b->model), same);
    ++*(same ? &b->unseen : &b->seen);
    sample[word] ^= bit;
  }
}

static void expect_the_same_verdicts(const ws_config_t *config) {
  static const ws_table_e compared[] = {WS_TABLE_INSIDE, WS_TABLE_OUTPUTS};
  bench_t b = {.model = ws_alloc_aligned(1, sizeof *b.model)};
  ws_probes_init(&b.probes, config);
  b.comparer = ws_comparer_make(&b.probes, config);
  for (int t = 0; t < WS_TABLES; t++) b.samples[t] = ws_alloc(b.probes.table[t].words, 4);

  for (uint32_t seed = 0; seed < STATES; seed++) {
    for (size_t i = 0; i < WS_COUNT_OF(compared); i++) {
      ws_table_e t = compared[i];
      invent_state(&b, t, seed);
      ws_sample_pack(&b.probes.table[t], state_of(&b, t), b.samples[t]);
    }
    assert_true(ws_samples_agree(&b.comparer, b.samples, b.model));
    for (size_t i = 0; i < WS_COUNT_OF(compared); i++)
      change_each_word(&b, compared[i], ws_bit(seed % 2 * (2 * seed + 7)));
  }
  assert_true(b.seen > 1000 && b.unseen > 1000);

  for (int t = 0; t < WS_TABLES; t++) free(b.samples[t]);
  ws_comparer_free(&b.comparer);
  ws_probes_free(&b.probes);
  free(b.model);
}

static void both_ways_see_the_same_changes(void **state) {
  (void)state;
  ws_config_t config = ws_config_default();
  expect_the_same_verdicts(&config);
  config.partitions = 1;
  config.lanes = 2;
  config.clusters = false;
  config.dual_issue = true;
  expect_the_same_verdicts(&config);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(both_ways_see_the_same_changes)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
