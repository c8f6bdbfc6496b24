// Accesses that another host thread sees whole or not at all. Device addresses are aligned.
#ifndef WS_FUNC_INDIVISIBLE_H
#define WS_FUNC_INDIVISIBLE_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

// With a constant size, memcpy is one load and one store. The C library's may store a byte twice.
static inline void ws_move_whole(void *to, const void *from, uint32_t size) {
  switch (size) {
  case 1: memcpy(to, from, 1); break;
  case 2: memcpy(to, from, 2); break;
  case 4: memcpy(to, from, 4); break;
  case 8: memcpy(to, from, 8); break;
  default: memcpy(to, from, 16);
  }
}

// Of 4 or 8 bytes. If they differ from `expected`, it takes their value instead.
static inline bool ws_replace_if_equal(void *bytes, uint64_t *expected, uint64_t value,
                                       uint32_t size) {
  uint64_t found = size == 8 ? __sync_val_compare_and_swap((uint64_t *)bytes, *expected, value)
                             : __sync_val_compare_and_swap((uint32_t *)bytes, (uint32_t)*expected,
                                                           (uint32_t)value);
  bool replaced = found == *expected;
  *expected = found;
  return replaced;
}

#endif
