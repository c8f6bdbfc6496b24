#include "sim/cli/stats_file.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cmodel/util/alloc.h"
#include "sim/cli/host.h"
#include "sim/common/json_reader.h"
#include "sim/runtime/stats.h"

#define NOT_STATS "is not a statistics file: "
#define HOW_TO_WRITE "\n  `warpstep run --stats F.json` writes one"

const char *const ws_cost_names[] = {"launches", "cycles", "warp_instructions", "ipc"};

ws_figure_text_t ws_figure_text(double value) {
  ws_figure_text_t out;
  snprintf(out.text, sizeof out.text, "%.*f", value == floor(value) ? 0 : 3, value);
  return out;
}

// ---- Figures ----

static size_t index_of(const ws_figures_t *figures, const char *name) {
  size_t i = 0;
  while (i < figures->count && strcmp(figures->items[i].name, name) != 0) i++;
  return i;
}

const double *ws_figure(const ws_figures_t *figures, const char *name) {
  size_t i = index_of(figures, name);
  return i < figures->count ? &figures->items[i].value : NULL;
}

// Names go to a terminal, so they lose their control characters.
static char *printable(const char *text) {
  char *copy = ws_format("%s", text);
  for (char *c = copy; *c; c++)
    if (iscntrl((unsigned char)*c)) *c = '?';
  return copy;
}

static void add_figure(ws_figures_t *figures, const char *name, double value) {
  size_t i = index_of(figures, name);
  if (i == figures->count)
    WS_APPEND(figures->items, figures->count, (ws_figure_t){printable(name), 0});
  figures->items[i].value += value;
}

static void add_members(ws_figures_t *figures, const ws_json_value_t *object, size_t reserved) {
  for (size_t i = 0; object && i < object->count; i++) {
    const ws_json_value_t *member = &object->items[i];
    if (member->kind == WS_JSON_NUMBER && (!reserved || index_of(figures, member->key) >= reserved))
      add_figure(figures, member->key, member->number);
  }
}

static void free_figures(ws_figures_t *figures) {
  for (size_t i = 0; i < figures->count; i++) free(figures->items[i].name);
  free(figures->items);
}

// ---- Costs ----

static double number_in(const ws_json_value_t *object, const char *key) {
  const ws_json_value_t *member = ws_json_member(object, key, WS_JSON_NUMBER);
  return member ? member->number : 0;
}

static bool flag_in(const ws_json_value_t *object, const char *key) {
  const ws_json_value_t *member = ws_json_member(object, key, WS_JSON_BOOLEAN);
  return member && member->number;
}

static ws_cost_t new_cost(const char *name) {
  ws_cost_t cost = {.name = printable(name)};
  for (int i = 0; i < WS_COST_COUNTERS; i++) add_figure(&cost.figures, ws_cost_names[i], 0);
  return cost;
}

static void set_cycles(ws_cost_t *cost, double cycles) {
  ws_figure_t *figures = cost->figures.items;
  figures[WS_COST_CYCLES].value = cycles;
  figures[WS_COST_IPC].value = cycles > 0 ? figures[WS_COST_INSTRUCTIONS].value / cycles : 0;
}

static void add_launch(ws_cost_t *cost, const ws_json_value_t *launch) {
  ws_figure_t *figures = cost->figures.items;
  cost->estimated |= flag_in(launch, "estimated");
  cost->cut_short |= flag_in(launch, "cut_short");
  figures[WS_COST_LAUNCHES].value++;
  figures[WS_COST_INSTRUCTIONS].value += number_in(launch, "warp_instructions");
  set_cycles(cost, figures[WS_COST_CYCLES].value + number_in(launch, "cycles"));
  add_members(&cost->figures, ws_json_member(launch, "counters", WS_JSON_OBJECT), WS_COST_COUNTERS);
}

const ws_cost_t *ws_stats_file_kernel(const ws_stats_file_t *stats, const char *name) {
  for (size_t i = 0; i < stats->kernel_count; i++)
    if (strcmp(stats->kernels[i].name, name) == 0) return &stats->kernels[i];
  return NULL;
}

static ws_cost_t *cost_of_kernel(ws_stats_file_t *stats, const char *given) {
  char *name = printable(given);
  if (!ws_stats_file_kernel(stats, name))
    WS_APPEND(stats->kernels, stats->kernel_count, new_cost(name));
  ptrdiff_t index = ws_stats_file_kernel(stats, name) - stats->kernels;
  free(name);
  return &stats->kernels[index];
}

// ---- The file ----

typedef struct {
  const char *key;
  ws_json_kind_e kind;
} required_t;

static const char *first_missing(const ws_json_value_t *object, const required_t *required) {
  while (required->key && ws_json_member(object, required->key, required->kind)) required++;
  return required->key;
}

static char *read_tree(ws_stats_file_t *stats, const ws_json_value_t *root, const char *path) {
  static const required_t of_file[] = {{"format", WS_JSON_NUMBER},
                                       {"engine", WS_JSON_STRING},
                                       {"config", WS_JSON_STRING},
                                       {"sms", WS_JSON_NUMBER},
                                       {"cycles", WS_JSON_NUMBER},
                                       {"kernels", WS_JSON_ARRAY},
                                       {0}};
  static const required_t of_launch[] = {{"name", WS_JSON_STRING},
                                         {"cycles", WS_JSON_NUMBER},
                                         {"warp_instructions", WS_JSON_NUMBER},
                                         {0}};
  if (number_in(root, "format") > WS_STATS_FORMAT)
    return ws_format("%s has format %g, but this warpstep reads format %d; use the newer warpstep "
                     "that wrote it",
                     path, number_in(root, "format"), WS_STATS_FORMAT);
  const char *missing = first_missing(root, of_file);
  if (missing) return ws_format("%s " NOT_STATS "it lacks \"%s\"" HOW_TO_WRITE, path, missing);

  stats->engine = printable(ws_json_member(root, "engine", WS_JSON_STRING)->string);
  stats->config = printable(ws_json_member(root, "config", WS_JSON_STRING)->string);
  stats->sms = number_in(root, "sms");
  stats->status = number_in(root, "status");
  stats->cpu_seconds = number_in(root, "sim_cpu_seconds");
  add_members(&stats->settings, ws_json_member(root, "settings", WS_JSON_OBJECT), 0);
  stats->total = new_cost("whole run");
  const ws_json_value_t *launches = ws_json_member(root, "kernels", WS_JSON_ARRAY);
  for (size_t i = 0; i < launches->count; i++) {
    const ws_json_value_t *launch = &launches->items[i];
    missing = first_missing(launch, of_launch);
    if (missing)
      return ws_format("%s " NOT_STATS "launch %zu lacks \"%s\"" HOW_TO_WRITE, path, i + 1,
                       missing);
    add_launch(cost_of_kernel(stats, ws_json_member(launch, "name", WS_JSON_STRING)->string),
               launch);
    add_launch(&stats->total, launch);
  }
  set_cycles(&stats->total, number_in(root, "cycles")); // launches may overlap
  return NULL;
}

char *ws_stats_file_read(ws_stats_file_t *stats, const char *path) {
  *stats = (ws_stats_file_t){0};
  size_t length;
  char *text = ws_slurp(path, &length), *message;
  if (!text) return ws_format("cannot read %s: %s", path, strerror(errno));
  ws_json_value_t root;
  ws_json_error_t error;
  if (ws_json_read(text, length, &root, &error))
    message = read_tree(stats, &root, path);
  else if (length == 0)
    message = ws_format("%s " NOT_STATS "it is empty" HOW_TO_WRITE, path);
  else
    message = ws_format("%s " NOT_STATS "its JSON breaks off in line %zu: %s" HOW_TO_WRITE, path,
                        error.line, error.problem);
  ws_json_release(&root);
  free(text);
  return message;
}

static void free_cost(ws_cost_t *cost) {
  free(cost->name);
  free_figures(&cost->figures);
}

void ws_stats_file_free(ws_stats_file_t *stats) {
  free(stats->engine);
  free(stats->config);
  free_figures(&stats->settings);
  free_cost(&stats->total);
  for (size_t i = 0; i < stats->kernel_count; i++) free_cost(&stats->kernels[i]);
  free(stats->kernels);
}
