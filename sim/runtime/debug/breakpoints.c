// The list of breakpoints and watchpoints, and the commands that change it.
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "sim/common/files.h"
#include "sim/runtime/debug/state.h"

static ws_breakpoint_t *add(char *text, const char *condition) {
  static uint32_t numbered;
  ws_breakpoint_t b = {++numbered, text,
                       .condition = condition ? ws_format("%s", condition) : NULL};
  WS_APPEND(ws_debug.breakpoints, ws_debug.breakpoint_count, b);
  return &ws_debug.breakpoints[ws_debug.breakpoint_count - 1];
}

void ws_breakpoint_remove(ws_breakpoint_t *b) {
  free(b->text);
  free(b->condition);
  free(b->watch);
  free(b->location.name);
  free(b->pcs);
  memmove(b, b + 1, (size_t)(ws_debug.breakpoints + --ws_debug.breakpoint_count - b) * sizeof *b);
}

void ws_breakpoints_resolve(void) {
  EACH_BREAKPOINT (b) {
    if (b->watch) continue;
    free(b->pcs);
    b->pc_count = ws_location_pcs(&b->location, &b->pcs);
  }
}

// A condition does not hold where it has no value, as when it reads outside memory.
thread_mask_t ws_breakpoint_lanes(const ws_breakpoint_t *b, const ws_warp_t *warp,
                                  thread_mask_t lanes) {
  thread_mask_t holds = 0;
  for (thread_mask_t left = b->condition ? lanes : 0; left; left &= left - 1) {
    ws_scope_t scope = {warp, .lane = ws_lowest(left)};
    ws_value_t value;
    if (ws_evaluate(b->condition, &scope, &value, NULL) && ws_value_real(value) != 0)
      holds |= ws_bit(scope.lane);
    if (!scope.by_lane) return holds ? lanes : 0;
  }
  return b->condition ? holds : lanes;
}

// ---- Setting ----

static bool check_condition(const char *condition) {
  ws_value_t value;
  return !condition || ws_evaluate(condition, &(ws_scope_t){.dry = true}, &value, NULL);
}

// Returns a copy of what comes before the word `if`.
static char *split_condition(const char *text, const char **condition) {
  const char *word = text;
  for (; (word = strstr(word, "if")); word++)
    if ((word == text || isspace((unsigned char)word[-1])) && strchr(" \t(", word[2])) break;
  *condition = word ? word + 2 + strspn(word + 2, " \t") : NULL;
  ws_text_t before = ws_text_trim((ws_text_t){text, word ? (size_t)(word - text) : strlen(text)});
  return ws_copy_text(before.start, before.length);
}

static char *describe(const ws_location_t *location) {
  switch (location->kind) {
  case WS_AT_LINE: return ws_format("%s:%" PRIu64, ws_base_name(location->name), location->number);
  case WS_AT_SYMBOL: return ws_format("%s", location->name);
  case WS_AT_CYCLE: return ws_format("cycle %" PRIu64, location->number);
  default: return ws_format("*0x%04x", ws_spot_at((pc_t)location->number).offset);
  }
}

static bool set_breakpoint(const ws_request_t *request, bool temporary) {
  const char *condition;
  char *place = split_condition(request->argument, &condition);
  ws_location_t location;
  bool good = check_condition(condition) && ws_location_parse(place, &location);
  free(place);
  if (!good) return false;
  ws_breakpoint_t *b = add(describe(&location), condition);
  b->temporary = temporary;
  b->location = location;
  b->pc_count = ws_location_pcs(&location, &b->pcs);
  ws_say("%s %u at %s", temporary ? "Temporary breakpoint" : "Breakpoint", b->number, b->text);
  if (b->pc_count && location.kind != WS_AT_ADDRESS)
    ws_say(", pc 0x%04x", ws_spot_at(b->pcs[0]).offset);
  if (b->pc_count > 1) ws_say(" and %zu more", b->pc_count - 1);
  if (location.kind == WS_AT_CYCLE && location.number < ws_debug.cycle)
    ws_say(", which is past; `reverse-continue` goes there");
  ws_say("\n");
  return true;
}

bool ws_do_break(const ws_request_t *request) { return set_breakpoint(request, false); }
bool ws_do_tbreak(const ws_request_t *request) { return set_breakpoint(request, true); }

bool ws_do_watch(const ws_request_t *request) {
  const char *condition, *argument = request->argument;
  if (ws_starts_with(argument, "-l ") || ws_starts_with(argument, "-location "))
    argument = strchr(argument, ' '); // every watchpoint is on a location
  char *text = split_condition(argument, &condition);
  ws_watch_t *watch = ws_alloc(1, sizeof *watch);
  if (!check_condition(condition) || !ws_watch_make(text, watch)) {
    free(text);
    free(watch);
    return false;
  }
  ws_breakpoint_t *b = add(text, condition);
  b->watch = watch;
  ws_say("Watchpoint %u on %s: %u bytes of %s memory\n", b->number, text, watch->bytes,
         watch->shared ? "this block's shared" : "global");
  return true;
}

// ---- Changing ----

// Takes a number off the front of the text.
static ws_breakpoint_t *take_breakpoint(const char **text) {
  ws_text_t word = {*text, strcspn(*text, " \t,")};
  *text += word.length + strspn(*text + word.length, " \t,");
  uint64_t number;
  EACH_BREAKPOINT (b)
    if (ws_text_number(word, &number) && number == b->number) return b;
  ws_reject("there is no breakpoint \"%.*s\"; `info breakpoints` lists them", WS_TEXT_ARG(word));
  return NULL;
}

static bool change(const char *numbers, void (*apply)(ws_breakpoint_t *)) {
  for (size_t i = *numbers ? 0 : ws_debug.breakpoint_count; i > 0; i--)
    apply(&ws_debug.breakpoints[i - 1]);
  while (*numbers) {
    ws_breakpoint_t *b = take_breakpoint(&numbers);
    if (!b) return false;
    apply(b);
  }
  return true;
}

static void enable(ws_breakpoint_t *b) { b->disabled = false; }
static void disable(ws_breakpoint_t *b) { b->disabled = true; }

bool ws_do_delete(const ws_request_t *r) { return change(r->argument, ws_breakpoint_remove); }
bool ws_do_enable(const ws_request_t *r) { return change(r->argument, enable); }
bool ws_do_disable(const ws_request_t *r) { return change(r->argument, disable); }

bool ws_do_clear(const ws_request_t *request) {
  ws_location_t location;
  if (!ws_location_parse(request->argument, &location)) return false;
  char *place = describe(&location);
  size_t before = ws_debug.breakpoint_count;
  for (size_t i = before; i > 0; i--) {
    ws_breakpoint_t *b = &ws_debug.breakpoints[i - 1];
    if (b->watch || strcmp(b->text, place) != 0) continue;
    ws_say("Deleted breakpoint %u\n", b->number);
    ws_breakpoint_remove(b);
  }
  bool found =
      ws_debug.breakpoint_count < before || ws_reject("there is no breakpoint at %s", place);
  free(place);
  free(location.name);
  return found;
}

bool ws_do_condition(const ws_request_t *request) {
  const char *rest = request->argument;
  ws_breakpoint_t *b = take_breakpoint(&rest);
  if (!b || (*rest && !check_condition(rest))) return false;
  free(b->condition);
  b->condition = *rest ? ws_format("%s", rest) : NULL;
  return true;
}

bool ws_do_ignore(const ws_request_t *request) {
  const char *rest = request->argument;
  ws_breakpoint_t *b = take_breakpoint(&rest);
  if (b && !*rest) return ws_reject("say how many hits to pass, as in `ignore %u 10`", b->number);
  return b && ws_evaluate_number(rest, 0, INT64_MAX, &b->ignore);
}

bool ws_info_breakpoints(const ws_request_t *request) {
  (void)request;
  if (!ws_debug.breakpoint_count) ws_say("There are no breakpoints.\n");
  EACH_BREAKPOINT (b) {
    ws_say("%3u  %-6s %s%s%s  (hits: %" PRIu64, b->number,
           b->watch       ? "watch"
           : b->temporary ? "tbreak"
                          : "break",
           b->text, b->condition ? " if " : "", b->condition ? b->condition : "", b->hits);
    if (b->ignore) ws_say(", to ignore: %" PRIu64, b->ignore);
    ws_say("%s)\n", b->disabled ? ", disabled" : "");
  }
  return true;
}
