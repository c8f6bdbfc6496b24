#include "sim/common/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cmodel/util/alloc.h"
#include "tb/paths.h"

bool ws_starts_with(const char *text, const char *start) {
  return strncmp(text, start, strlen(start)) == 0;
}

bool ws_ends_with(const char *text, const char *end) {
  size_t length = strlen(text), end_length = strlen(end);
  return length >= end_length && strcmp(text + length - end_length, end) == 0;
}

bool ws_is_among(const char *word, const char *list) {
  while (*list) {
    size_t length = strcspn(list, " ");
    if (strlen(word) == length && strncmp(word, list, length) == 0) return true;
    list += length + strspn(list + length, " ");
  }
  return false;
}

static void adopt(ws_words_t *words, char *word) {
  words->items = ws_resize(words->items, words->count + 2, sizeof *words->items);
  words->items[words->count++] = word;
  words->items[words->count] = NULL;
}

void ws_words_add(ws_words_t *words, const char *word) {
  adopt(words, ws_copy_text(word, strlen(word)));
}

void ws_words_addf(ws_words_t *words, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  adopt(words, ws_vformat(format, arguments));
  va_end(arguments);
}

void ws_words_extend(ws_words_t *words, char *const *more) {
  for (; more && *more; more++) ws_words_add(words, *more);
}

bool ws_words_has(const ws_words_t *words, const char *word) {
  for (size_t i = 0; i < words->count; i++)
    if (strcmp(words->items[i], word) == 0) return true;
  return false;
}

void ws_words_free(ws_words_t *words) {
  for (size_t i = 0; i < words->count; i++) free(words->items[i]);
  free(words->items);
  *words = (ws_words_t){0};
}

static bool escapes(const char *at, char quote) {
  if (at[0] != '\\' || at[1] == '\0' || quote == '\'') return false;
  return quote != '"' || strchr("\"\\$`", at[1]) != NULL;
}

bool ws_words_split(ws_words_t *words, const char *text, const char *separators) {
  char *word = ws_alloc(strlen(text) + 1, 1);
  char quote = 0;
  for (text += strspn(text, separators); *text; text += strspn(text, separators)) {
    size_t length = 0;
    for (; *text && (quote || !strchr(separators, *text)); text++) {
      if (escapes(text, quote))
        word[length++] = *++text;
      else if (*text == quote)
        quote = 0;
      else if (!quote && (*text == '"' || *text == '\''))
        quote = *text;
      else
        word[length++] = *text;
    }
    adopt(words, ws_copy_text(word, length));
  }
  free(word);
  return quote == 0;
}

char *ws_words_quote(char *const *words) {
  size_t room = 1;
  for (size_t i = 0; words && words[i]; i++) room += 4 * strlen(words[i]) + 3;
  char *line = ws_alloc(room, 1), *end = line;
  for (size_t i = 0; words && words[i]; i++) {
    char *quoted = ws_shell_quote(words[i]);
    if (i > 0) *end++ = ' ';
    end = stpcpy(end, quoted);
    free(quoted);
  }
  return line;
}
