// The options of a simulation. `warpstep run` checks them and passes them on in the environment,
// where the runtime inside the user's program reads them.
#ifndef WS_OPTIONS_H
#define WS_OPTIONS_H

#include <stdio.h>

#include "sim/common/text.h"
#include "tb/device.h"

#define WS_OPTIONS_VARIABLE "WARPSTEP_OPTIONS"
#define WS_REPEAT_VARIABLE "WARPSTEP_REPEAT" // the command that repeats the run, for reports

typedef struct {
  ws_engine_e engine; // WS_ENGINES until one is chosen
  const char *config_name;
  ws_words_t assignments;
  uint64_t sms, threads, max_cycles, seed, stalls, max_registers;
  uint64_t trace_limit; // MiB
  ws_set_t rtl_sms;
  const char *port; // of a board
  uint64_t baud;
  const char *simulator_option; // the last one given that a board cannot obey
  const char *stats, *wave, *out_dir;
  ws_wave_options_t wave_options;
  const char *rtl_dir;
  bool no_replay;
  const char *report, *konata, *perfetto;
  bool check, cold, program_status, quiet, resources, unoptimised;
  const char *untimed, *timed; // lists of launches, or NULL
  bool sample;
  uint64_t sample_percent; // 0 for no sampling, once settled
  ws_words_t environment;  // holds the strings that came from there
} ws_options_t;

// Every function here reports a mistake, and exits with WS_STATUS_USAGE.

// The defaults, changed by whatever the environment variable holds.
void ws_options_init(ws_options_t *options);
// Takes the option that starts a NULL-ended list, which must outlive the options. Returns the
// number of words used, or 0 if it is not one of these options.
size_t ws_options_take(ws_options_t *options, char *const *words);
// The same, for --config and --set alone.
size_t ws_options_take_config(ws_options_t *options, char *const *words);
// Settles the engine, and checks that the options agree and that the outputs can be written.
void ws_options_settle(ws_options_t *options);
ws_config_t ws_options_config(const ws_options_t *options);
// Connects to the board that --port names.
struct ws_board *ws_options_board(const ws_options_t *options);

void ws_options_print_help(FILE *out);
// Refuses an option that no table has, and suggests the closest of ours.
_Noreturn void ws_options_refuse(const char *word);

// Matches "NAME VALUE" and "NAME=VALUE". Returns the number of words used, or 0.
size_t ws_option_value(char *const *words, const char *name, const char **value);
// The same, for a whole number within these bounds.
size_t ws_option_number(char *const *words, const char *name, uint64_t least, uint64_t most,
                        uint64_t *number);

#endif
