// The log of --konata, in the Kanata format, version 4: every instruction's way through a
// partition. docs/profiling.md names the stages.
#ifndef WS_TB_TRACE_KONATA_H
#define WS_TB_TRACE_KONATA_H

#include "tb/trace/stream.h"
#include "tb/trace/warps.h"

typedef struct ws_konata ws_konata_t;

// The stream must be open, and outlive the log.
ws_konata_t *ws_konata_begin(ws_stream_t *stream, const ws_config_t *config, uint32_t sms);
void ws_konata_end(ws_konata_t *log);

// Sightings come in the order of their cycles, each after the SM's warps have followed it.
void ws_konata_follow(ws_konata_t *log, const ws_warps_t *warps, const ws_sighting_t *seen);
// After a failure or an interruption: the instructions that are under way end as flushed.
void ws_konata_abandon(ws_konata_t *log);

#endif
