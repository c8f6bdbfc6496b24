// Writes the two generated sources to a folder, and leaves the rest to scripts/verilate.sh.
#include "tb/rtl/build.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cmodel/util/alloc.h"
#include "tb/failure.h"
#include "tb/paths.h"
#include "tb/probes/wrapper.h"

enum { REPLY_BYTES = 4096 };

static FILE *create_in(const char *dir, const char *name) {
  char *path = ws_join_path(dir, name);
  FILE *file = fopen(path, "w");
  free(path);
  return file;
}

static bool write_sources(const char *dir, const ws_config_t *config, const ws_probes_t *probes) {
  FILE *file = create_in(dir, "ws_config_pkg.sv");
  if (!file) return false;
  ws_config_write_package(file, config);
  if (fclose(file) != 0) return false;
  if (!probes) return true;
  file = create_in(dir, "ws_wrapper.sv");
  if (!file) return false;
  ws_wrapper_write(file, probes);
  return fclose(file) == 0;
}

// Runs a program and collects its output. Our stdin belongs to the user's program.
static bool capture(char *const argv[], char reply[REPLY_BYTES]) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) return false;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  pid_t child;
  int error = posix_spawn(&child, argv[0], &actions, NULL, argv, environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);

  size_t length = 0;
  while (length < REPLY_BYTES - 1) {
    ssize_t count = read(ends[0], reply + length, REPLY_BYTES - 1 - length);
    if (count == 0 || (count < 0 && errno != EINTR)) break;
    if (count > 0) length += (size_t)count;
  }
  close(ends[0]);
  reply[length > 0 && reply[length - 1] == '\n' ? length - 1 : length] = '\0';
  if (error == 0) waitpid(child, NULL, 0);
  errno = error;
  return error == 0;
}

typedef struct {
  const ws_config_t *config;
  const ws_probes_t *probes;
  const char *variant;
  const char *design; // a user's copy of rtl/, or NULL
  bool any_probes;    // whichever of them that copy still has will do
} order_t;

static bool run_script(const char *root, const char *cache, order_t order,
                       char reply[REPLY_BYTES]) {
  char *words[] = {ws_join_path(root, "scripts/verilate.sh"),
                   ws_join_path(cache, "sources.XXXXXX"),
                   ws_format("%s", order.variant),
                   order.design ? ws_format("%s", order.design) : ws_join_path(root, "rtl"),
                   ws_format("%s", order.any_probes ? "any" : "all"),
                   NULL};
  bool ran = mkdtemp(words[1]) && write_sources(words[1], order.config, order.probes) &&
             capture(words, reply);
  for (char **word = words; *word; word++) free(*word);
  return ran;
}

const void *ws_rtl_open(const char *path, const char *symbol, ws_failure_t *failure) {
  void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  const void *shim = library ? dlsym(library, symbol) : NULL;
  if (!shim)
    ws_failure_start(failure, WS_FAILURE_SETUP,
                     "cannot load the RTL simulator: %s\n  remove it, to build it again",
                     dlerror());
  return shim;
}

static const void *load(order_t order, const char *symbol, ws_failure_t *failure) {
  char *root = ws_root_dir(), *cache = ws_cache_dir("rtl");
  char reply[REPLY_BYTES];
  const void *shim = NULL;
  if (!root)
    ws_failure_start(failure, WS_FAILURE_SETUP,
                     "cannot find warpstep's rtl folder; build/ must stay beside it");
  else if (!cache || !run_script(root, cache, order, reply))
    ws_failure_start(failure, WS_FAILURE_SETUP,
                     "cannot build the RTL in the cache: %s\n"
                     "  set WARPSTEP_CACHE to a folder that you can write",
                     strerror(errno));
  else if (reply[0] != '/')
    ws_failure_start(failure, WS_FAILURE_SETUP, "%s",
                     *reply ? reply : "the RTL's build was interrupted");
  else
    shim = ws_rtl_open(reply, symbol, failure);
  free(cache);
  free(root);
  return shim;
}

const ws_shim_t *ws_rtl_load(const ws_device_options_t *options, const ws_probes_t *probes,
                             ws_failure_t *failure) {
  bool waves = options->wave && !options->wave_options.probes_only;
  order_t order = {options->config, probes, waves ? "waves" : "plain", options->rtl_dir,
                   options->rtl_dir && options->engine == WS_ENGINE_RTL};
  return load(order, "ws_shim", failure);
}

const ws_board_shim_t *ws_rtl_load_board(const ws_config_t *config, ws_failure_t *failure) {
  return load((order_t){config, .variant = "board"}, WS_BOARD_SHIM_SYMBOL, failure);
}
