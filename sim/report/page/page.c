// The page of --report: the main bottleneck, a table of the kernels, and a section for each.
#include "sim/report/page/html.h"
#include "sim/report/source.h"
#include "tb/counter_names.h"

enum { FORMAT = 1 };

#define EMBED(symbol, file)                                                                        \
  __asm__(".pushsection .rodata\n.hidden " #symbol "\n" #symbol                                    \
          ": .incbin \"sim/report/page/" file "\"\n.byte 0\n.popsection");                         \
  extern const char symbol[] __attribute__((visibility("hidden")))

EMBED(ws_page_style, "page.css");
EMBED(ws_page_script, "page.js");

static void put_dim(FILE *out, const uint32_t dim[3]) {
  int axes = dim[2] > 1 ? 3 : dim[1] > 1 ? 2 : 1;
  for (int axis = 0; axis < axes; axis++) fprintf(out, "%s%u", axis ? "&times;" : "", dim[axis]);
}

static const char *main_title(const ws_verdict_t *verdict) {
  return verdict->count ? ws_cause_title(verdict->findings[0].cause) : "not measured";
}

// ---- A kernel ----

static void put_sentence(const ws_section_t *s, const ws_finding_t *finding) {
  const ws_source_line_t *line = ws_worst_line(&s->study->lines, finding->figures);
  fprintf(s->out, "<b>%s</b>", ws_cause_title(finding->cause));
  if (line) {
    fputs(line->number ? " at " : " in ", s->out);
    ws_put_line_link(s, line);
  }
  fprintf(s->out, ": %s.", finding->evidence);
}

static void put_finding(const ws_section_t *s, const ws_finding_t *finding) {
  bool first = finding == s->study->verdict.findings;
  fprintf(s->out, "<div class=\"finding %s\"><p>%s ",
          ws_cause_is_limit(finding->cause) ? "fine"
          : first                           ? "harmful"
                                            : "notable",
          first ? "Limited by" : "Also");
  put_sentence(s, finding);
  fputs("</p>", s->out);
  const ws_source_line_t *line = ws_worst_line(&s->study->lines, finding->figures);
  ws_source_t source =
      first && line && line->number ? ws_source_read(line->file) : (ws_source_t){0};
  if (source.bytes) {
    fputs("<pre>", s->out);
    ws_put_text(s->out, ws_text_trim(ws_source_text(&source, line->number)));
    fputs("</pre>", s->out);
  }
  ws_source_free(&source);
  fprintf(s->out, "<p class=\"note\">%s</p></div>\n", ws_cause_advice(finding->cause));
}

static const char *estimate_mark(const ws_launch_t *launch) {
  return launch->estimated ? "an estimated " : "";
}

static void put_heading(const ws_section_t *s, bool has_cycles) {
  const ws_kernel_sum_t *kernel = s->study->kernel;
  const ws_launch_t *sum = &kernel->sum;
  fputs("<h2>", s->out);
  ws_put_string(s->out, sum->name);
  fprintf(s->out, "</h2><p class=\"note\">%s launch%s, ", ws_digits(kernel->launches).text,
          ws_plural(kernel->launches, "es"));
  if (has_cycles) fprintf(s->out, "%s%s cycles, ", estimate_mark(sum), ws_digits(sum->cycles).text);
  fprintf(s->out, "%s warp instructions. %s a grid of ",
          ws_digits(sum->counters[WS_DEVICE_COUNTER_WARP_INSTRUCTIONS]).text,
          kernel->launches > 1 ? "The longest has" : "It has");
  put_dim(s->out, sum->grid_dim);
  fputs(" and blocks of ", s->out);
  put_dim(s->out, sum->block_dim);
  fprintf(
      s->out, ".%s%s%s</p>\n",
      sum->estimated ? " <b>Only a sample of its blocks was timed</b>: the timeline and the source "
                       "lines show that "
                       "sample, and the counters are scaled up from it."
                     : "",
      sum->overlapped
          ? " <b>It ran beside other launches</b>, so its counters and findings are those "
            "of the mix. With <code>CUDA_LAUNCH_BLOCKING=1</code> each runs alone."
          : "",
      sum->cut_short ? " <b>A launch did not finish</b>, so this covers only a part of it." : "");
}

static void put_launches(const ws_section_t *s) {
  const ws_kernel_sum_t *kernel = s->study->kernel;
  uint64_t listed = kernel->launches < WS_LISTED_LAUNCHES ? kernel->launches : WS_LISTED_LAUNCHES;
  fprintf(s->out,
          "<details><summary>%s %s launches, one by one</summary><table><tr class=\"head\"><th>Grid"
          "</th><th>Block</th><th class=\"n\">Cycles</th><th>Limited by</th></tr>\n",
          listed < kernel->launches ? "The first" : "The", ws_digits(listed).text);
  for (const ws_launch_t *launch = kernel->first; launch < kernel->first + listed; launch++) {
    ws_metrics_t metrics = ws_metrics_of(launch, s->study->metrics.chip);
    ws_verdict_t verdict = ws_judge(&metrics);
    fputs("<tr><td>", s->out);
    put_dim(s->out, launch->grid_dim);
    fputs("</td><td>", s->out);
    put_dim(s->out, launch->block_dim);
    fprintf(s->out, "</td><td class=\"n\">%s%s</td><td>%s</td></tr>\n", estimate_mark(launch),
            ws_digits(launch->cycles).text, main_title(&verdict));
  }
  fputs("</table></details>\n", s->out);
}

static void put_counters(const ws_section_t *s) {
  fputs("<details><summary>All counters</summary><table>\n", s->out);
  for (int i = 0; i < WS_DEVICE_COUNTERS; i++)
    fprintf(s->out, "<tr><td class=\"code\">%s</td><td class=\"n\">%s</td><td>%s</td></tr>\n",
            ws_counter_names[i].key, ws_digits(s->study->kernel->sum.counters[i]).text,
            ws_counter_names[i].meaning);
  fputs("</table></details>\n", s->out);
}

static void put_section(const ws_section_t *s, bool has_cycles) {
  const ws_study_t *study = s->study;
  fprintf(s->out, "<section id=\"k%u\">", s->number);
  put_heading(s, has_cycles);
  for (const ws_finding_t *f = study->verdict.findings;
       f < study->verdict.findings + study->verdict.count; f++)
    if (f == study->verdict.findings || !ws_cause_is_limit(f->cause)) put_finding(s, f);
  ws_put_answers(s);
  if (study->metrics.timed) {
    fputs("<div class=\"pair\">", s->out);
    ws_put_parts(s);
    ws_put_roofline(s);
    fputs("</div>\n", s->out);
    ws_put_stalls(s);
  }
  if (study->lines.count) {
    ws_put_timeline(s);
    ws_put_listing(s);
  }
  if (study->metrics.timed && study->kernel->launches > 1) put_launches(s);
  if (study->metrics.timed) put_counters(s);
  fputs("</section>\n", s->out);
}

// ---- The run ----

static void put_failure(FILE *out, const char *report) {
  fputs("<div class=\"finding harmful\"><p><b>The run failed</b>, so this page covers only a part "
        "of it.</p><pre>",
        out);
  for (ws_text_t rest = ws_text(report); rest.length; fputc('\n', out))
    ws_put_text(out, ws_text_line(&rest));
  fputs("</pre></div>\n", out);
}

static void put_lead(FILE *out, const ws_run_t *run) {
  fputs("<h1>", out);
  if (!run->sums->count) {
    fputs(run->estimated ? "No launch was timed.</h1>\n" : "The program launched no kernel.</h1>\n",
          out);
    return;
  }
  ws_study_t study = ws_study(run, run->sums->kernels[0]);
  if (study.verdict.count) {
    fputs("<a href=\"#k0\">", out);
    ws_put_string(out, study.kernel->sum.name);
    fprintf(out, "</a>%s is limited by ", run->sums->count > 1 ? ", the costliest kernel," : "");
    put_sentence(&(ws_section_t){out, &study, 0}, study.verdict.findings);
  } else if (run->engine == WS_ENGINE_FUNC) {
    fputs(
        "The func engine has no pipeline and no caches, so it cannot name a bottleneck.</h1>\n"
        "<p>It gives the launches' shapes, the occupancy that they allow, divergence and spills. "
        "For cycles, coalescing, bank conflicts, stalls, the roofline, the timeline and the source "
        "lines, run with <code>--engine model</code>.</p>\n",
        out);
  } else {
    fputs("No counters were read for the costliest kernel, so it has no verdict.", out);
  }
  if (run->engine != WS_ENGINE_FUNC) fputs("</h1>\n", out);
  ws_study_free(&study);
}

static void put_overview(FILE *out, const ws_run_t *run) {
  fputs("<table class=\"overview\"><tr class=\"head\"><th>Kernel</th><th class=\"n\">Launches</th>"
        "<th class=\"n\">Cycles</th><th></th><th>Bound by</th><th>Limited by</th></tr>\n",
        out);
  for (uint32_t i = 0; i < run->sums->count; i++) {
    const ws_kernel_sum_t *kernel = run->sums->kernels[i];
    ws_metrics_t metrics = ws_metrics_of(&kernel->sum, run->chip);
    ws_verdict_t verdict = ws_judge(&metrics);
    uint64_t cycles = run->engine == WS_ENGINE_FUNC ? 0 : kernel->sum.cycles;
    fprintf(out, "<tr><td><a href=\"#k%u\">", i);
    ws_put_string(out, kernel->sum.name);
    fprintf(
        out,
        "</a></td><td class=\"n\">%s</td><td class=\"n\">%s%s</td><td><span class=\"bar\"><i "
        "class=\"compute\" style=\"width:%.1f%%\"></i></span></td><td>%s</td><td>%s</td></tr>\n",
        ws_digits(kernel->launches).text, estimate_mark(&kernel->sum),
        cycles ? ws_digits(cycles).text : "",
        100 * ws_ratio((double)cycles, (double)run->sums->kernels[0]->sum.cycles),
        metrics.timed && !kernel->sum.cut_short ? ws_bound_name(metrics.bound) : "",
        kernel->sum.cut_short ? "it did not finish" : main_title(&verdict));
  }
  fputs("</table>\n", out);
}

void ws_write_page(FILE *out, const ws_run_t *run) {
  fprintf(out,
          "<!DOCTYPE html>\n<html lang=\"en\" data-format=\"%d\"><head><meta charset=\"utf-8\">\n"
          "<meta name=\"viewport\" content=\"width=device-width\">\n"
          "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
          "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
          "<title>warpstep report</title>\n<style>\n%s</style></head><body><header>\n"
          "<p class=\"note\"><b>warpstep report</b>: %s, ",
          FORMAT, ws_page_style, ws_engine_name(run->engine));
  ws_put_string(out, run->config_name);
  fprintf(out, ", %u SM%s", run->chip.sms, ws_plural(run->chip.sms, "s"));
  if (run->engine != WS_ENGINE_FUNC) fprintf(out, ", %s cycles", ws_digits(run->cycles).text);
  if (run->estimated) fputs(" (an estimate; any launches on func are not listed)", out);
  fputs("</p>\n", out);
  if (run->failure) put_failure(out, run->failure);
  put_lead(out, run);
  if (run->sums->count > 1) put_overview(out, run);
  fputs("</header>\n", out);
  for (uint32_t i = 0; i < run->sums->count; i++) {
    ws_study_t study = ws_study(run, run->sums->kernels[i]);
    put_section(&(ws_section_t){out, &study, i}, run->engine != WS_ENGINE_FUNC);
    ws_study_free(&study);
  }
  fputs("<footer class=\"note\">To repeat the run: <code>", out);
  ws_put_string(out, run->command);
  fprintf(out, "</code></footer>\n<script>\n%s</script></body></html>\n", ws_page_script);
}
