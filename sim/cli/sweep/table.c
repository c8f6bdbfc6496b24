// A sweep's rows: in full as CSV, and in short for the terminal.
#include <stdlib.h>
#include <string.h>

#include "sim/cli/sweep/sweep.h"

const char *ws_point_result_name(ws_point_result_e result) {
  static const char *const names[] = {"not run", "ok", "invalid", "failed", "hang", "timeout"};
  return names[result];
}

const double *ws_point_figure(const ws_point_t *point, const char *name) {
  return point->result == WS_POINT_OK ? ws_figure(&point->stats.total.figures, name) : NULL;
}

// The others' output is held against this one's. NULL if no point is ok.
static const ws_point_t *first_ok(const ws_sweep_t *sweep) {
  for (size_t i = 0; i < sweep->point_count; i++)
    if (sweep->points[i].result == WS_POINT_OK) return &sweep->points[i];
  return NULL;
}

static bool output_differs(const ws_sweep_t *sweep, const ws_point_t *point) {
  return point->result == WS_POINT_OK && point->output_hash != first_ok(sweep)->output_hash;
}

// ---- CSV ----

// A spreadsheet would take text that starts like a formula for one.
static void put_text(FILE *out, const char *text) {
  bool quoted = strpbrk(text, ",\"\r\n");
  fputs(quoted ? "\"" : "", out);
  if (*text && strchr("=+-@", *text)) fputc('\'', out);
  for (const char *c = text; *c; c++) {
    if (*c == '"') fputc('"', out);
    fputc(*c == '\n' ? ' ' : *c, out);
  }
  fputs(quoted ? "\"," : ",", out);
}

static void put_figure(FILE *out, const double *value) {
  fprintf(out, "%s,", value ? ws_figure_text(*value).text : "");
}

static void put_row(FILE *out, const ws_sweep_t *sweep, size_t index, const ws_words_t *counters) {
  const ws_point_t *point = &sweep->points[index];
  bool ok = point->result == WS_POINT_OK;
  for (size_t i = 0; i < sweep->axis_count; i++) put_text(out, ws_sweep_value(sweep, index, i));
  put_text(out, ws_point_result_name(point->result));
  put_figure(out, point->result ? &(double){point->status} : NULL);
  for (int i = WS_COST_CYCLES; i < WS_COST_COUNTERS; i++)
    put_figure(out, ws_point_figure(point, ws_cost_names[i]));
  put_text(out, !ok ? "" : point->stats.total.estimated ? "yes" : "no");
  put_text(out, !ok ? "" : output_differs(sweep, point) ? "differs" : "same");
  put_text(out, point->note ? point->note : "");
  put_figure(out, ok ? &point->stats.cpu_seconds : NULL);
  for (size_t i = 0; i < counters->count; i++)
    put_figure(out, ws_point_figure(point, counters->items[i]));
  fprintf(out, "%d\n", WS_SWEEP_FORMAT);
}

void ws_sweep_write_csv(const ws_sweep_t *sweep, FILE *out) {
  ws_words_t counters = {0};
  for (size_t i = 0; i < sweep->point_count; i++) {
    const ws_figures_t *figures = &sweep->points[i].stats.total.figures;
    for (size_t k = WS_COST_COUNTERS; k < figures->count; k++)
      if (!ws_words_has(&counters, figures->items[k].name))
        ws_words_add(&counters, figures->items[k].name);
  }
  for (size_t i = 0; i < sweep->axis_count; i++) put_text(out, sweep->axes[i].key);
  fputs("result,status,", out);
  for (int i = WS_COST_CYCLES; i < WS_COST_COUNTERS; i++) put_text(out, ws_cost_names[i]);
  fputs("estimated,output,note,sim_cpu_seconds,", out);
  for (size_t i = 0; i < counters.count; i++) put_text(out, counters.items[i]);
  fputs("format\n", out);
  for (size_t i = 0; i < sweep->point_count; i++) put_row(out, sweep, i, &counters);
  ws_words_free(&counters);
}

// ---- The terminal ----

enum { FIGURE_WIDTH = 12 };

static int width_of(const ws_axis_t *axis) {
  size_t width = strlen(axis->key);
  for (size_t i = 0; i < axis->values.count; i++)
    if (strlen(axis->values.items[i]) > width) width = strlen(axis->values.items[i]);
  return (int)width;
}

static void print_outcome(FILE *out, const ws_sweep_t *sweep, const ws_point_t *point,
                          const char *const columns[2]) {
  if (point->result != WS_POINT_OK) {
    const char *note = point->note ? point->note : "";
    fprintf(out, "%s%s%.*s\n", ws_point_result_name(point->result), *note ? ": " : "",
            (int)strcspn(note, "\n"), note);
    return;
  }
  for (int i = 0; i < 2; i++) {
    const double *value = ws_point_figure(point, columns[i]);
    fprintf(out, "%*s%*s", i, "", FIGURE_WIDTH, value ? ws_figure_text(*value).text : "-");
  }
  fprintf(out, "%s%s\n", point->stats.total.estimated ? "  (estimate)" : "",
          output_differs(sweep, point) ? "  its output differs from the first's" : "");
}

void ws_sweep_print_table(const ws_sweep_t *sweep, FILE *out) {
  const char *const columns[2] = {"cycles",
                                  strcmp(sweep->metric, "cycles") ? sweep->metric : "ipc"};
  for (size_t k = 0; k < sweep->axis_count; k++)
    fprintf(out, "%*s  ", width_of(&sweep->axes[k]), sweep->axes[k].key);
  fprintf(out, "%*s %*s\n", FIGURE_WIDTH, columns[0], FIGURE_WIDTH, columns[1]);
  for (size_t i = 0; i < sweep->point_count; i++) {
    for (size_t k = 0; k < sweep->axis_count; k++)
      fprintf(out, "%*s  ", width_of(&sweep->axes[k]), ws_sweep_value(sweep, i, k));
    print_outcome(out, sweep, &sweep->points[i], columns);
  }
}
