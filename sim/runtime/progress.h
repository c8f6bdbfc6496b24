// What a long run says while it lasts: a line that a terminal keeps up to date, and, anywhere, one
// note of how long a long launch will take and how to make it shorter.
#ifndef WS_RUNTIME_PROGRESS_H
#define WS_RUNTIME_PROGRESS_H

#include "tb/device.h"

// Call it after each slice of simulation, with the oldest running launch.
void ws_progress_update(const ws_launch_t *launch);
// Takes the line away, before anything else may be printed.
void ws_progress_hide(void);

#endif
