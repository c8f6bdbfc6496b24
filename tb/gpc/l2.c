#include "tb/gpc/l2.h"

#include <string.h>

// The widths of a line's fields.
enum { ALL_SECTORS = (1 << WS_L2_SECTORS) - 1 };
#define ANY_NUMBER (UINT64_MAX >> 8)

void ws_l2_init(ws_l2_t *l2, const ws_config_t *c, ws_backing_t *backing, uint64_t *counters) {
  uint32_t slices = ws_slice_count(c);
  *l2 = (ws_l2_t){.config = c,
                  .backing = backing,
                  .counters = counters,
                  .sets = c->l2_kib * (1024 / WS_L2_LINE_BYTES) / slices / c->l2_ways,
                  .slices = ws_alloc(slices, sizeof *l2->slices),
                  .channels = ws_alloc(c->dram_channels, sizeof *l2->channels)};
  for (uint32_t i = 0; i < slices; i++)
    l2->slices[i].lines = ws_alloc((size_t)l2->sets * c->l2_ways, sizeof(ws_l2_line_t));
  for (uint32_t i = 0; i < c->dram_channels; i++) ws_dram_init(&l2->channels[i], c, counters);
}

void ws_l2_free(ws_l2_t *l2) {
  for (uint32_t i = 0; i < ws_slice_count(l2->config); i++) free(l2->slices[i].lines);
  for (uint32_t i = 0; i < l2->config->dram_channels; i++) ws_dram_free(&l2->channels[i]);
  free(l2->slices);
  free(l2->channels);
}

// ---- Tags ----

static bool is_empty(const ws_l2_t *l2, const ws_l2_line_t *line) {
  return line->used <= l2->emptied && !line->fetching;
}

static bool holds(const ws_l2_t *l2, const ws_l2_line_t *line, uint64_t number) {
  return line->number == number && !is_empty(l2, line);
}

// The way that holds this line, or else the one to evict. NULL if every way is being fetched. Ways
// come into use in order, so the search ends at one that never has.
static ws_l2_line_t *find_way(const ws_l2_t *l2, uint32_t slice, uint64_t number) {
  ws_l2_line_t *set = &l2->slices[slice].lines[ws_deal(l2->config, number, l2->sets)];
  ws_l2_line_t *oldest = NULL;
  for (size_t way = 0; way < l2->config->l2_ways; way++) {
    ws_l2_line_t *line = &set[way * l2->sets];
    if (!line->used || holds(l2, line, number)) return line;
    if (!line->fetching && (!oldest || line->used < oldest->used)) oldest = line;
  }
  return oldest;
}

static void use(ws_l2_t *l2, ws_l2_line_t *line, uint64_t number) {
  if (!holds(l2, line, number)) *line = (ws_l2_line_t){.number = number & ANY_NUMBER};
  line->used = ++l2->stamp;
}

void ws_l2_install(ws_l2_t *l2, uint64_t address, uint64_t size) {
  const ws_config_t *c = l2->config;
  uint64_t end = address + size, lasting = 2 * UINT64_C(1024) * c->l2_kib;
  if (size > lasting) address = end - lasting; // what comes before would be evicted again
  for (address -= address % WS_L2_LINE_BYTES; address < end; address += WS_L2_LINE_BYTES) {
    ws_l2_line_t *line = find_way(l2, ws_slice_of(c, address), ws_line_of(c, address));
    if (!line) continue;
    use(l2, line, ws_line_of(c, address));
    memset(line->known, UINT8_MAX, sizeof line->known);
    line->dirty = 0;
  }
}

void ws_l2_empty(ws_l2_t *l2) { l2->emptied = l2->stamp; }

// ---- Requests ----

static uint32_t sector_of(const ws_transaction_t *t) {
  return t->request.address / WS_SECTOR_BYTES % WS_L2_SECTORS;
}

static void ask_dram(ws_l2_t *l2, uint32_t slice, ws_l2_line_t *line, uint32_t sectors, bool read) {
  uint32_t channel = ws_channel_of(l2->config, slice);
  ws_dram_add(&l2->channels[channel], ws_dram_row_of(l2->config, slice, line->number), sectors,
              read ? line : NULL);
  ws_set_add(&l2->busy_channels, channel);
  l2->channels_due = 0;
}

// What a miss fetches: its aligned group of sectors, less those that are there or on their way.
static uint32_t sectors_to_fetch(const ws_l2_t *l2, const ws_l2_line_t *line, uint32_t sector) {
  uint32_t count = l2->config->l2_fetch_sectors, first = sector & ~(count - 1), wanted = 0;
  for (uint32_t s = first; s < first + count; s++)
    if (line->known[s] != UINT32_MAX) wanted |= ws_bit(s);
  return wanted & ~(uint32_t)line->fetching;
}

static void count_request(ws_l2_t *l2, const ws_transaction_t *t) {
  mem_op_e op = t->request.op;
  l2->counters[op == MEM_READ    ? WS_DEVICE_COUNTER_L2_READS
               : op == MEM_WRITE ? WS_DEVICE_COUNTER_L2_WRITES
                                 : WS_DEVICE_COUNTER_L2_ATOMICS]++;
  l2->counters[WS_DEVICE_COUNTER_L2_MISSES] += t->awaited != NULL;
}

// The way for a request, once DRAM has room for what it may cause: a write-back and a fetch.
static ws_l2_line_t *claim_way(ws_l2_t *l2, const ws_transaction_t *t) {
  ws_l2_line_t *line = find_way(l2, t->slice, t->line);
  if (!line) return NULL;
  bool present = holds(l2, line, t->line);
  bool covered =
      present && (line->known[sector_of(t)] == UINT32_MAX || ws_has(line->fetching, sector_of(t)));
  if (!covered && ws_dram_room(&l2->channels[ws_channel_of(l2->config, t->slice)]) < 2) return NULL;
  if (!present && !is_empty(l2, line) && line->dirty)
    ask_dram(l2, t->slice, line, line->dirty, false);
  use(l2, line, t->line);
  return line;
}

static ws_list_t *wait_list_of(ws_l2_t *l2, const ws_l2_line_t *line) {
  return &l2->waiting[(uintptr_t)line / sizeof *line % WS_L2_WAIT_LISTS];
}

static void serve(ws_l2_t *l2, ws_transaction_t *t, ws_l2_line_t *line) {
  const mem_req_t *request = &t->request;
  uint32_t sector = sector_of(t);
  if (request->op != MEM_READ) line->dirty |= ws_bit(sector) & ALL_SECTORS;
  if (request->op == MEM_WRITE)
    line->known[sector] |= request->mask << request->address % WS_SECTOR_BYTES;
  t->awaited = request->op != MEM_WRITE && line->known[sector] != UINT32_MAX ? line : NULL;
  if (t->awaited && !ws_has(line->fetching, sector)) {
    uint32_t sectors = sectors_to_fetch(l2, line, sector);
    ask_dram(l2, t->slice, line, sectors, true);
    line->fetching |= sectors & ALL_SECTORS;
  }
  count_request(l2, t);
  ws_backing_perform(l2->backing, t);
  ws_list_add(t->awaited ? wait_list_of(l2, line) : &l2->answered, t);
}

static void fill(ws_l2_t *l2, ws_l2_line_t *line, uint32_t sectors) {
  line->fetching &= ~sectors & ALL_SECTORS;
  for (uint32_t left = sectors; left; left &= left - 1) line->known[ws_lowest(left)] = UINT32_MAX;
  ws_list_t *list = wait_list_of(l2, line), waiting = *list;
  *list = (ws_list_t){0};
  for (ws_transaction_t *t; (t = ws_list_take(&waiting));)
    ws_list_add(t->awaited == line && ws_has(sectors, sector_of(t)) ? &l2->answered : list, t);
}

void ws_l2_add(ws_l2_t *l2, ws_transaction_t *t) {
  ws_list_add(&l2->slices[t->slice].arrived, t);
  l2->slices[t->slice].count++;
  ws_set_add(&l2->busy_slices, t->slice);
}

void ws_l2_tick(ws_l2_t *l2, uint64_t now) {
  WS_EACH (i, &l2->busy_slices) {
    ws_l2_slice_t *slice = &l2->slices[i];
    ws_l2_line_t *line = claim_way(l2, slice->arrived.first);
    if (!line) continue;
    serve(l2, ws_list_take(&slice->arrived), line);
    if (--slice->count == 0) ws_set_remove(&l2->busy_slices, i);
  }
  if (l2->channels_due > now) return;
  l2->channels_due = WS_NEVER;
  WS_EACH (i, &l2->busy_channels) {
    ws_dram_t *channel = &l2->channels[i];
    ws_dram_access_t read;
    if (ws_dram_due(channel) <= now && ws_dram_tick(channel, now, &read))
      fill(l2, read.reader, read.sectors);
    if (ws_dram_is_idle(channel)) ws_set_remove(&l2->busy_channels, i);
    l2->channels_due = ws_earlier(l2->channels_due, ws_dram_due(channel));
  }
}
