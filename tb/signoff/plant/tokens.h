// SystemVerilog as a list of tokens, with just enough structure to find an operator's operands.
#ifndef WS_PLANT_TOKENS_H
#define WS_PLANT_TOKENS_H

#include "cmodel/util/text.h"

typedef struct {
  ws_text_t text;
  uint32_t line;
  uint32_t partner; // of a bracket: the other one
  int precedence;   // of a binary operator, from 1 for the loosest; else 0
  bool delayed;     // the <= of an assignment
  bool fixed;       // in a declaration, a loop's head or an assertion: no place for a fault
} ws_token_t;

typedef struct {
  const char *path;
  ws_text_t text;
  ws_token_t *tokens; // with an empty one at each end
  uint32_t count;
} ws_source_t;

// False if its brackets do not match.
bool ws_tokenize(ws_source_t *source);

// Whether it is one of these words, each of which has a space before and after it.
bool ws_token_in(const ws_token_t *token, const char *words);
bool ws_token_is_name(const ws_token_t *token);

// The first and last token of the operands beside token `at`, of an operator that binds so tightly.
uint32_t ws_operand_before(const ws_source_t *source, uint32_t at, int precedence);
uint32_t ws_operand_after(const ws_source_t *source, uint32_t at, int precedence);

#endif
