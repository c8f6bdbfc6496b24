// Gets the Verilated SM of a configuration: from the user's cache, or else by building it there.
#ifndef WS_TB_BUILD_H
#define WS_TB_BUILD_H

#include "tb/board/virtual/shim.h"
#include "tb/device.h"
#include "tb/probes/probes.h"
#include "tb/rtl/shim.h"

// Only if the options ask for every signal of the RTL is it built for waves. It stays loaded.
// Returns NULL after a failure.
const ws_shim_t *ws_rtl_load(const ws_device_options_t *options, const ws_probes_t *probes,
                             ws_failure_t *failure);
// The same for the virtual board: ws_ulx3s, with this SM in it.
const ws_board_shim_t *ws_rtl_load_board(const ws_config_t *config, ws_failure_t *failure);
// What a shared object that is already built exports under this name.
const void *ws_rtl_open(const char *path, const char *symbol, ws_failure_t *failure);

#endif
