// Writes the reports of failures, in the user's terms: kernels, instructions and source lines.
#ifndef WS_TB_FAILURE_H
#define WS_TB_FAILURE_H

#include "cmodel/isa/disassemble.h"
#include "tb/device.h"

// Starts a report: "error: ", this text and a newline. Returns false, for a caller to pass on.
__attribute__((format(printf, 3, 4))) bool
ws_failure_start(ws_failure_t *failure, ws_failure_e kind, const char *format, ...);
// Adds to the report. What does not fit is left out.
__attribute__((format(printf, 2, 3))) void ws_failure_add(ws_failure_t *failure, const char *format,
                                                          ...);

// An instruction in the user's terms.
typedef struct {
  bool in_code; // of the launch's program; if not, both texts are empty
  uint64_t pc;  // in bytes: from the program's start, or else physical
  ws_insn_text_t instruction;
  char source[400]; // "saxpy.cu:9  y[i] = a * x[i] + y[i];", or "in FUNCTION", or empty
} ws_location_t;

// The pc is physical, in bytes.
ws_location_t ws_locate(const ws_launch_t *launch, uint64_t pc);
// Adds "pc 0x0140: FFMA r4, r2, r6, r4    saxpy.cu:9  y[i] = a * x[i] + y[i];" and a newline.
void ws_failure_add_instruction(ws_failure_t *failure, const ws_launch_t *launch, uint64_t pc);

typedef struct {
  ws_fault_e fault;
  uint64_t pc, address;
  const uint32_t *block; // NULL if the thread is not known
  uint32_t thread;       // its index within the block
  uint32_t sm;           // on a timed engine
} ws_fault_site_t;

void ws_fail_fault(ws_failure_t *failure, const ws_launch_t *launch, const ws_store_t *memory,
                   const ws_fault_site_t *site);

#endif
