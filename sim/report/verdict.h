// What holds a kernel back. The rules read only counters, the launch and its code, so a run without
// --report reaches the same verdict; a profile adds the source line. docs/profiling.md lists them.
#ifndef WS_REPORT_VERDICT_H
#define WS_REPORT_VERDICT_H

#include "sim/report/metrics.h"

typedef enum {
#define CAUSE(name, ...) WS_CAUSE_##name,
#include "sim/report/causes.def"
  WS_CAUSES
} ws_cause_e;

typedef struct {
  ws_cause_e cause;
  double rank;
  uint32_t figures;   // a bit for each ws_figure_e whose sum is largest on the line to blame
  char evidence[256]; // a clause, with no user's text in it
} ws_finding_t;

typedef struct {
  ws_finding_t findings[WS_CAUSES]; // the bottleneck first; none unless the launch was timed
  uint32_t count;
} ws_verdict_t;

ws_verdict_t ws_judge(const ws_metrics_t *metrics);
// NULL if the verdict does not have it.
const ws_finding_t *ws_verdict_find(const ws_verdict_t *verdict, ws_cause_e cause);

const char *ws_cause_key(ws_cause_e cause);
const char *ws_cause_title(ws_cause_e cause);
const char *ws_cause_advice(ws_cause_e cause);
// Whether it is the hardware's own limit, and so no flaw of the kernel.
static inline bool ws_cause_is_limit(ws_cause_e cause) { return cause >= WS_CAUSE_COMPUTE; }

#endif
