// What a run's kernels are limited by: in a few lines for the terminal, and as the page of
// --report. Numbers are written in the calling thread's locale.
#ifndef WS_REPORT_H
#define WS_REPORT_H

#include <stdio.h>

#include "sim/report/kernels.h"
#include "sim/report/lines.h"
#include "sim/report/verdict.h"

typedef struct {
  const char *command, *config_name;
  const char *failure; // the report of the first, or NULL
  ws_engine_e engine;
  ws_chip_t chip;
  uint64_t cycles;
  bool estimated; // those cycles are; launches on func are then left out of the sums
  const ws_kernel_sums_t *sums;
  const ws_profile_t *profile; // NULL if there is none, and then no source line is named
} ws_run_t;

// All that is known of one kernel.
typedef struct {
  const ws_kernel_sum_t *kernel;
  const ws_kernel_profile_t *profile; // or NULL
  ws_metrics_t metrics;
  ws_verdict_t verdict;
  ws_source_lines_t lines;
} ws_study_t;

ws_study_t ws_study(const ws_run_t *run, const ws_kernel_sum_t *kernel);
void ws_study_free(ws_study_t *study);

// Two or three indented lines, or nothing if the kernel was not timed.
void ws_print_verdict(FILE *out, const ws_run_t *run, const ws_kernel_sum_t *kernel);
void ws_write_page(FILE *out, const ws_run_t *run);

#endif
