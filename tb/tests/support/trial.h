// Runs an assembly kernel on a device of its own, for the cmocka tests:
//
//   ws_trial_t t = ws_trial("lab", "banks=2 scheduler=rr");
//   t.threads = 128;
//   ws_trial_run(&t, ".kernel k\n.param 8\n ...");
//   assert_int_equal(t.data[0], 7);      // and t.launch.cycles, t.launch.counters[...]
//
// The program's first kernel runs. Its one parameter is the generic address of `data`.
#ifndef WS_TESTS_TRIAL_H
#define WS_TESTS_TRIAL_H

#include "tb/inspect.h"

enum { WS_TRIAL_WORDS = 65536 };

typedef struct ws_trial {
  ws_config_t config;
  ws_device_options_t options; // the model, one SM and a million cycles, unless changed
  uint32_t blocks, threads;    // 1 and 32
  uint32_t dynamic_shared;
  uint32_t cluster_blocks; // or 0
  uint32_t launches;       // 1; the next follows even a fault, and `failure` is the latest
  // Called after every cycle, with SM 0's C model, or NULL if the engine has none.
  void (*each_cycle)(struct ws_trial *trial, const ws_sm_t *sm, uint64_t cycle);
  void *context;
  uint32_t data[WS_TRIAL_WORDS]; // copied to the device, and back

  ws_launch_t launch;
  ws_device_totals_t totals;
  ws_failure_t failure;
} ws_trial_t;

// `settings` is KEY=VALUE, any number of times with spaces between.
ws_trial_t ws_trial(const char *config, const char *settings);
// Returns the kind of failure, if any.
ws_failure_e ws_trial_try(ws_trial_t *trial, const char *assembly);
// The same for a program that is ready, which it frees.
ws_failure_e ws_trial_try_program(ws_trial_t *trial, ws_program_t *program);
// Any failure fails the test. Returns the cycles.
uint64_t ws_trial_run(ws_trial_t *trial, const char *assembly);
// The failure's report holds this text.
void ws_trial_expect_report(const ws_trial_t *trial, const char *text);

#endif
