// The SRAM of L1 and shared memory. Word w is in bank w % lanes of the RTL; as no pass wants two
// words of one bank, one array will do here.
#ifndef WS_SRAM_H
#define WS_SRAM_H

#include "cmodel/pkg/ws_pkg.h"

typedef struct {
  _Alignas(64) uint32_t
      words[WS_MAX(sram_kib) * 256 + WS_WARP_SIZE]; // so that any row can be read as 32 words
} ws_sram_t;

#endif
