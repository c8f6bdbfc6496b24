#include "tb/random/config.h"

#include <string.h>

#include "tb/random/bits.h"

// The fabric's latencies go up to thousands of cycles, which would only make runs long.
static uint32_t most_drawn(const ws_setting_t *s) {
  uint32_t enough = 4 * s->lab + 64;
  return *s->parameter || s->most < enough ? s->most : enough;
}

// Faults hide in the smallest queues, so each power of two is as likely as the next.
static uint32_t draw_value(uint64_t *state, const ws_setting_t *s) {
  uint32_t most = most_drawn(s), bits = 32 - (uint32_t)__builtin_clz(most);
  if (s->names) return ws_random_below(state, most + 1);
  if (ws_random_below(state, 8) == 0) return s->least;
  if (ws_random_below(state, 8) == 0 && most == s->most) return most;
  for (;;) {
    uint32_t value = 1u << ws_random_below(state, bits);
    if (!s->power_of_two) value += ws_random_below(state, value);
    if (value >= s->least && value <= most) return value;
  }
}

bool ws_random_config(uint64_t number, const char *const *assignments, size_t count,
                      ws_config_t *config, ws_config_error_t *error) {
  enum { TRIES = 10000 };
  uint64_t state = ~number;
  for (int i = 0; i < TRIES; i++) {
    *config = ws_config_default();
    for (const ws_setting_t *s = ws_settings; s->key; s++) {
      uint32_t value = draw_value(&state, s);
      if (ws_random_below(&state, 2)) memcpy((char *)config + s->offset, &value, sizeof value);
    }
    ws_config_follow_lanes(config, &(ws_config_t){.lanes = true});
    if (!ws_config_set_all(config, assignments, count, error)) return false;
    if (ws_config_check(config, error)) return true;
  }
  return false;
}
