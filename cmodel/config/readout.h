// A configuration as a board gives it to the host: the values of the settings that are RTL
// parameters, in the table's order. A hash of their keys tells whether both have the same table.
#ifndef WS_READOUT_H
#define WS_READOUT_H

#include "cmodel/config/config.h"

enum { WS_READOUT_MOST = 256 };

uint32_t ws_readout_count(void);
uint32_t ws_readout_hash(void);
// Changes those settings, and leaves the testbench's. Returns false if one is out of its range.
bool ws_readout_apply(ws_config_t *config, const uint32_t *values);
// The RTL's ws_settings_pkg.sv.
void ws_readout_write_package(FILE *out);

#endif
