// The address windows: finds each slot's space, checks its address and makes it physical.
#ifndef WS_LSU_WINDOWS_H
#define WS_LSU_WINDOWS_H

#include "cmodel/memory/ws_lsu_address.h"

typedef struct {
  uint16_t shared_base;
  const_base_t const_base[2];
} ws_lsu_bases_t;

typedef struct {
  block_t block;
  rank_t rank, last;
} ws_lsu_member_t;

typedef struct {
  lsu_group_t group_q;
  lanes_t slots_q, data_q, compare_q;
  _Alignas(64) uint64_t rows_q[WS_WARP_SIZE];
  fault_t fault_q;
  ws_lsu_bases_t bases_q[WS_SM_WARPS];
  shape_t shapes_q[WS_SM_WARPS];
  ws_lsu_member_t members_q[WS_SM_WARPS];
} ws_lsu_windows_t;

// The two halves of the clock edge: when it takes an access, and then when a warp starts.
void ws_lsu_windows_tick(ws_lsu_windows_t *m, const ws_config_t *c, const shape_t *shape_i,
                         const ws_lsu_address_t *address);
void ws_lsu_windows_start(ws_lsu_windows_t *m, const ws_config_t *c, const shape_t *shape_i,
                          const start_t *start_i);

#endif
