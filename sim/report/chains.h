// Finds pointer chasing in a kernel's code, which no counter shows.
#ifndef WS_REPORT_CHAINS_H
#define WS_REPORT_CHAINS_H

#include "tb/device.h"

// The kernel's own symbol, or NULL if the launch names no program.
const ws_symbol_t *ws_kernel_symbol(const ws_launch_t *launch);
// Whether it has a long run of loads that each take their address from the one before.
bool ws_chases_pointers(const ws_launch_t *launch);

#endif
