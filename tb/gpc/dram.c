#include "tb/gpc/dram.h"

#include <string.h>

#include "cmodel/pkg/ws_pkg.h"
#include "tb/gpc/address_map.h"

#define NO_ROW UINT64_MAX

void ws_dram_init(ws_dram_t *dram, const ws_config_t *c, uint64_t *counters) {
  uint32_t slots = 1; // at most one read starts in a cycle
  while (slots <= c->dram_latency) slots *= 2;
  *dram = (ws_dram_t){.config = c,
                      .counters = counters,
                      .waiting = ws_alloc(c->dram_queue, sizeof *dram->waiting),
                      .reads = ws_queue_make(slots, sizeof(ws_dram_access_t), c->dram_latency)};
}

void ws_dram_free(ws_dram_t *dram) {
  free(dram->waiting);
  ws_queue_free(&dram->reads);
}

void ws_dram_add(ws_dram_t *dram, uint64_t row, uint32_t sectors, void *reader) {
  const ws_config_t *c = dram->config;
  for (uint32_t i = 0; ws_dram_is_idle(dram) && i < c->dram_banks; i++) dram->banks[i].row = NO_ROW;
  uint32_t bank = ws_deal(c, row, c->dram_banks);
  dram->waiting[dram->count++] = (ws_dram_access_t){row, reader, (uint8_t)sectors, (uint8_t)bank};
  dram->waiting_due = 0;
}

static void transfer(ws_dram_t *dram, ws_dram_access_t *access, uint64_t now) {
  const ws_config_t *c = dram->config;
  uint64_t bytes = (uint64_t)ws_count_ones(access->sectors) * WS_SECTOR_BYTES;
  if (dram->bus_free < now * c->dram_bandwidth) dram->bus_free = now * c->dram_bandwidth;
  dram->bus_free += bytes * c->dram_channels;
  dram->counters[access->reader ? WS_DEVICE_COUNTER_DRAM_READ_BYTES
                                : WS_DEVICE_COUNTER_DRAM_WRITE_BYTES] += bytes;
  if (access->reader) *(ws_dram_access_t *)ws_queue_send(&dram->reads, now) = *access;
  dram->count--;
  memmove(access, access + 1, (size_t)(dram->waiting + dram->count - access) * sizeof *access);
}

// Returns whether any access needed one.
static bool open_row(ws_dram_t *dram, uint64_t wanted_open, uint64_t now) {
  for (uint32_t i = 0; i < dram->count; i++) {
    const ws_dram_access_t *access = &dram->waiting[i];
    if (wanted_open >> access->bank & 1) continue;
    dram->banks[access->bank] = (ws_dram_bank_t){access->row, now + dram->config->dram_row_cycles};
    dram->counters[WS_DEVICE_COUNTER_DRAM_ROW_OPENS]++;
    return true;
  }
  return false;
}

// In a cycle one bank may start to change its row, and one access may take the bus.
static void schedule(ws_dram_t *dram, uint64_t now) {
  uint64_t wanted_open = 0; // a bit for each bank
  uint64_t first_ready = WS_NEVER;
  ws_dram_access_t *oldest = NULL;
  for (uint32_t i = dram->count; i-- > 0;) {
    ws_dram_access_t *access = &dram->waiting[i];
    const ws_dram_bank_t *bank = &dram->banks[access->bank];
    if (bank->row != access->row) continue;
    wanted_open |= UINT64_C(1) << access->bank;
    first_ready = ws_earlier(first_ready, bank->ready);
    if (bank->ready <= now) oldest = access;
  }
  bool opened = open_row(dram, wanted_open, now);
  uint64_t bus_due = dram->bus_free / dram->config->dram_bandwidth;
  if (oldest && bus_due <= now)
    transfer(dram, oldest, now);
  else if (!opened)
    dram->waiting_due = ws_later(first_ready, bus_due);
}

// All channels stop together. An SM retires its misses in order, so if they took turns, it would
// always be waiting for one of them.
static bool is_refreshing(const ws_dram_t *dram, uint64_t now) {
  const ws_config_t *c = dram->config;
  return c->dram_refresh && now % c->dram_refresh_period < c->dram_refresh;
}

bool ws_dram_tick(ws_dram_t *dram, uint64_t now, ws_dram_access_t *read) {
  if (dram->count && dram->waiting_due <= now && !is_refreshing(dram, now)) schedule(dram, now);
  const ws_dram_access_t *first = ws_queue_front(&dram->reads, now);
  if (!first) return false;
  *read = *first;
  ws_queue_take(&dram->reads, now);
  return true;
}
