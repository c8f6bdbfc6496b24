// `warpstep board test`: tries the board's memory, and then runs sim/examples/board_test.cu on the
// board and on the C model with the board's configuration. Each line that it prints must match.
#include <stdlib.h>
#include <string.h>

#include "cmodel/util/alloc.h"
#include "cmodel/util/text.h"
#include "sim/cli/board/commands.h"
#include "sim/cli/host.h"
#include "tb/paths.h"

enum { PATCH_WORDS = 32 };

static uint32_t pattern(uint32_t address, uint32_t flip) { return (address * 0x9e3779b1U) ^ flip; }

static void write_patch(ws_board_t *board, uint32_t address, uint32_t flip) {
  uint32_t words[PATCH_WORDS];
  for (uint32_t i = 0; i < PATCH_WORDS; i++) words[i] = pattern(address + 4 * i, flip);
  ws_link_write(&board->link, address, words, PATCH_WORDS);
}

static void check_patch(ws_board_t *board, uint32_t address, uint32_t flip) {
  uint32_t words[PATCH_WORDS];
  ws_link_read(&board->link, address, words, PATCH_WORDS);
  for (uint32_t i = 0; i < PATCH_WORDS && !ws_link_is_broken(&board->link); i++, address += 4)
    if (words[i] != pattern(address, flip))
      ws_die(WS_STATUS_MISMATCH,
             "the board's memory holds 0x%08x at 0x%x, where 0x%08x was written\n"
             "  load the SDRAM test, and try other phases of its clock: "
             "make fpga flash DESIGN=sdram PHASE=...",
             words[i], address, pattern(address, flip));
}

// A patch at 0 and at each power of two tries every address line, and then again inverted.
static void test_memory(ws_board_t *board) {
  ws_board_control(board, WS_CONTROL_RESET);
  for (int round = 0; round < 2; round++) {
    uint32_t flip = round ? UINT32_MAX : 0;
    for (uint32_t at = 0; at < board->memory_bytes; at = at ? 2 * at : 4 * PATCH_WORDS)
      write_patch(board, at, flip);
    for (uint32_t at = 0; at < board->memory_bytes; at = at ? 2 * at : 4 * PATCH_WORDS)
      check_patch(board, at, flip);
  }
}

static char *save_config(const ws_config_t *config) {
  char *path = ws_scratch_file("board.cfg");
  FILE *file = fopen(path, "w");
  if (file) ws_config_print(file, config);
  if (!file || fclose(file) != 0) ws_die(WS_STATUS_USAGE, "cannot write %s", path);
  return path;
}

// Returns what it printed. The first run may compile, and the second may build a virtual board.
static char *run_program(const ws_config_t *config, const char *const *where, const char *name) {
  char *root = ws_root_dir(), *output;
  if (!root)
    ws_die(WS_STATUS_USAGE, "cannot find warpstep's sim folder; build/ must stay beside it");
  char *self = ws_program_path(), *source = ws_join_path(root, "sim/examples/board_test.cu");
  ws_words_t command = {0};
  ws_words_add(&command, self);
  ws_words_split(&command, "run --quiet", " ");
  for (; *where; where++) ws_words_add(&command, *where);
  if (config->tensor_dots) ws_words_add(&command, "-DHAS_TENSOR");
  if (config->half_lanes) ws_words_add(&command, "-DHAS_HALF");
  ws_words_add(&command, source);
  if (!ws_run_tool(&command, &output))
    ws_die(WS_STATUS_MISMATCH, "the self-test did not finish on %s:\n%s", name, output);
  ws_words_free(&command);
  free(source);
  free(self);
  free(root);
  return output;
}

// The program's lines begin with "hash"; any others are warpstep's own.
static ws_text_t next_result(ws_text_t *rest) {
  while (rest->length) {
    ws_text_t line = ws_text_line(rest);
    if (ws_text_is(ws_text_split(&line, ' '), "hash")) return line;
  }
  return *rest;
}

static int compare(ws_text_t model, ws_text_t board) {
  uint32_t tests = 0, failed = 0;
  for (ws_text_t wanted; (wanted = next_result(&model)).length; tests++) {
    bool same = ws_text_equal(wanted, next_result(&board));
    ws_text_split(&wanted, ' ');
    printf("%s %.*s\n", same ? "ok    " : "FAILED", WS_TEXT_ARG(wanted));
    failed += !same;
  }
  fflush(stdout);
  if (failed || !tests)
    ws_die(WS_STATUS_MISMATCH,
           "the board differs from the C model in %u of %u tests\n"
           "  check that its bitstream is from these sources; if so, try a lower MHZ=",
           failed, tests);
  printf("the board agrees with the C model in all %u tests\n", tests);
  return 0;
}

int ws_board_selftest(const ws_board_request_t *request) {
  ws_board_t *board = ws_options_board(&request->options);
  ws_config_t config = board->config;
  char *baud = ws_format("%u", board->link.baud), *file = save_config(&config);
  test_memory(board);
  ws_board_leave(board);
  puts("ok     the link, and every address and data line of the memory");
  fflush(stdout);

  const char *const on_model[] = {"--engine", "model", "--config", file, NULL};
  const char *const on_board[] = {"--port", request->options.port, "--baud", baud, NULL};
  char *expected = run_program(&config, on_model, "the C model");
  char *found = run_program(&config, on_board, "the board");
  int status = compare(ws_text(expected), ws_text(found));
  free(found);
  free(expected);
  free(file);
  free(baud);
  return status;
}
