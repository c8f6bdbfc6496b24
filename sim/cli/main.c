// `warpstep`: finds the command that the first word names.
#include <stdio.h>
#include <string.h>

#include "cmodel/util/alloc.h"
#include "cmodel/util/text.h"
#include "sim/cli/commands.h"
#include "sim/cli/host.h"
#include "sim/common/files.h"
#include "sim/common/text.h"

static const struct {
  const char *name;
  int (*run)(char **words);
  const char *purpose;
} commands[] = {
    {"run", ws_command_run, "compile a CUDA program, and run its kernels on the simulated GPU"},
    {"cc", ws_command_cc, "stand in for nvcc in a Makefile or a CMake project"},
    {"debug", ws_command_debug, "step through a program's kernels, forwards and backwards"},
    {"sweep", ws_command_sweep, "run a program over a grid of settings, into a table and a plot"},
    {"compare", ws_command_compare, "set two statistics files side by side"},
    {"lab", ws_command_lab, "list, start or check the labs of a course"},
    {"board", ws_command_board, "test or reset an FPGA board, or start a virtual one"},
    {"asm", ws_command_asm, "turn assembly, PTX or CUDA into a file of machine code"},
    {"disasm", ws_command_disasm, "print machine code, PTX or CUDA as assembly"},
    {"config", ws_command_config, "print a configuration, and its peak rates"},
    {"occupancy", ws_command_occupancy, "say how many blocks an SM holds, and what limits them"},
    {"fuzz", ws_command_fuzz, "run random programs in lockstep and against func"},
    {"counters", ws_command_counters, "list the counters and the verdicts"},
    {"supported", ws_command_supported, "list the supported runtime calls and PTX instructions"},
    {"doctor", ws_command_doctor, "say which tools are missing, and how to get them"},
};

bool ws_asks_for_help(const char *word) { return word && ws_is_among(word, "--help -h"); }

bool ws_only_help(char **words, const char *command, const char *purpose) {
  if (!words[0]) return false;
  if (!ws_asks_for_help(words[0]))
    ws_die(WS_STATUS_USAGE, "`warpstep %s` takes no arguments, and was given %s", command,
           words[0]);
  printf("usage: warpstep %s\n\n%s\n", command, purpose);
  return true;
}

static void print_help(FILE *out) {
  fputs("usage: warpstep COMMAND [ARGUMENTS]\n\n", out);
  for (size_t i = 0; i < WS_COUNT_OF(commands); i++)
    fprintf(out, "  %-10s %s\n", commands[i].name, commands[i].purpose);
  fputs("\n`warpstep COMMAND --help` says more, and `warpstep --version` gives the version.\n"
        "To begin: warpstep run --engine lockstep program.cu\n",
        out);
}

static int dispatch(const char *name, char **words) {
  ws_spelling_t spelling = {.word = ws_text(name)};
  for (size_t i = 0; i < WS_COUNT_OF(commands); i++) {
    if (strcmp(name, commands[i].name) == 0) return commands[i].run(words);
    ws_spelling_offer(&spelling, commands[i].name);
  }
  if (spelling.best)
    ws_die(WS_STATUS_USAGE, "unknown command %s; did you mean %s?", name, spelling.best);
  ws_die(WS_STATUS_USAGE, "unknown command %s; `warpstep --help` lists the commands", name);
}

static int interpret(int argc, char **argv) {
  // CMake wants a compiler that is one word, so `warpstep cc` has other names too.
  if (ws_is_among(ws_base_name(argv[0]), "warpstep-cc nvcc")) return ws_command_cc(argv + 1);
  if (argc < 2) {
    print_help(stderr);
    return WS_STATUS_USAGE;
  }
  bool help = ws_asks_for_help(argv[1]) || strcmp(argv[1], "help") == 0;
  if (help && argc > 2) return dispatch(argv[2], (char *[]){(char[]){"--help"}, NULL});
  if (help)
    print_help(stdout);
  else if (strcmp(argv[1], "--version") == 0)
    puts("warpstep " WS_VERSION);
  else
    return dispatch(argv[1], argv + 2);
  return 0;
}

int main(int argc, char **argv) {
  int status = interpret(argc, argv);
  ws_remove_scratch();
  if (fflush(stdout) != 0 || ferror(stdout)) ws_die(WS_STATUS_USAGE, "cannot write the output");
  return status;
}
