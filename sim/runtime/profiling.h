// The run's profile: the verdicts of the summary, and the files of --report, --konata and
// --perfetto.
#ifndef WS_RUNTIME_PROFILING_H
#define WS_RUNTIME_PROFILING_H

#include "sim/runtime/runtime.h"
#include "tb/copy_engines.h"

// For the device's options. NULL if nothing asks for a trace.
struct ws_trace *ws_profiling_trace(void);
// Opens the files that are written as the run goes. Exits if it cannot.
void ws_profiling_begin(void);
// Gives up on them, and leaves any older files as they were.
void ws_profiling_abandon(void);

void ws_profiling_note_start(void); // of a launch
void ws_profiling_note_launch(const ws_launch_t *launch);
void ws_profiling_note_copy(ws_copy_e kind, uint64_t bytes, uint64_t end);

// Completes the files. It reports one that cannot be written, and sets the runtime's status.
void ws_profiling_finish(const ws_device_totals_t *totals);
// After that. The name must be the very string that the kernel's launches had.
void ws_profiling_print_verdict(const char *name);

#endif
