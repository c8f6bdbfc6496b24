// Values as a waveform spells them: enums by name, and lanes as the numbers that they hold.
#ifndef WS_TB_LABELS_H
#define WS_TB_LABELS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
  const char *suffix; // of the signals' paths
  const char *const *names;
  size_t count;
} ws_labels_t;

typedef struct {
  char text[96];
} ws_label_t;

// For a path such as "partition[1].control.phase_q". NULL if the signal is no enum.
const ws_labels_t *ws_labels_of(const char *path);
// A value that has no name is given as a number.
ws_label_t ws_label(const ws_labels_t *labels, uint32_t value);
const char *ws_stall_label(uint32_t stall);
// The first few lanes of a mask. Unless they are known to be floats, each is shown as the float or
// integer that it looks like.
ws_label_t ws_lanes_label(const uint32_t *lanes, uint32_t mask, bool floats);

#endif
