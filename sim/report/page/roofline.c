// The roofline: operations a cycle against operations a byte, under the roofs that the arithmetic
// units, the way to L2 and DRAM set. Both axes are logarithmic, to base 2.
#include <math.h>

#include "cmodel/util/alloc.h"
#include "sim/report/page/html.h"
#include "tb/gpc/topology.h"

enum { WIDTH = 520, HEIGHT = 300, LEFT = 56, RIGHT = 508, TOP = 12, BOTTOM = 256, MOST_TICKS = 8 };

typedef struct {
  const char *name;
  double done, peak; // operations in all, and in a cycle
} arithmetic_t;

typedef struct {
  const char *name, *style;
  double bytes, peak; // the same
} level_t;

typedef struct {
  FILE *out;
  int x_from, x_to, y_from, y_to; // exponents
} plot_t;

// The kind that comes closest to its peak; integers only for a kernel with no other.
static arithmetic_t arithmetic_of(const ws_metrics_t *m) {
  const ws_config_t *c = m->chip.config;
  double partitions = c->partitions * m->chip.sms;
  double products = fmin(c->tensor_dots, c->lanes) * c->tensor_terms;
  const arithmetic_t kinds[] = {
      {"FP32", WS_COUNT(m, FP32_FLOPS), 2 * partitions * c->fp32_lanes},
      {"f16", WS_COUNT(m, HALF_FLOPS), 4 * partitions * c->half_lanes},
      {"FP64", WS_COUNT(m, FP64_FLOPS), partitions * fmin(2 * c->fp64_lanes, c->lanes)},
      {"tensor (as f16)", 2 * products * WS_COUNT(m, TENSOR_BUSY_CYCLES),
       2 * partitions * products},
  };
  arithmetic_t best = {"integer", WS_COUNT(m, INT_INSTRUCTIONS) * m->enabled_threads,
                       partitions * c->int_lanes};
  double closest = 0;
  for (const arithmetic_t *kind = kinds; kind < kinds + WS_COUNT_OF(kinds); kind++) {
    if (ws_ratio(kind->done, kind->peak) <= closest) continue;
    closest = ws_ratio(kind->done, kind->peak);
    best = *kind;
  }
  return best;
}

static level_t l2_of(const ws_metrics_t *m) {
  const ws_config_t *c = m->chip.config;
  double sectors =
      fmin(c->l2_slices * c->dram_channels, c->gpc_bandwidth * ws_gpc_count(c, m->chip.sms));
  return (level_t){"L2", "l2",
                   WS_COUNT(m, L2_READS) * WS_SECTOR_BYTES +
                       (WS_COUNT(m, L2_WRITES) + WS_COUNT(m, L2_ATOMICS)) * ws_port_bytes(c),
                   fmin(sectors * WS_SECTOR_BYTES, ws_port_bytes(c) * m->chip.sms)};
}

static double x_of(const plot_t *p, double intensity) {
  return LEFT + (RIGHT - LEFT) * (log2(intensity) - p->x_from) / (p->x_to - p->x_from);
}

static double y_of(const plot_t *p, double rate) {
  return BOTTOM - (BOTTOM - TOP) * (log2(rate) - p->y_from) / (p->y_to - p->y_from);
}

static void take_in(int *from, int *to, double value) {
  *from = (int)fmin(*from, floor(log2(value)) - 1);
  *to = (int)fmax(*to, ceil(log2(value)) + 1);
}

static void put_tick(const plot_t *p, double x, double y, const char *anchor, int exponent) {
  fprintf(p->out, "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\">%s%.0f</text>\n", x, y, anchor,
          exponent < 0 ? "1/" : "", exp2(fabs((double)exponent)));
}

static void put_axes(const plot_t *p, const char *kind) {
  static const char line[] = "<path class=\"grid\" d=\"M%.1f %.1fL%.1f %.1f\"/>";
  for (int e = p->x_from; e <= p->x_to; e++) {
    double x = x_of(p, exp2(e));
    if (e % ((p->x_to - p->x_from) / MOST_TICKS + 1)) continue;
    fprintf(p->out, line, x, (double)TOP, x, (double)BOTTOM);
    put_tick(p, x, BOTTOM + 16, e == p->x_to ? "end" : "middle", e);
  }
  for (int e = p->y_from; e <= p->y_to; e++) {
    double y = y_of(p, exp2(e));
    if (e % ((p->y_to - p->y_from) / MOST_TICKS + 1)) continue;
    fprintf(p->out, line, (double)LEFT, y, (double)RIGHT, y);
    put_tick(p, LEFT - 6, y + 4, "end", e);
  }
  fprintf(p->out,
          "<text x=\"%d\" y=\"%d\" text-anchor=\"middle\">operations a byte</text>\n"
          "<text x=\"%d\" y=\"11\" text-anchor=\"middle\" transform=\"rotate(-90)\">%s operations "
          "a cycle</text>\n",
          (LEFT + RIGHT) / 2, HEIGHT - 8, -(TOP + BOTTOM) / 2, kind);
}

static void put_level(const plot_t *p, const level_t *level, arithmetic_t work, double rate) {
  double start = fmax(exp2(p->x_from), exp2(p->y_from) / level->peak);
  fprintf(p->out, "<path class=\"roof %s\" d=\"M%.1f %.1fL%.1f %.1f\"/>\n", level->style,
          x_of(p, start), y_of(p, start * level->peak), x_of(p, work.peak / level->peak),
          y_of(p, work.peak));
  if (level->bytes > 0)
    fprintf(p->out,
            "<circle class=\"%s\" cx=\"%.1f\" cy=\"%.1f\" r=\"6\"><title>%.3g operations for each "
            "byte of %s traffic</title></circle>\n",
            level->style, x_of(p, work.done / level->bytes), y_of(p, rate),
            work.done / level->bytes, level->name);
}

static void put_plot(FILE *out, arithmetic_t work, double rate, const level_t levels[2]) {
  plot_t p = {out, -2, 2, INT16_MAX, INT16_MIN};
  take_in(&p.y_from, &p.y_to, work.peak);
  take_in(&p.y_from, &p.y_to, fmin(rate, work.peak / 16));
  for (const level_t *level = levels; level < levels + 2; level++) {
    take_in(&p.x_from, &p.x_to, work.peak / level->peak);
    if (level->bytes > 0) take_in(&p.x_from, &p.x_to, work.done / level->bytes);
  }
  fprintf(out,
          "<svg class=\"roofline\" viewBox=\"0 0 %d %d\" role=\"img\" aria-label=\"Roofline\">\n",
          WIDTH, HEIGHT);
  put_axes(&p, work.name);
  double roof = y_of(&p, work.peak);
  fprintf(out,
          "<path class=\"roof\" d=\"M%.1f %.1fH%d\"/><text x=\"%d\" y=\"%.1f\" text-anchor=\"end\">"
          "peak: %.0f</text>\n<path class=\"rate\" d=\"M%d %.1fH%d\"/>\n",
          x_of(&p, work.peak / fmax(levels[0].peak, levels[1].peak)), roof, RIGHT, RIGHT - 4,
          roof - 5, work.peak, LEFT, y_of(&p, rate), RIGHT);
  for (const level_t *level = levels; level < levels + 2; level++) put_level(&p, level, work, rate);
  fputs("</svg><p class=\"legend\">", out);
  for (const level_t *level = levels; level < levels + 2; level++)
    fprintf(out, "<span><i class=\"%s\"></i>%s: %s bytes; at most %.0f a cycle</span>",
            level->style, level->name, ws_digits((uint64_t)level->bytes).text, level->peak);
  fputs("</p>", out);
}

void ws_put_roofline(const ws_section_t *s) {
  const ws_metrics_t *m = &s->study->metrics;
  arithmetic_t work = arithmetic_of(m);
  double rate = ws_ratio(work.done, (double)m->launch->cycles);
  const level_t levels[] = {
      l2_of(m),
      {"DRAM", "dram", WS_COUNT(m, DRAM_READ_BYTES) + WS_COUNT(m, DRAM_WRITE_BYTES),
       m->chip.config->dram_bandwidth},
  };
  fputs("<div><h3>Roofline</h3><p class=\"note\">", s->out);
  if (rate > 0) {
    fprintf(s->out,
            "%.3g %s operations a cycle, %.1f%% of the peak. A dot just under its slope is held by "
            "that bandwidth, and one under the flat roof by arithmetic.</p>",
            rate, work.name, 100 * rate / work.peak);
    put_plot(s->out, work, rate, levels);
  } else {
    fputs("The kernel does no arithmetic.</p>", s->out);
  }
  fputs("</div>\n", s->out);
}
