// The C interface of a Verilated SM. Each configuration's shared object exports one `ws_shim`.
#ifndef WS_TB_SHIM_H
#define WS_TB_SHIM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// One instance of the SM. Different threads may run different ones.
typedef struct ws_rig ws_rig_t;

// The wrapper's own inputs, for one cycle.
typedef struct {
  bool running; // out of reset
  bool compare; // sample the probes
  bool inspect; // and those inside ON_HANG
} ws_shim_controls_t;

// All that a cycle can change, samples included. A copy of it is a snapshot, but it has pointers,
// so it can go back only into the same rig. The size is 0 if some state lies elsewhere.
typedef struct {
  void *bytes;
  size_t size;
} ws_shim_state_t;

typedef void ws_shim_sink_t(void *self, const char *text, size_t length);

typedef struct {
  // It is named "sm" and this number. What reset leaves alone starts with random values.
  ws_rig_t *(*create)(uint32_t number, uint64_t seed);
  void (*destroy)(ws_rig_t *rig);
  // Where it keeps its sample of a ws_table_e.
  uint32_t *(*sample)(ws_rig_t *rig, int table);
  // Moves the clock. Returns NULL, or what Verilator says of an assertion that failed.
  const char *(*clock)(ws_rig_t *rig, bool high, ws_shim_controls_t controls);

  // Ask anew for each copy, in either direction.
  ws_shim_state_t (*state)(ws_rig_t *rig);
  // A replay neither prints nor is traced. Each call forgets any assertion that has failed.
  void (*set_replaying)(ws_rig_t *rig, bool replaying);

  // Only if it is built for waves. `trace` gives the sink the head of a VCD file; then, while
  // tracing is set, the sink gets the changes just before each rising edge.
  void (*trace)(ws_rig_t *rig, ws_shim_sink_t *sink, void *self);
  void (*set_tracing)(ws_rig_t *rig, bool tracing);
} ws_shim_t;

#ifdef __cplusplus
// The build includes this header in Verilator's own sources, and defines VL_PRINTF as this, to keep
// their messages out of the program's output.
int ws_shim_printf(const char *format, ...);
#endif

#endif
