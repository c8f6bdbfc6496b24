#include "tb/signoff/plant/tokens.h"

#include <ctype.h>
#include <string.h>

#include "cmodel/util/alloc.h"

static const char opening[] = " ( [ { ", closing[] = " ) ] } ";
static const char assigning[] = " = |= &= ^= += -= *= <<= >>= return ";
static const char separating[] = " , ; ? : +: -: ";
static const char long_operators[] =
    " <<= >>= >>> <<< == != <= >= && || << >> ** |= &= ^= += -= *= ++ -- :: +: -: ";
static const char *const by_precedence[] = {
    " || ",  " && ",    " | ", " ^ ", " & ", " == != ", " < <= > >= inside ", " << >> <<< >>> ",
    " + - ", " * / % ", " ** "};

bool ws_token_in(const ws_token_t *token, const char *words) {
  size_t length = token->text.length;
  for (const char *word = words; length && (word = strchr(word, ' ')); word++)
    if (strncmp(word + 1, token->text.start, length) == 0 && word[length + 1] == ' ') return true;
  return false;
}

static bool in_word(char c) { return isalnum((unsigned char)c) || (c && strchr("_$`'", c)); }

bool ws_token_is_name(const ws_token_t *token) {
  return token->text.length && isalpha((unsigned char)*token->text.start);
}

static size_t token_length(const char *text) {
  size_t length = 0;
  if (*text == '"') return strcspn(text + 1, "\"") + 2;
  while (in_word(text[length])) length++;
  if (length) return length;
  for (length = strnlen(text, 3); length > 1; length--)
    if (ws_token_in(&(ws_token_t){.text = {text, length}}, long_operators)) break;
  return length;
}

static void split(ws_source_t *s) {
  uint32_t line = 1;
  WS_APPEND(s->tokens, s->count, (ws_token_t){.text = {s->text.start, 0}});
  for (const char *at = s->text.start; *at;) {
    const char *end = at + 1;
    if (strncmp(at, "//", 2) == 0) {
      end = at + strcspn(at, "\n");
    } else if (strncmp(at, "/*", 2) == 0 && strstr(at, "*/")) {
      end = strstr(at, "*/") + 2;
    } else if (!isspace((unsigned char)*at)) {
      end = at + strnlen(at, token_length(at));
      WS_APPEND(s->tokens, s->count, (ws_token_t){.text = {at, (size_t)(end - at)}, .line = line});
    }
    for (; at < end; at++) line += *at == '\n';
  }
  WS_APPEND(s->tokens, s->count, (ws_token_t){.text = {s->text.start + s->text.length, 0}});
}

// Until it is closed, a bracket's partner is the one around it.
static bool match_brackets(ws_source_t *s) {
  uint32_t open = 0;
  for (uint32_t i = 1; i < s->count; i++) {
    ws_token_t *t = &s->tokens[i];
    if (ws_token_in(t, opening)) {
      t->partner = open;
      open = i;
    } else if (ws_token_in(t, closing)) {
      if (!open) return false;
      t->partner = open;
      open = s->tokens[open].partner;
      s->tokens[t->partner].partner = i;
    }
  }
  return !open;
}

static void find_operators(ws_source_t *s) {
  bool assigned = false;
  for (uint32_t i = 1, outside_from = 0; i < s->count; i++) {
    ws_token_t *t = &s->tokens[i];
    if (i > outside_from) {
      if (ws_token_in(t, opening)) outside_from = t->partner;
      t->delayed = !assigned && ws_token_in(t, " <= ");
      assigned = (assigned || t->delayed || ws_token_in(t, assigning)) && !ws_token_in(t, " ; ");
    }
    bool follows_operand = ws_token_in(t - 1, closing) ||
                           (in_word(*t[-1].text.start) && !ws_token_in(t - 1, assigning));
    for (size_t p = 0; p < WS_COUNT_OF(by_precedence) && follows_operand && !t->delayed; p++)
      if (ws_token_in(t, by_precedence[p])) t->precedence = (int)p + 1;
  }
}

static uint32_t find_next(const ws_source_t *s, uint32_t i, const char *words) {
  for (; i + 1 < s->count && !ws_token_in(&s->tokens[i], words); i++)
    if (ws_token_in(&s->tokens[i], opening)) i = s->tokens[i].partner;
  return i;
}

// The last token of what starts at i and is settled before simulation, or else 0.
static uint32_t end_of_fixed(const ws_source_t *s, uint32_t i) {
  const ws_token_t *t = &s->tokens[i];
  if (ws_token_in(t, " localparam parameter typedef import ")) return find_next(s, i, " ; ");
  if (ws_token_in(t, " module ")) return find_next(s, find_next(s, i, " ( "), " ; ");
  if (ws_token_in(t, " `ifdef ")) return find_next(s, i, " `else `endif ");
  if (ws_token_in(t, " for # @ $error `WS_ALWAYS `WS_NEXT ")) return t[1].partner;
  if (!ws_token_in(t, " if ")) return 0;
  const ws_token_t *after = &s->tokens[t[1].partner + 1];
  bool generates = ws_token_in(after, " begin ") && ws_token_in(after + 1, " : ");
  return generates ? t[1].partner : 0;
}

bool ws_tokenize(ws_source_t *source) {
  split(source);
  if (!match_brackets(source)) return false;
  find_operators(source);
  for (uint32_t i = 1; i + 1 < source->count; i++) {
    uint32_t last = source->tokens[i].fixed ? 0 : end_of_fixed(source, i);
    for (uint32_t j = i; j <= last; j++) source->tokens[j].fixed = true;
  }
  return true;
}

static bool ends_operand(const ws_token_t *t, int precedence) {
  return !t->text.length || t->delayed || ws_token_in(t, assigning) || ws_token_in(t, separating) ||
         (t->precedence && t->precedence < precedence);
}

uint32_t ws_operand_before(const ws_source_t *source, uint32_t at, int precedence) {
  for (;; at--) {
    const ws_token_t *t = &source->tokens[at - 1];
    if (ws_token_in(t, opening) || ends_operand(t, precedence)) return at;
    if (ws_token_in(t, closing)) at = t->partner + 1;
  }
}

uint32_t ws_operand_after(const ws_source_t *source, uint32_t at, int precedence) {
  for (;; at++) {
    const ws_token_t *t = &source->tokens[at + 1];
    if (ws_token_in(t, closing) || ends_operand(t, precedence + 1)) return at;
    if (ws_token_in(t, opening)) at = t->partner - 1;
  }
}
