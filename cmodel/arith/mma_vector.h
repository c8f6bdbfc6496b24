// The fast path of ws_mma: dense f16 and bf16 products, on the host's vector unit.
#ifndef WS_ARITH_MMA_VECTOR_H
#define WS_ARITH_MMA_VECTOR_H

#include "cmodel/arith/mma.h"

// Returns false, with anything in `d`, on a host without AVX2, for another kind of instruction, or
// if a value is infinite, a NaN, or too far from 1. The host's modes neither matter nor change.
bool ws_mma_vector(uint8_t opcode, uint32_t mods, const ws_fragments_t *fragments,
                   uint32_t d[WS_MMA_REGS][WS_WARP_SIZE]);

#endif
