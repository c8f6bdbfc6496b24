#include "sim/runtime/progress.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "sim/runtime/runtime.h"
#include "tb/forecast.h"

// In seconds of simulation.
static const double line_delay = 1, line_interval = 0.2, forecast_delay = 3, long_wait = 10;

enum { NAME_COLUMNS = 24 };

static struct {
  uint64_t number; // of the launch that is being followed
  bool on_func;
  double since, done_then; // when it started, or moved to func
  ws_forecast_t forecast;
} followed;

static double last_update, last_drawn;
static bool shown, noted;

typedef struct {
  char text[48];
} phrase_t;

static phrase_t duration(double seconds) {
  static const struct {
    const char *name;
    double seconds, limit;
  } units[] = {{"s", 1, 100}, {"min", 60, 100}, {"hours", 3600, 48}, {"days", 86400, 1e15}};
  size_t i = 0;
  while (i + 1 < sizeof units / sizeof *units && seconds / units[i].seconds >= units[i].limit) i++;
  phrase_t out;
  snprintf(out.text, sizeof out.text, "%.0f %s", seconds / units[i].seconds, units[i].name);
  return out;
}

// ---- The time that is left ----

typedef struct {
  double done, seconds;
  bool at_least;
} outlook_t;

// During a sample, it is the time to the end of that.
static outlook_t outlook_of(const ws_launch_t *launch, double now) {
  ws_device_options_t options = {.config = &ws_runtime.config,
                                 .memory = ws_runtime.memory,
                                 .engine =
                                     ws_runtime.board ? WS_ENGINE_FUNC : ws_runtime.options.engine,
                                 .sms = (uint32_t)ws_runtime.options.sms};
  ws_share_done_t share = ws_forecast(&followed.forecast, launch, &options);
  bool sampling =
      launch->timed_blocks && launch->timed_blocks < ws_launch_blocks(launch) && !launch->estimated;
  double goal = sampling ? (double)launch->timed_blocks / (double)ws_launch_blocks(launch) : 1;
  double moved = share.done - followed.done_then, spent = now - followed.since;
  return (outlook_t){share.done,
                     moved > 0 && goal > share.done ? spent * (goal - share.done) / moved : 0,
                     share.at_most || sampling};
}

static void follow(const ws_launch_t *launch) {
  if (followed.number == launch->number && followed.on_func == launch->estimated) return;
  followed.number = launch->number;
  followed.on_func = launch->estimated;
  followed.since = last_update;
  followed.done_then =
      launch->estimated ? (double)launch->timed_blocks / (double)ws_launch_blocks(launch) : 0;
  followed.forecast = (ws_forecast_t){0};
}

// ---- The note ----

static void print_ways_out(const ws_launch_t *launch) {
  const ws_options_t *options = &ws_runtime.options;
  if (options->engine == WS_ENGINE_FUNC || launch->estimated || ws_runtime.board) return;
  if (!options->sample_percent && launch->blocks_started < ws_launch_blocks(launch))
    fputs(
        "  --sample times some of its blocks, runs the others on func, and estimates the cycles\n",
        stderr);
  fprintf(stderr,
          "  --func %" PRIu64
          " runs this launch on func, without timing; --timed LIST times only those listed\n",
          launch->number);
  if (options->engine != WS_ENGINE_MODEL)
    fputs("  --engine model gives the same cycles without the RTL\n", stderr);
  if (options->sms > 1 && !options->threads)
    fputs("  --threads N shares the SMs among host threads\n", stderr);
}

// A launch that gives no sign of its end is reported once it has itself been long.
static void consider_note(const ws_launch_t *launch, outlook_t outlook, double spent) {
  bool unknown = outlook.at_least && outlook.seconds < long_wait;
  if (noted || (unknown ? spent < long_wait - 2 : outlook.seconds < long_wait)) return;
  noted = true;
  ws_progress_hide();
  fprintf(stderr, "warpstep: launch %" PRIu64 ", %s, ", launch->number, launch->name);
  if (unknown)
    fprintf(stderr, "has run for %s, and none of its blocks has ended\n", duration(spent).text);
  else
    fprintf(stderr, "will take %s %s more\n", outlook.at_least ? "at least" : "about",
            duration(outlook.seconds).text);
  print_ways_out(launch);
  if (unknown && !ws_runtime.options.max_cycles)
    fputs("  --max-cycles N stops a loop that never ends, and shows where it is\n", stderr);
}

// ---- The line ----

static bool is_watched(void) {
  const char *terminal = getenv("TERM");
  return tcgetpgrp(STDERR_FILENO) == getpgrp() && !(terminal && strcmp(terminal, "dumb") == 0);
}

// It is drawn from the cursor on, without wrapping, and the cursor is put back. So the program's
// own unfinished line stays as it is.
static void draw(const ws_launch_t *launch, const outlook_t *outlook, ws_device_totals_t totals) {
  char left[80] = "";
  if (outlook && outlook->seconds >= 1)
    snprintf(left, sizeof left, ", %s %s left", outlook->at_least ? "over" : "about",
             duration(outlook->seconds).text);
  fprintf(stderr,
          "\0337\033[?7l%s: launch %" PRIu64 ", %.*s: %" PRIu64 " of %" PRIu64
          " blocks%s%s\033[K\033[?7h\0338",
          duration(totals.wall_seconds).text, launch->number, NAME_COLUMNS, launch->name,
          launch->blocks_ended, ws_launch_blocks(launch), launch->estimated ? " (on func)" : "",
          left);
  shown = true;
}

void ws_progress_hide(void) {
  if (shown) fputs("\033[K", stderr);
  shown = false;
}

void ws_progress_update(const ws_launch_t *launch) {
  if (ws_runtime.options.quiet) return;
  ws_device_totals_t totals = ws_device_totals(ws_runtime.device);
  double now = totals.wall_seconds;
  follow(launch);
  last_update = now;
  // A line that a call's return has hidden comes back sooner, so that it is seen.
  if (now < line_delay || now - last_drawn < (shown ? line_interval : line_interval / 10) ||
      launch->done)
    return;
  last_drawn = now;
  bool watched = is_watched(),
       foreseen = now - followed.since >= forecast_delay && (watched || !noted);
  outlook_t outlook = foreseen ? outlook_of(launch, now) : (outlook_t){0};
  if (foreseen) consider_note(launch, outlook, now - followed.since);
  if (watched) draw(launch, foreseen ? &outlook : NULL, totals);
}
