// What a placement costs: each wire between two pieces pulls at both, and one on a late path pulls
// harder.
#ifndef WS_PLACE_PULLS_H
#define WS_PLACE_PULLS_H

#include "sim/place/floor.h"
#include "sim/place/timing.h"

// A wire, as seen from the piece at one of its ends.
typedef struct {
  uint32_t other;
  int32_t columns; // by which this end is further from its piece's site than the other
  float weight;
} ws_pull_t;

typedef struct {
  ws_floor_t *floor;
  ws_timing_t timing;
  uint32_t *first; // of each piece's pulls, and one more
  ws_pull_t *all;
  float *lateness; // by wire: what it adds to the weight
  float longest;   // path, in ns, at the last update
} ws_pulls_t;

void ws_pulls_init(ws_pulls_t *pulls, ws_floor_t *floor);
// Moves the weights part of the way to what the pieces' sites now call for.
void ws_pulls_update(ws_pulls_t *pulls, float sharpness);
void ws_pulls_report(const ws_pulls_t *pulls, const char *stage, FILE *log);

#endif
