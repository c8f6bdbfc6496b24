// How `warpstep debug` hands its own options to the debugger inside the user's program.
#ifndef WS_DEBUGGING_H
#define WS_DEBUGGING_H

// Quoted words: first those below, and then a place and a text for each command.
#define WS_DEBUG_VARIABLE "WARPSTEP_DEBUG"
enum { WS_DEBUG_HISTORY, WS_DEBUG_INTERACTIVE, WS_DEBUG_FIRST_COMMAND };

#define WS_TERMINAL "/dev/tty"

#endif
