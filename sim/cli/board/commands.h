// The subcommands of `warpstep board`. Each returns the exit status, or exits.
#ifndef WS_CLI_BOARD_COMMANDS_H
#define WS_CLI_BOARD_COMMANDS_H

#include "sim/common/options.h"
#include "tb/board/board.h"

typedef struct {
  ws_options_t options; // --port and --baud, or --config and --set
  const char *link, *model;
  bool leds;
} ws_board_request_t;

int ws_board_selftest(const ws_board_request_t *request);
int ws_board_serve(const ws_board_request_t *request);

// Closes the board, and exits if its link has broken.
void ws_board_leave(ws_board_t *board);

#endif
