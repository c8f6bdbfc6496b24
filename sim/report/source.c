#include "sim/report/source.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "cmodel/util/alloc.h"

ws_source_t ws_source_read(const char *path) {
  ws_source_t source = {0};
  struct stat status;
  size_t length;
  if (stat(path, &status) == 0 && S_ISREG(status.st_mode))
    source.bytes = ws_read_file(path, (size_t)WS_SOURCE_MIB << 20, &length);
  if (!source.bytes) return source;
  for (ws_text_t rest = ws_text_without_bom((ws_text_t){source.bytes, length}); rest.length > 0;)
    WS_APPEND(source.lines, source.count, ws_text_line(&rest));
  return source;
}

void ws_source_free(ws_source_t *source) {
  free(source->bytes);
  free(source->lines);
}

ws_text_t ws_source_text(const ws_source_t *source, uint32_t number) {
  ws_text_t text = number - 1 < source->count ? source->lines[number - 1] : ws_text("");
  if (text.length > WS_SOURCE_COLUMNS) text.length = WS_SOURCE_COLUMNS;
  return text;
}
