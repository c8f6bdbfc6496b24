// The table of commands, their abbreviations, and `help`.
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "sim/runtime/debug/state.h"

enum { REPEATS = 1, FORMAT = 2, BARE = 4 }; // at an empty line; takes /FMT; takes no argument

typedef struct {
  const char *name; // NULL in a heading
  const char *aliases, *arguments;
  ws_command_f *run;
  unsigned traits;
  const char *meaning;
} command_t;

static ws_command_f help, info, echo, set;

#define HEADING(text)                                                                              \
  { .meaning = (text) }
static const command_t commands[] = {
    HEADING("Forwards"),
    {"continue", "c fg", "[N]", ws_do_continue, REPEATS, "to the next breakpoint, or the Nth"},
    {"run", "r", "", ws_do_run, BARE, "the same; a program cannot be started again"},
    {"cycle", "cy stepc", "[N]", ws_do_cycle, REPEATS, "by N cycles, past any breakpoint"},
    {"stepi", "si ni nexti", "[N]", ws_do_stepi, REPEATS, "to the warp's next instruction"},
    {"step", "s", "[N]", ws_do_step, REPEATS, "to the warp's next source line"},
    {"next", "n", "[N]", ws_do_next, REPEATS, "the same, over calls and other files"},
    {"advance", "until u", "LOCATION", ws_do_advance, 0, "until this warp gets there"},
    {"finish", "fin", "", ws_do_finish, BARE | REPEATS,
     "back to the kernel, or to the launch's end"},
    HEADING("Backwards"),
    {"reverse-continue", "rc", "", ws_do_back_on, BARE | REPEATS, "to the previous breakpoint"},
    {"reverse-cycle", "rcy reverse-stepc", "[N]", ws_do_back_cycle, REPEATS, "by N cycles"},
    {"reverse-stepi", "rsi rni reverse-nexti", "[N]", ws_do_back_stepi, REPEATS,
     "to the warp's previous instruction"},
    {"reverse-step", "rs", "[N]", ws_do_back_step, REPEATS, "to the start of its previous line"},
    {"reverse-next", "rn", "[N]", ws_do_back_next, REPEATS, "the same, over calls and other files"},
    {"goto", "", "CYCLE", ws_do_goto, 0, "either way, past any breakpoint"},
    HEADING("Breakpoints"),
    {"break", "b br", "LOCATION [if EXPR]", ws_do_break, 0, "stop there; see `help locations`"},
    {"tbreak", "tb", "LOCATION [if EXPR]", ws_do_tbreak, 0, "the same, once"},
    {"watch", "wa", "EXPR[@N] [if EXPR]", ws_do_watch, 0, "stop when this memory changes"},
    {"condition", "", "N [EXPR]", ws_do_condition, 0, "change or remove a condition"},
    {"ignore", "", "N COUNT", ws_do_ignore, 0, "pass the next COUNT hits"},
    {"delete", "d", "[N...]", ws_do_delete, 0, "remove these breakpoints, or all"},
    {"clear", "", "[LOCATION]", ws_do_clear, 0, "remove those at this place"},
    {"disable", "dis", "[N...]", ws_do_disable, 0, "turn them off"},
    {"enable", "", "[N...]", ws_do_enable, 0, "turn them on"},
    HEADING("Looking"),
    {"print", "p", "EXPR[@N]", ws_do_print, FORMAT | REPEATS, "by lane; see `help expressions`"},
    {"x", "", "ADDRESS", ws_do_examine, FORMAT | REPEATS, "memory, as in x/8fw $arg0"},
    {"display", "", "[EXPR]", ws_do_display, FORMAT, "print it at every stop"},
    {"undisplay", "", "[N]", ws_do_undisplay, 0, "no longer"},
    {"list", "l", "[LOCATION[,LAST]]", ws_do_list, REPEATS, "source text"},
    {"disassemble", "", "[LOCATION[,END]]", ws_do_disassemble, FORMAT,
     "machine code, with its lines"},
    {"where", "bt backtrace frame f", "", ws_do_where, BARE, "the cycle, and where the warp is"},
    {"info", "i", "WHAT", info, REPEATS, "see `help info`"},
    HEADING("Choosing"),
    {"sm", "", "[N]", ws_do_sm, 0, "an SM"},
    {"warp", "", "[N]", ws_do_warp, 0, "a warp, by its slot in the SM"},
    {"lane", "", "[N]", ws_do_lane, 0, "a thread, by its lane in the warp"},
    {"block", "", "[X[,Y[,Z]]]", ws_do_block, 0, "a resident block, by its blockIdx"},
    {"thread", "t", "[X[,Y[,Z]]]", ws_do_thread, 0, "a thread of that block, by its threadIdx"},
    HEADING("Other"),
    {"help", "h", "[COMMAND]", help, 0, "this list, or one command"},
    {"echo", "", "TEXT", echo, 0, "print the text"},
    {"set", "", "...", set, 0, "gdb's settings of the display are accepted, and do nothing"},
    {"detach", "", "", ws_do_detach, BARE, "let the program run on without the debugger"},
    {"quit", "q exit kill", "", ws_do_quit, BARE, "end the program"},
    {0},
};

static const command_t subjects[] = {
    {"registers", "r all-registers locals", "[NAME...]", ws_info_registers, 0,
     "the thread's registers, or those named in every lane"},
    {"args", "", "", ws_info_args, BARE, "the kernel's parameters"},
    {"line", "frame", "", ws_do_where, BARE, "the same as `where`"},
    {"divergence", "paths", "", ws_info_divergence, BARE,
     "the running path, and the parked threads"},
    {"scoreboard", "", "", ws_info_scoreboard, BARE, "the warp's pending results and its buffer"},
    {"banks", "", "", ws_info_banks, BARE, "this cycle's reads and writes of the register banks"},
    {"collector", "", "", ws_info_collector, BARE, "the operand collector's entries"},
    {"warps", "w threads", "", ws_info_warps, BARE, "the SM's warps, and what each waits for"},
    {"sms", "blocks", "", ws_info_sms, BARE, "the SMs, and the blocks on each"},
    {"kernels", "", "", ws_info_kernels, BARE, "the running launches"},
    {"breakpoints", "b watchpoints", "", ws_info_breakpoints, BARE, "breakpoints and watchpoints"},
    {"history", "record", "", ws_info_history, BARE, "how far back one can go"},
    {0},
};

static const char locations_help[] =
    "A LOCATION is one of:\n"
    "  12, saxpy.cu:12   a source line: once in each basic block that has some of it\n"
    "  saxpy             a kernel: once in each launch, or with a condition, in each warp\n"
    "  *0x140            an instruction, by the pc that listings and reports give\n"
    "  cycle 5000        a cycle, counted over all launches\n"
    "A condition is tried in each active lane, and the first lane in which it holds is chosen.\n";

static const char expressions_help[] =
    "Expressions have C's operators and casts, as in ((float *)$arg1)[threadIdx.x] > 0.5, and:\n"
    "  $r4, $f4          a register as an int, and as a float; the $ may be left out\n"
    "  $rd4, $fd4        the pair r4, r5 as a 64-bit integer, and as a double\n"
    "  $p0               a predicate\n"
    "  $arg0, ...        the kernel's parameters\n"
    "  $shared, $local   the addresses of the block's shared and the thread's local memory\n"
    "  threadIdx.x, blockIdx.y, blockDim.z, gridDim.x, $lane, $warp, $sm, $pc, $cycle\n"
    "  the name of a __device__, __managed__ or __constant__ variable\n"
    "*ADDRESS is an int unless it is cast, and EXPR@N is N elements from there.\n"
    "Formats: /d /u /x /t (binary) /f /c; for x also a count, and the sizes b h w g.\n";

// ---- Finding ----

// An alias or the whole name wins over a prefix.
static const command_t *find(const command_t *table, const char *word, const char *hint) {
  const command_t *found = NULL, *rival = NULL;
  ws_spelling_t spelling = {.word = ws_text(word)};
  for (const command_t *c = table; c->meaning; c++) {
    if (!c->name) continue;
    if (strcmp(word, c->name) == 0 || (*word && ws_is_among(word, c->aliases))) return c;
    if (ws_starts_with(c->name, word)) *(found ? &rival : &found) = c;
    ws_spelling_offer(&spelling, c->name);
  }
  if (found && !rival) return found;
  if (found && *word)
    ws_reject("\"%s\" could be %s or %s; type more of it", word, found->name, rival->name);
  else if (spelling.best && *word)
    ws_reject("there is no \"%s\"; did you mean %s?", word, spelling.best);
  else
    ws_reject("there is no \"%s\"; `%s` lists what there is", word, hint);
  return NULL;
}

typedef struct {
  char *word, *format, *argument;
} parts_t;

static parts_t split(const char *line) {
  ws_text_t rest = ws_text_trim(ws_text(line));
  size_t length = 0;
  while (length < rest.length &&
         (isalpha((unsigned char)rest.start[length]) || rest.start[length] == '-'))
    length++;
  if (!length) length = strcspn(rest.start, WS_BLANKS);
  parts_t parts = {.word = ws_copy_text(rest.start, length < rest.length ? length : rest.length)};
  for (char *c = parts.word; *c; c++) *c = (char)tolower((unsigned char)*c);
  rest = ws_text_trim(ws_text_skip(rest, strlen(parts.word)));
  length = 0;
  while (length < rest.length &&
         (length ? isalnum((unsigned char)rest.start[length]) : *rest.start == '/'))
    length++;
  if (length < rest.length && strchr("/.", rest.start[length])) length = 0; // a file's path
  parts.format = ws_copy_text(rest.start + (length > 0), length - (length > 0));
  rest = ws_text_trim(ws_text_skip(rest, length));
  parts.argument = ws_copy_text(rest.start, rest.length);
  return parts;
}

static bool dispatch(const command_t *table, const char *line, bool repeated, bool only_check) {
  parts_t parts = split(line);
  const command_t *c = find(table, parts.word, table == commands ? "help" : "help info");
  bool good = c != NULL;
  if (good && *parts.format && !(c->traits & FORMAT))
    good = ws_reject("%s takes no /%s", c->name, parts.format);
  if (good && *parts.argument && c->traits & BARE)
    good = ws_reject("%s takes no argument%s", c->name,
                     c->run == ws_do_run ? "; the program's go after -- on the command line" : "");
  if (good && only_check && c->run == info && *parts.argument)
    good = dispatch(subjects, parts.argument, false, true);
  if (good && !only_check && (!repeated || c->traits & REPEATS))
    good = c->run(&(ws_request_t){parts.argument, parts.format, repeated});
  free(parts.word);
  free(parts.format);
  free(parts.argument);
  return good;
}

static bool is_blank(const char *line) {
  ws_text_t text = ws_text_trim(ws_text(line));
  return !text.length || *text.start == '#';
}

bool ws_command_check(const char *line) {
  return is_blank(line) || dispatch(commands, line, false, true);
}

bool ws_command_execute(const char *line, bool repeated) {
  return is_blank(line) || dispatch(commands, line, repeated, false);
}

// ---- The commands that are about commands ----

static void describe(const command_t *c, const char *prefix) {
  char *usage =
      ws_format("%s%s%s %s", prefix, c->name, c->traits & FORMAT ? "[/FMT]" : "", c->arguments);
  ws_say("  %-35s %s%s%s%s\n", usage, c->meaning, *c->aliases ? " (" : "", c->aliases,
         *c->aliases ? ")" : "");
  free(usage);
}

static void describe_all(const command_t *table, const char *prefix) {
  for (const command_t *c = table; c->meaning; c++) {
    if (c->name)
      describe(c, prefix);
    else
      ws_say("%s\n", c->meaning);
  }
}

static bool help(const ws_request_t *request) {
  const char *topic = request->argument;
  if (!*topic) {
    describe_all(commands, "");
    ws_say("A name may be cut short. An empty line repeats a step. Ctrl-C stops a run.\n");
    return true;
  }
  if (ws_is_among(topic, "locations expressions")) {
    ws_say("%s", *topic == 'l' ? locations_help : expressions_help);
    return true;
  }
  const command_t *c = find(commands, ws_starts_with(topic, "info ") ? "info" : topic, "help");
  if (!c) return false;
  if (c->run == info) describe_all(subjects, "info ");
  if (c->run != info) describe(c, "");
  if (strstr(c->arguments, "LOCATION"))
    ws_say("%s", locations_help);
  else if (strstr(c->arguments, "EXPR") || c->run == ws_do_examine)
    ws_say("%s", expressions_help);
  return true;
}

static bool info(const ws_request_t *request) {
  if (*request->argument) return dispatch(subjects, request->argument, false, false);
  describe_all(subjects, "info ");
  return true;
}

static bool echo(const ws_request_t *request) {
  const char *text = request->argument;
  for (const char *end; (end = strstr(text, "\\n")); text = end + 2)
    ws_say("%.*s\n", (int)(end - text), text);
  if (*text) ws_say("%s\n", text);
  return true;
}

static bool set(const ws_request_t *request) {
  parts_t parts = split(request->argument);
  bool harmless = ws_is_among(parts.word, "pagination confirm height width print breakpoint style");
  free(parts.word);
  free(parts.format);
  free(parts.argument);
  return harmless || ws_reject("the debugger changes nothing, so that a run can be replayed");
}
