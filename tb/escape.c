#include "tb/escape.h"

#include <stdlib.h>
#include <string.h>

#include "cmodel/util/alloc.h"

// The length of the well-formed UTF-8 sequence of several bytes that starts here, or 0.
static size_t sequence_length(const unsigned char *c, size_t left) {
  size_t length = c[0] < 0xc2 || c[0] > 0xf4 ? 0 : c[0] < 0xe0 ? 2 : c[0] < 0xf0 ? 3 : 4;
  if (length == 0 || length > left) return 0;
  for (size_t i = 1; i < length; i++)
    if ((c[i] & 0xc0) != 0x80) return 0;
  bool overlong = (c[0] == 0xe0 && c[1] < 0xa0) || (c[0] == 0xf0 && c[1] < 0x90);
  bool no_character = (c[0] == 0xed && c[1] >= 0xa0) || (c[0] == 0xf4 && c[1] >= 0x90);
  return overlong || no_character ? 0 : length;
}

static void put_ascii(FILE *out, unsigned char c, ws_escape_e as) {
  bool control = c < ' ' || c == 0x7f;
  if (as == WS_AS_JSON && control)
    fprintf(out, "\\u%04x", c);
  else if (as == WS_AS_JSON && (c == '"' || c == '\\'))
    fprintf(out, "\\%c", c);
  else if (as == WS_AS_MARKUP && (c == '\t' || (!control && strchr("<>&\"'", c))))
    fprintf(out, "&#%d;", c);
  else
    fputc(control ? ' ' : c, out);
}

void ws_put_escaped(FILE *out, ws_text_t text, ws_escape_e as) {
  const unsigned char *c = (const unsigned char *)text.start, *end = c + text.length;
  while (c < end) {
    size_t length = sequence_length(c, (size_t)(end - c));
    if (length > 0)
      fwrite(c, 1, length, out);
    else if (*c >= 0x80)
      fputs(as == WS_AS_JSON ? "\\ufffd" : "\xef\xbf\xbd", out);
    else
      put_ascii(out, *c, as);
    c += length > 0 ? length : 1;
  }
}

char *ws_escaped(const char *text, ws_escape_e as) {
  enum { MOST_GROWTH = sizeof "\\ufffd" - 1 };
  size_t room = MOST_GROWTH * strlen(text) + 2;
  char *escaped = ws_alloc(room, 1);
  FILE *out = fmemopen(escaped, room, "w");
  if (!out) return escaped;
  ws_put_escaped(out, ws_text(text), as);
  fclose(out);
  return escaped;
}
