// `warpstep board virtual`: serves a virtual board until a signal stops it.
#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sim/cli/board/commands.h"
#include "sim/common/files.h"
#include "tb/board/virtual/terminal.h"
#include "tb/rtl/build.h"

static ws_terminal_t *terminal;

static void stop(int number) {
  (void)number;
  terminal->stopping = true;
}

static const ws_board_shim_t *load(const ws_board_request_t *request, ws_failure_t *failure) {
  const ws_options_t *options = &request->options;
  if (request->model && (options->assignments.count || strcmp(options->config_name, "toy") != 0))
    ws_die(WS_STATUS_USAGE, "--model is already built, so it takes no --config or --set");
  if (request->model && access(request->model, R_OK) != 0)
    ws_die(WS_STATUS_USAGE, "--model %s: cannot read it: %s", request->model, strerror(errno));
  if (request->model)
    return ws_rtl_open(ws_absolute_path(request->model), WS_BOARD_SHIM_SYMBOL, failure);
  ws_config_t config = ws_options_config(options);
  if (config.clusters || config.address_bits != 32)
    ws_die(WS_STATUS_USAGE,
           "the configuration %s cannot go on a board\n"
           "  it needs clusters = off and address_bits = 32; start from toy",
           options->config_name);
  return ws_rtl_load_board(&config, failure);
}

// Whether it is a link that a killed board left behind. Its pseudo-terminal is then gone, or has
// been made anew.
static bool is_stale(const char *path) {
  char target[sizeof terminal->path] = "";
  struct stat link, port;
  if (readlink(path, target, sizeof target - 1) <= 0 || !ws_starts_with(target, "/dev/pts/"))
    return false;
  return strcmp(target, terminal->path) == 0 || stat(path, &port) != 0 ||
         (lstat(path, &link) == 0 && port.st_ctime > link.st_mtime);
}

static void make_link(const char *path) {
  if (is_stale(path)) unlink(path);
  if (symlink(terminal->path, path) != 0)
    ws_die(WS_STATUS_USAGE, "--link %s: cannot make it: %s%s", path, strerror(errno),
           errno == EEXIST ? "\n  another board may be using it; choose another name" : "");
}

int ws_board_serve(const ws_board_request_t *request) {
  static ws_failure_t failure;
  const ws_board_shim_t *shim = load(request, &failure);
  terminal = shim ? ws_terminal_open(shim, &failure) : NULL;
  if (!terminal) ws_die((ws_status_e)failure.status, "%s", failure.report);
  terminal->shows_leds = request->leds;
  signal(SIGINT, stop);
  signal(SIGTERM, stop);
  signal(SIGHUP, stop);
  if (request->link) make_link(request->link);
  puts(terminal->path);
  fflush(stdout);
  fprintf(stderr,
          "warpstep: the virtual board is on; Ctrl-C switches it off. In another terminal:\n"
          "  warpstep run --engine board --port %s program.cu\n",
          terminal->path);
  bool sound = ws_terminal_serve(terminal);
  if (request->link) unlink(request->link);
  ws_terminal_close(terminal);
  return sound ? 0 : WS_STATUS_MISMATCH;
}
