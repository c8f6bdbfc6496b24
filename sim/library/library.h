// What the library's files share.
#ifndef WS_LIBRARY_H
#define WS_LIBRARY_H

#include "sim/library/libwarpstep.h"
#include "tb/engines/observer.h"
#include "tb/loader.h"
#include "tb/probes/probes.h"

// Sets what warpstep_error() returns. Returns false, for a caller to pass on.
__attribute__((format(printf, 1, 2))) bool ws_library_fail(const char *format, ...);
bool ws_library_config(ws_config_t *config, const char *name, const char *settings);

// The probes of an SM, and their values in the last cycle.
typedef struct {
  ws_probes_t tables;
  uint32_t *samples[WS_TABLES];
  bool sampled; // not if the SM slept through that cycle
  struct ws_named_probe {
    char *name;
    ws_table_e table;
    int32_t index;
  } * named;
  size_t count;
} ws_watch_t;

ws_observer_t ws_watch_open(ws_watch_t *watch, const ws_config_t *config);
void ws_watch_close(ws_watch_t *watch);

struct warpstep_sm {
  ws_config_t config;
  ws_store_t *memory;
  ws_device_t *device;
  ws_program_t program;
  ws_loaded_t loaded; // all zero until a program is
  ws_launch_t launch; // the latest; all zero before the first
  ws_watch_t watch;
};

#endif
