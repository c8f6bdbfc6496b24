#include "tb/waves/rows.h"

#include <stdlib.h>
#include <string.h>

#include "cmodel/util/alloc.h"
#include "tb/waves/fst.h"

typedef struct {
  ws_rows_t *rows;
  const ws_config_t *config;
  const ws_probe_table_t *table;
  ws_probe_rows_t *of_probe;
  uint32_t probe;
} builder_t;

static const char *block_of(const ws_probe_info_t *info) {
  return *info->block ? info->block : WS_PORTS_BLOCK;
}

static int32_t enclosing_instruction(const builder_t *b) {
  int32_t probe = (int32_t)b->probe;
  while (probe != WS_NO_PROBE && b->of_probe[probe].instruction == WS_NO_ROW)
    probe = b->table->info[probe].parent;
  return probe == WS_NO_PROBE ? WS_NO_ROW : b->of_probe[probe].instruction;
}

// Returns the row of this name in the probe's block, which it adds if there is none. Frees the
// name.
static int32_t row_named(const builder_t *b, char *name, ws_row_e kind, uint32_t bits) {
  ws_rows_t *rows = b->rows;
  const ws_probe_info_t *info = &b->table->info[b->probe];
  char *path = ws_format("%s.%s", block_of(info), name);
  free(name);
  uint32_t found = rows->count;
  while (found > 0 && strcmp(rows->list[found - 1].path, path) != 0) found--;
  if (found > 0) {
    free(path);
    return (int32_t)found - 1;
  }
  WS_APPEND(rows->list, rows->count,
            (ws_row_t){kind, path, block_of(info), path + strlen(block_of(info)) + 1, bits,
                       ws_labels_of(path), info, enclosing_instruction(b), 0});
  return (int32_t)rows->count - 1;
}

// They are named after the link: decoded_q.valid gives decoded_q.instruction.
static int32_t add_instruction(const builder_t *b, const char *signal) {
  const char *dot = strrchr(signal, '.');
  int link = dot ? (int)(dot + 1 - signal) : 0;
  int32_t row =
      row_named(b, ws_format("%.*sinstruction", link, signal), WS_ROW_INSTRUCTION, WS_FST_TEXT);
  row_named(b, ws_format("%.*ssource_line", link, signal), WS_ROW_SOURCE, WS_FST_TEXT);
  return row;
}

static int32_t add_lanes(const builder_t *b, const char *signal) {
  int32_t row = row_named(b, ws_format("%s.lanes", signal), WS_ROW_LANES, WS_FST_TEXT);
  for (uint32_t lane = 0; lane < b->config->lanes; lane++)
    row_named(b, ws_format("%s.lane[%u]", signal, lane), WS_ROW_LANE, 32);
  return row;
}

static int32_t add_stalls(const builder_t *b) {
  int32_t row = WS_NO_ROW;
  for (uint32_t warp = 0; warp < b->config->warps; warp++)
    row = row_named(b, ws_format("warp[%u].stall", warp), WS_ROW_STALL, WS_FST_TEXT);
  return row + 1 - (int32_t)b->config->warps;
}

static int32_t add_value(const builder_t *b, const ws_probe_t *probe, const ws_probe_info_t *info) {
  if (probe->kind == WS_PROBE_LANES) return add_lanes(b, info->signal);
  uint32_t bits = info->is_flag ? 1 : 8u * probe->size;
  int32_t index = row_named(b, ws_format("%s", info->signal), WS_ROW_BITS, bits);
  ws_row_t *row = &b->rows->list[index];
  if (row->labels) row->kind = WS_ROW_LABEL, row->bits = WS_FST_TEXT;
  return index;
}

// The nearest before this probe, under the same condition.
static int32_t find_unit(const builder_t *b) {
  int32_t parent = b->table->info[b->probe].parent;
  for (int32_t i = (int32_t)b->probe; parent != WS_NO_PROBE && i > parent; i--)
    if (ws_signal_has_field(b->table->info[i].signal, ".unit")) return i;
  return WS_NO_PROBE;
}

static void add_probe(const builder_t *b) {
  static const char stalled[] = "events_o.stalled[";
  const ws_probe_info_t *info = &b->table->info[b->probe];
  ws_probe_rows_t *gives = &b->of_probe[b->probe];
  gives->ticket = ws_probe_ticket(b->table, b->probe);
  if (info->about_pc != WS_NO_PROBE || gives->ticket != WS_NO_PROBE)
    gives->instruction = add_instruction(b, info->signal);
  if (strncmp(info->signal, stalled, strlen(stalled)) == 0) {
    gives->stall = (int32_t)strtol(info->signal + strlen(stalled), NULL, 10);
    gives->warp_rows = add_stalls(b);
  }
  gives->value = add_value(b, &b->table->probes[b->probe], info);
  gives->unit = find_unit(b);
}

static void add_table(builder_t b, ws_table_e which, ws_blocks_t *blocks) {
  b.table = &b.rows->probes->table[which];
  b.of_probe = b.rows->of_probe[which] = ws_alloc(b.table->count, sizeof *b.of_probe);
  for (uint32_t i = 0; i < b.table->count; i++)
    b.of_probe[i] =
        (ws_probe_rows_t){WS_NO_ROW, WS_NO_ROW, -1, WS_NO_PROBE, WS_NO_ROW, WS_NO_PROBE};
  while (b.probe < b.table->count) {
    const ws_probe_t *probe = &b.table->probes[b.probe];
    bool watched_only = probe->kind == WS_PROBE_ON_HANG;
    if (!watched_only && ws_blocks_has(blocks, ws_text(block_of(&b.table->info[b.probe]))))
      add_probe(&b);
    b.probe = watched_only ? probe->end : b.probe + 1;
  }
}

static int by_path(const void *a, const void *b, void *list) {
  const ws_row_t *rows = list;
  return strcmp(rows[*(const uint32_t *)a].path, rows[*(const uint32_t *)b].path);
}

void ws_rows_init(ws_rows_t *rows, const ws_probes_t *probes, const ws_config_t *config,
                  ws_blocks_t *blocks) {
  *rows = (ws_rows_t){.probes = probes};
  builder_t builder = {.rows = rows, .config = config};
  add_table(builder, WS_TABLE_INSIDE, blocks);
  add_table(builder, WS_TABLE_OUTPUTS, blocks);
  add_table(builder, WS_TABLE_INPUTS, blocks);
  rows->by_rank = ws_alloc(rows->count, sizeof *rows->by_rank);
  for (uint32_t i = 0; i < rows->count; i++) rows->by_rank[i] = i;
  qsort_r(rows->by_rank, rows->count, sizeof *rows->by_rank, by_path, rows->list);
  for (uint32_t rank = 0; rank < rows->count; rank++) rows->list[rows->by_rank[rank]].rank = rank;
}

void ws_rows_free(ws_rows_t *rows) {
  for (uint32_t i = 0; i < rows->count; i++) free(rows->list[i].path);
  for (int table = 0; table < WS_TABLES; table++) free(rows->of_probe[table]);
  free(rows->list);
  free(rows->by_rank);
}
