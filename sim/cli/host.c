#include "sim/cli/host.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cmodel/util/alloc.h"
#include "cmodel/util/text.h"
#include "tb/paths.h"

char *ws_built_file(const char *relative) {
  char *prefix = ws_program_path();
  if (!prefix) ws_die(WS_STATUS_USAGE, "cannot find warpstep's own files: /proc is not mounted");
  for (int level = 0; level < 2 && strrchr(prefix, '/'); level++) *strrchr(prefix, '/') = '\0';
  char *path = ws_format("%s/%s", prefix, relative);
  free(prefix);
  if (access(path, R_OK) != 0)
    ws_die(WS_STATUS_USAGE, "%s is missing; run `make` in warpstep's folder", path);
  return path;
}

char *ws_source_file(const char *relative) {
  char *root = ws_root_dir(), *path = root ? ws_join_path(root, relative) : NULL;
  if (!path || access(path, R_OK) != 0)
    ws_die(WS_STATUS_USAGE, "cannot find warpstep's %s; build/ must stay beside the sources",
           relative);
  free(root);
  return path;
}

char *ws_need_tool(const char *name) {
  char *path = ws_find_tool(name);
  if (!path)
    ws_die(
        WS_STATUS_USAGE,
        "%s is needed for this, and is not on the PATH\n"
        "  scripts/setup.sh, in warpstep's folder, fetches it; `warpstep doctor` checks the rest",
        name);
  struct stat tool, self;
  if (stat(path, &tool) == 0 && stat("/proc/self/exe", &self) == 0 && tool.st_dev == self.st_dev &&
      tool.st_ino == self.st_ino)
    ws_die(WS_STATUS_USAGE, "%s is warpstep itself, which needs the real %s; take it off the PATH",
           path, name);
  return path;
}

char *ws_need_cache(const char *name) {
  char *path = ws_cache_dir(name);
  if (!path || access(path, W_OK) != 0)
    ws_die(WS_STATUS_USAGE,
           "cannot use the cache: %s\n  set WARPSTEP_CACHE to a folder that you can write",
           strerror(errno));
  return path;
}

char *ws_slurp(const char *path, size_t *size) {
  size_t unwanted;
  return ws_read_file(path, 1 << 30, size ? size : &unwanted);
}

uint64_t ws_hash(uint64_t hash, const void *bytes, size_t size) {
  for (size_t i = 0; i < size; i++)
    hash = (hash ^ ((const uint8_t *)bytes)[i]) * UINT64_C(0x100000001b3);
  return hash;
}

uint64_t ws_hash_text(uint64_t hash, const char *text) {
  return ws_hash(hash, text, strlen(text) + 1);
}

// ---- The scratch folder ----

static char *scratch;

char *ws_scratch_file(const char *format, ...) {
  if (!scratch) {
    const char *parent = getenv("TMPDIR");
    scratch = ws_format("%s/warpstep-XXXXXX", parent && *parent ? parent : "/tmp");
    if (!mkdtemp(scratch))
      ws_die(WS_STATUS_USAGE, "cannot make %s: %s\n  set TMPDIR to a folder that you can write",
             scratch, strerror(errno));
    ws_before_dying(ws_remove_scratch);
  }
  va_list arguments;
  va_start(arguments, format);
  char *name = ws_vformat(format, arguments);
  va_end(arguments);
  char *path = ws_format("%s/%s", scratch, name);
  free(name);
  return path;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
  (void)status, (void)kind, (void)walk;
  remove(path);
  return 0;
}

void ws_remove_tree(const char *path) { nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS); }

void ws_remove_scratch(void) {
  if (scratch) ws_remove_tree(scratch);
  free(scratch);
  scratch = NULL;
}

// ---- Other programs ----

static const int stops[] = {SIGINT, SIGTERM, SIGHUP};
static volatile sig_atomic_t child, stop_signal;

static void pass_on(int number) {
  stop_signal = number;
  kill(child, number);
}

// A signal stops the tool first, so that the scratch folder can be removed.
static bool await(pid_t process) {
  struct sigaction old[WS_COUNT_OF(stops)], action = {.sa_handler = pass_on};
  child = process;
  for (size_t i = 0; i < WS_COUNT_OF(stops); i++)
    if (sigaction(stops[i], NULL, &old[i]) == 0 && old[i].sa_handler == SIG_DFL)
      sigaction(stops[i], &action, NULL);
  int status = -1;
  while (waitpid(process, &status, 0) < 0 && errno == EINTR) continue;
  for (size_t i = 0; i < WS_COUNT_OF(stops); i++) sigaction(stops[i], &old[i], NULL);
  if (stop_signal) {
    ws_remove_scratch();
    raise(stop_signal);
  }
  return status == 0;
}

bool ws_run_tool(const ws_words_t *command, char **output) {
  char *log = output ? ws_scratch_file("output") : NULL;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  if (log)
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, log, O_WRONLY | O_CREAT | O_TRUNC,
                                     S_IRUSR | S_IWUSR);
  posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  pid_t process;
  int error = posix_spawnp(&process, command->items[0], &actions, NULL, command->items, environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error) ws_die(WS_STATUS_USAGE, "cannot run %s: %s", command->items[0], strerror(error));
  bool succeeded = await(process);
  if (log) {
    *output = ws_slurp(log, NULL);
    if (!*output) ws_die(WS_STATUS_USAGE, "cannot read %s: %s", log, strerror(errno));
  }
  free(log);
  return succeeded;
}

bool ws_open_as(int to, const char *path, int flags) {
  int file = open(path, flags | O_CLOEXEC, DEFFILEMODE);
  return file >= 0 && dup2(file, to) == to;
}

sigset_t ws_block_signals(sigset_t *old_mask) {
  sigset_t set;
  sigemptyset(&set);
  sigaddset(&set, SIGCHLD);
  signal(SIGCHLD, SIG_DFL);
  for (size_t i = 0; i < WS_COUNT_OF(stops); i++) {
    struct sigaction action;
    if (sigaction(stops[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
      sigaddset(&set, stops[i]);
  }
  sigprocmask(SIG_BLOCK, &set, old_mask);
  return set;
}

void ws_become(const char *program, char *const *argv) {
  ws_remove_scratch();
  fflush(NULL);
  execv(program, argv);
  ws_die(WS_STATUS_USAGE, "cannot run %s: %s", program, strerror(errno));
}
