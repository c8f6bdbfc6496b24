// What follows every failure: the end of its report, and its files in the folder that --out names.
#ifndef WS_TB_AFTERMATH_H
#define WS_TB_AFTERMATH_H

#include "tb/engines/engine.h"

// Call it while the session still has the launches that failed.
void ws_aftermath(ws_session_t *session);

#endif
