// The library's probes: samples of the C model, found by name.
#include <stdlib.h>
#include <string.h>

#include "cmodel/util/alloc.h"
#include "cmodel/util/text.h"
#include "sim/library/library.h"
#include "tb/engines/twins.h"
#include "tb/probes/sample.h"

static void take_sample(void *self, const ws_twins_t *sm) {
  ws_watch_t *watch = self;
  if (sm->kind != WS_CYCLE_COUNTED) return;
  const void *states[WS_TABLES] = {&sm->ports->in, &sm->model->out, sm->model};
  for (int table = 0; table < WS_TABLES; table++)
    ws_sample_pack(&watch->tables.table[table], states[table], watch->samples[table]);
  watch->sampled = true;
}

static int find(const ws_watch_t *watch, const char *name) {
  for (size_t i = 0; i < watch->count; i++)
    if (strcmp(watch->named[i].name, name) == 0) return (int)i;
  return -1;
}

// A table may name a signal several times: as a mask, or under another condition.
static void name_probes(ws_watch_t *watch, ws_table_e which) {
  const ws_probe_table_t *table = &watch->tables.table[which];
  for (uint32_t i = 0; i < table->count;) {
    if (table->probes[i].kind == WS_PROBE_ON_HANG) {
      i = table->probes[i].end;
      continue;
    }
    const ws_probe_info_t *info = &table->info[i];
    char *name = ws_format("%s%s%s", info->block, *info->block ? "." : "", info->signal);
    if (find(watch, name) < 0)
      WS_APPEND(watch->named, watch->count, (struct ws_named_probe){name, which, (int32_t)i});
    else
      free(name);
    i++;
  }
}

ws_observer_t ws_watch_open(ws_watch_t *watch, const ws_config_t *config) {
  ws_probes_init(&watch->tables, config);
  for (ws_table_e table = 0; table < WS_TABLES; table++) {
    watch->samples[table] = ws_alloc(watch->tables.table[table].words, sizeof(uint32_t));
    name_probes(watch, table);
  }
  return (ws_observer_t){.self = watch, .every_cycle = true, .cycle = take_sample};
}

void ws_watch_close(ws_watch_t *watch) {
  for (size_t i = 0; i < watch->count; i++) free(watch->named[i].name);
  free(watch->named);
  for (int table = 0; table < WS_TABLES; table++) free(watch->samples[table]);
  ws_probes_free(&watch->tables);
}

int warpstep_probe_count(const warpstep_sm_t *sm) { return (int)sm->watch.count; }

const char *warpstep_probe_name(const warpstep_sm_t *sm, int probe) {
  if (probe >= 0 && probe < warpstep_probe_count(sm)) return sm->watch.named[probe].name;
  ws_library_fail("there is no probe %d; they are numbered 0 to %d", probe,
                  warpstep_probe_count(sm) - 1);
  return NULL;
}

int warpstep_probe_find(const warpstep_sm_t *sm, const char *name) {
  int probe = find(&sm->watch, name);
  if (probe >= 0) return probe;
  ws_spelling_t spelling = {.word = ws_text(name)};
  for (size_t i = 0; i < sm->watch.count; i++)
    ws_spelling_offer(&spelling, sm->watch.named[i].name);
  if (spelling.best)
    ws_library_fail("no probe is named %s; did you mean %s?", name, spelling.best);
  else
    ws_library_fail("no probe is named %s; warpstep_probe_name lists them", name);
  return probe;
}

bool warpstep_probe_valid(const warpstep_sm_t *sm, int probe) {
  if (!warpstep_probe_name(sm, probe) || !sm->watch.sampled) return false;
  const struct ws_named_probe *named = &sm->watch.named[probe];
  const ws_probe_table_t *table = &sm->watch.tables.table[named->table];
  for (int32_t i = named->index; (i = table->info[i].parent) != WS_NO_PROBE;)
    if (!ws_sample_holds(&table->probes[i], sm->watch.samples[named->table])) return false;
  return true;
}

uint64_t warpstep_probe_value(const warpstep_sm_t *sm, int probe, uint32_t part) {
  if (!warpstep_probe_valid(sm, probe)) return 0;
  const struct ws_named_probe *named = &sm->watch.named[probe];
  const ws_probe_t *signal = &sm->watch.tables.table[named->table].probes[named->index];
  if (part < ws_probe_parts(signal))
    return ws_sample_value(signal, sm->watch.samples[named->table], part);
  ws_library_fail("%s has no part %u", named->name, part);
  return 0;
}
