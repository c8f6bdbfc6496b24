// The faults that `make mutate` can plant in a file of RTL, and how one is written.
#ifndef WS_PLANT_MUTANTS_H
#define WS_PLANT_MUTANTS_H

#include <stdio.h>

#include "tb/signoff/plant/tokens.h"

typedef enum {
  WS_MUTANT_OPERATOR, // it becomes `to`
  WS_MUTANT_SWAP,     // the condition of a ?: is inverted
  WS_MUTANT_NEVER,    // that of an `if` is false
  WS_MUTANT_DROP,     // a register's assignment does not happen
  WS_MUTANT_ZERO,     // an instance's input is zero
} ws_mutant_e;

typedef struct {
  const ws_source_t *source;
  ws_mutant_e kind;
  const char *to;
  uint32_t first, at, last; // tokens
  uint32_t key;             // from its file's name and its text, so that other edits leave it alone
  bool chosen;
} ws_mutant_t;

typedef struct {
  ws_mutant_t *at;
  uint32_t count;
} ws_mutants_t;

void ws_mutants_find(ws_mutants_t *mutants, const ws_source_t *source);
// On one line. The caller frees it.
char *ws_mutant_describe(const ws_mutant_t *mutant);
// Writes the source with its chosen mutants, each active while ws_mutant_pkg::chosen is its key.
// Every token stays on its line.
void ws_mutants_write(FILE *out, const ws_mutants_t *mutants, const ws_source_t *source);

#endif
