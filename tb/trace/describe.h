// An instruction of a kernel, in words for a trace.
#ifndef WS_TB_TRACE_DESCRIBE_H
#define WS_TB_TRACE_DESCRIBE_H

#include "cmodel/isa/disassemble.h"
#include "tb/escape.h"
#include "tb/trace/profile.h"

// Users' text is cut short after this many bytes, and may then grow by escaping.
enum { WS_TRACE_TEXT = 200 };

typedef struct {
  char text[6 * WS_TRACE_TEXT + 32];
} ws_description_t;

ws_description_t ws_describe_name(const char *text, ws_escape_e as);
// "saxpy.cu:9", or the function's name if it has no source.
ws_description_t ws_describe_place(const ws_kernel_profile_t *kernel, pc_t pc, ws_escape_e as);
// "0x0140: FFMA r4, r2, r6, r4", with the address in bytes from the start of the program.
ws_description_t ws_describe_instruction(const ws_kernel_profile_t *kernel, pc_t pc);

#endif
