#include "tb/waves/blocks.h"

#include <stdlib.h>
#include <string.h>

#include "cmodel/util/alloc.h"

ws_blocks_t ws_blocks_parse(const char *list) {
  ws_blocks_t blocks = {0};
  for (ws_text_t rest = ws_text(list ? list : ""); rest.length;) {
    ws_text_t pattern = ws_text_trim(ws_text_split(&rest, ','));
    if (pattern.length) WS_APPEND(blocks.patterns, blocks.count, pattern);
  }
  blocks.matched = ws_alloc(blocks.count, sizeof *blocks.matched);
  return blocks;
}

void ws_blocks_free(ws_blocks_t *blocks) {
  free(blocks->patterns);
  free(blocks->matched);
}

// An instance is u_decode, a generate block g_partition, and a module ws_decode.
static ws_text_t without_prefix(ws_text_t part) {
  ws_text_t rest = part, prefix = ws_text_split(&rest, '_');
  return ws_text_is(prefix, "u") || ws_text_is(prefix, "g") || ws_text_is(prefix, "ws") ? rest
                                                                                        : part;
}

static bool is_same_part(ws_text_t wanted, ws_text_t part) {
  if (!memchr(wanted.start, '[', wanted.length)) part = ws_text_split(&part, '[');
  return ws_text_equal(without_prefix(wanted), without_prefix(part));
}

static bool matches(ws_text_t pattern, ws_text_t path) {
  while (pattern.length) {
    ws_text_t wanted = ws_text_split(&pattern, '.');
    do {
      if (!path.length) return false;
    } while (!is_same_part(wanted, ws_text_split(&path, '.')));
  }
  return true;
}

bool ws_blocks_has(ws_blocks_t *blocks, ws_text_t path) {
  bool chosen = blocks->count == 0;
  for (uint32_t i = 0; i < blocks->count; i++)
    if (matches(blocks->patterns[i], path)) chosen = blocks->matched[i] = true;
  return chosen;
}

const ws_text_t *ws_blocks_unmatched(const ws_blocks_t *blocks) {
  for (uint32_t i = 0; i < blocks->count; i++)
    if (!blocks->matched[i]) return &blocks->patterns[i];
  return NULL;
}
