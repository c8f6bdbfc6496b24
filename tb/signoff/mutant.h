// The key of the active fault, in the C model that `make mutate` builds; 0 for none.
#ifndef WS_SIGNOFF_MUTANT_H
#define WS_SIGNOFF_MUTANT_H

#include <stdlib.h>

static unsigned long ws_chosen_mutant;

__attribute__((constructor)) static void ws_read_mutant(void) {
  const char *key = getenv("WARPSTEP_MUTANT");
  ws_chosen_mutant = key ? strtoul(key, NULL, 16) : 0;
}

#endif
