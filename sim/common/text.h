// Strings, and lists of them such as command lines. Every returned string is to be freed.
#ifndef WS_COMMON_TEXT_H
#define WS_COMMON_TEXT_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

#include "cmodel/util/alloc.h"
#include "sim/common/status.h"

bool ws_starts_with(const char *text, const char *start);
bool ws_ends_with(const char *text, const char *end);
// Whether a word is one of those in a list separated by spaces.
bool ws_is_among(const char *word, const char *list);

// All zero is the empty list. It owns its words, and a NULL follows the last, as in argv.
typedef struct {
  char **items;
  size_t count;
} ws_words_t;

void ws_words_add(ws_words_t *words, const char *word);
WS_PRINTF(2) void ws_words_addf(ws_words_t *words, const char *format, ...);
// Adds the words of a list that ends in NULL, or is NULL.
void ws_words_extend(ws_words_t *words, char *const *more);
bool ws_words_has(const ws_words_t *words, const char *word);
void ws_words_free(ws_words_t *words);

// Adds the words of a text, which any of the separators divide. Quotes and backslashes work as in
// the shell, but nothing is expanded. Returns false if a quote is left open.
bool ws_words_split(ws_words_t *words, const char *text, const char *separators);
#define WS_BLANKS " \t\r\n"
// The reverse: a line that a shell reads back as these words.
char *ws_words_quote(char *const *words);

#endif
