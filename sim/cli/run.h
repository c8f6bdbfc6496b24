// The steps of `warpstep run`, which `sweep` and `debug` take too. Each reports a mistake, and
// exits.
#ifndef WS_CLI_RUN_H
#define WS_CLI_RUN_H

#include "sim/cli/build.h"
#include "sim/common/options.h"

typedef struct {
  const ws_options_t *options;
  const ws_build_t *build;
  const char *name; // of the first file, for titles

  // Set by ws_run_build.
  const char *program;
  ws_words_t argv;
} ws_invocation_t;

// Checks the words, which may be NULL if there are none, and leaves the simulation's options in the
// environment. It may be called once.
ws_invocation_t ws_run_parse(char *const *words);
// Finds or builds the program.
void ws_run_build(ws_invocation_t *invocation);
// Exits with status 125 if the run would write one of these files.
void ws_run_protect(const ws_options_t *options, const ws_words_t *inputs);

#endif
