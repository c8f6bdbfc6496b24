// The parts of the page, and the small things that they all write.
#ifndef WS_REPORT_HTML_H
#define WS_REPORT_HTML_H

#include "cmodel/util/text.h"
#include "sim/report/report.h"

// One kernel's section.
typedef struct {
  FILE *out;
  const ws_study_t *study;
  uint32_t number; // in the page, for its anchors
} ws_section_t;

void ws_put_answers(const ws_section_t *section);
void ws_put_parts(const ws_section_t *section);
void ws_put_roofline(const ws_section_t *section);
void ws_put_stalls(const ws_section_t *section);
void ws_put_timeline(const ws_section_t *section);
void ws_put_listing(const ws_section_t *section);

// Users' text goes through these two alone.
void ws_put_text(FILE *out, ws_text_t text);
void ws_put_string(FILE *out, const char *text);

typedef struct {
  char text[32];
} ws_digits_t;

// With commas between the thousands.
ws_digits_t ws_digits(uint64_t number);
static inline const char *ws_plural(uint64_t count, const char *ending) {
  return count == 1 ? "" : ending;
}

// A link to a line of the listing, by its name.
void ws_put_line_link(const ws_section_t *section, const ws_source_line_t *line);
// The stalls among these figures side by side, as a bar that `whole` cycles would fill.
void ws_put_stall_bar(FILE *out, const ws_figures_t *figures, uint64_t whole);
const char *ws_stall_meaning(ws_stall_e stall);

#endif
