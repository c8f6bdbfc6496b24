// Users' text, such as names, paths and source lines, made safe for an output. Bytes that are not
// UTF-8 become U+FFFD.
#ifndef WS_TB_ESCAPE_H
#define WS_TB_ESCAPE_H

#include <stdio.h>

#include "cmodel/util/text.h"

typedef enum {
  WS_AS_PLAIN,  // within one line of a terminal or a log: control characters become spaces
  WS_AS_JSON,   // between a string's quotes
  WS_AS_MARKUP, // HTML or SVG, as content or between an attribute's quotes
} ws_escape_e;

void ws_put_escaped(FILE *out, ws_text_t text, ws_escape_e as);
// The same, as a string that is to be freed.
char *ws_escaped(const char *text, ws_escape_e as);

#endif
