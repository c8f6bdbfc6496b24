// A string of bytes that grows. All zero is the empty one; free its data.
#ifndef WS_TB_BYTES_H
#define WS_TB_BYTES_H

#include <stdint.h>
#include <string.h>

#include "cmodel/util/alloc.h"

typedef struct {
  uint8_t *data;
  size_t size, room;
} ws_bytes_t;

// Returns the place of that many more bytes, for the caller to fill.
static inline uint8_t *ws_bytes_extend(ws_bytes_t *bytes, size_t more) {
  if (bytes->size + more >= bytes->room) {
    bytes->room = 2 * (bytes->size + more) + 16;
    bytes->data = ws_resize(bytes->data, bytes->room, 1);
  }
  bytes->size += more;
  return bytes->data + bytes->size - more;
}

static inline void ws_bytes_add(ws_bytes_t *bytes, const void *data, size_t size) {
  if (size) memcpy(ws_bytes_extend(bytes, size), data, size);
}

static inline void ws_bytes_add_byte(ws_bytes_t *bytes, uint8_t byte) {
  *ws_bytes_extend(bytes, 1) = byte;
}

#endif
