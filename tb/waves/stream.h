// --wave: records the chosen cycles, kernels, SMs and blocks while the run goes on.
#ifndef WS_TB_STREAM_H
#define WS_TB_STREAM_H

#include "tb/engines/sms.h"
#include "tb/waves/wave.h"

typedef struct ws_wave_stream ws_wave_stream_t;

// Finds a bad path before a long build. Both return false after a failure, left in the session.
bool ws_wave_stream_check(ws_session_t *session);
// Adds an observer to the SMs, which completes the files when they close.
bool ws_wave_stream_open(ws_sms_t *sms);

// Before a launch. The session's cycles may have moved on while func worked in the SMs' place.
void ws_wave_stream_catch_up(ws_wave_stream_t *stream);
// If the waveform shows the whole SM at the marker, makes its layout open there, and returns true.
bool ws_wave_stream_focus(ws_wave_stream_t *stream, ws_focus_t focus);

#endif
