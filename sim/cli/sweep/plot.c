// A sweep's plot, as SVG. The first axis runs from left to right, with its values evenly spaced,
// and each combination of the other axes is a line.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cmodel/util/alloc.h"
#include "sim/cli/sweep/sweep.h"
#include "sim/common/files.h"
#include "tb/escape.h"

enum {
  LEFT = 84,
  RIGHT = 644,
  TOP = 48,
  BOTTOM = 368,
  MARGIN = 24,
  LEGEND_ROW = 20,
  LEGEND_SAMPLE = 28,
  LETTER_WIDTH = 8,
  MOST_TICKS = 6,
};

typedef struct {
  const ws_sweep_t *sweep;
  FILE *out;
  size_t columns, lines;
  double tick, top; // of the vertical axis, which starts at 0
} plot_t;

static const char *const colours[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                      "#e69f00", "#56b4e9", "#333333"};
static const char *const dashes[] = {"none", "7 4", "2 3", "9 3 2 3"};

static void put_label(const plot_t *p, double x, double y, const char *attributes,
                      const char *text) {
  fprintf(p->out, "<text x=\"%.1f\" y=\"%.1f\" %s>", x, y, attributes);
  ws_put_escaped(p->out, ws_text(text), WS_AS_MARKUP);
  fputs("</text>\n", p->out);
}

static const double *value_at(const plot_t *p, size_t column, size_t line) {
  return ws_point_figure(&p->sweep->points[column * p->lines + line], p->sweep->metric);
}

static double x_of(const plot_t *p, size_t column) {
  return LEFT + (RIGHT - LEFT) * ((double)column + 0.5) / (double)p->columns;
}

static double y_of(const plot_t *p, double value) {
  return BOTTOM - (BOTTOM - TOP) * value / p->top;
}

// ---- The frame ----

// Ticks are 1, 2 or 5 times a power of ten apart.
static void choose_scale(plot_t *p) {
  double most = 0;
  for (size_t i = 0; i < p->sweep->point_count; i++) {
    const double *value = ws_point_figure(&p->sweep->points[i], p->sweep->metric);
    if (value) most = fmax(most, *value);
  }
  if (most == 0) most = 1;
  double least = most / MOST_TICKS, power = pow(10, floor(log10(least)));
  p->tick = power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
  p->top = p->tick * ceil(most / p->tick);
}

static void draw_ticks(const plot_t *p) {
  int thousands = p->top < 1e4 ? 0 : (int)fmin(log10(p->top) / 3, 4);
  for (long i = 0; i <= lround(p->top / p->tick); i++) {
    double value = (double)i * p->tick, y = y_of(p, value);
    char text[32];
    snprintf(text, sizeof text, "%g%.*s", value / pow(1000, thousands), thousands && i,
             &" kMGT"[thousands]);
    fprintf(p->out, "<path d=\"M%d %.1fH%d\" stroke=\"%s\"/>\n", LEFT, y, RIGHT,
            i ? "#e2e2e2" : "#555");
    put_label(p, LEFT - 8, y + 4, "text-anchor=\"end\"", text);
  }
  const ws_words_t *values = &p->sweep->axes[0].values;
  double free_from = 0;
  for (size_t column = 0; column < p->columns; column++) {
    const char *text = ws_base_name(values->items[column]);
    double x = x_of(p, column), half = LETTER_WIDTH * (double)(strlen(text) + 1) / 2;
    if (x - half < free_from) continue;
    put_label(p, x, BOTTOM + 20, "text-anchor=\"middle\"", text);
    free_from = x + half;
  }
}

static void draw_titles(const plot_t *p) {
  const ws_sweep_t *sweep = p->sweep;
  bool estimated = false, gaps = false;
  for (size_t i = 0; i < sweep->point_count; i++) {
    estimated |= sweep->points[i].stats.total.estimated;
    gaps |= sweep->points[i].result != WS_POINT_OK;
  }
  char *title = ws_format("%s: %s%s by %s", sweep->invocation.name, estimated ? "estimated " : "",
                          sweep->metric, sweep->axes[0].key);
  put_label(p, LEFT, TOP - 22, "font-size=\"16\" font-weight=\"bold\"", title);
  put_label(p, (LEFT + RIGHT) / 2.0, BOTTOM + 44, "text-anchor=\"middle\"", sweep->axes[0].key);
  put_label(p, -(TOP + BOTTOM) / 2.0, MARGIN, "text-anchor=\"middle\" transform=\"rotate(-90)\"",
            sweep->metric);
  if (gaps)
    put_label(p, RIGHT, BOTTOM + 44, "text-anchor=\"end\" fill=\"#666\"",
              "\xc3\x97 no result: see the table");
  free(title);
}

// ---- The lines ----

static char *name_of_line(const plot_t *p, size_t line) {
  char *name = ws_format("%s", "");
  for (size_t axis = 1; axis < p->sweep->axis_count; axis++) {
    char *longer = ws_format("%s%s%s=%s", name, *name ? ", " : "", p->sweep->axes[axis].key,
                             ws_base_name(ws_sweep_value(p->sweep, line, axis)));
    free(name);
    name = longer;
  }
  return name;
}

// A point without a result leaves a gap, and a cross on the horizontal axis.
static void draw_marks(const plot_t *p, size_t line) {
  double shift = ((double)line - (double)(p->lines - 1) / 2) * fmin(10, 40.0 / (double)p->lines);
  for (size_t column = 0; column < p->columns; column++) {
    const double *value = value_at(p, column, line);
    if (value)
      fprintf(p->out, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"3\"><title>%s</title></circle>\n",
              x_of(p, column), y_of(p, *value), ws_figure_text(*value).text);
    else
      fprintf(p->out, "<path d=\"M%.1f %dl8 8m0 -8l-8 8\"/>\n", x_of(p, column) + shift - 4,
              BOTTOM - 12);
  }
}

static void draw_line(const plot_t *p, size_t line) {
  const char *colour = colours[line % WS_COUNT_OF(colours)];
  int legend_y = TOP + LEGEND_ROW * (int)line;
  fprintf(p->out, "<g stroke=\"%s\" fill=\"%s\" stroke-width=\"2\">\n", colour, colour);
  fprintf(p->out, "<path fill=\"none\" stroke-dasharray=\"%s\" d=\"",
          dashes[line / WS_COUNT_OF(colours) % WS_COUNT_OF(dashes)]);
  if (p->lines > 1) fprintf(p->out, "M%d %dh%d", RIGHT + MARGIN, legend_y, LEGEND_SAMPLE);
  for (size_t column = 0; column < p->columns; column++) {
    const double *value = value_at(p, column, line);
    bool joined = column > 0 && value_at(p, column - 1, line);
    if (value) fprintf(p->out, "%c%.1f %.1f", joined ? 'L' : 'M', x_of(p, column), y_of(p, *value));
  }
  fputs("\"/>\n", p->out);
  draw_marks(p, line);
  fputs("</g>\n", p->out);
  char *name = name_of_line(p, line);
  if (*name) put_label(p, RIGHT + MARGIN + LEGEND_SAMPLE + 8, legend_y + 4, "", name);
  free(name);
}

void ws_sweep_write_plot(const ws_sweep_t *sweep, FILE *out) {
  plot_t p = {.sweep = sweep, .out = out, .columns = sweep->axes[0].values.count};
  p.lines = sweep->point_count / p.columns;
  choose_scale(&p);
  size_t legend = 0;
  for (size_t line = 0; p.lines > 1 && line < p.lines; line++) {
    char *name = name_of_line(&p, line);
    size_t width = LEGEND_SAMPLE + MARGIN + LETTER_WIDTH * strlen(name);
    if (width > legend) legend = width;
    free(name);
  }
  size_t width = RIGHT + MARGIN + legend;
  double height = fmax(BOTTOM + 60, TOP + LEGEND_ROW * (double)p.lines);
  fprintf(out,
          "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%zu\" height=\"%.0f\" "
          "viewBox=\"0 0 %zu %.0f\" font-family=\"sans-serif\" font-size=\"13\">\n"
          "<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n",
          width, height, width, height);
  draw_ticks(&p);
  draw_titles(&p);
  for (size_t line = 0; line < p.lines; line++) draw_line(&p, line);
  fputs("</svg>\n", out);
}
