// The warp timeline: a row for each warp slot of one SM, coloured by what its warp mostly did.
#include "sim/report/page/html.h"
#include "tb/trace/sighting.h"

enum {
  WIDTH = 1080,
  LEFT = 80,
  RIGHT = 1070,
  ROWS_HEIGHT = 256,
  MOST_ROW = 14,
  AXIS = 24,
  TICKS = 8
};

// WS_STALLS if the slot was mostly empty.
static ws_stall_e mostly(const ws_timeline_t *t, uint32_t row, uint32_t column) {
  const uint32_t *cycles = t->cycles[row][column];
  ws_stall_e most = 0;
  uint64_t resident = 0;
  for (ws_stall_e s = 0; s < WS_STALLS; s++) {
    resident += cycles[s];
    if (cycles[s] > cycles[most]) most = s;
  }
  return 2 * resident > UINT64_C(1) << t->column_log2 ? most : WS_STALLS;
}

// One path, in units of columns and rows. Returns whether there is any of it.
static bool put_stall(FILE *out, const ws_timeline_t *t, uint32_t columns, ws_stall_e stall) {
  bool any = false;
  for (uint32_t row = 0; row < t->rows; row++) {
    for (uint32_t from = 0, to; from < columns; from = to + 1) {
      for (to = from; to < columns && mostly(t, row, to) == stall;) to++;
      if (to == from) continue;
      if (!any) fprintf(out, "<path class=\"s%d\" d=\"", stall);
      fprintf(out, "M%u %u.5h%u", from, row, to - from);
      any = true;
    }
  }
  if (any) fprintf(out, "\"><title>%s</title></path>\n", ws_stall_name(stall));
  return any;
}

// The least of 1, 2, 5, 10, 20... that needs no more than TICKS steps.
static uint64_t tick_step(uint64_t cycles) {
  uint64_t power = 1;
  while (5 * power * TICKS < cycles) power *= 10;
  return power * TICKS >= cycles ? power : 2 * power * TICKS >= cycles ? 2 * power : 5 * power;
}

static void put_axes(FILE *out, const ws_config_t *c, uint32_t row_height, uint64_t cycles) {
  uint32_t height = c->warps * row_height, bottom = c->partitions * height;
  for (uint32_t p = 0; p < c->partitions; p++)
    fprintf(out,
            "<text x=\"0\" y=\"%u\">partition %u</text>"
            "<rect class=\"grid\" x=\"%d\" y=\"%u\" width=\"%d\" height=\"%u\"/>\n",
            p * height + height / 2 + 4, p, LEFT, p * height, RIGHT - LEFT, height);
  for (uint64_t at = 0; at < cycles - cycles / (2 * TICKS); at += tick_step(cycles))
    fprintf(out, "<text x=\"%.1f\" y=\"%u\" text-anchor=\"middle\">%s</text>\n",
            LEFT + (RIGHT - LEFT) * (double)at / (double)cycles, bottom + 16, ws_digits(at).text);
  fprintf(out, "<text x=\"%d\" y=\"%u\" text-anchor=\"end\">cycles</text>\n", RIGHT, bottom + 16);
}

void ws_put_timeline(const ws_section_t *s) {
  const ws_timeline_t *t = &s->study->profile->timeline;
  if (t->end == t->start) return;
  uint32_t columns = (uint32_t)((t->end - t->start - 1) >> t->column_log2) + 1;
  uint32_t row_height = t->rows * MOST_ROW < ROWS_HEIGHT ? MOST_ROW : ROWS_HEIGHT / t->rows;
  uint64_t step = UINT64_C(1) << t->column_log2;
  fprintf(
      s->out,
      "<h3>Warp timeline</h3><p class=\"note\">The first launch, on SM %u: a row for each warp "
      "slot, showing what its warp mostly did in each %s cycle%s. A blank slot is empty.</p>\n"
      "<svg class=\"timeline\" viewBox=\"0 -1 %d %u\" role=\"img\" aria-label=\"Warp timeline\">\n"
      "<g transform=\"translate(%d) scale(%.4f %u)\">\n",
      t->sm, ws_digits(step).text, ws_plural(step, "s"), WIDTH, t->rows * row_height + AXIS, LEFT,
      (double)(RIGHT - LEFT) / columns, row_height);
  uint32_t shown = 0;
  for (ws_stall_e stall = 0; stall < WS_STALLS; stall++)
    if (put_stall(s->out, t, columns, stall)) shown |= ws_bit(stall);
  fputs("</g>\n", s->out);
  put_axes(s->out, s->study->metrics.chip.config, row_height, columns * step);
  fputs("</svg><p class=\"legend\">", s->out);
  for (; shown; shown &= shown - 1)
    fprintf(s->out, "<span><i class=\"s%d\"></i>%s</span>", ws_lowest(shown),
            ws_stall_name(ws_lowest(shown)));
  fputs("</p>\n", s->out);
}
