// The host's end of the serial link (docs/board.md): each request is sent until it is answered.
// After a failure the link is broken: requests do nothing, reads give zeros, and `failure` says
// why. So a caller can make a run of requests, and look once.
#ifndef WS_BOARD_LINK_H
#define WS_BOARD_LINK_H

#include "tb/board/frame.h"
#include "tb/device.h"

enum { WS_LINK_VERSION = 1, WS_LINK_BAUD = 3000000 };

typedef enum { WS_LINK_HELLO, WS_LINK_READ, WS_LINK_WRITE, WS_LINK_FILL, WS_LINK_OR } ws_command_e;
typedef enum {
  WS_LINK_DONE,
  WS_LINK_OTHER_VERSION,
  WS_LINK_MALFORMED,
  WS_LINK_OUT_OF_SEQUENCE
} ws_outcome_e;

// The first word of a frame; `code` is a command or an outcome.
static inline uint32_t ws_link_header(uint16_t number, uint32_t code) {
  return (uint32_t)number << 16 | code << 8 | WS_LINK_VERSION;
}

typedef struct {
  int port;
  const char *name;
  uint32_t baud;
  uint16_t number;         // of the last request
  uint16_t damaged_frames; // that the board had dropped when the link was opened
  double patience;         // multiplies every timeout: $WARPSTEP_BOARD_PATIENCE, or 1
  double slowest;          // seconds for an answer, lately
  uint64_t retries, bytes_sent, bytes_received;
  ws_frame_reader_t reader;
  ws_failure_t failure;
} ws_serial_link_t;

// Takes over an open port, and greets the board. The name is for messages.
bool ws_link_start(ws_serial_link_t *link, int port, const char *name, uint32_t baud);

static inline bool ws_link_is_broken(const ws_serial_link_t *link) {
  return link->failure.kind != WS_FAILURE_NONE;
}

// Addresses are in bytes, and counts in words.
void ws_link_read(ws_serial_link_t *link, uint32_t address, uint32_t *words, uint32_t count);
void ws_link_write(ws_serial_link_t *link, uint32_t address, const uint32_t *words, uint32_t count);
void ws_link_fill(ws_serial_link_t *link, uint32_t address, uint32_t word, uint32_t count);
// The OR of the words, for the cost of one.
uint32_t ws_link_or(ws_serial_link_t *link, uint32_t address, uint32_t count);

// A line on stderr, about the traffic so far.
void ws_link_summarise(const ws_serial_link_t *link);

// On a clock that never goes back.
double ws_link_seconds(void);

#endif
