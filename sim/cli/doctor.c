// `warpstep doctor`: which tools are missing, and how to get them.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cmodel/util/alloc.h"
#include "sim/cli/commands.h"
#include "sim/cli/host.h"
#include "tb/paths.h"

typedef struct {
  const char *name, *purpose;
  const char *setup_name; // for scripts/setup.sh, or NULL if it is the system's package
  double least, most;     // versions; zeros if any will do
  bool needed;
} tool_t;

// The first word of the form 1.2 in a tool's answer to --version, or 0.
static double version_of(const char *path, char *text, size_t room) {
  ws_words_t command = {0};
  char *answer;
  ws_words_add(&command, path);
  ws_words_add(&command, "--version");
  ws_run_tool(&command, &answer);
  for (const char *c = answer; *c && !text[0]; c++) {
    size_t length = strspn(c, "0123456789.");
    if (length > 2 && memchr(c, '.', length)) snprintf(text, room, "%.*s", (int)length, c);
    if (length > 0) c += length - 1;
  }
  free(answer);
  ws_words_free(&command);
  return strtod(text, NULL);
}

static void print_remedy(const tool_t *tool) {
  char *root = ws_root_dir(), *script = ws_join_path(root ? root : ".", "scripts/setup.sh");
  char *quoted = ws_shell_quote(script);
  if (!tool->setup_name)
    puts("your system's package manager has it");
  else if (root && access(root, W_OK) != 0)
    puts("put it on your PATH, or ask whoever installed this copy to run `make install` again");
  else
    printf("fetch it with: %s %s\n", quoted, tool->setup_name);
  free(quoted);
  free(script);
  free(root);
}

static bool examine(const tool_t *tool) {
  char *path = ws_find_tool(tool->name), text[32] = "";
  double version = path && tool->most > 0 ? version_of(path, text, sizeof text) : 0;
  bool good = path && version >= tool->least && version <= tool->most;
  printf("%-8s %-14s ", good ? "ok" : path ? "unfit" : "missing", tool->name);
  if (path) printf("%s%s%s\n", text, *text ? ", " : "", path);
  if (!good) {
    printf("%*s%sfor %s; ", path ? 24 : 0, "", tool->needed ? "" : "optional, ", tool->purpose);
    print_remedy(tool);
  }
  free(path);
  return good || !tool->needed;
}

static bool show_path(const char *name, char *path, int mode, const char *remedy) {
  bool found = path && access(path, mode) == 0;
  printf("%-8s %-14s %s\n", found ? "ok" : "missing", name, found ? path : remedy);
  free(path);
  return found;
}

int ws_command_doctor(char **words) {
  static const tool_t tools[] = {
      {"g++", "host code and the RTL engine", "cc", 10, 99, true},
      {"nvcc", ".cu files; PTX and assembly run without it", "nvcc", 12, 13.99, true},
      {"verilator", "the engines rtl and lockstep", "verilator", 5.052, 5.999, true},
      {"make", "building the RTL engine", NULL, 4, 99, true},
      {"yosys", "synthesis, and the labs that build", "yosys", 0.69, 99, false},
      {"gtkwave", "viewing waves", NULL, 0, 0, false},
      {"nextpnr-ecp5", "`make fpga` and lab 12, which bring their own on Debian 12", NULL, 0, 0,
       false},
      {"ecppack", "the same", NULL, 0, 0, false},
      {"openFPGALoader", "`make flash`", NULL, 0, 0, false},
  };
  if (ws_only_help(words, "doctor", "Says which tools are missing, and how to get them.")) return 0;
  bool good = show_path("sources", ws_root_dir(), R_OK, "keep build/ within warpstep's folder");
  good &= show_path("runtime", ws_built_file("lib/" WS_RUNTIME_LIBRARY), R_OK, "");
  good &= show_path("cache", ws_cache_dir(""), W_OK,
                    "set WARPSTEP_CACHE to a folder that you can write");
  for (size_t i = 0; i < WS_COUNT_OF(tools); i++) good &= examine(&tools[i]);
  return good ? 0 : WS_STATUS_USAGE;
}
