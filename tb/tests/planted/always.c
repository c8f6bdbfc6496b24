// For the copy of `warpstep` that test_fuzz.sh runs: the collector's fault strikes every time.
#include "tb/tests/planted/planted.h"

bool strikes(fault_place_e place) { return place == IN_COLLECTOR; }
