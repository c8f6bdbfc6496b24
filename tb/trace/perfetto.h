// The trace of --perfetto, in the JSON of Chrome's trace events. A cycle is a nanosecond. The GPU
// is one process, with its kernels and copies, and each SM another, with a track for each block
// slot and warp slot.
#ifndef WS_TB_TRACE_PERFETTO_H
#define WS_TB_TRACE_PERFETTO_H

#include "tb/copy_engines.h"
#include "tb/trace/profile.h"
#include "tb/trace/sighting.h"
#include "tb/trace/stream.h"

typedef struct {
  uint64_t from, to; // cycles
} ws_span_t;

typedef struct ws_perfetto ws_perfetto_t;

// The stream must be open, and outlive the trace.
ws_perfetto_t *ws_perfetto_begin(ws_stream_t *stream, const ws_config_t *config, uint32_t sms);
void ws_perfetto_end(ws_perfetto_t *trace);

// Each is told when it has ended.
void ws_perfetto_kernel(ws_perfetto_t *trace, ws_span_t span, const ws_launch_t *launch);
void ws_perfetto_copy(ws_perfetto_t *trace, ws_span_t span, ws_copy_e kind, uint64_t bytes);
void ws_perfetto_block(ws_perfetto_t *trace, uint32_t sm, uint32_t slot, ws_span_t span,
                       const ws_kernel_profile_t *kernel, const uint32_t id[3]);
void ws_perfetto_warp(ws_perfetto_t *trace, uint32_t sm, uint32_t slot, ws_span_t span,
                      uint32_t rank, const uint32_t block_id[3]);
void ws_perfetto_stall(ws_perfetto_t *trace, uint32_t sm, uint32_t slot, ws_span_t span,
                       ws_stall_e stall, const ws_kernel_profile_t *kernel, pc_t pc);

// Adds a cycle to the SM's counter tracks.
void ws_perfetto_count(ws_perfetto_t *trace, uint32_t sm, uint64_t cycle,
                       const ws_sighting_t *seen);

#endif
