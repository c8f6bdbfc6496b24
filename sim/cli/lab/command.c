// `warpstep lab`: its options, and what `list`, `start` and `check` print.
#include <inttypes.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "sim/cli/commands.h"
#include "sim/cli/host.h"
#include "sim/cli/lab/lab.h"
#include "sim/common/files.h"
#include "sim/common/options.h"
#include "tb/escape.h"
#include "tb/paths.h"

enum { DEFAULT_MIB = 4096, MOST_SECONDS = 1000000, MOST_MIB = 1 << 20 };

typedef struct {
  const char *lab, *seed, *out;
  ws_lab_limits_t limits;
  ws_words_t names; // the words that are not options
} request_t;

static void print_help(void) {
  fputs("usage: warpstep lab list\n"
        "       warpstep lab start LAB [FOLDER] [--seed TEXT]\n"
        "       warpstep lab check [FOLDER] [OPTIONS]\n\n"
        "  list    the labs, and their questions\n"
        "  start   make a working copy in a new folder; LAB is a number or a name\n"
        "  check   grade a working copy, by default the one here\n\n"
        "  --seed TEXT     chooses the student's own numbers (default: the login name, or "
        "lab.txt's)\n"
        "  --lab LAB       check it as this lab, whatever its lab.txt says\n"
        "  --out DIR       for results.json, junit.xml and waveforms (default FOLDER/results)\n"
        "  --seconds N     the limit of each part of the check (default: the lab's own)\n"
        "  --memory MIB    the same for its memory (default 4096)\n\n"
        "The exit status of a check is 0 for full marks, and 1 for any less.\n",
        stdout);
}

static request_t parse(char **words, const char *action, size_t most_names) {
  request_t request = {.limits.mib = DEFAULT_MIB};
  bool checks = strcmp(action, "check") == 0;
  for (size_t used; *words; words += used) {
    used = most_names ? ws_option_value(words, "--seed", &request.seed) : 0;
    if (!used && checks) used = ws_option_value(words, "--lab", &request.lab);
    if (!used && checks) used = ws_option_value(words, "--out", &request.out);
    if (!used && checks)
      used = ws_option_number(words, "--seconds", 1, MOST_SECONDS, &request.limits.seconds);
    if (!used && checks)
      used = ws_option_number(words, "--memory", 1, MOST_MIB, &request.limits.mib);
    if (used) continue;
    if (**words == '-' || request.names.count == most_names)
      ws_die(WS_STATUS_USAGE, "`warpstep lab %s` does not take %s; see `warpstep lab --help`",
             action, *words);
    ws_words_add(&request.names, *words);
    used = 1;
  }
  return request;
}

static int list(request_t *request) {
  (void)request;
  ws_words_t names = ws_lab_names();
  for (size_t i = 0; i < names.count; i++) {
    ws_lab_t lab = ws_lab_find(names.items[i]);
    printf("%-15s %-8s %3" PRIu64 " min  %s\n", lab.name, lab.kind, lab.minutes, lab.question);
    ws_lab_free(&lab);
  }
  ws_words_free(&names);
  return 0;
}

static const char *login_name(void) {
  const struct passwd *user = getpwuid(getuid());
  if (!user) ws_die(WS_STATUS_USAGE, "this user has no login name; give --seed");
  return user->pw_name;
}

static int start(request_t *request) {
  if (request->names.count == 0)
    ws_die(WS_STATUS_USAGE, "which lab? `warpstep lab list` lists them");
  ws_lab_t lab = ws_lab_find(request->names.items[0]);
  const char *seed = request->seed ? request->seed : login_name();
  ws_lab_check_seed(seed);
  if (request->names.count == 1) ws_words_addf(&request->names, "lab-%s", lab.name);
  const char *folder = request->names.items[1];
  ws_lab_start(&lab, seed, folder);
  char *pages = ws_source_file("docs/labs"), *quoted = ws_shell_quote(folder);
  printf("%s\n\n  the steps:     %s/%s.md\n  your numbers:  %s/TASK.txt\n"
         "  to check it:   warpstep lab check %s\n",
         lab.question, pages, lab.name, folder, quoted);
  free(quoted);
  free(pages);
  ws_lab_free(&lab);
  return 0;
}

static void print_check(const ws_lab_check_t *check) {
  bool passed = check->outcome == WS_CHECK_PASSED;
  printf("%-6s %3" PRIu64 "  %s\n", passed ? "ok" : "FAILED", check->points, check->title);
  for (ws_text_t rest = ws_text(check->output); rest.length;) {
    fputs("              ", stdout);
    ws_put_escaped(stdout, ws_text_line(&rest), WS_AS_PLAIN);
    putchar('\n');
  }
  fflush(stdout);
}

// The results are written before each part too, so that a grader which is killed leaves some.
static void judge(ws_lab_t *lab, const char *seed, const char *folder, const char *out,
                  ws_lab_limits_t limits) {
  char *work = ws_scratch_file("lab"), *log = ws_scratch_file("log");
  char *files = ws_join_path(work, "submission"), *problem = ws_lab_collect(lab, folder, files);
  for (ws_lab_check_t *check = lab->checks; check < lab->checks + lab->check_count; check++) {
    ws_lab_write_results(lab, seed, out);
    ws_words_t command = ws_lab_frame(lab->name, "check");
    ws_words_add(&command, seed);
    ws_words_add(&command, work);
    ws_words_add(&command, out);
    ws_words_add(&command, check->name);
    ws_lab_run_check(check, &command, log, limits);
    if (problem && check->outcome != WS_CHECK_PASSED) {
      char *said = check->output;
      check->output = ws_format("%s%s", problem, said);
      free(said);
    }
    print_check(check);
    ws_words_free(&command);
  }
  ws_lab_write_results(lab, seed, out);
  free(problem);
  free(files);
  free(log);
  free(work);
}

static int check(request_t *request) {
  const char *folder = request->names.count ? request->names.items[0] : ".";
  char *name = request->lab ? ws_format("%s", request->lab) : NULL;
  char *seed = request->seed ? ws_format("%s", request->seed) : NULL;
  ws_lab_identify(folder, &name, &seed);
  ws_lab_check_seed(seed);
  ws_lab_t lab = ws_lab_find(name);
  if (!request->limits.seconds) request->limits.seconds = lab.seconds;
  char *given = request->out ? ws_format("%s", request->out) : ws_join_path(folder, "results");
  char *out = ws_absolute_path(given);
  judge(&lab, seed, folder, out, request->limits);
  printf("%s: %" PRIu64 " of %" PRIu64 " points; the results are in %s\n", lab.name,
         ws_lab_score(&lab), ws_lab_points(&lab), given);
  int status = ws_lab_score(&lab) < ws_lab_points(&lab);
  ws_lab_free(&lab);
  free(out);
  free(given);
  free(seed);
  free(name);
  return status;
}

int ws_command_lab(char **words) {
  static const struct {
    const char *name;
    int (*run)(request_t *request);
    size_t most_names;
  } actions[] = {{"list", list, 0}, {"start", start, 2}, {"check", check, 1}};
  for (char **word = words; *word; word++) {
    if (!ws_asks_for_help(*word)) continue;
    print_help();
    return 0;
  }
  for (size_t i = 0; words[0] && i < WS_COUNT_OF(actions); i++) {
    if (strcmp(words[0], actions[i].name) != 0) continue;
    request_t request = parse(words + 1, words[0], actions[i].most_names);
    int status = actions[i].run(&request);
    ws_words_free(&request.names);
    return status;
  }
  ws_die(WS_STATUS_USAGE, "`warpstep lab` takes list, start or check; see `warpstep lab --help`");
}
