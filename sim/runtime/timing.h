// Which launches are timed, by --func and --timed, and what the summary says of those that are not.
#ifndef WS_RUNTIME_TIMING_H
#define WS_RUNTIME_TIMING_H

#include "sim/runtime/module.h"

// Numbers a launch that the program has just issued, and says whether func is to run it.
void ws_timing_choose(ws_launch_t *launch);
void ws_timing_note_end(const ws_launch_t *launch);
// The summary's last lines.
void ws_timing_summarise(void);

#endif
