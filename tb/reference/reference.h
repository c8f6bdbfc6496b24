// Checks a timed engine's results against func, for RTL that has no twin. Each launch is rehearsed
// on a private copy of memory, and when it ends, memory must hold what func wrote. Whatever may
// rightly differ, because it depends on the order or the timing of threads, is left out.
#ifndef WS_TB_REFERENCE_H
#define WS_TB_REFERENCE_H

#include "tb/engines/engine.h"

typedef struct ws_reference ws_reference_t;

ws_reference_t *ws_reference_create(ws_session_t *session);
void ws_reference_destroy(ws_reference_t *reference);

// Before the engine starts the session's latest launch.
void ws_reference_rehearse(ws_reference_t *reference);
// Compares the running launches that are done, and counts them in the session's totals. Returns
// false after a difference, which it leaves in the session.
bool ws_reference_compare(ws_reference_t *reference);
// Follows every failure. It adds to the report if func had no such trouble.
void ws_reference_abandon(ws_reference_t *reference);

#endif
