// What the files of the debugger share.
//
// The device runs a little ahead of the user, and is never rewound. It records a history
// (tb/debug), and the user moves about in that, with copies of the SMs. So nothing that the program
// does happens twice. A forward motion that reaches the history's end waits for the device to add
// more.
#ifndef WS_RUNTIME_DEBUG_STATE_H
#define WS_RUNTIME_DEBUG_STATE_H

#include <signal.h>

#include "cmodel/util/alloc.h"
#include "cmodel/util/text.h"
#include "sim/runtime/module.h"
#include "tb/debug/cursor.h"

// ---- Launches and code ----

typedef struct {
  ws_launch_t launch;      // a copy, which outlives the runtime's
  const ws_launch_t *live; // that one, until it is done
  const ws_function_t *function;
  uint8_t *params;
  uint64_t end_cycle; // once it is done
} ws_known_launch_t;

// An instruction. All but the pc are zero outside any program's code.
typedef struct {
  pc_t pc;
  const ws_image_t *image;
  uint32_t offset;
  const ws_symbol_t *symbol;
  const char *file; // NULL if its line is not known
  uint32_t line;
} ws_spot_t;

static inline bool ws_is_in_kernel(const ws_spot_t *spot) {
  return spot->symbol && spot->symbol->kind == WS_SYMBOL_KERNEL;
}

// What the user has named, in words that hold for every image of a module.
typedef struct {
  enum { WS_AT_LINE, WS_AT_SYMBOL, WS_AT_ADDRESS, WS_AT_CYCLE } kind;
  char *name; // of the file or the symbol
  uint64_t number;
} ws_location_t;

// ---- Values ----

typedef struct {
  enum { WS_SIGNED, WS_UNSIGNED, WS_REAL } kind;
  uint32_t bytes;
} ws_scalar_t;

typedef struct {
  ws_scalar_t type; // for a pointer, what it points to
  bool is_pointer, in_memory;
  uint64_t bits;    // a signed integer's are extended
  uint64_t address; // generic, if it is in memory
} ws_value_t;

// Where an expression is evaluated, and what it turns out to need.
typedef struct {
  const ws_warp_t *warp; // or NULL
  uint32_t lane;
  bool dry;            // only check its form
  bool by_lane, ahead; // it depends on the lane; on a result that is not yet written
} ws_scope_t;

// ---- Breakpoints ----

enum { WS_MOST_WATCHED = 1024 };

typedef struct {
  ws_scalar_t type;
  uint32_t bytes;
  bool shared;
  uint64_t address;    // physical, or the offset in shared memory
  ws_warp_id_t owner;  // a warp of the block whose shared memory it is
  bool known, changed; // changed: in the cycle before this one
  uint8_t before[WS_MOST_WATCHED], now[WS_MOST_WATCHED];
} ws_watch_t;

typedef struct {
  uint32_t number;
  char *text, *condition;
  bool disabled, temporary;
  uint64_t hits, ignore;
  ws_watch_t *watch; // NULL unless it is a watchpoint; otherwise there is no location
  ws_location_t location;
  pc_t *pcs;
  size_t pc_count;
} ws_breakpoint_t;

// ---- Motion ----

typedef enum {
  WS_GO_NOWHERE,
  WS_GO_ON,
  WS_GO_TO_LAUNCH_END,
  WS_GO_BY_CYCLES,
  WS_GO_TO_CYCLE,
  WS_GO_BY_INSTRUCTION,
  WS_GO_BY_LINE,
  WS_GO_OVER_CALLS,
  WS_GO_BACK_TO_KERNEL,
} ws_goal_kind_e;

typedef struct {
  ws_goal_kind_e goal;
  uint64_t count; // or the cycle to reach
  uint64_t start; // the cycle
  bool has_warp;  // otherwise a step takes the first warp that issues
  ws_warp_id_t warp;
  ws_spot_t from;
} ws_motion_t;

typedef struct {
  ws_journal_t *journal;
  ws_cursor_t *sms, scratch;
  uint64_t cycle, order; // where the user is; motion.c puts a cycle's events in order
  uint64_t limit;        // how far a motion may go before the device runs again
  uint32_t sm, slot, lane;
  ws_motion_t motion;

  ws_known_launch_t *launches; // those of the history
  size_t launch_count;
  const ws_failure_t *failure; // with which the history ends
  ws_breakpoint_t *breakpoints;
  size_t breakpoint_count;
  ws_words_t displays;

  volatile sig_atomic_t interrupted;
  char *error; // of the command that has just failed
} ws_debug_t;

extern ws_debug_t ws_debug;

#define EACH_BREAKPOINT(b)                                                                         \
  for (ws_breakpoint_t *b = ws_debug.breakpoints;                                                  \
       (b) < ws_debug.breakpoints + ws_debug.breakpoint_count; (b)++)

// ---- session.c ----

WS_PRINTF(1) void ws_say(const char *format, ...);
// Leaves the message in ws_debug.error, and returns false for the caller to pass on.
WS_PRINTF(1) bool ws_reject(const char *format, ...);

// ---- commands.c ----

// A command's function takes its argument, and its letters after a slash. It returns false after
// ws_reject.
typedef struct {
  const char *argument, *format;
  bool repeated; // by an empty line
} ws_request_t;
typedef bool ws_command_f(const ws_request_t *request);

// Checks only that the command exists.
bool ws_command_check(const char *line);
bool ws_command_execute(const char *line, bool repeated);

ws_command_f ws_do_quit, ws_do_detach;                                            // session.c
ws_command_f ws_do_run, ws_do_continue, ws_do_finish, ws_do_advance, ws_do_cycle; // steps.c
ws_command_f ws_do_stepi, ws_do_step, ws_do_next, ws_do_goto, ws_do_back_cycle;   // steps.c
ws_command_f ws_do_back_stepi, ws_do_back_step, ws_do_back_next, ws_do_back_on;   // steps.c
ws_command_f ws_do_break, ws_do_tbreak, ws_do_watch, ws_do_delete, ws_do_enable;  // breakpoints.c
ws_command_f ws_do_clear;                                                         // breakpoints.c
ws_command_f ws_do_disable, ws_do_condition, ws_do_ignore, ws_info_breakpoints;   // breakpoints.c
ws_command_f ws_do_print, ws_do_examine, ws_do_display, ws_do_undisplay;          // data.c
ws_command_f ws_info_registers, ws_info_args;                                     // data.c
ws_command_f ws_do_list, ws_do_disassemble;                                       // listing.c
ws_command_f ws_do_sm, ws_do_warp, ws_do_lane, ws_do_block, ws_do_thread;         // focus.c
ws_command_f ws_do_where, ws_info_sms, ws_info_warps, ws_info_kernels;            // focus.c
ws_command_f ws_info_history;                                                     // focus.c
ws_command_f ws_info_divergence, ws_info_scoreboard, ws_info_banks;               // pipeline.c
ws_command_f ws_info_collector;                                                   // pipeline.c

// ---- focus.c: the chosen warp ----

// False if its slot is empty; the second also refuses the command.
bool ws_focus(ws_warp_t *warp);
bool ws_need_focus(ws_warp_t *warp);
// Chooses another warp if that slot is empty.
void ws_refocus(void);
// A warp's launch; for NULL, the oldest that is running.
const ws_known_launch_t *ws_launch_of(const ws_warp_t *warp);
void ws_say_where(void);

// ---- code.c and listing.c ----

ws_spot_t ws_spot_at(pc_t pc);
// Where the chosen warp is, or else the start of the kernel.
ws_spot_t ws_spot_here(void);
// The same, or else the first instruction of its kernel that has a line.
ws_spot_t ws_spot_with_line(void);
// LINE or FILE:LINE, whether or not the line has code.
bool ws_line_parse(const char *text, const char **file, uint64_t *line);
bool ws_location_parse(const char *text, ws_location_t *location);
// Where a breakpoint there stops, in an array that is to be freed.
size_t ws_location_pcs(const ws_location_t *location, pc_t **pcs);
// Prints "0x0140  FFMA r4, r2, r6, r4", and no newline.
void ws_say_instruction(pc_t pc);
// Prints "saxpy.cu:9  y[i] = a * x[i] + y[i];" and a newline, or nothing if the line is not known.
void ws_say_line(const char *indent, const ws_spot_t *spot);
// The instructions in [first, end), each under its line.
void ws_say_code(pc_t first, pc_t end);
// Makes the next `list` start where the warp is.
void ws_forget_listing(void);

// ---- expression.c, names.c and data.c ----

// `count` may be NULL; otherwise the expression may end in @COUNT, and it is 1 if not.
bool ws_evaluate(const char *text, ws_scope_t *scope, ws_value_t *value, uint32_t *count);
// For the chosen thread. An empty text leaves the number as it is.
bool ws_evaluate_number(const char *text, uint64_t least, uint64_t most, uint64_t *number);
ws_value_t ws_value_of(ws_scalar_t type, uint64_t bits);
double ws_value_real(ws_value_t value);
bool ws_look_up(ws_text_t name, ws_scope_t *scope, ws_value_t *value);
bool ws_peek(uint64_t address, ws_scalar_t type, ws_scope_t *scope, ws_value_t *value);
// Whether an address means shared memory. Its low word is then the offset.
bool ws_is_shared_address(uint64_t address);
const ws_registers_t *ws_registers_of(const ws_warp_t *warp);

typedef struct {
  char text[72];
} ws_value_text_t;

// The format is one of gdb's letters, or 0 for the value's own.
ws_value_text_t ws_value_text(ws_value_t value, char format);
void ws_show_displays(void);
// As in "waits for r4" (pipeline.c).
ws_value_text_t ws_warp_doing(const ws_warp_t *warp);

// ---- breakpoints.c and watch.c ----

void ws_breakpoint_remove(ws_breakpoint_t *breakpoint);
// Finds their pcs again, since a launch may bring new code.
void ws_breakpoints_resolve(void);
// Of these lanes, those for which its condition holds. Without a warp, lane 0 stands for all.
thread_mask_t ws_breakpoint_lanes(const ws_breakpoint_t *b, const ws_warp_t *warp,
                                  thread_mask_t lanes);
bool ws_watch_make(const char *text, ws_watch_t *watch);
// After a jump, and after a step of one cycle.
void ws_watch_reload(ws_watch_t *watch);
void ws_watch_follow(ws_watch_t *watch);
// Says how it has just changed, and chooses the thread that wrote it.
void ws_watch_report(const ws_watch_t *watch, bool backward);

// ---- motion.c ----

// Goes to a cycle of the history, with no stop on the way. The second is for a new history.
void ws_jump(uint64_t cycle);
void ws_jump_to_start(void);
// Carries on ws_debug.motion. Returns false if it is at the limit and has not stopped.
bool ws_move_forward(void);
// Returns false, and stays put, if there is no earlier stop.
bool ws_move_backward(const ws_motion_t *motion);
// Ends the motion, and shows the place.
void ws_halt(void);
// Goes from the end of the history to the issue of the instruction that has faulted, if it can.
bool ws_move_to_fault(void);

#endif
