// The parts of the `func` engine that its other users share: rehearsals, and teams of threads.
#ifndef WS_TB_ENGINES_FUNC_H
#define WS_TB_ENGINES_FUNC_H

#include "cmodel/func/func.h"
#include "tb/engines/engine.h"

ws_func_launch_t ws_func_launch_of(const ws_launch_t *launch, const ws_device_options_t *options);
ws_func_memory_t ws_func_memory_of(ws_store_t *memory);
// The session's launch, ready to run over the session's memory.
ws_func_t *ws_func_for_launch(const ws_session_t *session);
// The same, over other memory.
ws_func_t *ws_func_for_launch_in(const ws_session_t *session, ws_func_memory_t memory);
// Makes a fault or a deadlock the session's failure, and then returns false.
bool ws_heed_func_status(ws_session_t *session, const ws_func_t *func, ws_func_status_e status);
// Adds its unfinished warps to the session's report.
void ws_describe_func_warps(ws_session_t *session, const ws_func_t *func);

#endif
