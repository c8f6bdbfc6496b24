#include "sim/report/report.h"

#include <stdlib.h>

#include "sim/report/source.h"
#include "tb/escape.h"

enum { TERMINAL_COLUMNS = 72 }; // of a source line

ws_study_t ws_study(const ws_run_t *run, const ws_kernel_sum_t *kernel) {
  ws_study_t study = {
      .kernel = kernel,
      .profile = run->profile ? ws_profile_find(run->profile, &kernel->sum) : NULL,
      .metrics = ws_metrics_of(&kernel->sum, run->chip),
  };
  study.verdict = ws_judge(&study.metrics);
  study.lines = ws_source_lines(study.profile);
  return study;
}

void ws_study_free(ws_study_t *study) { free(study->lines.lines); }

static void print_line(FILE *out, const ws_source_line_t *line) {
  char *name = ws_source_line_name(line);
  fputs(line->number ? "    at " : "    in ", out);
  ws_put_escaped(out, ws_text(name), WS_AS_PLAIN);
  free(name);
  ws_source_t source = line->number ? ws_source_read(line->file) : (ws_source_t){0};
  ws_text_t text = ws_text_trim(ws_source_text(&source, line->number));
  if (text.length > TERMINAL_COLUMNS) text.length = TERMINAL_COLUMNS;
  if (text.length > 0) fputs("  ", out);
  ws_put_escaped(out, text, WS_AS_PLAIN);
  fputc('\n', out);
  ws_source_free(&source);
}

static void print_rest(FILE *out, const ws_study_t *study) {
  const ws_metrics_t *m = &study->metrics;
  fprintf(out, "    %s-bound, occupancy %.0f%%, %.2f instructions a cycle", ws_bound_name(m->bound),
          100 * m->occupancy, m->ipc);
  const char *before = "; also ";
  for (uint32_t i = 1; i < study->verdict.count; i++) {
    ws_cause_e cause = study->verdict.findings[i].cause;
    if (ws_cause_is_limit(cause)) continue;
    fprintf(out, "%s%s", before, ws_cause_title(cause));
    before = ", ";
  }
  fputc('\n', out);
}

void ws_print_verdict(FILE *out, const ws_run_t *run, const ws_kernel_sum_t *kernel) {
  ws_study_t study = ws_study(run, kernel);
  if (study.verdict.count) {
    const ws_finding_t *first = study.verdict.findings;
    const ws_source_line_t *line = ws_worst_line(&study.lines, first->figures);
    fprintf(out, "    limited by %s: %s\n", ws_cause_title(first->cause), first->evidence);
    if (line) print_line(out, line);
    print_rest(out, &study);
    if (kernel->sum.overlapped)
      fputs("    judged beside other launches; CUDA_LAUNCH_BLOCKING=1 runs each alone\n", out);
  }
  ws_study_free(&study);
}
