// The source beside its machine code, each row with the cycles that warps spent there. Rows of the
// same source line share a data-line, by which page.js links the two panes.
#include <math.h>
#include <string.h>

#include "cmodel/isa/disassemble.h"
#include "sim/report/page/html.h"
#include "sim/report/source.h"

enum { CONTEXT_LINES = 3, LONGEST_GAP = 12 }; // lines or instructions in a row that have not run

// ---- A row's figures ----

static void put_notes(FILE *out, const uint64_t *of, uint64_t all_cycles) {
  static const double SLIGHT = 0.1, AWAITED = 0.05;
  double excess = (double)of[WS_FIGURE_EXCESS_SECTORS], conflicts = (double)of[WS_FIGURE_CONFLICTS];
  double sectors = (double)of[WS_FIGURE_GLOBAL_SECTORS],
         passes = (double)of[WS_FIGURE_SHARED_PASSES];
  double threads = ws_ratio((double)of[WS_FIGURE_THREADS], (double)of[WS_FIGURE_EXECUTED]);
  double awaited = ws_ratio((double)(of[WS_FIGURE_AWAITED_LONG] + of[WS_FIGURE_AWAITED_SHORT] +
                                     of[WS_FIGURE_AWAITED_MATH]),
                            (double)all_cycles);
  if (ws_ratio(excess, sectors) >= SLIGHT)
    fprintf(out, "<em class=\"bad\">%.1f&times; the sectors</em>", sectors / (sectors - excess));
  if (ws_ratio(conflicts, passes) >= SLIGHT)
    fprintf(out, "<em class=\"bad\">%.1f-way conflict</em>", passes / (passes - conflicts));
  if (of[WS_FIGURE_SPLITS]) fputs("<em class=\"bad\">diverges</em>", out);
  if (of[WS_FIGURE_LOCAL_REQUESTS]) fputs("<em class=\"bad\">local memory</em>", out);
  if (threads > 0 && threads < (1 - SLIGHT) * WS_WARP_SIZE)
    fprintf(out, "<em>%.0f thread%s</em>", threads, ws_plural((uint64_t)round(threads), "s"));
  if (awaited >= AWAITED) fprintf(out, "<em>awaited %.0f%%</em>", 100 * awaited);
}

// The bar is full for `most` cycles. A row that has not run has no figures.
static void put_figures(const ws_section_t *s, const ws_figures_t *figures, uint64_t most) {
  if (!figures) {
    fputs("<td></td><td></td>", s->out);
    return;
  }
  double all = (double)ws_figures_cycles(&s->study->lines.total);
  fprintf(s->out, "<td class=\"n\">%.1f%%</td><td>",
          100 * ws_ratio((double)ws_figures_cycles(figures), all));
  ws_put_stall_bar(s->out, figures, most);
  fputs("</td>", s->out);
}

static void end_row(const ws_section_t *s, const ws_figures_t *figures) {
  if (figures) put_notes(s->out, figures->of, ws_figures_cycles(&s->study->lines.total));
  fputs("</td></tr>\n", s->out);
}

static void put_heading_row(FILE *out, const char *style, const char *text) {
  fprintf(out, "<tr class=\"%s\"><td colspan=\"5\">", style);
  ws_put_string(out, text);
  fputs("</td></tr>\n", out);
}

// ---- The source ----

static const ws_source_line_t *blamed_line(const ws_study_t *study) {
  return ws_worst_line(&study->lines, study->verdict.findings[0].figures);
}

static void put_source_row(const ws_section_t *s, const ws_source_line_t *line, uint32_t number,
                           ws_text_t text) {
  const ws_source_lines_t *lines = &s->study->lines;
  const ws_source_line_t *costliest = ws_worst_line(lines, ws_low_bits(WS_STALLS));
  if (line)
    fprintf(s->out, "<tr id=\"k%u-%td\" data-line=\"%td\"%s>", s->number, line - lines->lines,
            line - lines->lines, line == blamed_line(s->study) ? " class=\"blamed\"" : "");
  else
    fputs("<tr class=\"idle\">", s->out);
  put_figures(s, line ? &line->figures : NULL,
              costliest ? ws_figures_cycles(&costliest->figures) : 0);
  fprintf(s->out, "<td class=\"n at\">%.0u</td><td class=\"code\">", number);
  ws_put_text(s->out, text);
  end_row(s, line ? &line->figures : NULL);
}

static void put_context(const ws_section_t *s, const ws_source_t *source, uint32_t from,
                        uint32_t to) {
  for (uint32_t number = from; number < to && number <= source->count; number++)
    put_source_row(s, NULL, number, ws_source_text(source, number));
}

// Takes the lines of one file, and returns the first of the next.
static const ws_source_line_t *put_file(const ws_section_t *s, const ws_source_line_t *line,
                                        const ws_source_line_t *end) {
  const char *path = line->file;
  ws_source_t source = ws_source_read(path);
  put_heading_row(s->out, "file", path);
  if (!source.bytes)
    put_heading_row(s->out, "gap", "This file cannot be read, so its text is missing.");
  uint32_t next = 0;
  for (; line < end && line->number && strcmp(line->file, path) == 0; line++) {
    if (next && line->number - next > LONGEST_GAP) {
      put_context(s, &source, next, next + CONTEXT_LINES);
      put_heading_row(s->out, "gap", "...");
      next = 0;
    }
    if (!next) next = line->number > CONTEXT_LINES ? line->number - CONTEXT_LINES : 1;
    put_context(s, &source, next, line->number);
    put_source_row(s, line, line->number, ws_source_text(&source, line->number));
    next = line->number + 1;
  }
  put_context(s, &source, next, next + CONTEXT_LINES);
  ws_source_free(&source);
  return line;
}

static void put_source(const ws_section_t *s) {
  const ws_source_line_t *line = s->study->lines.lines, *end = line + s->study->lines.count;
  while (line < end && line->number) line = put_file(s, line, end);
  if (line < end) put_heading_row(s->out, "file", "Functions without source lines");
  for (; line < end; line++) put_source_row(s, line, 0, ws_text(line->file));
}

// ---- The machine code ----

static bool has_run(const ws_kernel_profile_t *profile, uint32_t index) {
  return ws_figures_cycles(&profile->figures[index]) ||
         profile->figures[index].of[WS_FIGURE_EXECUTED];
}

static void put_instruction(const ws_section_t *s, uint32_t index, uint64_t most) {
  const ws_kernel_profile_t *profile = s->study->profile;
  const ws_figures_t *figures = has_run(profile, index) ? &profile->figures[index] : NULL;
  ws_source_line_t place = ws_source_line_of(profile->launch.program, index);
  const ws_source_line_t *line = ws_source_lines_find(&s->study->lines, place.file, place.number);
  fputs(figures ? "<tr" : "<tr class=\"idle\"", s->out);
  if (line) fprintf(s->out, " data-line=\"%td\"", line - s->study->lines.lines);
  fputc('>', s->out);
  put_figures(s, figures, most);
  uint32_t offset = index * WS_INSN_BYTES;
  fprintf(s->out, "<td class=\"n\">%s</td><td class=\"n at\">0x%04x</td><td class=\"code\">",
          figures ? ws_digits(figures->of[WS_FIGURE_EXECUTED]).text : "", offset);
  ws_put_string(s->out, ws_disassemble(profile->launch.program->code[index], offset).text);
  end_row(s, figures);
}

static void put_code(const ws_section_t *s) {
  const ws_kernel_profile_t *profile = s->study->profile;
  const ws_symbol_t *function = NULL;
  uint64_t most = 0;
  for (uint32_t i = profile->first; i < profile->end; i++)
    if (ws_figures_cycles(&profile->figures[i]) > most)
      most = ws_figures_cycles(&profile->figures[i]);
  for (uint32_t i = profile->first, next = i; i < profile->end; i++) {
    if (!has_run(profile, i)) continue;
    const ws_symbol_t *symbol = ws_program_symbol_at(profile->launch.program, i * WS_INSN_BYTES);
    if (symbol && symbol != function)
      put_heading_row(s->out, "file", symbol->name);
    else if (i - next > LONGEST_GAP)
      put_heading_row(s->out, "gap", "... instructions that did not run");
    else
      while (next < i) put_instruction(s, next++, most);
    put_instruction(s, i, most);
    function = symbol;
    next = i + 1;
  }
}

void ws_put_listing(const ws_section_t *s) {
  fputs(
      "<h3>Source and machine code</h3><p class=\"note\">Each row has its share of the warps' "
      "cycles, in the colours of the stall reasons. A wait counts at the instruction that needs a "
      "result; the one that makes the result is marked <em>awaited</em>. Click a row to see its "
      "other side.</p>\n<div class=\"listing\"><div class=\"pane\"><table><tr class=\"head\">"
      "<th class=\"n\">Cycles</th><th>Stalls</th><th class=\"n\">Line</th><th>Source</th></tr>\n",
      s->out);
  put_source(s);
  fputs("</table></div><div class=\"pane\"><table><tr class=\"head\"><th class=\"n\">Cycles</th>"
        "<th>Stalls</th><th class=\"n\">Issues</th><th class=\"n\">Address</th><th>Instruction</th>"
        "</tr>\n",
        s->out);
  put_code(s);
  fputs("</table></div></div>\n", s->out);
}
