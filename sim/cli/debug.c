// `warpstep debug`: reads the command files, and runs the program as `warpstep run` does. The
// debugger itself is in the runtime, inside that program.
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cmodel/util/text.h"
#include "sim/cli/commands.h"
#include "sim/cli/host.h"
#include "sim/cli/run.h"
#include "sim/common/debugging.h"

enum {
  DEFAULT_HISTORY = 100000,
  MOST_HISTORY = 10000000,
  MOST_COMMAND_BYTES = 120 * 1024, // they travel in one environment variable
};

typedef struct {
  ws_words_t commands; // a place and a text for each
  ws_words_t files;    // that they came from
  uint64_t history;
  bool scripted, batch;
} request_t;

static void print_help(void) {
  fputs("usage: warpstep debug [OPTIONS] FILE... [-- PROGRAM ARGUMENTS]\n\n"
        "Runs a program as `warpstep run` does, and stops before its first kernel for commands\n"
        "like gdb's. `help` lists them. They come from the terminal: stdin is the program's.\n\n"
        "  -x FILE            run these commands first; may be repeated\n"
        "  -ex COMMAND        the same, for one command\n"
        "  --batch            never use the terminal; after the last command the program runs on\n"
        "  --history CYCLES   how far back one can step (default 100000)\n\n"
        "The other options are those of `warpstep run`. The engine is model or lockstep.\n",
        stdout);
}

static void read_commands(request_t *r, const char *path) {
  size_t length;
  char *text = ws_read_file(path, MOST_COMMAND_BYTES, &length);
  if (!text) ws_die(WS_STATUS_USAGE, "-x %s: cannot read it: %s", path, strerror(errno));
  ws_text_t rest = ws_text_without_bom((ws_text_t){text, length});
  for (uint32_t number = 1; rest.length; number++) {
    ws_text_t line = ws_text_trim(ws_text_line(&rest));
    if (memchr(line.start, '\0', line.length))
      ws_die(WS_STATUS_USAGE, "%s:%u: this is not text; save the file as UTF-8", path, number);
    if (!line.length || *line.start == '#') continue;
    ws_words_addf(&r->commands, "%s:%u", path, number);
    ws_words_addf(&r->commands, "%.*s", (int)line.length, line.start);
  }
  free(text);
}

// Returns the number of words used, or 0.
static size_t take(request_t *r, char *const *words) {
  const char *value;
  size_t used;
  if ((used = ws_option_value(words, "-x", &value)) ||
      (used = ws_option_value(words, "--command", &value))) {
    read_commands(r, value);
    ws_words_add(&r->files, value);
    r->scripted = true;
  } else if ((used = ws_option_value(words, "-ex", &value))) {
    ws_words_add(&r->commands, "-ex");
    ws_words_add(&r->commands, value);
    r->scripted = true;
  } else if (ws_is_among(*words, "--batch -batch")) {
    used = r->batch = true;
  } else {
    used = ws_option_number(words, "--history", 1, MOST_HISTORY, &r->history);
  }
  return used;
}

static bool has_terminal(void) {
  int terminal = isatty(STDERR_FILENO) ? open(WS_TERMINAL, O_RDONLY) : -1;
  return terminal >= 0 && close(terminal) == 0;
}

static void export_request(const request_t *r) {
  bool interactive = !r->batch && has_terminal();
  if (!interactive && !r->scripted)
    ws_die(WS_STATUS_USAGE,
           "there is no terminal to take commands from, and stdin is the "
           "program's\n  give them with -x FILE, or from a pipe with -x /dev/stdin");
  ws_words_t words = {0};
  ws_words_addf(&words, "%" PRIu64, r->history);
  ws_words_addf(&words, "%d", interactive);
  ws_words_extend(&words, r->commands.items);
  char *line = ws_words_quote(words.items);
  if (strlen(line) > MOST_COMMAND_BYTES)
    ws_die(WS_STATUS_USAGE, "the commands, each with its file's name, are over %d KiB; give fewer",
           MOST_COMMAND_BYTES / 1024);
  setenv(WS_DEBUG_VARIABLE, line, true);
  free(line);
  ws_words_free(&words);
}

int ws_command_debug(char **words) {
  static request_t request = {.history = DEFAULT_HISTORY};
  static ws_words_t run_words;
  static ws_invocation_t invocation;
  for (size_t used; *words && strcmp(*words, "--") != 0; words += used ? used : 1) {
    if (ws_asks_for_help(*words)) {
      print_help();
      return 0;
    }
    used = take(&request, words);
    if (!used) ws_words_add(&run_words, *words);
  }
  ws_words_extend(&run_words, words);
  invocation = ws_run_parse(run_words.items);
  const ws_options_t *options = invocation.options;
  ws_run_protect(options, &request.files);
  if (options->engine != WS_ENGINE_MODEL && options->engine != WS_ENGINE_LOCKSTEP)
    ws_die(WS_STATUS_USAGE,
           "the debugger looks into the C model, which --engine %s does not run; use model or "
           "lockstep",
           ws_engine_name(options->engine));
  if (options->sample_percent)
    ws_die(WS_STATUS_USAGE, "the debugger cannot follow a launch that --sample moves to func; "
                            "--timed LIST skips other launches");
  export_request(&request);
  ws_run_build(&invocation);
  ws_become(invocation.program, invocation.argv.items);
}
