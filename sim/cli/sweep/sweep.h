// `warpstep sweep`: one program at every point of a grid of settings.
#ifndef WS_CLI_SWEEP_H
#define WS_CLI_SWEEP_H

#include <stdint.h>
#include <stdio.h>

#include "sim/cli/run.h"
#include "sim/cli/stats_file.h"

enum { WS_SWEEP_FORMAT = 1, WS_SWEEP_MOST_POINTS = 10000 };

// A setting, "sms" or "config". One with a single value is fixed, and has no column.
typedef struct {
  char *key;
  ws_words_t values;
} ws_axis_t;

typedef enum {
  WS_POINT_WAITING, // to run; after an interruption, it never did
  WS_POINT_OK,
  WS_POINT_INVALID, // no such SM can be built
  WS_POINT_FAILED,
  WS_POINT_HANG,
  WS_POINT_TIMEOUT,
} ws_point_result_e;

typedef struct {
  ws_point_result_e result;
  int status;
  char *note;            // why it is not ok
  uint64_t output_hash;  // of the program's stdout
  ws_stats_file_t stats; // if it is ok
} ws_point_t;

typedef struct {
  ws_axis_t *axes, *fixed;
  size_t axis_count, fixed_count;
  ws_point_t *points; // the last axis changes fastest
  size_t point_count;
  ws_invocation_t invocation;
  const char *csv, *plot, *metric, *keep;
  uint64_t jobs, timeout;
} ws_sweep_t;

// ---- grid.c. A mistake is reported, and exits with status 125. ----

// `list` is values and ranges, as in 1,2,4..8.
void ws_sweep_add_axis(ws_sweep_t *sweep, const char *key, const char *list);
// Makes the points, and marks those that are invalid.
void ws_sweep_make_points(ws_sweep_t *sweep);
const char *ws_sweep_value(const ws_sweep_t *sweep, size_t point, size_t axis);
// The options of `warpstep run` that choose a point.
ws_words_t ws_sweep_options(const ws_sweep_t *sweep, size_t point);

// ---- jobs.c ----

// Runs the waiting points. Returns 0, or the signal that cut it short.
int ws_sweep_run(ws_sweep_t *sweep);

// ---- table.c and plot.c ----

const char *ws_point_result_name(ws_point_result_e result);
// NULL unless the point is ok.
const double *ws_point_figure(const ws_point_t *point, const char *name);
void ws_sweep_print_table(const ws_sweep_t *sweep, FILE *out);
void ws_sweep_write_csv(const ws_sweep_t *sweep, FILE *out);
void ws_sweep_write_plot(const ws_sweep_t *sweep, FILE *out);

#endif
