#include "sim/common/json_reader.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cmodel/util/alloc.h"
#include "cmodel/util/text.h"

enum { MOST_DEPTH = 64 };

typedef struct {
  char *at, *end;
  ws_json_error_t *error;
} reader_t;

static bool fail(reader_t *r, const char *problem) {
  r->error->problem = r->at >= r->end ? "the file is cut short" : problem;
  return false;
}

static void skip_blanks(reader_t *r) {
  for (; isspace((unsigned char)*r->at); r->at++) r->error->line += *r->at == '\n';
}

static bool take(reader_t *r, const char *token) {
  skip_blanks(r);
  if (strncmp(r->at, token, strlen(token)) != 0) return false;
  r->at += strlen(token);
  return true;
}

// The four digits after \u, as UTF-8. Half of a surrogate pair becomes the replacement character.
static bool read_code_point(reader_t *r, char **to) {
  char digits[5] = "";
  for (int i = 0; i < 4; i++) {
    if (!isxdigit((unsigned char)*r->at)) return fail(r, "\\u needs four hexadecimal digits");
    digits[i] = *r->at++;
  }
  unsigned long code = strtoul(digits, NULL, 16);
  if (code == 0 || (code >= 0xd800 && code < 0xe000)) code = 0xfffd;
  int more = (code >= 0x80) + (code >= 0x800);
  *(*to)++ = (char)((more == 0 ? 0 : more == 1 ? 0xc0 : 0xe0) | code >> 6 * more);
  while (more-- > 0) *(*to)++ = (char)(0x80 | (code >> 6 * more & 0x3f));
  return true;
}

static bool read_escape(reader_t *r, char **to) {
  static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
  const char *letter = *r->at ? strchr(letters, *r->at) : NULL;
  if (!letter && *r->at != 'u') return fail(r, "unknown escape in a string");
  r->at++;
  if (!letter) return read_code_point(r, to);
  *(*to)++ = meanings[letter - letters];
  return true;
}

// After its opening quote.
static bool read_string(reader_t *r, const char **string) {
  char *to = r->at;
  *string = to;
  while (*r->at != '"') {
    if ((unsigned char)*r->at < ' ') return fail(r, "a string is not closed");
    char c = *r->at++;
    if (c != '\\')
      *to++ = c;
    else if (!read_escape(r, &to))
      return false;
  }
  r->at++;
  *to = '\0';
  return true;
}

static bool read_value(reader_t *r, ws_json_value_t *value, int depth);

// After the opening bracket.
static bool read_items(reader_t *r, ws_json_value_t *value, ws_json_kind_e kind, int depth) {
  const char *closer = kind == WS_JSON_OBJECT ? "}" : "]";
  value->kind = kind;
  if (depth == MOST_DEPTH) return fail(r, "it is nested too deeply");
  if (take(r, closer)) return true;
  do {
    WS_APPEND(value->items, value->count, (ws_json_value_t){0});
    ws_json_value_t *item = &value->items[value->count - 1];
    if (kind == WS_JSON_OBJECT && !(take(r, "\"") && read_string(r, &item->key) && take(r, ":")))
      return fail(r, "expected a key in quotes, and a colon");
    if (!read_value(r, item, depth + 1)) return false;
  } while (take(r, ","));
  return take(r, closer) || fail(r, "expected a comma or a closing bracket");
}

static bool read_value(reader_t *r, ws_json_value_t *value, int depth) {
  if (take(r, "{")) return read_items(r, value, WS_JSON_OBJECT, depth);
  if (take(r, "[")) return read_items(r, value, WS_JSON_ARRAY, depth);
  if (take(r, "null")) return true;
  value->kind = WS_JSON_STRING;
  if (take(r, "\"")) return read_string(r, &value->string);
  value->kind = WS_JSON_BOOLEAN;
  value->number = take(r, "true");
  if (value->number || take(r, "false")) return true;
  value->kind = WS_JSON_NUMBER;
  if (!isdigit((unsigned char)r->at[*r->at == '-'])) return fail(r, "expected a value");
  value->number = strtod(r->at, &r->at);
  return isfinite(value->number) || fail(r, "a number is too large");
}

bool ws_json_read(char *text, size_t length, ws_json_value_t *root, ws_json_error_t *error) {
  size_t mark = length - ws_text_without_bom((ws_text_t){text, length}).length;
  reader_t r = {text + mark, text + length, error};
  *root = (ws_json_value_t){0};
  *error = (ws_json_error_t){.line = 1};
  if (!read_value(&r, root, 0)) return false;
  skip_blanks(&r);
  return r.at == r.end || fail(&r, "more text follows the end");
}

void ws_json_release(ws_json_value_t *value) {
  for (size_t i = 0; i < value->count; i++) ws_json_release(&value->items[i]);
  free(value->items);
}

const ws_json_value_t *ws_json_member(const ws_json_value_t *object, const char *key,
                                      ws_json_kind_e kind) {
  for (size_t i = 0; object->kind == WS_JSON_OBJECT && i < object->count; i++)
    if (object->items[i].kind == kind && strcmp(object->items[i].key, key) == 0)
      return &object->items[i];
  return NULL;
}
