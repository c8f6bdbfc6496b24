// `warpstep fuzz`: its options, its walk over the seeds, and its summary.
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "cmodel/util/text.h"
#include "sim/cli/commands.h"
#include "sim/cli/fuzz/fuzz.h"
#include "sim/common/files.h"
#include "tb/random/program.h"

enum { MOST_LENGTH = 100000, BUILT_CONFIGS = 2 };
#define MOST_SEED UINT64_C(999999999999999999)

static void print_help(void) {
  fputs(
      "usage: warpstep fuzz --seeds A..B [OPTIONS]\n\n"
      "Runs a random program for each seed, in lockstep and against func. A failure is shrunk to\n"
      "a short assembly file, and the report ends with the command that repeats it.\n\n"
      "  --seeds A..B        both ends count; one number is one seed\n"
      "  --cuda              random CUDA kernels instead, against the host compiler; on func by "
      "default\n"
      "  --config NAME|FILE  a preset or a file (default lab)\n"
      "  --config random:A..B\n"
      "                      numbered random configurations, which take turns at 32 seeds each;\n"
      "                      `random` is 1..2, or on the model a new one for each 32\n"
      "  --set KEY=VALUE     change one setting; may be repeated\n"
      "  --engine NAME       lockstep (default), rtl, or model, which builds nothing\n"
      "  --rtl DIR           build this edited copy of rtl/\n"
      "  --sms N, --stalls PERCENT\n"
      "                      fix these, which are otherwise drawn at random\n"
      "  --length N          the mean of a program's warp instructions (default 2000)\n"
      "  --max-cycles N      of each program; by default it follows from the length\n"
      "  --chained           each program meets what the last one left in the SMs; no shrinking\n"
      "  --keep-going        go on after a failure\n"
      "  --no-shrink         save a failing program as it is\n"
      "  --program F.wsa     run this in place of the program of the one seed\n"
      "  --wave F.fst        a waveform of the one seed; --wave-probes and the like work as in "
      "run\n"
      "  --out DIR           where failures leave files (default warpstep-out)\n"
      "  --stats F.json      write the summary's figures\n\n"
      "The exit status is 0, or that of the first failure:\n"
      "  121 a CUDA kernel does not compile\n"
      "  122 the twins disagree, an assertion fails, or the result is wrong\n"
      "  123 kernel fault   124 hang   125 bad option or missing tool\n",
      stdout);
}

// ---- Options ----

static ws_range_t parse_range(const char *option, const char *value, const char *text) {
  const char *dots = strstr(text, "..");
  ws_text_t first = dots ? (ws_text_t){text, (size_t)(dots - text)} : ws_text(text);
  ws_range_t range;
  if (!ws_text_number(first, &range.first) ||
      !ws_text_number(dots ? ws_text(dots + 2) : first, &range.last) || range.first > range.last ||
      range.last > MOST_SEED)
    ws_die(WS_STATUS_USAGE,
           "%s %s: give a whole number below 10^18, or a rising range such as 1..100", option,
           value);
  return range;
}

static bool is_option(const char *word, const char *list) {
  char *name = ws_format("%.*s", (int)strcspn(word, "="), word);
  bool found = ws_is_among(name, list);
  free(name);
  return found;
}

static size_t take_flag(const char *word, const char *name, bool *flag) {
  if (strcmp(word, name) != 0) return 0;
  *flag = true;
  return 1;
}

static size_t take(ws_fuzz_request_t *r, char **words) {
  const char *seeds;
  size_t used = ws_option_value(words, "--seeds", &seeds);
  if (used) r->seeds = parse_range("--seeds", seeds, seeds);
  if (!used) used = ws_option_number(words, "--length", 1, MOST_LENGTH, &r->length);
  if (!used) used = ws_option_value(words, "--program", &r->program);
  if (!used) used = take_flag(*words, "--cuda", &r->cuda);
  if (!used) used = take_flag(*words, "--chained", &r->chained);
  if (!used) used = take_flag(*words, "--keep-going", &r->keep_going);
  if (!used) used = take_flag(*words, "--no-shrink", &r->no_shrink);
  if (!used &&
      is_option(*words, "--config --set --engine --rtl --sms --stalls --max-cycles --out --stats "
                        "--wave --wave-cycles --wave-sms --wave-blocks --wave-probes"))
    used = ws_options_take(&r->options, words);
  if (!used) ws_die(WS_STATUS_USAGE, "unexpected %s; `warpstep fuzz --help` says more", *words);
  if (is_option(*words,
                "--set --engine --rtl --sms --stalls --max-cycles --length --chained --cuda"))
    for (size_t i = 0; i < used; i++) ws_words_add(&r->repeated, words[i]);
  return used;
}

static void settle_configs(ws_fuzz_request_t *r) {
  const char *name = r->options.config_name;
  bool numbered = strncasecmp(name, "random:", strlen("random:")) == 0;
  r->random_configs = numbered || strcasecmp(name, "random") == 0;
  if (numbered)
    r->configs = parse_range("--config", name, strchr(name, ':') + 1);
  else
    r->configs = (ws_range_t){1, r->options.engine <= WS_ENGINE_MODEL ? MOST_SEED : BUILT_CONFIGS};
}

static void settle(ws_fuzz_request_t *r) {
  if (r->seeds.first > r->seeds.last)
    ws_die(WS_STATUS_USAGE, "say which seeds to run: warpstep fuzz --seeds 1..100");
  if ((r->program || r->options.wave) && r->seeds.first != r->seeds.last)
    ws_die(WS_STATUS_USAGE, "%s goes with one seed, as in --seeds %" PRIu64,
           r->program ? "--program" : "--wave", r->seeds.first);
  if (r->cuda && (r->program || r->options.wave || r->chained || r->length))
    ws_die(WS_STATUS_USAGE, "--cuda takes none of --program, --wave, --chained and --length");
  if (!r->length) r->length = WS_RANDOM_LENGTH;
  if (r->options.engine == WS_ENGINES)
    r->options.engine = r->cuda && !r->options.rtl_dir ? WS_ENGINE_FUNC : WS_ENGINE_LOCKSTEP;
  if (r->options.engine == WS_ENGINE_FUNC && !r->cuda)
    ws_die(WS_STATUS_USAGE, "func is what the others are compared with; use --engine lockstep, "
                            "rtl or model");
  if (r->options.engine == WS_ENGINE_BOARD)
    ws_die(WS_STATUS_USAGE, "`warpstep fuzz` does not run on a board; use a simulated engine");
  ws_protect_input(r->program, r->options.stats);
  ws_protect_input(r->program, r->options.wave);
  ws_options_settle(&r->options);
  settle_configs(r);
}

// ---- The summary ----

// A terminal shows how far a run is. Whatever is printed next overwrites the line.
static void show_progress(const ws_fuzz_request_t *r, const ws_fuzz_totals_t *t) {
  if (!isatty(STDERR_FILENO)) return;
  fprintf(stderr, "%" PRIu64 " of %" PRIu64 " seeds\r", t->programs,
          r->seeds.last - r->seeds.first + 1);
}

static void write_stats(const ws_fuzz_request_t *r, const ws_fuzz_totals_t *t) {
  char *text =
      ws_format("{\n  \"format\": 1,\n  \"engine\": \"%s\",\n"
                "  \"first_seed\": %" PRIu64 ",\n  \"last_seed\": %" PRIu64 ",\n"
                "  \"programs\": %" PRIu64 ",\n  \"failures\": %" PRIu64 ",\n"
                "  \"warp_instructions\": %" PRIu64 ",\n  \"cycles\": %" PRIu64 ",\n"
                "  \"cycles_compared\": %" PRIu64 ",\n  \"status\": %d\n}\n",
                ws_engine_name(r->options.engine), r->seeds.first, r->seeds.last, t->programs,
                t->failures, t->warp_instructions, t->cycles, t->cycles_compared, t->status);
  if (!ws_write_file(r->options.stats, text, strlen(text)))
    ws_die(WS_STATUS_USAGE, "cannot write %s: %s", r->options.stats, strerror(errno));
  free(text);
}

static void print_summary(const ws_fuzz_request_t *r, const ws_fuzz_totals_t *t) {
  printf("%" PRIu64 " passed, %" PRIu64 " failed on %s (%s): %" PRIu64
         " warp instructions on average, %" PRIu64 " cycles in all\n",
         t->programs - t->failures, t->failures, r->options.config_name,
         ws_engine_name(r->options.engine), t->warp_instructions / t->programs, t->cycles);
}

int ws_command_fuzz(char **words) {
  static ws_fuzz_request_t request = {.options = {.engine = WS_ENGINES,
                                                  .config_name = "lab",
                                                  .sms = WS_FUZZ_DRAWN,
                                                  .stalls = WS_FUZZ_DRAWN,
                                                  .out_dir = "warpstep-out"},
                                      .seeds = {1, 0}};
  for (; *words; words += take(&request, words))
    if (ws_asks_for_help(*words)) {
      print_help();
      return 0;
    }
  settle(&request);

  ws_fuzz_totals_t totals = {0};
  for (ws_range_t group = request.seeds;
       group.first <= request.seeds.last && ws_fuzz_goes_on(&request, &totals);
       group.first = group.last + 1) {
    show_progress(&request, &totals);
    group.last = group.first | (ws_fuzz_group(&request) - 1);
    if (group.last > request.seeds.last) group.last = request.seeds.last;
    (request.cuda ? ws_fuzz_kernels : ws_fuzz_programs)(&request, group, &totals);
  }
  print_summary(&request, &totals);
  if (request.options.stats) write_stats(&request, &totals);
  return totals.status;
}
