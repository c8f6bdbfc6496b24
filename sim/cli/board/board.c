// `warpstep board`: its options, and the subcommands that only look at a board or reset it.
#include <string.h>

#include "cmodel/sm/ws_sm_ports.h"
#include "cmodel/util/alloc.h"
#include "sim/cli/board/commands.h"
#include "sim/cli/commands.h"

static void print_help(void) {
  puts("usage: warpstep board info|config|test|reset --port DEVICE [--baud N]\n"
       "       warpstep board virtual [OPTIONS]\n\n"
       "  info      say what the board is and what it is doing, and print its counters\n"
       "  config    print its configuration, as a file that --config reads\n"
       "  test      check its memory, and compare its results with the C model's\n"
       "  reset     stop a kernel that has hung\n"
       "  virtual   simulate a board behind a pseudo-terminal, and print that port's name\n\n"
       "  --config NAME|FILE   the virtual board's configuration (default toy)\n"
       "  --set KEY=VALUE      change one setting; may be repeated\n"
       "  --link PATH          also make this symbolic link to its port\n"
       "  --leds               print its LEDs when they change\n"
       "  --model FILE.so      another build of the board's top, in place of the RTL\n\n"
       "To run a program: warpstep run --engine board --port DEVICE program.cu");
}

void ws_board_leave(ws_board_t *board) {
  const ws_failure_t *failure = &board->link.failure;
  if (failure->kind) ws_die((ws_status_e)failure->status, "%s", failure->report);
  ws_board_close(board);
}

static const char *state_of(uint32_t status) {
  if (status & WS_GPU_MEMORY_ERROR) return "stopped by an error from its memory";
  if (status & WS_GPU_FAULTED) return "stopped by a kernel's fault";
  if (status & WS_GPU_REFUSED) return "holding back a kernel's access";
  return status & WS_GPU_RUNNING ? "running a kernel" : "idle";
}

static int print_info(const ws_board_request_t *request) {
  static const char *const names[] = {
#define COUNTER(name, key, ...) key,
#include "cmodel/sm/counters.def"
  };
  uint32_t r[WS_REGS], counters[WS_COUNTERS];
  ws_board_t *open = ws_options_board(&request->options);
  ws_board_read(open, WS_REG_STATUS, r + WS_REG_STATUS, WS_REG_FAULT - WS_REG_STATUS);
  ws_board_read(open, WS_REG_COUNTER_0, counters, WS_COUNTERS);
  ws_board_t board = *open;
  ws_board_leave(open);
  printf("configuration: %s\nclock: %u MHz\nmemory: %u MiB\nstate: %s\n", board.config_name,
         board.clock_khz / 1000, board.memory_bytes >> 20, state_of(r[WS_REG_STATUS]));
  printf("last kernel: %u blocks started, %u cycles\n", r[WS_REG_BLOCKS_SENT], r[WS_REG_CYCLES]);
  printf("damaged frames dropped: %u\ncounters since the last reset:\n", board.link.damaged_frames);
  for (int i = 0; i < WS_COUNTERS; i++) printf("  %10u  %s\n", counters[i], names[i]);
  return 0;
}

static int print_config(const ws_board_request_t *request) {
  ws_board_t *board = ws_options_board(&request->options);
  ws_config_print(stdout, &board->config);
  ws_board_leave(board);
  return 0;
}

static int reset(const ws_board_request_t *request) {
  ws_board_t *board = ws_options_board(&request->options);
  uint32_t before, after;
  ws_board_read(board, WS_REG_STATUS, &before, 1);
  ws_board_control(board, WS_CONTROL_RESET);
  ws_board_read(board, WS_REG_STATUS, &after, 1);
  ws_board_leave(board);
  printf("the board was %s, and is now %s\n", state_of(before), state_of(after));
  return 0;
}

static size_t take_virtual_option(ws_board_request_t *request, char **words) {
  if (strcmp(*words, "--leds") == 0) return request->leds = true;
  size_t used = ws_option_value(words, "--link", &request->link);
  if (!used) used = ws_option_value(words, "--model", &request->model);
  return used ? used : ws_options_take_config(&request->options, words);
}

static size_t take_port_option(ws_board_request_t *request, char **words) {
  size_t used = ws_option_value(words, "--port", &request->options.port);
  return used ? used : ws_option_number(words, "--baud", 1, UINT32_MAX, &request->options.baud);
}

int ws_command_board(char **words) {
  static const struct {
    const char *name;
    int (*run)(const ws_board_request_t *request);
  } commands[] = {{"info", print_info},
                  {"config", print_config},
                  {"test", ws_board_selftest},
                  {"reset", reset},
                  {"virtual", ws_board_serve}};
  static ws_board_request_t request = {.options.config_name = "toy"};
  for (char **word = words; *word; word++) {
    if (!ws_asks_for_help(*word)) continue;
    print_help();
    return 0;
  }
  size_t i = 0;
  while (*words && i < WS_COUNT_OF(commands) && strcmp(*words, commands[i].name) != 0) i++;
  if (!*words || i == WS_COUNT_OF(commands))
    ws_die(WS_STATUS_USAGE, "`warpstep board` needs one of info, config, test, reset and virtual");
  bool is_virtual = commands[i].run == ws_board_serve;
  for (size_t at = 1, used; words[at]; at += used) {
    used = (is_virtual ? take_virtual_option : take_port_option)(&request, words + at);
    if (!used)
      ws_die(WS_STATUS_USAGE, "unexpected %s; `warpstep board --help` says more", words[at]);
  }
  if (!is_virtual && !request.options.port)
    ws_die(WS_STATUS_USAGE, "name the board's port: --port /dev/ttyUSB0, say, or --port virtual");
  return commands[i].run(&request);
}
