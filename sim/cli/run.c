// `warpstep run`: checks the options, finds or builds the program, and becomes it. So the program's
// input, output, signals and status need no passing on; the runtime inside it does the rest.
#include "sim/cli/run.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sim/cli/commands.h"
#include "sim/cli/elf.h"
#include "sim/cli/host.h"
#include "sim/cli/launcher/arguments.h"
#include "sim/common/files.h"
#include "sim/common/vendor.h"
#include "tb/board/board.h"

typedef struct {
  ws_options_t options;
  ws_build_t build;
  ws_words_t option_words, build_words, launcher_words;
  char *const *program_arguments;
  bool rebuild;
  ws_invocation_t *invocation;
} run_t;

static run_t the_run = {.build.literal_macros = true};

static void print_help(void) {
  puts("usage: warpstep run [OPTIONS] FILE... [-- PROGRAM ARGUMENTS]\n\n"
       "FILE: sources (.cu, .c, .cpp, .ptx, .wsa, .wsm), objects, or a program built by warpstep "
       "cc.\n");
  ws_options_print_help(stdout);
  puts("  --rebuild             compile again, even if the cache has this program\n\n"
       "These go to the CUDA compiler, as do most of its other options:\n"
       "  -I -D -O -std= -Xcompiler -G -maxrregcount -rdc=true --use_fast_math -l -L\n\n"
       "PTX or assembly needs no host code if these describe one launch:\n" WS_LAUNCHER_HELP "\n"
       "The exit status is the program's own, or:\n"
       "  121 does not compile, or unsupported   122 lockstep mismatch or RTL assertion\n"
       "  123 kernel fault or --check finding    124 hang or cycle limit\n"
       "  125 bad option, bad configuration or missing tool");
}

static size_t keep(ws_words_t *into, char *const *words, size_t count) {
  for (size_t i = 0; i < count; i++) ws_words_add(into, words[i]);
  return count;
}

static size_t take_launcher_option(char *const *words) {
  static const char *const names[] = {WS_LAUNCHER_OPTIONS};
  const char *value;
  size_t used = 0;
  for (size_t i = 0; i < sizeof names / sizeof *names && used == 0; i++)
    used = ws_option_value(words, names[i], &value);
  return used;
}

static size_t take_word(run_t *run, char *const *words) {
  if (words[0][0] != '-') {
    ws_words_add(&run->build.inputs, words[0]);
    return keep(&run->build_words, words, 1);
  }
  if (strcmp(words[0], "--rebuild") == 0) return run->rebuild = true;
  size_t used = keep(&run->option_words, words, ws_options_take(&run->options, words));
  if (!used) used = keep(&run->launcher_words, words, take_launcher_option(words));
  if (!used) used = keep(&run->build_words, words, ws_build_take(&run->build, words));
  if (!used) ws_options_refuse(words[0]);
  const ws_build_t *build = &run->build;
  if (build->goal != WS_GOAL_PROGRAM || build->output || build->dry_run || build->then_run)
    ws_die(WS_STATUS_USAGE, "%s is an option of `warpstep cc`, not of `warpstep run`", words[0]);
  return used;
}

static void set_variable(const char *name, const ws_words_t *words) {
  char *line = ws_words_quote(words->items);
  setenv(name, line, true);
  free(line);
}

static void export_options(run_t *run, char *const *words) {
  ws_words_t options = {0}, repeat = {0};
  ws_words_extend(&options, run->options.environment.items);
  ws_words_extend(&options, run->option_words.items);
  if (run->build.report) ws_words_add(&options, "--resources");
  set_variable(WS_OPTIONS_VARIABLE, &options);
  ws_words_split(&repeat, "warpstep run", " ");
  ws_words_extend(&repeat, run->options.environment.items);
  ws_words_extend(&repeat, words);
  set_variable(WS_REPEAT_VARIABLE, &repeat);
  ws_words_free(&options);
  ws_words_free(&repeat);
}

void ws_run_protect(const ws_options_t *options, const ws_words_t *inputs) {
  const char *outputs[] = {options->stats, options->wave, options->report, options->konata,
                           options->perfetto};
  for (size_t i = 0; i < inputs->count; i++)
    for (size_t o = 0; o < sizeof outputs / sizeof *outputs; o++)
      ws_protect_input(inputs->items[i], outputs[o]);
}

// Mistakes are found before anything is compiled, except in a pipe, which can be read only once.
static void check_options(run_t *run) {
  ws_run_protect(&run->options, &run->build.inputs);
  ws_options_settle(&run->options);
  if (run->options.port && strcmp(run->options.port, WS_VIRTUAL_PORT) != 0)
    ws_board_close(ws_options_board(&run->options));
  struct stat status;
  if (stat(run->options.config_name, &status) != 0 || !S_ISFIFO(status.st_mode))
    ws_options_config(&run->options);
}

// ---- The three kinds of run ----

// A program that has kernels and not our runtime has NVIDIA's. Any other may load ours later.
static void check_program(const char *path) {
  size_t size;
  char *bytes = ws_slurp(path, &size);
  if (!bytes) return;
  ws_text_t file = {bytes, size}, names = ws_elf_section(file, ".dynstr");
  if (ws_elf_is_cut_short(file)) ws_die(WS_STATUS_USAGE, "%s is cut short; build it again", path);
  bool has_ours = false;
  while (names.length > 0) {
    ws_text_t name = ws_text_split(&names, '\0');
    char *library = ws_format("%.*s", (int)name.length, name.start);
    if (strstr(library, ".so")) ws_vendor_refuse_library(path, ws_base_name(library));
    has_ours |= strcmp(ws_base_name(library), WS_RUNTIME_LIBRARY) == 0;
    free(library);
  }
  if (!has_ours && ws_elf_section(file, ".nv_fatbin").length > 0)
    ws_vendor_refuse_runtime(path, "libcudart_static.a");
  free(bytes);
}

static void invoke(const run_t *run, const char *program, const char *name) {
  run->invocation->program = program;
  ws_words_add(&run->invocation->argv, name);
  ws_words_extend(&run->invocation->argv, run->program_arguments);
}

static void run_program(const run_t *run, const char *path) {
  if (run->build.inputs.count > 1)
    ws_die(WS_STATUS_USAGE, "%s is a program; put -- before its arguments", path);
  if (run->build_words.count > 1)
    ws_die(WS_STATUS_USAGE, "%s is already built, so it takes no options for the compiler", path);
  check_program(path);
  invoke(run, path, path);
}

static void run_kernel(run_t *run) {
  ws_words_t words = {0};
  for (size_t i = 0; i < run->build.inputs.count; i++) {
    const char *input = run->build.inputs.items[i];
    if (ws_input_kind(&run->build, input) != WS_INPUT_KERNELS)
      ws_die(WS_STATUS_USAGE, "%s goes with .ptx, .wsa and .wsm files, not with %s",
             run->launcher_words.items[0], input);
  }
  if (run->build_words.count > run->build.inputs.count || run->program_arguments)
    ws_die(WS_STATUS_USAGE, "without host code there is no use for nvcc's options or for --");
  ws_words_extend(&words, run->build.inputs.items);
  ws_words_extend(&words, run->launcher_words.items);
  run->program_arguments = words.items;
  invoke(run, ws_built_file("libexec/warpstep-launch"), "warpstep");
}

static void run_sources(run_t *run) {
  bool has_level = false;
  for (size_t i = 0; i < run->build.host_flags.count; i++)
    has_level |= ws_starts_with(run->build.host_flags.items[i], "-O");
  if (!has_level) ws_build_take(&run->build, (char *[]){(char[]){"-O2"}, NULL});
  char *program = ws_cached_program(&run->build, &run->build_words, run->rebuild);
  invoke(run, program, ws_stem(run->build.inputs.items[0]));
}

static bool is_program(const ws_build_t *build, const char *path) {
  struct stat status;
  if (stat(path, &status) != 0)
    ws_die(WS_STATUS_USAGE, "cannot read %s: %s", path, strerror(errno));
  if (!S_ISREG(status.st_mode))
    ws_die(WS_STATUS_USAGE, "%s is not a file; give the program's source files", path);
  return ws_input_kind(build, path) == WS_INPUT_UNKNOWN && access(path, X_OK) == 0;
}

ws_invocation_t ws_run_parse(char *const *words) {
  run_t *run = &the_run;
  ws_options_init(&run->options);
  for (char *const *at = words; at && *at && !run->program_arguments;) {
    if (ws_asks_for_help(*at)) {
      print_help();
      ws_exit(0);
    }
    if (strcmp(*at, "--") == 0)
      run->program_arguments = at + 1;
    else
      at += take_word(run, at);
  }
  if (run->build.inputs.count == 0)
    ws_die(WS_STATUS_USAGE, "nothing to run; name a source file: warpstep run program.cu");
  check_options(run);
  export_options(run, words);
  return (ws_invocation_t){&run->options, &run->build,
                           .name = ws_base_name(run->build.inputs.items[0])};
}

void ws_run_build(ws_invocation_t *invocation) {
  run_t *run = &the_run;
  const ws_words_t *inputs = &run->build.inputs;
  run->invocation = invocation;
  if (is_program(&run->build, inputs->items[0]) && run->launcher_words.count == 0) {
    run_program(run, inputs->items[0]);
    return;
  }
  ws_check_inputs(&run->build);
  bool has_host_code = false;
  for (size_t i = 0; i < inputs->count; i++)
    has_host_code |= ws_input_kind(&run->build, inputs->items[i]) != WS_INPUT_KERNELS;
  if (!has_host_code || run->launcher_words.count > 0)
    run_kernel(run);
  else
    run_sources(run);
}

int ws_command_run(char **words) {
  static ws_invocation_t invocation;
  invocation = ws_run_parse(words);
  ws_run_build(&invocation);
  ws_become(invocation.program, invocation.argv.items);
}
