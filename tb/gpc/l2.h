// L2: slices of tags, with the DRAM channels behind them. A slice performs one request a cycle, in
// the order of arrival, so it is where accesses to one address take their turns. A read or an
// atomic whose sector is absent is performed all the same, but its answer waits for DRAM. Writes
// allocate without fetching, and go to DRAM when their line is evicted.
#ifndef WS_TB_L2_H
#define WS_TB_L2_H

#include "tb/gpc/address_map.h"
#include "tb/gpc/backing.h"
#include "tb/gpc/dram.h"

enum { WS_L2_SECTORS = WS_L2_LINE_BYTES / WS_SECTOR_BYTES };
enum { WS_L2_WAIT_LISTS = 1021 }; // a prime, so that lines spread evenly over them

// It is packed into 32 bytes, because an H100's L2 has 400,000.
typedef struct ws_l2_line {
  uint64_t number : 56;             // within the slice
  uint64_t dirty : 4, fetching : 4; // a bit for each sector
  uint64_t used;                    // a stamp, for evicting the least recently used
  uint32_t known[WS_L2_SECTORS];    // a bit for each byte that was fetched or written
} ws_l2_line_t;

typedef struct {
  ws_list_t arrived;
  uint32_t count;
  ws_l2_line_t *lines; // by way, then by set: the ways that are never used cost no memory
} ws_l2_slice_t;

typedef struct {
  const ws_config_t *config;
  ws_backing_t *backing;
  uint64_t *counters;
  uint32_t sets;
  uint64_t stamp, emptied; // a line that has not been used since `emptied` is empty
  ws_l2_slice_t *slices;
  ws_dram_t *channels;
  ws_set_t busy_slices, busy_channels;
  uint64_t channels_due;
  ws_list_t waiting[WS_L2_WAIT_LISTS]; // for sectors that are being fetched; lines share the lists
  ws_list_t answered;                  // for the crossbar to take
} ws_l2_t;

void ws_l2_init(ws_l2_t *l2, const ws_config_t *config, ws_backing_t *backing, uint64_t *counters);
void ws_l2_free(ws_l2_t *l2);

static inline bool ws_l2_has_room(const ws_l2_t *l2, uint32_t slice) {
  return l2->slices[slice].count < l2->config->l2_queue;
}
static inline uint64_t ws_l2_due(const ws_l2_t *l2) {
  return ws_set_is_empty(&l2->busy_slices) ? l2->channels_due : 0;
}
void ws_l2_add(ws_l2_t *l2, ws_transaction_t *t);
void ws_l2_tick(ws_l2_t *l2, uint64_t now);

// These take no time. The first leaves a range's lines present and clean.
void ws_l2_install(ws_l2_t *l2, uint64_t address, uint64_t size);
void ws_l2_empty(ws_l2_t *l2);

#endif
