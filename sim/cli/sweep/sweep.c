// `warpstep sweep`: its options, and the order of its steps.
#include "sim/cli/sweep/sweep.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cmodel/util/alloc.h"
#include "cmodel/util/text.h"
#include "sim/cli/commands.h"
#include "sim/cli/host.h"
#include "sim/common/files.h"
#include "tb/cores.h"
#include "tb/counter_names.h"
#include "tb/paths.h"

enum { MOST_JOBS = 1024, DEFAULT_TIMEOUT = 3600 };

static void print_help(void) {
  fputs("usage: warpstep sweep --set KEY=LIST... [OPTIONS] FILE... [-- PROGRAM ARGUMENTS]\n\n"
        "Compiles a program once, and runs it with every combination of the lists' values.\n"
        "A LIST has values and ranges, as in 1,2,4..8. The first list is the plot's x axis.\n\n"
        "  --set KEY=LIST        values of a setting; may be repeated\n"
        "  --sms LIST            numbers of SMs\n"
        "  --config LIST         presets or files\n"
        "  --csv F.csv           the table (default sweep.csv)\n"
        "  --plot F.svg          the plot (default: beside the table)\n"
        "  --metric NAME         what to plot: cycles (default), ipc, or a counter of --stats\n"
        "  --jobs N              points at once (default: one for each core); also -j\n"
        "  --timeout SECONDS     give up on a point after this long (default 3600)\n"
        "  --keep DIR            keep each point's statistics, stdout and stderr\n\n"
        "The other options are those of `warpstep run`, less those that name an output.\n"
        "The exit status is that of the first point that is not ok, or 0.\n",
        stdout);
}

// ---- Options ----

static size_t take_axis(ws_sweep_t *sweep, char *const *words) {
  const char *value;
  size_t used = ws_option_value(words, "--set", &value);
  if (used) {
    ws_text_t list = ws_text(value), name = ws_text_trim(ws_text_split(&list, '='));
    char *key = ws_copy_text(name.start, name.length);
    ws_sweep_add_axis(sweep, key, list.length ? list.start : "");
    free(key);
  } else if ((used = ws_option_value(words, "--sms", &value))) {
    ws_sweep_add_axis(sweep, "sms", value);
  } else if ((used = ws_option_value(words, "--config", &value))) {
    ws_sweep_add_axis(sweep, "config", value);
  }
  return used;
}

static void refuse_single_output(char *const *words) {
  static const char *const outputs[] = {"--stats", "--wave", "--report", "--konata", "--perfetto"};
  const char *value;
  for (size_t i = 0; i < WS_COUNT_OF(outputs); i++)
    if (ws_option_value(words, outputs[i], &value))
      ws_die(WS_STATUS_USAGE,
             "every point would write the same %s file; --keep DIR keeps each one's statistics",
             outputs[i]);
}

static size_t take(ws_sweep_t *sweep, char *const *words) {
  refuse_single_output(words);
  size_t used = take_axis(sweep, words);
  if (!used) used = ws_option_value(words, "--csv", &sweep->csv);
  if (!used) used = ws_option_value(words, "--plot", &sweep->plot);
  if (!used) used = ws_option_value(words, "--metric", &sweep->metric);
  if (!used) used = ws_option_value(words, "--keep", &sweep->keep);
  if (!used) used = ws_option_number(words, "--jobs", 1, MOST_JOBS, &sweep->jobs);
  if (!used) used = ws_option_number(words, "-j", 1, MOST_JOBS, &sweep->jobs);
  if (!used && ws_starts_with(*words, "-j")) // as make has it
    used =
        ws_option_number((char *[]){(char[]){"-j"}, *words + 2}, "-j", 1, MOST_JOBS, &sweep->jobs) /
        2;
  if (!used) used = ws_option_number(words, "--timeout", 1, UINT32_MAX, &sweep->timeout);
  return used;
}

static void check_metric(const char *metric) {
  ws_spelling_t spelling = {.word = ws_text(metric)};
  for (size_t i = 0; i < WS_COST_COUNTERS + WS_DEVICE_COUNTERS; i++) {
    const char *name =
        i < WS_COST_COUNTERS ? ws_cost_names[i] : ws_counter_names[i - WS_COST_COUNTERS].key;
    if (strcmp(name, metric) == 0) return;
    ws_spelling_offer(&spelling, name);
  }
  if (spelling.best)
    ws_die(WS_STATUS_USAGE, "--metric %s is unknown; did you mean %s?", metric, spelling.best);
  ws_die(WS_STATUS_USAGE, "--metric %s is unknown; give cycles, ipc or a counter of --stats",
         metric);
}

static void protect_configs(const ws_axis_t *axes, size_t count, const char *output) {
  for (const ws_axis_t *axis = axes; axis < axes + count; axis++)
    for (size_t i = 0; strcmp(axis->key, "config") == 0 && i < axis->values.count; i++)
      ws_protect_input(axis->values.items[i], output);
}

static void check_output(const ws_sweep_t *sweep, const char *option, const char *path) {
  ws_refuse_overwriting(sweep->invocation.build, path);
  protect_configs(sweep->axes, sweep->axis_count, path);
  protect_configs(sweep->fixed, sweep->fixed_count, path);
  if (!ws_can_write(path))
    ws_die(WS_STATUS_USAGE, "%s %s: cannot write it: %s", option, path, strerror(errno));
}

static const char *plot_beside(const char *csv) {
  if (ws_output_is_direct(csv)) return "sweep.svg";
  int length = (int)(strlen(csv) - (ws_ends_with(csv, ".csv") ? strlen(".csv") : 0));
  return ws_format("%.*s.svg", length, csv);
}

static void check_outputs(ws_sweep_t *sweep) {
  if (!sweep->plot) sweep->plot = plot_beside(sweep->csv);
  if (ws_is_among(ws_extension(sweep->plot), "png jpg jpeg pdf"))
    ws_die(WS_STATUS_USAGE, "--plot %s: the plot is SVG; name it F.svg", sweep->plot);
  if (ws_is_same_file(sweep->csv, sweep->plot))
    ws_die(WS_STATUS_USAGE, "--csv and --plot both write %s; rename one", sweep->csv);
  if (sweep->keep && (!ws_make_dirs(sweep->keep) || access(sweep->keep, W_OK | X_OK) != 0))
    ws_die(WS_STATUS_USAGE, "--keep %s: cannot write there: %s", sweep->keep, strerror(errno));
  check_output(sweep, "--csv", sweep->csv);
  check_output(sweep, "--plot", sweep->plot);
}

// ---- Results ----

static bool save(const ws_sweep_t *sweep, const char *path,
                 void (*write)(const ws_sweep_t *, FILE *)) {
  ws_output_t output;
  if (ws_output_open(&output, path)) {
    write(sweep, output.stream);
    if (ws_output_commit(&output)) return true;
  }
  ws_complain("cannot write %s: %s", path, strerror(errno));
  return false;
}

static int conclude(const ws_sweep_t *sweep) {
  size_t ok = 0, ended = 0;
  int status = 0;
  for (const ws_point_t *point = sweep->points; point < sweep->points + sweep->point_count;
       point++) {
    ok += point->result == WS_POINT_OK;
    ended += point->result != WS_POINT_WAITING && point->result != WS_POINT_INVALID;
    if (!status) status = point->status;
  }
  if (!ended) return status; // an earlier sweep's files are worth more than empty ones
  bool saved = save(sweep, sweep->csv, ws_sweep_write_csv);
  if (!save(sweep, sweep->plot, ws_sweep_write_plot)) saved = false;
  if (!ws_starts_with(sweep->csv, "/dev/stdout")) ws_sweep_print_table(sweep, stdout);
  fflush(stdout);
  if (saved && !sweep->invocation.options->quiet)
    fprintf(stderr, "warpstep: %zu of %zu points are ok; wrote %s and %s\n", ok, sweep->point_count,
            sweep->csv, sweep->plot);
  return saved ? status : WS_STATUS_USAGE;
}

int ws_command_sweep(char **words) {
  static ws_sweep_t sweep = {.csv = "sweep.csv", .metric = "cycles", .timeout = DEFAULT_TIMEOUT};
  static ws_words_t run_words;
  sweep.jobs = ws_host_cores();
  for (size_t used; *words && strcmp(*words, "--") != 0; words += used ? used : 1) {
    if (ws_asks_for_help(*words)) {
      print_help();
      return 0;
    }
    used = take(&sweep, words);
    if (!used) ws_words_add(&run_words, *words);
  }
  ws_words_extend(&run_words, words);
  ws_sweep_make_points(&sweep);
  check_metric(sweep.metric);
  sweep.invocation = ws_run_parse(run_words.items);
  check_outputs(&sweep);
  ws_run_build(&sweep.invocation);

  int stop = ws_sweep_run(&sweep), status = conclude(&sweep);
  if (!stop) return status;
  fprintf(stderr, "warpstep: stopped by a signal (%s)\n", strsignal(stop));
  ws_remove_scratch();
  sigset_t none;
  sigemptyset(&none);
  raise(stop);
  sigprocmask(SIG_SETMASK, &none, NULL);
  return status;
}
