// Seeded random configurations, drawn from the table of settings.
#ifndef WS_RANDOM_CONFIG_H
#define WS_RANDOM_CONFIG_H

#include "cmodel/config/config.h"

// The first valid one that this number draws, with these KEY=VALUE in force. Returns false if they
// are wrong, or leave none.
bool ws_random_config(uint64_t number, const char *const *assignments, size_t count,
                      ws_config_t *config, ws_config_error_t *error);

#endif
