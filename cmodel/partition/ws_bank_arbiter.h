// Bank arbiter: gives each bank's read port to the oldest collector entry that wants it.
#ifndef WS_BANK_ARBITER_H
#define WS_BANK_ARBITER_H

#include "cmodel/pkg/ws_partition_pkg.h"

// A mask of reads has bit WS_ENTRY_READS * entry + slot for each.
typedef uint64_t read_mask_t;
enum { WS_ENTRY_READS = 8 };

// The reads that the collector waits for, and the bank of each.
typedef struct {
  read_mask_t reads, in_bank[WS_MAX(banks)];
} wanted_t;

typedef struct {
  grant_t grant_o[WS_MAX(banks)];
  read_mask_t granted;
  bool conflict_o;
} ws_bank_arbiter_t;

void ws_bank_arbiter_eval(ws_bank_arbiter_t *m, const ws_config_t *c, const reads_t *reads_i,
                          const wanted_t *wanted_i, collector_entry_t oldest_i);

#endif
