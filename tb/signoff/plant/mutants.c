#include "tb/signoff/plant/mutants.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "cmodel/util/alloc.h"

enum { TIGHTEST = 99 };

static const char *const swaps[][2] = {
    {" == ", "!="}, {" != ", "=="}, {" < ", "<="},      {" <= ", "<"}, {" > ", ">="}, {" >= ", ">"},
    {" && ", "||"}, {" || ", "&&"}, {" & ", "|"},       {" | ", "&"},  {" ^ ", "|"},  {" + ", "-"},
    {" - ", "+"},   {" << ", ">>"}, {" >> >>> ", "<<"}, {" * ", "+"}};

// ---- Writing ----

// With the mutant's operator in place of the true one, if there is a mutant.
static void write_tokens(FILE *out, const ws_source_t *s, uint32_t first, uint32_t last,
                         const ws_mutant_t *m) {
  for (uint32_t i = first; i <= last; i++) {
    ws_text_t text = s->tokens[i].text, before = s->tokens[i - 1].text;
    if (i > first && before.start + before.length != text.start) fputc(' ', out);
    if (m && i == m->at) text = ws_text(m->to);
    fwrite(text.start, 1, text.length, out);
  }
}

char *ws_mutant_describe(const ws_mutant_t *m) {
  static const char *const verbs[] = {"", "inverted: ", "never: ", "dropped: ", "zero: "};
  char *text;
  size_t length;
  FILE *out = open_memstream(&text, &length);
  fputs(verbs[m->kind], out);
  uint32_t port = m->kind == WS_MUTANT_ZERO;
  write_tokens(out, m->source, m->first - 3 * port, m->last + port, NULL);
  if (m->kind == WS_MUTANT_OPERATOR) {
    fputs("  =>  ", out);
    write_tokens(out, m->source, m->first, m->last, m);
  }
  fclose(out);
  return text;
}

static void write_opening(FILE *out, const ws_mutant_t *m) {
  if (m->kind == WS_MUTANT_DROP) {
    fprintf(out, "begin if (ws_mutant_pkg::chosen != 'h%08x) ", m->key);
    return;
  }
  fprintf(out, "(ws_mutant_pkg::chosen == 'h%08x ? ", m->key);
  if (m->kind == WS_MUTANT_NEVER || m->kind == WS_MUTANT_ZERO) {
    fputs("'0", out);
  } else {
    fputs(m->kind == WS_MUTANT_SWAP ? "!(" : "(", out);
    write_tokens(out, m->source, m->first, m->last, m->kind == WS_MUTANT_SWAP ? NULL : m);
    fputc(')', out);
  }
  fputs(" : (", out);
}

// Those that begin or end at one token are nested, the longest outermost.
void ws_mutants_write(FILE *out, const ws_mutants_t *mutants, const ws_source_t *s) {
  const ws_mutant_t **here = NULL;
  uint32_t count = 0;
  for (const ws_mutant_t *m = mutants->at; m < mutants->at + mutants->count; m++) {
    if (!m->chosen || m->source != s) continue;
    uint32_t place = WS_APPEND(here, count, m);
    for (; place && here[place - 1]->last - here[place - 1]->first < m->last - m->first; place--)
      here[place] = here[place - 1];
    here[place] = m;
  }
  for (uint32_t i = 1; i < s->count; i++) {
    ws_text_t text = s->tokens[i].text, before = s->tokens[i - 1].text;
    fwrite(before.start + before.length, 1, (size_t)(text.start - before.start) - before.length,
           out);
    for (uint32_t k = 0; k < count; k++)
      if (here[k]->first == i) write_opening(out, here[k]);
    fwrite(text.start, 1, text.length, out);
    for (uint32_t k = count; k-- > 0;)
      if (here[k]->last == i) fputs(here[k]->kind == WS_MUTANT_DROP ? " end" : "))", out);
  }
  free(here);
}

// ---- Finding ----

// Parameters begin with a capital, and types end in _t or _e.
static bool names_a_signal(const ws_mutant_t *m) {
  for (uint32_t i = m->first; i <= m->last; i++) {
    const ws_token_t *t = &m->source->tokens[i];
    const char *end = t->text.start + t->text.length;
    if (ws_token_is_name(t) && islower((unsigned char)*t->text.start) && end[-1] != '\'' &&
        !(t->text.length > 2 && end[-2] == '_' && strchr("te", end[-1])) &&
        !ws_token_in(t, " index_bits inside "))
      return true;
  }
  return false;
}

// The faults of both twins are planted first.
static bool has_a_fault_already(const ws_mutant_t *m) {
  const ws_token_t *tokens = m->source->tokens;
  for (const ws_token_t *t = tokens; t < tokens + m->source->count; t++)
    if (t->line >= tokens[m->first].line && t->line <= tokens[m->last].line &&
        ws_token_in(t, " ws_mutant_pkg "))
      return true;
  return false;
}

static uint32_t hash(uint32_t h, const char *text) {
  for (; *text; text++) h = (h ^ (unsigned char)*text) * 16777619;
  return h;
}

// Keys below 2^16 are left for the faults of both twins, and 0 for none.
static void add(ws_mutants_t *mutants, ws_mutant_t m) {
  if (m.first > m.last || !names_a_signal(&m) || has_a_fault_already(&m)) return;
  char *text = ws_mutant_describe(&m);
  m.key = hash(hash(2166136261, strrchr(m.source->path, '/')), text);
  free(text);
  for (uint32_t i = 0; i <= mutants->count; i++) {
    if (m.key > UINT16_MAX && (i == mutants->count || mutants->at[i].key != m.key)) continue;
    m.key = hash(m.key, "again");
    i = UINT32_MAX;
  }
  WS_APPEND(mutants->at, mutants->count, m);
}

// Back over a name with its fields and indices, or a concatenation.
static uint32_t target_before(const ws_source_t *s, uint32_t at) {
  do {
    while (ws_token_in(&s->tokens[--at], " ] ")) at = s->tokens[at].partner;
  } while (ws_token_in(&s->tokens[at - 1], " . ") && at--);
  return ws_token_in(&s->tokens[at], " } ") ? s->tokens[at].partner : at;
}

static uint32_t statement_end(const ws_source_t *s, uint32_t at) {
  while (at + 1 < s->count && !ws_token_in(&s->tokens[at], " ; ")) at++;
  return at;
}

static bool is_connected_input(const ws_token_t *t) {
  return t->text.length > 2 && strncmp(t->text.start + t->text.length - 2, "_i", 2) == 0 &&
         ws_token_in(t - 1, " . ") && ws_token_in(t + 1, " ( ");
}

void ws_mutants_find(ws_mutants_t *mutants, const ws_source_t *s) {
  for (uint32_t i = 1; i + 1 < s->count; i++) {
    const ws_token_t *t = &s->tokens[i];
    if (t->fixed) continue;
    ws_mutant_t m = {.source = s, .at = i};
    if (t->precedence) {
      for (size_t k = 0; k < WS_COUNT_OF(swaps); k++)
        if (ws_token_in(t, swaps[k][0])) m.to = swaps[k][1];
      if (!m.to) continue;
      m.first = ws_operand_before(s, i, t->precedence);
      m.last = ws_operand_after(s, i, t->precedence);
    } else if (ws_token_in(t, " ! ~ ")) {
      m = (ws_mutant_t){s, .to = "", .first = i, .at = i, .last = ws_operand_after(s, i, TIGHTEST)};
    } else if (ws_token_in(t, " ? ")) {
      m = (ws_mutant_t){s, WS_MUTANT_SWAP, .first = ws_operand_before(s, i, 0), .last = i - 1};
    } else if (t->delayed) {
      m = (ws_mutant_t){s, WS_MUTANT_DROP, .first = target_before(s, i),
                        .last = statement_end(s, i)};
    } else if (ws_token_in(t, " if ") || is_connected_input(t)) {
      m = (ws_mutant_t){s, ws_token_in(t, " if ") ? WS_MUTANT_NEVER : WS_MUTANT_ZERO,
                        .first = i + 2, .last = t[1].partner - 1};
    } else {
      continue;
    }
    add(mutants, m);
  }
}
