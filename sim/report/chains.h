// Finds in a kernel's code what the counters cannot show: above all, dependent chains.
#ifndef WS_REPORT_CHAINS_H
#define WS_REPORT_CHAINS_H

#include "tb/device.h"

// The kernel's own symbol, or NULL if the launch names no program.
const ws_symbol_t *ws_kernel_symbol(const ws_launch_t *launch);
// Whether it has a long run of loads that each take their address from the one before.
bool ws_chases_pointers(const ws_launch_t *launch);
// Whether it reads constant memory at an address from a register.
bool ws_indexes_constants(const ws_launch_t *launch);
// Whether half of some loop is one chain, which each trip carries on.
bool ws_loops_on_a_chain(const ws_launch_t *launch);

#endif
