// `warpstep debug`, as the rest of the runtime sees it. state.h says how it works.
#ifndef WS_RUNTIME_DEBUGGER_H
#define WS_RUNTIME_DEBUGGER_H

#include "sim/runtime/module.h"

// Before main, and after the runtime has caught its signals. It takes the commands out of the
// environment, and does nothing if `warpstep debug` has left none there.
void ws_debugger_start(void);
// For the device to record into; NULL without a debugger.
ws_journal_t *ws_debugger_journal(void);
void ws_debugger_note_launch(const ws_function_t *function, const ws_launch_t *launch);
// Calls ws_device_advance, and with a debugger takes commands whenever there is a reason to stop.
const ws_failure_t *ws_debugger_advance(uint64_t cycles);
void ws_debugger_end(void);

#endif
