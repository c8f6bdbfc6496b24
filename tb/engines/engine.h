// What the device needs of an engine. There are four kinds: the interpreter, a chip of timed SMs,
// a hybrid of those two, and a board.
#ifndef WS_TB_ENGINE_H
#define WS_TB_ENGINE_H

#include "tb/device.h"

// What the device and its engine share.
typedef struct {
  ws_device_options_t options;
  ws_config_t config;
  ws_launch_t *running[WS_MAX(concurrent_kernels)]; // oldest first
  uint32_t running_count;
  ws_launch_t *launch; // the latest of those
  const void *models;  // the SMs' ws_sm_t, if the engine runs the C model
  ws_device_totals_t totals;
  ws_failure_t failure;
  uint32_t failures_saved;
  struct ws_postmortem *postmortem;   // NULL unless the SMs keep histories
  struct ws_wave_stream *wave_stream; // NULL without --wave
} ws_session_t;

// Those that return a bool return false after a failure, which they leave in the session.
typedef struct {
  // NULL after a failure, unless that is of an SM which is coming out of reset.
  void *(*create)(ws_session_t *session);
  void (*destroy)(void *engine);
  // See ws_device_note_write. NULL if the engine has no caches.
  void (*note_write)(void *engine, uint64_t address, uint64_t size);
  // See ws_device_expose. NULL if the store is the engine's only memory.
  bool (*expose)(void *engine, uint64_t address, uint64_t size, bool overwrites);
  // Takes on the session's latest launch.
  bool (*start)(void *engine);
  // Runs until a launch is done, with its counters, or the session's cycles have reached `until`.
  bool (*run)(void *engine, uint64_t until);
  // Follows every failure, and an interruption. It completes the counters of the running launches
  // and drops them, and after a hang it adds the unfinished warps to the report.
  void (*abandon)(void *engine);
} ws_engine_ops_t;

// The running launch whose kernel is likeliest to hold the instruction at this physical address.
const ws_launch_t *ws_launch_at(const ws_session_t *session, uint64_t pc);

enum { WS_WARPS_DESCRIBED = 16 }; // the rest are only counted

static inline bool ws_is_hang(ws_failure_e kind) {
  return kind == WS_FAILURE_DEADLOCK || kind == WS_FAILURE_CYCLE_LIMIT;
}

extern const ws_engine_ops_t ws_func_engine, ws_gpc_engine, ws_hybrid_engine, ws_board_engine;

#endif
