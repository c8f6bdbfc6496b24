// A memory request on its way through the fabric, and back. It is in one list at a time.
#ifndef WS_TB_TRANSACTION_H
#define WS_TB_TRANSACTION_H

#include "cmodel/pkg/ws_pkg.h"

typedef struct ws_transaction {
  struct ws_transaction *next;
  mem_req_t request; // once it is performed, `data` holds the answer
  uint32_t sm;
  uint32_t slice;
  uint64_t line;                    // within the slice
  const struct ws_l2_line *awaited; // the line in L2 that lacked its sector, or NULL on a hit
  uint64_t due;                     // when it may leave the list that it is in
} ws_transaction_t;

// First in, first out. All zero is the empty list.
typedef struct {
  ws_transaction_t *first, *last;
} ws_list_t;

static inline void ws_list_add(ws_list_t *list, ws_transaction_t *t) {
  t->next = NULL;
  *(list->first ? &list->last->next : &list->first) = t;
  list->last = t;
}

// NULL if it is empty.
static inline ws_transaction_t *ws_list_take(ws_list_t *list) {
  ws_transaction_t *t = list->first;
  if (t) list->first = t->next;
  return t;
}

// The instruction and constant caches read with an empty mask.
static inline bool ws_is_fetch(const mem_req_t *request) {
  return request->op == MEM_READ && !request->mask;
}

#endif
