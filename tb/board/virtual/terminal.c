#include "tb/board/virtual/terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

#include "cmodel/util/alloc.h"
#include "tb/failure.h"
#include "tb/rtl/build.h"

enum {
  SLICE_CYCLES = 512,
  IDLE_MILLISECONDS = 100
}; // between looks at the host, and at `stopping`

static bool open_pair(ws_terminal_t *t) {
  struct termios mode;
  t->master = posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
  if (t->master < 0 || grantpt(t->master) != 0 || unlockpt(t->master) != 0 ||
      ptsname_r(t->master, t->path, sizeof t->path) != 0)
    return false;
  t->slave = open(t->path, O_RDWR | O_NOCTTY | O_CLOEXEC);
  if (t->slave < 0 || tcgetattr(t->slave, &mode) != 0) return false;
  cfmakeraw(&mode);
  return tcsetattr(t->slave, TCSANOW, &mode) == 0;
}

ws_terminal_t *ws_terminal_open(const ws_board_shim_t *shim, ws_failure_t *failure) {
  ws_terminal_t *t = ws_alloc(1, sizeof *t);
  t->slave = -1;
  if (open_pair(t)) {
    t->board = ws_virtual_create(shim);
    return t;
  }
  ws_failure_start(failure, WS_FAILURE_SETUP,
                   "cannot make a pseudo-terminal for the virtual board: %s\n"
                   "  in a container, mount /dev/pts",
                   strerror(errno));
  ws_terminal_close(t);
  return NULL;
}

static void listen_to_host(const ws_terminal_t *t, ws_bytes_t *input) {
  struct pollfd master = {.fd = t->master, .events = POLLIN};
  if (poll(&master, 1, ws_virtual_is_idle(t->board) ? IDLE_MILLISECONDS : 0) <= 0) return;
  ssize_t count = read(t->master, input->bytes, sizeof input->bytes);
  input->first = 0;
  input->end = count > 0 ? (size_t)count : 0;
}

static void show_leds(uint8_t leds) {
  fputs("LEDs 7..0: ", stdout);
  for (int i = 7; i >= 0; i--) putchar(leds >> i & 1 ? '#' : '.');
  putchar('\n');
  fflush(stdout);
}

// As on a wire, what the host has no room for is lost.
bool ws_terminal_serve(ws_terminal_t *t) {
  ws_bytes_t input = {0}, output = {0};
  uint8_t leds = 0, shown = 0;
  while (!t->stopping && !ws_virtual_failure(t->board)) {
    if (input.first == input.end) listen_to_host(t, &input);
    output.end = 0;
    ws_virtual_run(t->board, SLICE_CYCLES, &input, &output);
    uint8_t before = leds;
    leds = ws_virtual_leds(t->board);
    if (t->shows_leds && leds == before && leds != shown) show_leds(shown = leds);
    if (output.end && write(t->master, output.bytes, output.end) < 0) continue;
  }
  const char *failure = ws_virtual_failure(t->board);
  if (failure) fprintf(stderr, "error: the virtual board has stopped: %s\n", failure);
  return !failure;
}

static void *serve(void *terminal) {
  ws_terminal_serve(terminal);
  return NULL;
}

// The thread leaves signals to the program's own.
ws_terminal_t *ws_terminal_start(const ws_config_t *config, ws_failure_t *failure) {
  const ws_board_shim_t *shim = ws_rtl_load_board(config, failure);
  ws_terminal_t *t = shim ? ws_terminal_open(shim, failure) : NULL;
  if (!t) return NULL;
  sigset_t all, old;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &old);
  t->threaded = pthread_create(&t->thread, NULL, serve, t) == 0;
  pthread_sigmask(SIG_SETMASK, &old, NULL);
  if (t->threaded) return t;
  ws_failure_start(failure, WS_FAILURE_SETUP, "cannot start a thread for the virtual board");
  ws_terminal_close(t);
  return NULL;
}

void ws_terminal_close(ws_terminal_t *t) {
  if (!t) return;
  t->stopping = true;
  if (t->threaded) pthread_join(t->thread, NULL);
  if (t->board) ws_virtual_destroy(t->board);
  if (t->slave >= 0) close(t->slave);
  if (t->master >= 0) close(t->master);
  free(t);
}
