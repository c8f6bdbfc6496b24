// Runs the points of a sweep, several at once. Each is a process group of its own, so that neither
// its crash nor its hang touches the others.
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "cmodel/util/alloc.h"
#include "sim/cli/host.h"
#include "sim/cli/sweep/sweep.h"
#include "sim/common/files.h"

enum { INPUT_PATIENCE_MS = 1000, NOTE_BYTES = 300, SIGNAL_STATUS = 128 };

typedef struct {
  pid_t process; // 0 if the job is free
  size_t point;
  time_t started;
  bool timed_out;
} job_t;

typedef struct {
  ws_sweep_t *sweep;
  char *folder, *input;
  job_t *jobs;
  size_t next, running, ended;
  sigset_t old_mask;
} pool_t;

static time_t now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec;
}

// Points are numbered from 1, like the table's rows.
static char *file_of(const pool_t *pool, size_t point, const char *extension) {
  return ws_format("%s/point-%zu.%s", pool->folder, point + 1, extension);
}

// Every point reads a copy of the input. A terminal, or a pipe that stays silent, gives none.
static char *save_input(void) {
  struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
  size_t size = 0;
  bool has_input =
      !isatty(STDIN_FILENO) && poll(&input, 1, INPUT_PATIENCE_MS) > 0 && input.revents & POLLIN;
  char *bytes = has_input ? ws_slurp("/dev/stdin", &size) : NULL;
  if (has_input && !bytes && errno == EFBIG)
    ws_die(WS_STATUS_USAGE, "the input is over 1 GiB; have the program open it as a file");
  char *path = ws_scratch_file("input");
  if (!ws_write_file(path, bytes ? bytes : "", bytes ? size : 0))
    ws_die(WS_STATUS_USAGE, "cannot write %s: %s", path, strerror(errno));
  free(bytes);
  return path;
}

// ---- Starting ----

_Noreturn static void become_point(const pool_t *pool, size_t point) {
  ws_before_dying(NULL); // the scratch folder is the parent's
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  sigprocmask(SIG_SETMASK, &pool->old_mask, NULL);
  const ws_invocation_t *invocation = &pool->sweep->invocation;
  char *stats = file_of(pool, point, "json");
  unlink(stats);
  ws_words_t options = ws_sweep_options(pool->sweep, point);
  ws_words_addf(&options, "--stats=%s", stats);
  // The points fill the cores between them, unless the user's own options say otherwise.
  char *all =
      ws_format("--threads=1 %s %s", getenv(WS_OPTIONS_VARIABLE), ws_words_quote(options.items));
  setenv(WS_OPTIONS_VARIABLE, all, true);
  unsetenv(WS_REPEAT_VARIABLE);
  int writing = O_WRONLY | O_CREAT | O_TRUNC;
  if (ws_open_as(STDERR_FILENO, file_of(pool, point, "err"), writing) &&
      ws_open_as(STDOUT_FILENO, file_of(pool, point, "out"), writing) &&
      ws_open_as(STDIN_FILENO, pool->input, O_RDONLY))
    execv(invocation->program, invocation->argv.items);
  ws_die(WS_STATUS_USAGE, "cannot run %s: %s", invocation->program, strerror(errno));
}

static void start(pool_t *pool, job_t *job) {
  const ws_sweep_t *sweep = pool->sweep;
  for (; pool->next < sweep->point_count && sweep->points[pool->next].result; pool->next++)
    pool->ended++;
  if (pool->next == sweep->point_count) return;
  fflush(NULL);
  pid_t process = fork();
  if (process == 0) become_point(pool, pool->next);
  if (process < 0 && !pool->running)
    ws_die(WS_STATUS_USAGE, "cannot start a process: %s", strerror(errno));
  if (process < 0) return; // it can wait for another to end
  setpgid(process, process);
  *job = (job_t){.process = process, .point = pool->next++, .started = now()};
  pool->running++;
}

// ---- Ending ----

// The first line of warpstep's report, if there is one.
static char *note_on(const char *log_path, int status) {
  char *log = ws_slurp(log_path, NULL), *note;
  const char *error = log ? strstr(log, "error: ") : NULL;
  if (error && status >= WS_STATUS_COMPILE && status <= WS_STATUS_USAGE) {
    error += strlen("error: ");
    size_t length = strcspn(error, "\r\n");
    note = ws_copy_text(error, length < NOTE_BYTES ? length : NOTE_BYTES);
  } else if (status > SIGNAL_STATUS && status < SIGNAL_STATUS + NSIG) {
    note = ws_format("the program died of a signal (%s)", strsignal(status - SIGNAL_STATUS));
  } else {
    note = ws_format("the program exited with status %d", status);
  }
  free(log);
  return note;
}

static uint64_t hash_of_file(const char *path) {
  size_t size;
  char *bytes = ws_slurp(path, &size);
  uint64_t hash = bytes ? ws_hash(WS_HASH_START, bytes, size) : 0;
  free(bytes);
  return hash;
}

static void record(const pool_t *pool, const job_t *job, int status) {
  ws_point_t *point = &pool->sweep->points[job->point];
  char *stats = file_of(pool, job->point, "json"), *out = file_of(pool, job->point, "out"),
       *log = file_of(pool, job->point, "err");
  point->status = job->timed_out ? WS_STATUS_HANG : status;
  if (job->timed_out) {
    point->result = WS_POINT_TIMEOUT;
    point->note =
        ws_format("still running after %" PRIu64 " s; --timeout raises that", pool->sweep->timeout);
  } else if (status) {
    point->result = status == WS_STATUS_HANG ? WS_POINT_HANG : WS_POINT_FAILED;
    point->note = note_on(log, status);
  } else {
    char *problem = ws_stats_file_read(&point->stats, stats);
    point->result = problem ? WS_POINT_FAILED : WS_POINT_OK;
    point->status = problem ? WS_STATUS_USAGE : 0;
    point->note = problem ? ws_format("the program left no statistics; it may not use CUDA") : NULL;
    point->output_hash = hash_of_file(out);
    free(problem);
  }
  char *files[] = {stats, out, log};
  for (size_t i = 0; i < WS_COUNT_OF(files); i++) {
    if (!pool->sweep->keep) unlink(files[i]);
    free(files[i]);
  }
}

static void look_after(pool_t *pool, job_t *job) {
  int status;
  if (waitpid(job->process, &status, WNOHANG) == job->process) {
    record(pool, job, WIFEXITED(status) ? WEXITSTATUS(status) : SIGNAL_STATUS + WTERMSIG(status));
    job->process = 0;
    pool->running--;
    pool->ended++;
  } else if ((uint64_t)(now() - job->started) > pool->sweep->timeout) {
    job->timed_out = true;
    kill(-job->process, SIGKILL);
  }
}

static void stop_all(const pool_t *pool) {
  for (const job_t *job = pool->jobs; job < pool->jobs + pool->sweep->jobs; job++) {
    if (!job->process) continue;
    kill(-job->process, SIGKILL);
    waitpid(job->process, NULL, 0);
  }
}

// ---- The loop ----

int ws_sweep_run(ws_sweep_t *sweep) {
  pool_t pool = {.sweep = sweep,
                 .folder = sweep->keep ? ws_absolute_path(sweep->keep) : ws_scratch_file("."),
                 .input = save_input(),
                 .jobs = ws_alloc(sweep->jobs, sizeof *pool.jobs)};
  // They stay blocked, so that a second Ctrl-C cannot cut off the table.
  sigset_t awaited = ws_block_signals(&pool.old_mask);
  bool shows_progress = isatty(STDERR_FILENO) && !sweep->invocation.options->quiet;
  int stop = 0;
  for (;;) {
    for (job_t *job = pool.jobs; job < pool.jobs + sweep->jobs; job++) {
      if (job->process) look_after(&pool, job);
      if (!job->process && !stop) start(&pool, job);
    }
    if (stop || !pool.running) break;
    if (shows_progress)
      fprintf(stderr, "\rwarpstep: %zu of %zu points done\033[K", pool.ended, sweep->point_count);
    int number = sigtimedwait(&awaited, NULL, &(struct timespec){.tv_sec = 1});
    if (number > 0 && number != SIGCHLD) stop = number;
  }
  if (shows_progress) fputs("\r\033[K", stderr);
  stop_all(&pool);
  free(pool.jobs);
  free(pool.input);
  free(pool.folder);
  return stop;
}
