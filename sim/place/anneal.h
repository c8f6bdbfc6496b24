// The fine placement, by simulated annealing: moves pieces a little at random, and keeps a move
// that shortens the wires, or that lengthens them by little for the temperature.
#ifndef WS_PLACE_ANNEAL_H
#define WS_PLACE_ANNEAL_H

#include "sim/place/pulls.h"

void ws_anneal(ws_pulls_t *pulls, uint64_t seed, FILE *log);

#endif
