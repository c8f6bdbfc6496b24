// The commands that move. One that goes forwards only sets the goal, because the device may have to
// run many times before it is reached.
#include <inttypes.h>
#include <stdlib.h>

#include "sim/runtime/debug/state.h"

static bool has_moved;

static ws_motion_t motion_from_here(ws_goal_kind_e goal, uint64_t count) {
  has_moved = true;
  ws_motion_t motion = {goal, count, .start = ws_debug.cycle, .from = ws_spot_here()};
  ws_warp_t warp;
  motion.has_warp = ws_focus(&warp);
  if (motion.has_warp) motion.warp = ws_warp_id(&warp);
  return motion;
}

static bool read_count(const ws_request_t *request, uint64_t *count) {
  *count = 1;
  return ws_evaluate_number(request->argument, 1, INT64_MAX, count);
}

// ---- Forwards ----

static bool go(const ws_request_t *request, ws_goal_kind_e goal) {
  uint64_t count;
  if (!read_count(request, &count)) return false;
  ws_debug.motion =
      motion_from_here(goal, goal == WS_GO_BY_CYCLES ? ws_debug.cycle + count : count);
  return true;
}

bool ws_do_continue(const ws_request_t *request) { return go(request, WS_GO_ON); }
bool ws_do_cycle(const ws_request_t *request) { return go(request, WS_GO_BY_CYCLES); }
bool ws_do_step(const ws_request_t *request) { return go(request, WS_GO_BY_LINE); }
bool ws_do_next(const ws_request_t *request) { return go(request, WS_GO_OVER_CALLS); }

bool ws_do_finish(const ws_request_t *request) {
  ws_warp_t warp;
  ws_spot_t here = ws_spot_here();
  bool in_call = ws_focus(&warp) && ws_warp_state(&warp) != WARP_ENDING && !ws_is_in_kernel(&here);
  return go(request, in_call ? WS_GO_BACK_TO_KERNEL : WS_GO_TO_LAUNCH_END);
}

bool ws_do_run(const ws_request_t *request) {
  if (!has_moved) return go(request, WS_GO_ON);
  return ws_reject("the program is running, and cannot be started again; `continue` goes on, and "
                   "`goto %" PRIu64 "` goes back as far as can be",
                   ws_journal_first(ws_debug.journal));
}

// A warp that has yet to issue the instruction on show must pass that one too.
bool ws_do_stepi(const ws_request_t *request) {
  ws_warp_t warp;
  if (!go(request, WS_GO_BY_INSTRUCTION)) return false;
  if (ws_focus(&warp) && !ws_warp_issues(&warp))
    ws_debug.motion.count += ws_warp_head(&warp) || ws_warp_state(&warp) != WARP_REDIRECTING;
  return true;
}

bool ws_do_advance(const ws_request_t *request) {
  ws_warp_t warp;
  if (!*request->argument) return ws_reject("say where to, as in `advance 12`");
  char *text = ws_focus(&warp) ? ws_format("%s if $sm == %u && $warp == %u", request->argument,
                                           warp.sm, warp.slot)
                               : ws_format("%s", request->argument);
  bool set = ws_do_tbreak(&(ws_request_t){text, "", false});
  free(text);
  if (set) ws_debug.motion = motion_from_here(WS_GO_ON, 1);
  return set;
}

// ---- Backwards ----

static void go_to_start_of_history(void) {
  ws_jump(ws_journal_first(ws_debug.journal));
  ws_say("The history starts here.\n");
}

bool ws_do_back_on(const ws_request_t *request) {
  (void)request;
  ws_motion_t motion = motion_from_here(WS_GO_ON, 1);
  if (!ws_move_backward(&motion)) {
    if (ws_debug.interrupted)
      ws_say("\nInterrupted.\n");
    else
      go_to_start_of_history();
  }
  ws_halt();
  return true;
}

bool ws_do_back_cycle(const ws_request_t *request) {
  uint64_t count;
  if (!read_count(request, &count)) return false;
  if (count > ws_debug.cycle - ws_journal_first(ws_debug.journal))
    go_to_start_of_history();
  else
    ws_jump(ws_debug.cycle - count);
  ws_halt();
  return true;
}

bool ws_do_goto(const ws_request_t *request) {
  uint64_t cycle, first = ws_journal_first(ws_debug.journal);
  if (!*request->argument) return ws_reject("say which cycle, as in `goto 500`");
  if (!ws_evaluate_number(request->argument, 0, INT64_MAX, &cycle)) return false;
  if (cycle < first)
    return ws_reject("the history starts at cycle %" PRIu64 "; `info history` says why", first);
  if (cycle < ws_debug.cycle) ws_jump(cycle);
  ws_debug.motion = motion_from_here(WS_GO_TO_CYCLE, cycle);
  return true;
}

// From an instruction of a line, back to the first of those that issued in a row.
static void go_to_start_of_line(void) {
  for (ws_spot_t line = ws_spot_here(); line.file;) {
    uint64_t cycle = ws_debug.cycle, order = ws_debug.order;
    ws_motion_t motion = motion_from_here(WS_GO_BY_INSTRUCTION, 1);
    if (!ws_move_backward(&motion)) return;
    ws_spot_t spot = ws_spot_here();
    if (spot.file == line.file && spot.line == line.line) continue;
    ws_jump(cycle);
    ws_debug.order = order;
    return;
  }
}

static bool step_back(const ws_request_t *request, ws_goal_kind_e goal) {
  uint64_t count;
  if (!read_count(request, &count)) return false;
  for (; count > 0; count--) {
    ws_motion_t motion = motion_from_here(goal, 1);
    if (!ws_move_backward(&motion)) break;
    if (goal != WS_GO_BY_INSTRUCTION) go_to_start_of_line();
  }
  if (count)
    ws_say("%s\n", ws_debug.interrupted ? "\nInterrupted."
                                        : "The history has nothing earlier of this warp.");
  ws_halt();
  return true;
}

bool ws_do_back_stepi(const ws_request_t *request) {
  return step_back(request, WS_GO_BY_INSTRUCTION);
}
bool ws_do_back_step(const ws_request_t *request) { return step_back(request, WS_GO_BY_LINE); }
bool ws_do_back_next(const ws_request_t *request) { return step_back(request, WS_GO_OVER_CALLS); }
