// One DRAM channel: a queue of accesses, banks that each keep one row open, and a data bus. It is
// timing alone. The oldest access to an open row goes first, and a bank changes its row only when
// no access wants the open one. A channel that falls idle closes its rows.
#ifndef WS_TB_DRAM_H
#define WS_TB_DRAM_H

#include "tb/device.h"
#include "tb/gpc/queue.h"

// Some sectors of one line.
typedef struct {
  uint64_t row;
  void *reader; // what the data is for; NULL for a write
  uint8_t sectors, bank;
} ws_dram_access_t;

typedef struct {
  uint64_t row;   // the open one, or the one that is opening
  uint64_t ready; // when it is open
} ws_dram_bank_t;

typedef struct {
  const ws_config_t *config;
  uint64_t *counters;
  ws_dram_access_t *waiting; // oldest first
  uint32_t count;
  uint64_t waiting_due; // until then none of them can move
  ws_dram_bank_t banks[WS_MAX(dram_banks)];
  uint64_t bus_free; // in cycles times dram_bandwidth, so that any rate is exact
  ws_queue_t reads;  // on their way back
} ws_dram_t;

void ws_dram_init(ws_dram_t *dram, const ws_config_t *config, uint64_t *counters);
void ws_dram_free(ws_dram_t *dram);

static inline uint32_t ws_dram_room(const ws_dram_t *dram) {
  return dram->config->dram_queue - dram->count;
}
static inline bool ws_dram_is_idle(const ws_dram_t *dram) {
  return !dram->count && !ws_queue_count(&dram->reads);
}
static inline uint64_t ws_dram_due(const ws_dram_t *dram) {
  return ws_earlier(dram->count ? dram->waiting_due : WS_NEVER, ws_queue_due(&dram->reads));
}

void ws_dram_add(ws_dram_t *dram, uint64_t row, uint32_t sectors, void *reader);
// Returns whether a read has come back, and gives it.
bool ws_dram_tick(ws_dram_t *dram, uint64_t now, ws_dram_access_t *read);

#endif
