// A board at the end of a serial link: what it is, and its registers.
#ifndef WS_BOARD_H
#define WS_BOARD_H

#include "tb/board/link.h"
#include "tb/board/registers.h"

// In place of a port: a virtual board with `toy`, for this process alone.
#define WS_VIRTUAL_PORT "virtual"

typedef struct ws_board {
  ws_serial_link_t link;
  ws_config_t config; // the testbench's settings are toy's
  const char *config_name;
  uint32_t memory_bytes, clock_khz;
  struct ws_terminal *terminal; // of the process's own virtual board, or NULL
} ws_board_t;

// Asks the board what it is, and leaves it as it was. Returns NULL after a failure. The port's
// name must outlive the board.
ws_board_t *ws_board_open(const char *port, uint32_t baud, ws_failure_t *failure);
void ws_board_close(ws_board_t *board);

// A store whose addresses are those of the board's memory, or NULL if the host has no room.
ws_store_t *ws_board_make_store(const ws_board_t *board);

static inline void ws_board_read(ws_board_t *board, uint32_t first, uint32_t *values,
                                 uint32_t count) {
  ws_link_read(&board->link, ws_register_address(first), values, count);
}

static inline void ws_board_control(ws_board_t *board, uint32_t bits) {
  ws_link_write(&board->link, ws_register_address(WS_REG_CONTROL), &bits, 1);
}

#endif
