// Finds registers for the warps that start in one partition. With one size of warp the first free
// place is the slot's own, so the same code serves with and without `mixed_blocks`.
#ifndef WS_REGISTER_ALLOCATOR_H
#define WS_REGISTER_ALLOCATOR_H

#include "cmodel/pkg/ws_pkg.h"

__extension__ typedef unsigned __int128 granule_mask_t;

typedef struct {
  granule_mask_t owned_q[WS_MAX(warps)];
  phys_reg_t base_q;
} ws_register_allocator_t;

// Returns room_o.
uint32_t ws_register_allocator_eval(const ws_register_allocator_t *m, const ws_config_t *c,
                                    uint32_t granules_i, warp_mask_t taken_i);
// Only when place_i is set.
void ws_register_allocator_tick(ws_register_allocator_t *m, uint32_t granules_i,
                                warp_mask_t taken_i, warp_t taker_i);

#endif
