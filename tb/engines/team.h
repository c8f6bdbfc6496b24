// The rest of a launch's blocks on func, on several host threads. Each member of the team is an
// interpreter of its own, and takes the next block whenever it has room. So blocks start in order,
// and at least as many are resident as on the chip.
#ifndef WS_TB_TEAM_H
#define WS_TB_TEAM_H

#include "cmodel/func/func.h"
#include "tb/engines/engine.h"
#include "tb/engines/pool.h"

typedef struct ws_team ws_team_t;

// For the session's launch, from this block on.
ws_team_t *ws_team_start(ws_session_t *session, uint32_t members, uint64_t first_block);
void ws_team_free(ws_team_t *team);

// Runs about this many warp instructions. A fault or a deadlock becomes the session's failure.
ws_func_status_e ws_team_run(ws_team_t *team, ws_pool_t *pool, uint64_t instructions);
// Of all members together. The clock means nothing.
ws_func_progress_t ws_team_progress(const ws_team_t *team);
// After a hang, adds one member's unfinished warps to the report.
void ws_team_describe_warps(const ws_team_t *team);

#endif
