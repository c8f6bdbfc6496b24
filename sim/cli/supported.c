// `warpstep supported`: the runtime calls and PTX instructions that work.
#include "cmodel/util/alloc.h"
#include "sim/cli/commands.h"
#include "sim/compiler/compiler.h"

static void list_calls(void) {
  static const struct {
    const char *group, *call;
  } rows[] = {
#define GROUP(title) {title, NULL},
#define CALL(name, ...) {NULL, #name},
#define TEXT_CALL CALL
#include "sim/runtime/include/warpstep/calls.def"
  };
  puts("| Group | Calls |\n| --- | --- |");
  for (size_t i = 0; i < WS_COUNT_OF(rows); i++) {
    bool ends_group = i + 1 == WS_COUNT_OF(rows) || rows[i + 1].group;
    if (rows[i].group)
      printf("| %s |", rows[i].group);
    else
      printf(" `%s`%s", rows[i].call, ends_group ? " |\n" : ",");
  }
}

int ws_command_supported(char **words) {
  if (ws_only_help(words, "supported",
                   "Lists the runtime calls and PTX instructions, as Markdown."))
    return 0;
  puts("# What is supported\n\n"
       "`warpstep supported` prints this page from the code's own tables. A program that uses\n"
       "anything else is refused by name, with status 121, before it starts.\n\n"
       "## Runtime calls\n\n"
       "[runtime.md](runtime.md) says how they behave.\n");
  list_calls();
  puts("\n## PTX instructions\n");
  ws_compile_list_instructions(stdout);
  return 0;
}
