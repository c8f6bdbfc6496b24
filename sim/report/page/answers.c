// The questions that the page answers for each kernel, a card for each.
#include <math.h>

#include "sim/report/chains.h"
#include "sim/report/page/html.h"

static const double SLIGHT = 0.1; // a share of waste that is worth a word

typedef enum { FINE, NOTABLE, HARMFUL, PLAIN } mark_e;

static void open_card(const ws_section_t *s, const char *question, mark_e mark,
                      const char *answer) {
  static const char *const classes[] = {"fine", "notable", "harmful", "plain"};
  fprintf(s->out, "<div class=\"card %s\"><h4>%s</h4><b>%s</b><p>", classes[mark], question,
          answer);
}

// Names the line on which this figure is largest, if there is one.
static void close_card(const ws_section_t *s, ws_figure_e figure) {
  const ws_source_line_t *line =
      figure < WS_FIGURES ? ws_worst_line(&s->study->lines, ws_bit(figure)) : NULL;
  if (line) {
    fputs(" Mostly at ", s->out);
    ws_put_line_link(s, line);
    fputc('.', s->out);
  }
  fputs("</p></div>\n", s->out);
}

// Returns whether it has written a card to say that there is no answer.
static bool lacks_timing(const ws_section_t *s, const char *question) {
  if (s->study->metrics.timed) return false;
  open_card(s, question, PLAIN, "Not measured");
  fputs("This needs the SM's counters.", s->out);
  close_card(s, WS_FIGURES);
  return true;
}

static mark_e mark_of(const ws_section_t *s, ws_cause_e cause, bool notable) {
  return ws_verdict_find(&s->study->verdict, cause) ? HARMFUL : notable ? NOTABLE : FINE;
}

static void answer_parallelism(const ws_section_t *s, const ws_metrics_t *m) {
  bool fills = m->waves >= 1;
  mark_e mark = m->waves > 1 ? FINE : mark_of(s, WS_CAUSE_LOW_OCCUPANCY, !fills);
  open_card(s, "Is there enough parallel work?", mark,
            mark == HARMFUL ? "No"
            : fills         ? "Yes"
                            : "It does not fill the chip");
  fprintf(s->out, "%s block%s of %u thread%s, where the chip holds %s at once: %.2f waves.",
          ws_digits(m->blocks).text, ws_plural(m->blocks, "s"), m->block_threads,
          ws_plural(m->block_threads, "s"), ws_digits(m->residency.blocks * m->chip.sms).text,
          m->waves);
  if (m->timed && !m->launch->overlapped)
    fprintf(s->out, " An SM has a block for %.0f%% of the time.", 100 * fmin(m->active_sms, 1));
  close_card(s, WS_FIGURES);
}

static void answer_occupancy(const ws_section_t *s, const ws_metrics_t *m) {
  static const char *const limits[] = {"Block slots", "Warp slots", "Registers", "Shared memory"};
  bool full = m->possible_occupancy >= 1, by_grid = m->resident_blocks < m->residency.blocks;
  open_card(s, "What limits occupancy?",
            mark_of(s, WS_CAUSE_LOW_OCCUPANCY, m->possible_occupancy < 0.5),
            full      ? "Nothing: every slot can be filled"
            : by_grid ? "The size of the grid"
                      : limits[m->residency.limit]);
  fprintf(s->out, "An SM can hold %u of its %u warps (%.0f%%)",
          m->residency.blocks * m->block_warps, m->sm_warps, 100 * m->allowed_occupancy);
  if (m->timed)
    fprintf(s->out, ", and held %.1f on average (%.0f%%)", m->occupancy * m->sm_warps,
            100 * m->occupancy);
  fprintf(s->out,
          ". With %u registers a thread and %s bytes of shared memory, the blocks that fit are",
          m->launch->registers, ws_digits(m->launch->shared_bytes).text);
  for (ws_resource_e r = 0; r < WS_RESOURCES; r++)
    if (m->residency.allows[r] != UINT32_MAX)
      fprintf(s->out, "%s %u by %s", r ? "," : "", m->residency.allows[r], ws_resource_name(r));
  fputc('.', s->out);
  close_card(s, WS_FIGURES);
}

static void answer_coalescing(const ws_section_t *s, const ws_metrics_t *m) {
  static const char question[] = "Are global accesses coalesced?";
  if (lacks_timing(s, question)) return;
  mark_e plain = mark_of(s, WS_CAUSE_UNCOALESCED, m->excess_share >= SLIGHT);
  mark_e mark = ws_verdict_find(&s->study->verdict, WS_CAUSE_ATOMICS) ? HARMFUL : plain;
  double each = ws_ratio(m->global_sectors, m->global_requests);
  double looked_up = WS_COUNT(m, L1_HITS) + WS_COUNT(m, L1_MISSES);
  double atomics = WS_COUNT(m, GLOBAL_ATOMICS);
  open_card(s, question, mark,
            mark == HARMFUL          ? "No"
            : mark == NOTABLE        ? "Not all, but it costs little"
            : m->global_requests > 0 ? "Yes"
            : atomics > 0            ? "There are only atomics"
                                     : "There are none");
  if (m->global_requests > 0)
    fprintf(s->out,
            "%s loads and stores touch %.1f sectors of 32 bytes each, where %.1f would do. L1 has "
            "%.0f%% of what is read.",
            ws_digits((uint64_t)m->global_requests).text, each, each * (1 - m->excess_share),
            100 * ws_ratio(WS_COUNT(m, L1_HITS), looked_up));
  if (atomics > 0)
    fprintf(s->out, " %s atomics make %.1f requests each.", ws_digits((uint64_t)atomics).text,
            WS_COUNT(m, ATOMIC_SECTORS) / atomics);
  close_card(s, mark == FINE    ? WS_FIGURES
                : mark == plain ? WS_FIGURE_EXCESS_SECTORS
                                : WS_FIGURE_ATOMIC_SECTORS);
}

static void answer_banks(const ws_section_t *s, const ws_metrics_t *m) {
  static const char question[] = "Are there bank conflicts?";
  if (lacks_timing(s, question)) return;
  mark_e mark = mark_of(s, WS_CAUSE_BANK_CONFLICTS, m->conflict_share >= SLIGHT);
  double requests = WS_COUNT(m, SHARED_REQUESTS);
  double each = ws_ratio(WS_COUNT(m, SHARED_PASSES), requests);
  open_card(s, question, mark,
            mark == HARMFUL         ? "Yes"
            : m->conflict_share > 0 ? "Some, but they cost little"
                                    : "No");
  if (requests > 0)
    fprintf(s->out, "%s shared accesses take %.1f passes each, where %.1f would do.",
            ws_digits((uint64_t)requests).text, each, each * (1 - m->conflict_share));
  else
    fputs("The kernel does not access shared memory.", s->out);
  close_card(s, WS_FIGURE_CONFLICTS);
}

static void answer_divergence(const ws_section_t *s, const ws_metrics_t *m) {
  mark_e mark = mark_of(s, WS_CAUSE_DIVERGENCE, m->diverged_share >= SLIGHT);
  open_card(s, "How much divergence?", mark,
            mark == HARMFUL         ? "Much"
            : mark == NOTABLE       ? "Some"
            : m->diverged_share > 0 ? "Little"
                                    : "None");
  fprintf(s->out, "An instruction runs for %.1f of 32 threads on average", m->path_threads);
  if (m->timed)
    fprintf(s->out, ", and predicates leave %.1f of them on. Of %s branches, %s split their warp",
            m->enabled_threads, ws_digits((uint64_t)WS_COUNT(m, BRANCHES)).text,
            ws_digits((uint64_t)WS_COUNT(m, DIVERGENT_BRANCHES)).text);
  fputc('.', s->out);
  close_card(s, mark == FINE ? WS_FIGURES : WS_FIGURE_IDLE_THREADS);
}

static void answer_spills(const ws_section_t *s, const ws_metrics_t *m) {
  const ws_symbol_t *symbol = ws_kernel_symbol(m->launch);
  uint32_t spilled = symbol ? symbol->kernel.spill_bytes : 0;
  mark_e mark = mark_of(s, WS_CAUSE_SPILLS, spilled || m->local_requests > 0);
  open_card(s, "How much spilling?", mark,
            mark == HARMFUL   ? "Much"
            : mark == NOTABLE ? "Some"
                              : "None");
  fprintf(s->out, "A thread has %s bytes of local memory, of which %s are spilled registers.",
          ws_digits(m->launch->local_bytes).text, ws_digits(spilled).text);
  if (m->local_requests > 0)
    fprintf(s->out, " %.1f%% of the instructions access it.", 100 * m->local_share);
  close_card(s, WS_FIGURE_LOCAL_REQUESTS);
}

static void answer_bound(const ws_section_t *s, const ws_metrics_t *m) {
  static const char question[] = "Compute, bandwidth or latency?";
  static const char *const answers[] = {"Bound by compute", "Bound by bandwidth",
                                        "Bound by latency"};
  if (lacks_timing(s, question)) return;
  open_card(s, question, PLAIN, answers[m->bound]);
  fprintf(s->out,
          "The busiest part is the %s, at %.0f%%%s. An SM issues %.2f instructions a cycle, with "
          "%u scheduler%s.",
          ws_chip_part_name(m->busiest), 100 * m->busy[m->busiest],
          m->bound == WS_BOUND_LATENCY ? ", so the time goes to waiting" : "", m->ipc,
          m->chip.config->partitions, ws_plural(m->chip.config->partitions, "s"));
  close_card(s, WS_FIGURES);
}

void ws_put_answers(const ws_section_t *s) {
  const ws_metrics_t *m = &s->study->metrics;
  fputs("<div class=\"cards\">\n", s->out);
  answer_bound(s, m);
  answer_parallelism(s, m);
  answer_occupancy(s, m);
  answer_coalescing(s, m);
  answer_banks(s, m);
  answer_divergence(s, m);
  answer_spills(s, m);
  fputs("</div>\n", s->out);
}
