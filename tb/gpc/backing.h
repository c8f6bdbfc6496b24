// The one copy of the device's data. The caches outside the SMs keep tags alone, and perform each
// request here in the cycle that they take it.
#ifndef WS_TB_BACKING_H
#define WS_TB_BACKING_H

#include "tb/failure.h"
#include "tb/gpc/transaction.h"

typedef struct {
  ws_store_t *memory;
  uint32_t port_bytes;
  ws_fault_site_t fault; // the first access outside any allocation
  ws_journal_t *journal; // is told of each write, if not NULL
  uint64_t cycle;        // for that; as the session counts
} ws_backing_t;

// The bytes that a request names, which are also those of its answer.
static inline uint32_t ws_request_bytes(const ws_backing_t *backing, const mem_req_t *request) {
  return request->op == MEM_READ ? WS_SECTOR_BYTES : backing->port_bytes;
}

// Leaves the answer in the request's data.
void ws_backing_perform(ws_backing_t *backing, ws_transaction_t *t);

#endif
