// A block's twin behind named ports. twin.c has what all share, and blocks.c the blocks.
#ifndef WS_LIBRARY_TWIN_H
#define WS_LIBRARY_TWIN_H

#include "sim/library/library.h"

typedef struct {
  char *name;
  uint64_t *value, most;
  bool is_input;
} ws_port_t;

typedef struct {
  const char *name;
  size_t state_bytes;
  void (*add_ports)(warpstep_twin_t *twin);
  bool (*eval)(warpstep_twin_t *twin); // it fails if the inputs make no sense
  void (*tick)(warpstep_twin_t *twin); // after an eval; NULL if the block is combinational
} ws_block_t;

struct warpstep_twin {
  const ws_block_t *block;
  ws_config_t config;
  void *state;
  ws_port_t *ports;
  size_t port_count;
};

extern const ws_block_t ws_blocks[]; // ends with a NULL name

#endif
