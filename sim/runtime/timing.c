#include "sim/runtime/timing.h"

#include <inttypes.h>

#include "sim/common/launch_list.h"

static uint64_t issued, listed, untimed, sampled, timed_blocks, all_blocks;
static const char *untypical; // a kernel whose sample did much more or less than its other blocks

// A misspelt name would cost a long run.
static void check_name(const char *option, ws_text_t name) {
  ws_spelling_t spelling = {.word = name};
  ws_function_t *function;
  for (size_t i = 0; (function = ws_function_at(i)); i++) {
    if (ws_names_kernel(name, ws_function_name(function))) return;
    ws_spelling_offer(&spelling, ws_function_name(function));
  }
  ws_die(WS_STATUS_USAGE, "%s: the program has no kernel %.*s; %s%s%s", option, WS_TEXT_ARG(name),
         spelling.best ? "did you mean " : "--resources lists its kernels",
         spelling.best ? spelling.best : "", spelling.best ? "?" : "");
}

static const char *list_option(void) { return ws_runtime.options.timed ? "--timed" : "--func"; }

static const char *list(void) {
  return ws_runtime.options.timed ? ws_runtime.options.timed : ws_runtime.options.untimed;
}

void ws_timing_choose(ws_launch_t *launch) {
  launch->number = ++issued;
  const char *recorded = ws_runtime.options.wave_options.kernel;
  if (issued == 1 && recorded) check_name("--wave-kernel", ws_text(recorded));
  if (!list()) return;
  ws_text_t rest = ws_text(list());
  for (ws_launch_item_t item; issued == 1 && ws_launch_list_next(&rest, &item);)
    if (item.name.length) check_name(list_option(), item.name);
  bool is_listed = ws_launch_list_has(list(), launch->number, launch->name);
  listed += is_listed;
  launch->untimed = ws_runtime.options.timed ? !is_listed : is_listed;
}

static void check_typical(const ws_launch_t *launch) {
  uint64_t rest =
      launch->counters[WS_DEVICE_COUNTER_WARP_INSTRUCTIONS] - launch->timed_instructions;
  double timed = (double)launch->timed_instructions / (double)launch->timed_blocks;
  double others = (double)rest / (double)(ws_launch_blocks(launch) - launch->timed_blocks);
  bool ended = launch->blocks_ended == ws_launch_blocks(launch);
  if (ended && (others > 2 * timed || timed > 2 * others)) untypical = launch->name;
}

void ws_timing_note_end(const ws_launch_t *launch) {
  untimed += launch->untimed;
  if (launch->untimed || !launch->estimated) return;
  check_typical(launch);
  sampled++;
  timed_blocks += launch->timed_blocks;
  all_blocks += ws_launch_blocks(launch);
}

void ws_timing_summarise(void) {
  if (sampled)
    fprintf(stderr,
            "  estimated from a sample: %" PRIu64 " of the %" PRIu64 " blocks of %" PRIu64
            " launch%s were timed\n",
            timed_blocks, all_blocks, sampled, sampled == 1 ? "" : "es");
  else if (ws_runtime.options.sample_percent && issued > untimed && !ws_runtime.status)
    fputs("  --sample: no launch had blocks to spare, so each was timed whole\n", stderr);
  if (untypical)
    fprintf(stderr,
            "  the timed blocks of %s did much more or less than the others, so the estimate is "
            "rough\n",
            untypical);
  if (untimed)
    fprintf(stderr,
            "  estimated without timing: %" PRIu64
            " launch%s ran on func, where no warp ever stalls\n",
            untimed, untimed == 1 ? "" : "es");
  if (list() && !listed)
    fprintf(stderr, "warning: %s %s chose none of the %" PRIu64 " launches\n", list_option(),
            list(), issued);
}
