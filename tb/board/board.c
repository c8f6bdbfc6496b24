#include "tb/board/board.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cmodel/config/readout.h"
#include "cmodel/sm/ws_sm_ports.h"
#include "cmodel/util/alloc.h"
#include "tb/board/serial.h"
#include "tb/board/virtual/terminal.h"
#include "tb/failure.h"

enum {
  LEAST_MEMORY = 1 << 20,
  MOST_MEMORY = 1 << WS_PC_BITS,
  CODE_START = 1024, // so that code starts in the block RAM
  CODE_SHARE = 16,   // of the memory is for code and constants
};

static bool refuse_bitstream(ws_board_t *board, const char *what) {
  return ws_failure_start(&board->link.failure, WS_FAILURE_SETUP,
                          "the board on %s was built from another version of warpstep: its %s\n"
                          "  build and load its bitstream again: make fpga flash",
                          board->link.name, what);
}

static bool read_identity(ws_board_t *board) {
  uint32_t values[WS_REG_CONTROL];
  ws_board_read(board, WS_REG_ID, values, WS_COUNT_OF(values));
  board->memory_bytes = values[WS_REG_MEMORY_BYTES];
  board->clock_khz = values[WS_REG_CLOCK_KHZ];
  if (ws_link_is_broken(&board->link)) return false;
  if (values[WS_REG_ID] != WS_GPU_ID || values[WS_REG_VERSION] != WS_GPU_VERSION)
    return refuse_bitstream(board, "registers differ");
  if (values[WS_REG_SETTINGS_HASH] != ws_readout_hash())
    return refuse_bitstream(board, "list of settings differs");
  if (values[WS_REG_COUNTERS] != WS_COUNTERS) return refuse_bitstream(board, "counters differ");
  if (board->memory_bytes < LEAST_MEMORY || board->memory_bytes > MOST_MEMORY ||
      board->memory_bytes % LEAST_MEMORY)
    return refuse_bitstream(board, "memory is not from 1 to 256 MiB");
  return true;
}

static bool read_config(ws_board_t *board, const ws_config_t *toy) {
  uint32_t values[WS_READOUT_MOST];
  ws_config_error_t error;
  ws_board_read(board, WS_REG_SETTING_0, values, ws_readout_count());
  if (ws_link_is_broken(&board->link)) return false;
  board->config = *toy;
  if (!ws_readout_apply(&board->config, values) || !ws_config_check(&board->config, &error))
    return refuse_bitstream(board, "configuration is not a valid one");
  board->config_name = memcmp(&board->config, toy, sizeof *toy) == 0 ? "toy" : "its own settings";
  return true;
}

static bool connect_to(ws_board_t *board, const char *name, uint32_t baud) {
  ws_failure_t *failure = &board->link.failure;
  ws_config_t toy;
  ws_config_error_t error;
  if (!ws_config_load(&toy, "toy", &error))
    return ws_failure_start(failure, WS_FAILURE_SETUP, "%s", error.text);
  if (strcmp(name, WS_VIRTUAL_PORT) == 0) {
    board->terminal = ws_terminal_start(&toy, failure);
    if (!board->terminal) return false;
  }
  int port = ws_serial_open(board->terminal ? board->terminal->path : name, baud, failure);
  return port >= 0 && ws_link_start(&board->link, port, name, baud) && read_identity(board) &&
         read_config(board, &toy);
}

ws_board_t *ws_board_open(const char *port, uint32_t baud, ws_failure_t *failure) {
  ws_board_t *board = ws_alloc(1, sizeof *board);
  board->link.port = -1;
  if (connect_to(board, port, baud)) return board;
  *failure = board->link.failure;
  ws_board_close(board);
  return NULL;
}

void ws_board_close(ws_board_t *board) {
  if (!board) return;
  if (board->link.port >= 0) close(board->link.port);
  ws_terminal_close(board->terminal);
  free(board);
}

ws_store_t *ws_board_make_store(const ws_board_t *board) {
  ws_store_t *memory = ws_store_create(board->config.address_bits);
  if (memory)
    ws_store_confine(memory, CODE_START, board->memory_bytes / CODE_SHARE, board->memory_bytes);
  return memory;
}
