// The text of a source file, by line.
#ifndef WS_REPORT_SOURCE_H
#define WS_REPORT_SOURCE_H

#include "cmodel/util/text.h"

enum { WS_SOURCE_MIB = 16, WS_SOURCE_COLUMNS = 240 };

typedef struct {
  char *bytes; // NULL if the file is gone, is too large, or is no plain file
  ws_text_t *lines;
  uint32_t count;
} ws_source_t;

ws_source_t ws_source_read(const char *path);
void ws_source_free(ws_source_t *source);
// From 1. It is empty if there is no such line, and ends after WS_SOURCE_COLUMNS bytes.
ws_text_t ws_source_text(const ws_source_t *source, uint32_t number);

#endif
