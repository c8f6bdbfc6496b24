// The debugger's life: its start, where its commands come from, and its turns with the device.
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "sim/common/debugging.h"
#include "sim/runtime/debug/debugger.h"
#include "sim/runtime/debug/state.h"

#define PROMPT "(warpstep) "

enum {
  LEAD_CYCLES = 8192,  // of the device over the user: enough to see a load's result arrive
  SLICE_CYCLES = 4096, // that it runs at once
  LINE_BYTES = 4096,   // as many as a terminal takes
  POLL_MILLISECONDS = 100,
};

ws_debug_t ws_debug;

static struct {
  bool attached, greeted, restarted, failure_shown, was_interrupted;
  ws_words_t script; // as in debugging.h
  size_t next;
  uint64_t failure_cycle; // where the user was put when it was shown
  int terminal;           // or -1
  char last_line[LINE_BYTES];
  volatile sig_atomic_t has_turn; // rather than the host code
  struct sigaction old_interrupt;
} session;

void ws_say(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vfprintf(stderr, format, arguments);
  va_end(arguments);
}

bool ws_reject(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *message = ws_vformat(format, arguments);
  va_end(arguments);
  free(ws_debug.error);
  ws_debug.error = message;
  return false;
}

// ---- The start and the end ----

// Host code does not look at the flag, so there a second Ctrl-C ends the program.
static void on_interrupt(int number) {
  if (ws_debug.interrupted++ < 1 || session.has_turn) return;
  sigaction(number, &session.old_interrupt, NULL);
  raise(number);
}

void ws_debugger_start(void) {
  const char *request = getenv(WS_DEBUG_VARIABLE);
  if (!request) return;
  ws_words_t *script = &session.script;
  uint64_t depth;
  if (!ws_words_split(script, request, " ") || script->count < WS_DEBUG_FIRST_COMMAND ||
      script->count % 2 || !ws_text_number(ws_text(script->items[WS_DEBUG_HISTORY]), &depth))
    ws_die(WS_STATUS_USAGE, WS_DEBUG_VARIABLE " is for `warpstep debug` to set; unset it");
  unsetenv(WS_DEBUG_VARIABLE);
  session.next = WS_DEBUG_FIRST_COMMAND;
  for (size_t i = session.next; i < script->count; i += 2)
    if (!ws_command_check(script->items[i + 1]))
      ws_die(WS_STATUS_USAGE, "%s: %s", script->items[i], ws_debug.error);
  bool interactive = *script->items[WS_DEBUG_INTERACTIVE] == '1';
  session.terminal = interactive ? open(WS_TERMINAL, O_RDONLY | O_CLOEXEC) : -1;
  session.attached = true;

  uint32_t sms = (uint32_t)ws_runtime.options.sms;
  ws_debug.journal = ws_journal_create(sms, depth + LEAD_CYCLES + SLICE_CYCLES);
  ws_debug.scratch = ws_cursor_make(ws_debug.journal, &ws_runtime.config, 0);
  ws_debug.sms = ws_alloc(sms, sizeof *ws_debug.sms);
  for (uint32_t sm = 0; sm < sms; sm++)
    ws_debug.sms[sm] = ws_cursor_make(ws_debug.journal, &ws_runtime.config, sm);
  struct sigaction action = {.sa_handler = on_interrupt, .sa_flags = SA_RESTART};
  sigaction(SIGINT, &action, &session.old_interrupt);
}

ws_journal_t *ws_debugger_journal(void) { return ws_debug.journal; }

void ws_debugger_end(void) {
  if (!session.attached) return;
  ws_say(session.greeted ? "The program has ended.\n" : "The program launched no timed kernel.\n");
  if (session.next < session.script.count)
    ws_say("The commands from `%s` (%s) on were not run.\n", session.script.items[session.next + 1],
           session.script.items[session.next]);
}

bool ws_do_detach(const ws_request_t *request) {
  (void)request;
  session.attached = false;
  ws_journal_stop(ws_debug.journal);
  sigaction(SIGINT, &session.old_interrupt, NULL);
  return true;
}

// A failure that the user has not reached is not yet theirs.
_Noreturn static void end_program(int status) {
  session.attached = false;
  if (session.failure_shown) ws_runtime.status = ws_debug.failure->status;
  if (status) ws_runtime.status = status;
  ws_device_interrupt(ws_runtime.device);
  ws_stop();
}

bool ws_do_quit(const ws_request_t *request) {
  (void)request;
  end_program(0);
}

// ---- Commands ----

// As in gdb, a mistake ends the script.
static void take_scripted_command(void) {
  const char *place = session.script.items[session.next],
             *line = session.script.items[session.next + 1];
  session.next += 2;
  ws_say(PROMPT "%s\n", line);
  if (ws_command_execute(line, false)) return;
  ws_complain("%s: %s", place, ws_debug.error);
  session.next = session.script.count;
  if (session.terminal < 0) end_program(WS_STATUS_USAGE);
}

// Returns false at the end of the input. A terminal gives one line at a time.
static bool read_line(char line[LINE_BYTES]) {
  ws_say(PROMPT);
  struct pollfd input = {.fd = session.terminal, .events = POLLIN};
  while (poll(&input, 1, POLL_MILLISECONDS) <= 0) {
    ws_heed_signals();
    if (ws_debug.interrupted) ws_say("\n" PROMPT);
    ws_debug.interrupted = 0;
  }
  ssize_t length = read(session.terminal, line, LINE_BYTES - 1);
  line[length > 0 ? length : 0] = '\0';
  return length > 0;
}

static void take_typed_command(void) {
  char line[LINE_BYTES];
  if (!read_line(line)) {
    ws_say("quit\n");
    end_program(0);
  }
  bool repeated = ws_text_trim(ws_text(line)).length == 0;
  if (!repeated) memcpy(session.last_line, line, sizeof line);
  if (ws_command_execute(session.last_line, repeated)) return;
  ws_complain("%s", ws_debug.error);
  session.last_line[0] = '\0';
}

static void take_command(void) {
  session.was_interrupted |= ws_debug.interrupted;
  ws_debug.interrupted = 0;
  fflush(stdout);
  if (session.next < session.script.count) {
    take_scripted_command();
  } else if (session.terminal >= 0) {
    take_typed_command();
  } else {
    ws_do_detach(NULL);
    if (session.was_interrupted) raise(SIGINT);
  }
}

// ---- Launches ----

static bool is_idle(void) {
  for (size_t i = 0; i < ws_debug.launch_count; i++)
    if (ws_debug.launches[i].live) return false;
  return true;
}

static void forget_launches(uint64_t ended_by) {
  size_t kept = 0;
  for (size_t i = 0; i < ws_debug.launch_count; i++) {
    const ws_known_launch_t *known = &ws_debug.launches[i];
    if (known->live || known->end_cycle > ended_by)
      ws_debug.launches[kept++] = *known;
    else
      free(known->params);
  }
  ws_debug.launch_count = kept;
}

// While the device is idle the host changes memory unseen, so the history starts again after that.
void ws_debugger_note_launch(const ws_function_t *function, const ws_launch_t *launch) {
  if (!session.attached || launch->untimed) return;
  uint64_t now = ws_device_totals(ws_runtime.device).cycles;
  if (is_idle()) {
    ws_journal_restart(ws_debug.journal, now);
    session.restarted = true;
  }
  forget_launches(ws_journal_first(ws_debug.journal));
  uint32_t bytes = ws_kernel_param_bytes(&ws_function_symbol(function)->kernel);
  ws_known_launch_t known = {*launch, launch, function, .params = ws_alloc(bytes, 1)};
  known.launch.start_cycle = now;
  ws_store_read(ws_runtime.memory, launch->const_base[0] + WS_PARAMS_OFFSET, known.params, bytes);
  WS_APPEND(ws_debug.launches, ws_debug.launch_count, known);
  if (launch->new_code) ws_breakpoints_resolve();
}

// Returns one that has just ended, or NULL.
static const ws_known_launch_t *note_ends(void) {
  const ws_known_launch_t *ended = NULL;
  for (size_t i = 0; i < ws_debug.launch_count; i++) {
    ws_known_launch_t *known = &ws_debug.launches[i];
    if (!known->live || !known->live->done) continue;
    known->launch.cycles = known->live->cycles;
    known->end_cycle = ws_journal_end(ws_debug.journal);
    known->live = NULL;
    ended = known;
  }
  return ended;
}

// ---- The end of the history ----

static void show_failure(void) {
  ws_text_t rest = ws_text(ws_debug.failure->report + strlen("error: "));
  ws_say("Stopped: ");
  while (rest.length && !ws_starts_with(rest.start, "  look:") &&
         !ws_starts_with(rest.start, "  repeat:")) {
    ws_text_t line = ws_text_line(&rest);
    ws_say("%.*s\n", (int)line.length, line.start);
  }
  session.failure_shown = true;
  if (ws_debug.failure->sm != WS_ANY_SM) {
    ws_debug.sm = ws_debug.failure->sm;
    ws_debug.slot = ws_debug.failure->slot;
  }
  uint64_t noticed = ws_debug.cycle;
  if (ws_debug.failure->kind == WS_FAILURE_FAULT && ws_move_to_fault())
    ws_say("This is its issue, %" PRIu64 " cycles before the fault was noticed.\n",
           noticed - ws_debug.cycle);
  session.failure_cycle = ws_debug.cycle;
}

// Only a `continue` that starts at a failure leaves it. A step stops at the end of the last launch,
// and the next step goes on from there.
static bool stops_at_end(const ws_known_launch_t *ended) {
  const ws_motion_t *motion = &ws_debug.motion;
  bool stepping = motion->goal != WS_GO_ON && motion->goal != WS_GO_TO_CYCLE;
  bool returns = motion->goal == WS_GO_ON && motion->start < session.failure_cycle;
  if (ws_debug.failure && (!session.failure_shown || returns))
    show_failure();
  else if (ws_debug.failure && motion->goal != WS_GO_ON)
    ws_say("The launch has failed, so this is its last cycle. `continue` leaves it.\n");
  else if (ended && stepping && motion->start < ws_debug.cycle &&
           (motion->goal == WS_GO_TO_LAUNCH_END || is_idle()))
    ws_say("Kernel %s has ended, after %" PRIu64 " cycles.\n", ended->launch.name,
           ended->launch.cycles);
  else
    return false;
  ws_halt();
  return true;
}

static void greet(void) {
  fflush(stdout);
  ws_say("Stopped before the first kernel.%s\n",
         session.terminal >= 0 ? " `help` lists the commands." : "");
  ws_info_kernels(&(ws_request_t){"", "", false});
  session.greeted = true;
}

const ws_failure_t *ws_debugger_advance(uint64_t cycles) {
  if (!session.attached || is_idle()) return ws_device_advance(ws_runtime.device, cycles);
  session.has_turn = true;
  ws_debug.failure =
      ws_device_advance(ws_runtime.device, cycles < SLICE_CYCLES ? cycles : SLICE_CYCLES);
  session.failure_shown = false;
  if (session.restarted) ws_jump_to_start();
  session.restarted = false;
  if (!session.greeted) greet();

  // The host is about to hear of a launch that has ended, so the user must get there first.
  const ws_known_launch_t *ended = note_ends();
  uint64_t end = ws_journal_end(ws_debug.journal);
  ws_debug.limit = ended ? end : end > LEAD_CYCLES ? end - LEAD_CYCLES : 0;
  while (session.attached) {
    if (!ws_debug.motion.goal)
      take_command();
    else if (!ws_move_forward() && !stops_at_end(ended))
      break;
  }
  session.has_turn = false;
  return ws_debug.failure;
}
