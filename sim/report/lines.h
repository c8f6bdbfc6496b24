// A kernel's profile, summed for each line of its source.
#ifndef WS_REPORT_LINES_H
#define WS_REPORT_LINES_H

#include "tb/trace/profile.h"

// Code with no source counts as one line, of number 0, for each function.
typedef struct {
  const char *file; // or the function's name
  uint32_t number;
  ws_figures_t figures;
} ws_source_line_t;

typedef struct {
  ws_source_line_t *lines; // that have run, in the order of file and number
  uint32_t count;
  ws_figures_t total;
} ws_source_lines_t;

// The profile may be NULL. The lines are to be freed.
ws_source_lines_t ws_source_lines(const ws_kernel_profile_t *profile);
// Where an instruction comes from, without figures.
ws_source_line_t ws_source_line_of(const ws_program_t *program, uint32_t index);
// NULL if it has not run.
const ws_source_line_t *ws_source_lines_find(const ws_source_lines_t *lines, const char *file,
                                             uint32_t number);

// The sum of the figures that have a bit in the mask.
uint64_t ws_figures_sum(const ws_figures_t *figures, uint32_t mask);
static inline uint64_t ws_figures_cycles(const ws_figures_t *figures) {
  return ws_figures_sum(figures, ws_low_bits(WS_STALLS));
}
// The line with the largest such sum, or NULL if that is 0.
const ws_source_line_t *ws_worst_line(const ws_source_lines_t *lines, uint32_t mask);

// "saxpy.cu:9" or a function's name, to be freed. It is the user's text.
char *ws_source_line_name(const ws_source_line_t *line);

#endif
