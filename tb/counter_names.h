// The names and meanings of a launch's counters.
#ifndef WS_TB_COUNTER_NAMES_H
#define WS_TB_COUNTER_NAMES_H

#include "tb/device.h"

static const struct {
  const char *key, *meaning;
} ws_counter_names[WS_DEVICE_COUNTERS] = {
#define COUNTER(name, key, meaning) {key, meaning},
#include "cmodel/sm/counters.def"
#define COUNTER(name, key, meaning) {key, meaning},
#include "tb/gpc/counters.def"
};

#endif
