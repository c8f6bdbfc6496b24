// Each part of the chip knows when it is next due: the first cycle in which it may have something
// to do. It is not visited before then.
#ifndef WS_TB_DUE_H
#define WS_TB_DUE_H

#include <stdint.h>

#define WS_NEVER UINT64_MAX

static inline uint64_t ws_earlier(uint64_t a, uint64_t b) { return a < b ? a : b; }
static inline uint64_t ws_later(uint64_t a, uint64_t b) { return a > b ? a : b; }

#endif
