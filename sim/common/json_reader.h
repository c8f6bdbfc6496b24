// Reads JSON into a tree.
#ifndef WS_JSON_READER_H
#define WS_JSON_READER_H

#include <stdbool.h>
#include <stddef.h>

typedef enum {
  WS_JSON_NULL,
  WS_JSON_BOOLEAN,
  WS_JSON_NUMBER,
  WS_JSON_STRING,
  WS_JSON_ARRAY,
  WS_JSON_OBJECT
} ws_json_kind_e;

typedef struct ws_json_value {
  ws_json_kind_e kind;
  const char *key; // if it is a member of an object
  const char *string;
  double number; // 0 or 1 for a boolean
  struct ws_json_value *items;
  size_t count;
} ws_json_value_t;

typedef struct {
  const char *problem;
  size_t line;
} ws_json_error_t;

// The text has a terminator. Strings are decoded in place, so it must outlive the tree, which is to
// be freed whether or not this succeeds.
bool ws_json_read(char *text, size_t length, ws_json_value_t *root, ws_json_error_t *error);
void ws_json_release(ws_json_value_t *value);

// NULL unless the object has such a member, of this kind.
const ws_json_value_t *ws_json_member(const ws_json_value_t *object, const char *key,
                                      ws_json_kind_e kind);

#endif
