// Watches the timed SMs for --report, --konata and --perfetto. Each SM's thread only collects
// sightings; between batches they are followed in the order of cycle and SM, so nothing that is
// written depends on the threads.
#ifndef WS_TB_TRACE_H
#define WS_TB_TRACE_H

#include "tb/engines/observer.h"
#include "tb/trace/konata.h"

typedef struct ws_trace {
  ws_profile_t profile;
  ws_konata_t *konata;     // or NULL
  ws_perfetto_t *perfetto; // or NULL
  uint64_t idle;           // cycles so far in which no kernel ran; only Perfetto's clock has them

  const ws_config_t *config;
  uint32_t sms;
  ws_watcher_t *watchers; // by SM, and so is the next
  ws_warps_t **warps;     // NULL until the SM has a block
} ws_trace_t;

// The configuration must outlive the trace, and every launch must name its program.
ws_trace_t *ws_trace_create(const ws_config_t *config, uint32_t sms);
// Before the first launch. Either stream may be NULL.
void ws_trace_write_to(ws_trace_t *trace, ws_stream_t *konata, ws_stream_t *perfetto);
ws_observer_t ws_trace_observer(ws_trace_t *trace);
// Ends what is still running, which completes the profile and the streams' text.
void ws_trace_finish(ws_trace_t *trace);

#endif
