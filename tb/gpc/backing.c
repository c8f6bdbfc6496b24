#include "tb/gpc/backing.h"

#include <string.h>

#include "cmodel/arith/atomic.h"
#include "tb/debug/journal.h"

static void write_bytes(uint8_t *bytes, uint32_t size, const mem_req_t *request) {
  if (request->mask == ws_low_bits(size)) {
    memcpy(bytes, request->data, size);
    return;
  }
  for (uint32_t left = request->mask & ws_low_bits(size); left; left &= left - 1)
    bytes[ws_lowest(left)] = request->data[ws_lowest(left)];
}

static void apply_atomics(uint8_t *bytes, uint32_t size, const mem_req_t *request,
                          uint8_t *answer) {
  uint32_t element = request->wide ? 8 : 4;
  for (uint32_t at = 0; at < size; at += element) {
    if (!ws_has(request->mask, at)) continue;
    uint64_t old = 0, operand = 0;
    memcpy(&old, bytes + at, element);
    memcpy(&operand, request->data + at, element);
    uint64_t new = ws_atomic_apply(request->atomic, request->wide, old, operand, request->compare);
    memcpy(bytes + at, &new, element);
    memcpy(answer + at, &old, element);
  }
}

static void change(uint8_t *bytes, uint32_t size, const mem_req_t *request, uint8_t *answer) {
  if (request->op == MEM_WRITE)
    write_bytes(bytes, size, request);
  else
    apply_atomics(bytes, size, request, answer);
}

static void change_and_record(const ws_backing_t *backing, const ws_transaction_t *t,
                              uint8_t *bytes, uint8_t *answer) {
  uint32_t size = backing->port_bytes;
  ws_write_t write = {backing->cycle, t->request.address & ~(uint64_t)(size - 1), size, t->sm,
                      .pc = t->request.pc};
  memcpy(write.before, bytes, size);
  change(bytes, size, &t->request, answer);
  memcpy(write.after, bytes, size);
  ws_journal_add_write(backing->journal, &write);
}

// A request with an empty mask may be a prefetch, which may stray.
static void note_fault(ws_backing_t *backing, const ws_transaction_t *t) {
  const mem_req_t *request = &t->request;
  if (!request->mask || backing->fault.fault) return;
  backing->fault = (ws_fault_site_t){.fault = WS_FAULT_GLOBAL,
                                     .pc = (uint64_t)request->pc * WS_INSN_BYTES,
                                     .address = backing->memory->window_base + request->address +
                                                ws_lowest(request->mask),
                                     .sm = t->sm};
}

void ws_backing_perform(ws_backing_t *backing, ws_transaction_t *t) {
  mem_req_t *request = &t->request;
  uint32_t size = ws_request_bytes(backing, request);
  uint8_t answer[WS_SECTOR_BYTES] = {0};
  // The address comes from RTL that a user may have broken, so its alignment is not trusted.
  uint8_t *bytes = ws_store_host(backing->memory, request->address & ~(uint64_t)(size - 1));
  if (!bytes)
    note_fault(backing, t);
  else if (request->op == MEM_READ)
    memcpy(answer, bytes, WS_SECTOR_BYTES);
  else if (backing->journal)
    change_and_record(backing, t, bytes, answer);
  else
    change(bytes, size, request, answer);
  memcpy(request->data, answer, sizeof answer);
}
