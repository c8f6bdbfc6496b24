#include "sim/report/page/html.h"

#include <inttypes.h>
#include <stdlib.h>

#include "tb/escape.h"
#include "tb/trace/sighting.h"

void ws_put_text(FILE *out, ws_text_t text) { ws_put_escaped(out, text, WS_AS_MARKUP); }
void ws_put_string(FILE *out, const char *text) { ws_put_text(out, ws_text(text)); }

ws_digits_t ws_digits(uint64_t number) {
  char plain[24];
  ws_digits_t digits;
  char *to = digits.text;
  int length = snprintf(plain, sizeof plain, "%" PRIu64, number);
  for (int i = 0; i <= length; i++) {
    if (i > 0 && i < length && (length - i) % 3 == 0) *to++ = ',';
    *to++ = plain[i];
  }
  return digits;
}

void ws_put_line_link(const ws_section_t *section, const ws_source_line_t *line) {
  char *name = ws_source_line_name(line);
  fprintf(section->out, "<a href=\"#k%u-%td\">", section->number,
          line - section->study->lines.lines);
  ws_put_string(section->out, name);
  fputs("</a>", section->out);
  free(name);
}

void ws_put_stall_bar(FILE *out, const ws_figures_t *figures, uint64_t whole) {
  static const double VISIBLE = 0.5; // percent
  fputs("<span class=\"bar\">", out);
  for (ws_stall_e s = 0; s < WS_STALLS; s++) {
    double percent = 100 * ws_ratio((double)figures->of[s], (double)whole);
    if (percent >= VISIBLE)
      fprintf(out, "<i class=\"s%d\" style=\"width:%.1f%%\" title=\"%s: %s cycles\"></i>", s,
              percent, ws_stall_name(s), ws_digits(figures->of[s]).text);
  }
  fputs("</span>", out);
}

const char *ws_stall_meaning(ws_stall_e stall) {
  static const char *const meanings[] = {
#define STALL(name, key, meaning) meaning,
#include "cmodel/sm/stalls.def"
  };
  return meanings[stall];
}
