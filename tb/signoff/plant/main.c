// Plants faults in RTL, for scripts/mutate.sh.
//
//   plant SEED COUNT REFUSED OUT FILE...
//
// It ranks every possible fault by a hash of the seed and its key, and chooses the first two of
// each file and then the first of the rest, COUNT in all, but none whose key is in the file
// REFUSED. Each FILE is written to OUT/FILE. It prints their keys, files, first and last lines, and
// descriptions.
#include <stdlib.h>
#include <string.h>

#include "cmodel/util/alloc.h"
#include "tb/paths.h"
#include "tb/signoff/plant/mutants.h"

enum { EACH_FILE = 2, FILE_LIMIT = 1 << 24, FIRST_FILE = 5 };

static uint64_t seed;

static void require(bool holds, const char *problem, const char *what) {
  if (holds) return;
  fprintf(stderr, "plant: %s %s\n", problem, what);
  exit(125);
}

static uint64_t rank(const ws_mutant_t *m) {
  uint64_t z = (seed << 32 | m->key) * 0x9e3779b97f4a7c15;
  z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
  return z ^ z >> 27;
}

static int by_rank(const void *a, const void *b) {
  return (rank(a) > rank(b)) - (rank(a) < rank(b));
}

// Of one source, or of any. Returns how many it found.
static uint64_t choose(ws_mutants_t *mutants, const ws_source_t *source, uint64_t wanted,
                       const char *refused) {
  uint64_t found = 0;
  for (ws_mutant_t *m = mutants->at; m < mutants->at + mutants->count && found < wanted; m++) {
    char key[16];
    snprintf(key, sizeof key, "%08x", m->key);
    if (m->chosen || (source && m->source != source) || strstr(refused, key)) continue;
    m->chosen = true;
    found++;
  }
  return found;
}

static char *read_whole(const char *path, size_t *length) {
  char *text = ws_read_file(path, FILE_LIMIT, length);
  require(text, "cannot read", path);
  return text;
}

static void write_source(const char *dir, const ws_mutants_t *mutants, const ws_source_t *source) {
  char *path = ws_join_path(dir, source->path);
  FILE *out = fopen(path, "w");
  require(out, "cannot write", path);
  ws_mutants_write(out, mutants, source);
  require(fclose(out) == 0, "cannot write", path);
  free(path);
}

int main(int argc, char **argv) {
  uint64_t count, chosen = 0;
  size_t length, files = (size_t)argc - FIRST_FILE;
  require(argc > FIRST_FILE, "usage: plant", "SEED COUNT REFUSED OUT FILE...");
  require(ws_text_number(ws_text(argv[1]), &seed), "the seed is not a number:", argv[1]);
  require(ws_text_number(ws_text(argv[2]), &count), "the count is not a number:", argv[2]);
  const char *refused = read_whole(argv[3], &length);

  ws_source_t *sources = ws_alloc(files, sizeof *sources);
  ws_mutants_t mutants = {0};
  for (size_t f = 0; f < files; f++) {
    ws_source_t *s = &sources[f];
    s->path = argv[FIRST_FILE + f];
    s->text.start = read_whole(s->path, &s->text.length);
    require(strchr(s->path, '/') && ws_tokenize(s), "cannot match the brackets of", s->path);
    ws_mutants_find(&mutants, s);
  }
  require(mutants.count, "found no place for a fault in", sources->path);
  qsort(mutants.at, mutants.count, sizeof *mutants.at, by_rank);
  for (size_t f = 0; f < files && chosen < count; f++)
    chosen += choose(&mutants, &sources[f], count - chosen < EACH_FILE ? 1 : EACH_FILE, refused);
  choose(&mutants, NULL, count - chosen, refused);

  for (size_t f = 0; f < files; f++) write_source(argv[4], &mutants, &sources[f]);
  for (const ws_mutant_t *m = mutants.at; m < mutants.at + mutants.count; m++) {
    if (!m->chosen) continue;
    char *text = ws_mutant_describe(m);
    const ws_token_t *tokens = m->source->tokens;
    printf("%08x\t%s\t%u\t%u\t%s\n", m->key, m->source->path, tokens[m->first].line,
           tokens[m->last].line, text);
    free(text);
  }
  fprintf(stderr, "%u possible faults\n", mutants.count);
  return 0;
}
