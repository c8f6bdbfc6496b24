// A choice of the design's blocks, as --wave-blocks gives it: "decode,partition[1].collector".
#ifndef WS_TB_BLOCKS_H
#define WS_TB_BLOCKS_H

#include "cmodel/util/text.h"

// The name under which the SM's ports count as a block.
#define WS_PORTS_BLOCK "ports"

// All zero chooses every block.
typedef struct {
  ws_text_t *patterns; // within the list, which must outlive them
  bool *matched;
  uint32_t count;
} ws_blocks_t;

// The list may be NULL.
ws_blocks_t ws_blocks_parse(const char *list);
void ws_blocks_free(ws_blocks_t *blocks);
// A pattern's parts must appear in the path in order; one with no index stands for any. The path is
// the C model's or the RTL's: partition[1].decode or g_partition[1].u_partition.u_decode.
bool ws_blocks_has(ws_blocks_t *blocks, ws_text_t path);
// A pattern that no path has matched, or NULL.
const ws_text_t *ws_blocks_unmatched(const ws_blocks_t *blocks);

#endif
