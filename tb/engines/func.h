// The parts of the `func` engine that --check uses for its rehearsals.
#ifndef WS_TB_ENGINES_FUNC_H
#define WS_TB_ENGINES_FUNC_H

#include "cmodel/func/func.h"
#include "tb/engines/engine.h"

// The session's launch, ready to run over the session's memory.
ws_func_t *ws_func_for_launch(const ws_session_t *session);
// The same, over other memory.
ws_func_t *ws_func_for_launch_in(const ws_session_t *session, ws_func_memory_t memory);
// Makes func's fault the session's failure.
void ws_fail_func_fault(ws_session_t *session, const ws_func_t *func);

#endif
