#include "cmodel/sm/ws_register_allocator.h"

static granule_mask_t in_use(const ws_register_allocator_t *m, warp_mask_t taken) {
  granule_mask_t used = 0;
  for (; taken; taken &= taken - 1) used |= m->owned_q[ws_lowest(taken)];
  return used;
}

// A warp has at most 32 granules.
static bool begins_free(granule_mask_t used, uint32_t granules) {
  return !((uint32_t)used & ws_low_bits(granules));
}

uint32_t ws_register_allocator_eval(const ws_register_allocator_t *m, const ws_config_t *c,
                                    uint32_t granules_i, warp_mask_t taken_i) {
  uint32_t room = 0, slots = c->warps - ws_count_ones(taken_i);
  granule_mask_t used = slots ? in_use(m, taken_i) : 0;
  for (uint32_t to = granules_i; to <= c->registers / WS_REG_GRANULE && room < slots;
       to += granules_i, used >>= granules_i)
    room += begins_free(used, granules_i);
  return room;
}

void ws_register_allocator_tick(ws_register_allocator_t *m, uint32_t granules_i,
                                warp_mask_t taken_i, warp_t taker_i) {
  uint32_t first = 0;
  for (granule_mask_t used = in_use(m, taken_i); !begins_free(used, granules_i);
       used >>= granules_i)
    first += granules_i;
  m->owned_q[taker_i] = (granule_mask_t)ws_low_bits(granules_i) << first;
  m->base_q = (phys_reg_t)(first * WS_REG_GRANULE);
}
