// `warpstep counters`: the reference page of the counters and the verdicts.
#include <stdio.h>

#include "sim/cli/commands.h"
#include "sim/common/status.h"
#include "sim/report/verdict.h"
#include "tb/counter_names.h"

static void list_counters(const char *heading, int first, int end) {
  printf("\n## %s\n\n| Counter | Counts |\n| --- | --- |\n", heading);
  for (int i = first; i < end; i++)
    printf("| `%s` | %s |\n", ws_counter_names[i].key, ws_counter_names[i].meaning);
}

int ws_command_counters(char **words) {
  if (ws_only_help(words, "counters", "Lists the counters and verdicts of --stats, as Markdown."))
    return 0;
  puts(
      "# Counters\n\n"
      "`warpstep counters` prints this page from the code's own tables. `--stats` gives these for\n"
      "each launch, summed over the SMs, and [profiling](profiling.md) says how to read them. A "
      "name\n"
      "with two underscores in a row is Nsight Compute's, without its `.sum`. The `flop_count`\n"
      "names are nvprof's.");
  list_counters("In the SM", 0, WS_DEVICE_COUNTER_WARP_CYCLES);
  list_counters("Stall reasons, in the SM", WS_DEVICE_COUNTER_WARP_CYCLES,
                WS_DEVICE_COUNTER_STALL_DRAIN + 1);
  puts("\nThe first is the sum of the others.");
  list_counters("Around the SMs", WS_DEVICE_COUNTER_STALL_DRAIN + 1, WS_DEVICE_COUNTERS);
  puts("\n## Verdicts\n\n| `verdict` | The kernel is limited by | Advice |\n| --- | --- | --- |");
  for (ws_cause_e cause = 0; cause < WS_CAUSES; cause++)
    printf("| `%s` | %s | %s |\n", ws_cause_key(cause), ws_cause_title(cause),
           ws_cause_advice(cause));
  return 0;
}
