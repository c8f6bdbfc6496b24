// The rough placement. All pieces start in a heap, where the wires are shortest. A slowly rising
// pressure spreads them out, and each then takes the nearest site that will have it.
#ifndef WS_PLACE_SPREAD_H
#define WS_PLACE_SPREAD_H

#include "sim/place/pulls.h"

void ws_spread(ws_pulls_t *pulls, uint64_t seed, FILE *log);

#endif
