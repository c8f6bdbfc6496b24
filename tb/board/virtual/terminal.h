// A virtual board behind a pseudo-terminal, which the host opens like any serial port.
#ifndef WS_BOARD_TERMINAL_H
#define WS_BOARD_TERMINAL_H

#include <pthread.h>
#include <stdatomic.h>

#include "tb/board/virtual/virtual.h"

typedef struct ws_terminal {
  char path[64];
  int master, slave; // we hold the second too, so that hosts can come and go
  ws_virtual_t *board;
  atomic_bool stopping; // a signal handler may set it
  bool shows_leds;      // on stdout, whenever they have changed for more than a moment
  bool threaded;
  pthread_t thread;
} ws_terminal_t;

// Returns NULL after a failure.
ws_terminal_t *ws_terminal_open(const ws_board_shim_t *shim, ws_failure_t *failure);
// Simulates whenever there is work, until `stopping` is set. If the board fails, it says why on
// stderr and returns false.
bool ws_terminal_serve(ws_terminal_t *terminal);
// Builds a board, opens a terminal and serves it, on a thread of its own.
ws_terminal_t *ws_terminal_start(const ws_config_t *config, ws_failure_t *failure);
void ws_terminal_close(ws_terminal_t *terminal);

#endif
