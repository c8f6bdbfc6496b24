// Frames on the serial link: words and their CRC-32, with escapes, between two flags.
// rtl/fpga/ws_link_pkg.sv has the board's side.
#ifndef WS_BOARD_FRAME_H
#define WS_BOARD_FRAME_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
  WS_FRAME_FLAG = 0x7e,
  WS_FRAME_ESCAPE = 0x7d,
  WS_FRAME_MOST_WORDS = 510, // without the CRC
  WS_FRAME_MOST_BYTES = 2 + 2 * 4 * (WS_FRAME_MOST_WORDS + 1),
};

// Returns the number of bytes.
size_t ws_frame_encode(const uint32_t *words, size_t count, uint8_t bytes[WS_FRAME_MOST_BYTES]);

// Starts as zeros.
typedef struct {
  uint32_t words[WS_FRAME_MOST_WORDS + 1];
  size_t count; // of the words of a whole frame
  size_t bytes;
  bool in_frame, escaped;
} ws_frame_reader_t;

typedef enum { WS_FRAME_PENDING, WS_FRAME_WHOLE, WS_FRAME_DAMAGED } ws_frame_e;

// After WS_FRAME_WHOLE, the reader holds the frame until it is given another byte.
ws_frame_e ws_frame_take(ws_frame_reader_t *reader, uint8_t byte);

#endif
