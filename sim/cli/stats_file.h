// A file that --stats wrote, read back with the launches of each kernel added up. Counters are
// taken by whatever names the file gives them.
#ifndef WS_CLI_STATS_FILE_H
#define WS_CLI_STATS_FILE_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
  char *name;
  double value;
} ws_figure_t;

typedef struct {
  ws_figure_t *items;
  size_t count;
} ws_figures_t;

// NULL if there is none of that name.
const double *ws_figure(const ws_figures_t *figures, const char *name);

// The cost of a kernel, or of the whole run. Its figures start with these, and then the counters.
enum { WS_COST_LAUNCHES, WS_COST_CYCLES, WS_COST_INSTRUCTIONS, WS_COST_IPC, WS_COST_COUNTERS };
extern const char *const ws_cost_names[WS_COST_COUNTERS];

typedef struct {
  char *name;
  bool estimated; // its cycles and counters are, in whole or in part
  bool cut_short; // a launch did not finish
  ws_figures_t figures;
} ws_cost_t;

typedef struct {
  char *engine, *config;
  double sms, status, cpu_seconds;
  ws_figures_t settings;
  ws_cost_t total;
  ws_cost_t *kernels; // in the order of their first launches
  size_t kernel_count;
} ws_stats_file_t;

// Returns NULL, or else a message that is to be freed.
char *ws_stats_file_read(ws_stats_file_t *stats, const char *path);
void ws_stats_file_free(ws_stats_file_t *stats);
const ws_cost_t *ws_stats_file_kernel(const ws_stats_file_t *stats, const char *name);

typedef struct {
  char text[32];
} ws_figure_text_t;

// Whole numbers in full, and others to three places.
ws_figure_text_t ws_figure_text(double value);

#endif
