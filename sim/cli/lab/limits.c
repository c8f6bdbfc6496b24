// Runs one check within limits of time, memory and file size. It is a session of its own, so all
// that it starts can be measured and ended. Memory is the resident sum over that session: a limit
// on address space would not do, because the simulator reserves terabytes of it.
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "sim/cli/host.h"
#include "sim/cli/lab/lab.h"

enum { POLL_NS = 100000000, MOST_FILE_BYTES = 1 << 30, OUTPUT_BYTES = 4000 };

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

_Noreturn static void become_check(const ws_words_t *command, const char *log,
                                   const sigset_t *mask) {
  ws_before_dying(NULL); // the scratch folder is the parent's
  setsid();
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  sigprocmask(SIG_SETMASK, mask, NULL);
  setrlimit(RLIMIT_FSIZE, &(struct rlimit){MOST_FILE_BYTES, MOST_FILE_BYTES});
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  if (ws_open_as(STDIN_FILENO, "/dev/null", O_RDONLY) &&
      ws_open_as(STDOUT_FILENO, log, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND) &&
      dup2(STDOUT_FILENO, STDERR_FILENO) >= 0)
    execvp(command->items[0], command->items);
  ws_die(WS_STATUS_USAGE, "cannot run %s: %s", command->items[0], strerror(errno));
}

// Field `number` of /proc/PID/stat, counted as proc(5) does. The name, field 2, may hold anything.
static long field_of(const char *stat, int number) {
  const char *at = strrchr(stat, ')');
  for (int i = 2; at && i < number; i++) at = strchr(at + 1, ' ');
  return at ? strtol(at, NULL, 10) : 0;
}

// Sends a signal, or 0 for none, to each process of a session. Returns their resident MiB.
static uint64_t visit(pid_t session, int number) {
  enum { SESSION = 6, RESIDENT_PAGES = 24 };
  uint64_t pages = 0;
  DIR *processes = opendir("/proc");
  for (const struct dirent *entry; processes && (entry = readdir(processes));) {
    pid_t process = (pid_t)strtol(entry->d_name, NULL, 10);
    char *path = ws_format("/proc/%d/stat", process);
    char *stat = process > 0 ? ws_slurp(path, NULL) : NULL;
    if (stat && field_of(stat, SESSION) == session) {
      pages += (uint64_t)field_of(stat, RESIDENT_PAGES);
      kill(process, number);
    }
    free(stat);
    free(path);
  }
  if (processes) closedir(processes);
  return pages * (uint64_t)sysconf(_SC_PAGESIZE) >> 20;
}

// The end of the log, and then a last line.
static char *output_of(const char *log, const char *ending) {
  char text[OUTPUT_BYTES];
  FILE *file = fopen(log, "re");
  bool cut = file && fseek(file, -(long)sizeof text, SEEK_END) == 0;
  size_t length = file ? fread(text, 1, sizeof text, file) : 0;
  if (file) fclose(file);
  for (size_t i = 0; i < length; i++)
    if (!text[i]) text[i] = ' ';
  return ws_format("%s%.*s%s", cut ? "..." : "", (int)length, text, ending ? ending : "");
}

void ws_lab_run_check(ws_lab_check_t *check, const ws_words_t *command, const char *log,
                      ws_lab_limits_t limits) {
  sigset_t old_mask, awaited = ws_block_signals(&old_mask);
  fflush(NULL);
  double start = now();
  pid_t process = fork();
  if (process == 0) become_check(command, log, &old_mask);
  if (process < 0) ws_die(WS_STATUS_USAGE, "cannot start a process: %s", strerror(errno));

  int status = -1, stop = 0;
  char *excess = NULL;
  while (!excess && !stop && waitpid(process, &status, WNOHANG) != process) {
    int number = sigtimedwait(&awaited, NULL, &(struct timespec){.tv_nsec = POLL_NS});
    if (number > 0 && number != SIGCHLD) stop = number;
    if (now() - start > (double)limits.seconds)
      excess =
          ws_format("stopped: it was still running after %" PRIu64 " s; --seconds raises that\n",
                    limits.seconds);
    else if (visit(process, 0) > limits.mib)
      excess = ws_format("stopped: it took more than %" PRIu64 " MiB; --memory raises that\n",
                         limits.mib);
  }
  kill(-process, SIGKILL);
  visit(process, SIGKILL);
  if (excess || stop) {
    kill(process, SIGKILL); // it may not have made its session yet
    waitpid(process, NULL, 0);
  }
  if (stop) ws_remove_scratch();
  sigprocmask(SIG_SETMASK, &old_mask, NULL);
  if (stop) raise(stop);

  check->outcome = status == 0 ? WS_CHECK_PASSED : WS_CHECK_FAILED;
  check->output = output_of(log, excess);
  check->seconds = now() - start;
  free(excess);
}
