// `warpstep lab`. A lab is a folder of sim/labs, whose lab.sh runs inside sim/labs/frame.sh. This
// side finds the labs, keeps each check within its limits, and writes the results.
#ifndef WS_CLI_LAB_H
#define WS_CLI_LAB_H

#include <stdint.h>

#include "sim/common/text.h"

typedef enum { WS_CHECK_NOT_RUN, WS_CHECK_PASSED, WS_CHECK_FAILED } ws_outcome_e;

typedef struct {
  char *name, *title;
  uint64_t points;
  ws_outcome_e outcome;
  char *output;
  double seconds;
} ws_lab_check_t;

typedef struct {
  char *name; // "01-waveform"
  char *kind, *question;
  uint64_t minutes; // that a student needs
  uint64_t seconds; // that each check may take
  ws_words_t files; // that the student hands in
  ws_lab_check_t *checks;
  size_t check_count;
} ws_lab_t;

// Every function here reports a mistake, and exits with status 125.

// ---- catalog.c ----

ws_words_t ws_lab_names(void);
// By its number, its name, or both.
ws_lab_t ws_lab_find(const char *word);
void ws_lab_free(ws_lab_t *lab);
// A command that runs the frame, to which the caller may add arguments.
ws_words_t ws_lab_frame(const char *lab, const char *action);

// ---- copy.c: the student's working copy, and its lab.txt ----

void ws_lab_check_seed(const char *seed);
void ws_lab_start(const ws_lab_t *lab, const char *seed, const char *folder);
// Fills in whichever of the two is NULL, with a string to be freed.
void ws_lab_identify(const char *folder, char **lab, char **seed);
// Copies the permitted files, as plain LF text. Returns NULL, or a line for each that it cannot.
char *ws_lab_collect(const ws_lab_t *lab, const char *folder, const char *to);

// ---- limits.c ----

typedef struct {
  uint64_t seconds, mib;
} ws_lab_limits_t;

// Runs a command with no input and its output in `log`, and ends every process that it started.
// Fills in the check's outcome, output and seconds.
void ws_lab_run_check(ws_lab_check_t *check, const ws_words_t *command, const char *log,
                      ws_lab_limits_t limits);

// ---- results.c ----

uint64_t ws_lab_score(const ws_lab_t *lab);
uint64_t ws_lab_points(const ws_lab_t *lab);
// Gradescope's results.json, and junit.xml.
void ws_lab_write_results(const ws_lab_t *lab, const char *seed, const char *folder);

#endif
