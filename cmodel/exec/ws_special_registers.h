// What S2R reads: the indices that a warp was started with, and the SM's own numbers.
#ifndef WS_SPECIAL_REGISTERS_H
#define WS_SPECIAL_REGISTERS_H

#include "cmodel/pkg/ws_partition_pkg.h"

// Where and when a partition is.
typedef struct {
  uint64_t clock;
  uint8_t sm_id;
  partition_t partition;
} ws_identity_t;

typedef struct {
  votes_t votes_q[WS_MAX(warps)];
  uint32_t block_ids[WS_MAX(warps)][3];
  tid_t tids[WS_MAX(warps)][WS_WARP_SIZE];
} ws_special_registers_t;

// The value for each thread of a warp.
void ws_special_registers_read(const ws_special_registers_t *m, const ws_config_t *c,
                               const ws_identity_t *identity_i, warp_t warp_i, uint32_t which_i,
                               lanes_t *values_o);

// start_i is NULL unless a beat of it is for this partition.
void ws_special_registers_tick(ws_special_registers_t *m, const ws_config_t *c,
                               const start_t *start_i, const tid_t *start_tids_i,
                               resume_t resume_i);

#endif
