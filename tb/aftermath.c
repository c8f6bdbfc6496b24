#include "tb/aftermath.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cmodel/util/alloc.h"
#include "tb/failure.h"
#include "tb/output.h"
#include "tb/paths.h"
#include "tb/waves/postmortem.h"

enum { MOST_SAVED = 4 }; // a program may reset the device after a fault, and fault again

// NULL for a failure that leaves no files.
static const char *name_of(ws_failure_e kind) {
  switch (kind) {
  case WS_FAILURE_MISMATCH: return "mismatch";
  case WS_FAILURE_ASSERTION: return "assertion";
  case WS_FAILURE_RESULTS: return "results";
  case WS_FAILURE_FAULT: return "fault";
  case WS_FAILURE_DEADLOCK:
  case WS_FAILURE_CYCLE_LIMIT: return "hang";
  default: return NULL;
  }
}

// Creating STEM.txt claims the stem, even against a process of the same id on another host.
// Returns NULL, with errno set, if it cannot.
static char *claim_stem(const char *dir, const char *name) {
  if (!ws_make_dirs(dir)) return NULL;
  for (uint32_t attempt = 1;; attempt++) {
    char *stem = attempt == 1 ? ws_format("%s/%s-%d", dir, name, (int)getpid())
                              : ws_format("%s/%s-%d-%u", dir, name, (int)getpid(), attempt);
    char *path = ws_format("%s.txt", stem);
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666), error = errno;
    free(path);
    if (file >= 0 && close(file) == 0) return stem;
    free(stem);
    errno = error;
    if (error != EEXIST) return NULL;
  }
}

static void say_not_saved(ws_failure_t *failure, const char *dir) {
  ws_failure_add(failure, "  not saved in %s: %s; --out names another folder\n", dir,
                 strerror(errno));
}

static void save_report(ws_session_t *session, const char *stem, bool with_wave) {
  ws_failure_t *failure = &session->failure;
  char *path = ws_format("%s.txt", stem);
  if (ws_write_file(path, failure->report, strlen(failure->report))) {
    ws_failure_add(failure, "  saved:  %s%s\n", path, with_wave ? ", .fst and .gtkw" : "");
  } else {
    say_not_saved(failure, session->options.out_dir);
    unlink(path);
  }
  free(path);
}

static void advise(ws_failure_t *failure, const ws_device_options_t *options) {
  if (failure->kind == WS_FAILURE_MISMATCH)
    ws_failure_add(failure,
                   "  next:   to change only the RTL, run %s--engine rtl: its results are then "
                   "checked against func,\n"
                   "          and `warpstep compare` sets the --stats of two runs side by side\n",
                   options->rtl_dir ? "with " : "a copy of it with --rtl DIR ");
  if (options->engine == WS_ENGINE_FUNC && ws_is_hang(failure->kind))
    ws_failure_add(failure, "  look:   --engine model leaves a waveform\n");
}

void ws_aftermath(ws_session_t *session) {
  ws_failure_t *failure = &session->failure;
  const ws_device_options_t *options = &session->options;
  const char *name = name_of(failure->kind);
  failure->cycle = session->totals.cycles;
  bool saves = name && failure->timed && options->out_dir && session->failures_saved++ < MOST_SAVED;
  char *stem = saves ? claim_stem(options->out_dir, name) : NULL;
  if (saves && !stem) say_not_saved(failure, options->out_dir);
  bool with_wave = name && ws_postmortem_write(session, stem);
  advise(failure, options);
  if (options->repeat) ws_failure_add(failure, "  repeat: %s\n", options->repeat);
  if (stem) save_report(session, stem, with_wave);
  free(stem);
}
