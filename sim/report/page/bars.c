// The two bar charts: how busy each part of the chip is, and what the warps' cycles go to.
#include "sim/report/page/html.h"
#include "tb/trace/sighting.h"

static const double SHOWN = 0.005; // smaller shares are left out

void ws_put_parts(const ws_section_t *s) {
  const ws_metrics_t *m = &s->study->metrics;
  fputs(
      "<div><h3>How busy each part is</h3><p class=\"note\">A share of what it could do. If none "
      "reaches the line at 60%, the kernel is bound by latency.</p><table class=\"chart parts\">\n",
      s->out);
  for (ws_bound_e bound = WS_BOUND_COMPUTE; bound <= WS_BOUND_BANDWIDTH; bound++) {
    for (ws_chip_part_e part = 0; part < WS_CHIP_PARTS; part++) {
      if (ws_chip_part_bound(part) != bound || (m->busy[part] < SHOWN && part != WS_PART_DRAM))
        continue;
      fprintf(s->out,
              "<tr><th>%s</th><td class=\"n\">%.0f%%</td><td><span class=\"bar\"><i class=\"%s\" "
              "style=\"width:%.1f%%\"></i></span></td></tr>\n",
              ws_chip_part_name(part), 100 * m->busy[part], ws_bound_name(bound),
              100 * m->busy[part]);
    }
  }
  fputs("</table><p class=\"legend\"><span><i class=\"compute\"></i>compute</span>"
        "<span><i class=\"bandwidth\"></i>bandwidth</span></p></div>\n",
        s->out);
}

static void put_stall(const ws_section_t *s, ws_stall_e stall) {
  const ws_metrics_t *m = &s->study->metrics;
  double cycles = ws_count(m, WS_DEVICE_COUNTER_STALL_SELECTED + (int)stall);
  fprintf(s->out,
          "<tr><th>%s</th><td class=\"n\">%.1f%%</td><td class=\"n\">%.2f</td><td><span "
          "class=\"bar\"><i class=\"s%d\" style=\"width:%.1f%%\"></i></span></td><td>%s</td><td>",
          ws_stall_name(stall), 100 * m->stalled[stall],
          ws_ratio(cycles, WS_COUNT(m, STALL_SELECTED)), stall, 100 * m->stalled[stall],
          ws_stall_meaning(stall));
  const ws_source_line_t *line = ws_worst_line(&s->study->lines, ws_bit(stall));
  if (line) ws_put_line_link(s, line);
  fputs("</td></tr>\n", s->out);
}

void ws_put_stalls(const ws_section_t *s) {
  const ws_metrics_t *m = &s->study->metrics;
  fprintf(
      s->out,
      "<h3>What the warps do</h3><p class=\"note\">In each cycle a resident warp either issues "
      "or has exactly one stall reason. Together that is %s cycles.</p>"
      "<table class=\"chart stalls\"><tr class=\"head\"><th>Reason</th><th class=\"n\">Share"
      "</th><th class=\"n\">Cycles an issue</th><th></th><th>Meaning</th><th>Most at</th></tr>\n",
      ws_digits((uint64_t)WS_COUNT(m, WARP_CYCLES)).text);
  for (uint32_t left = ws_low_bits(WS_STALLS); left;) {
    ws_stall_e most = ws_lowest(left);
    for (ws_stall_e stall = most; stall < WS_STALLS; stall++)
      if (ws_has(left, stall) && m->stalled[stall] > m->stalled[most]) most = stall;
    left &= ~ws_bit(most);
    if (m->stalled[most] > 0) put_stall(s, most);
  }
  fputs("</table>\n", s->out);
}
