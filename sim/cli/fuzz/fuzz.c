// A seed's configuration, and the end of a failure's report.
#include "sim/cli/fuzz/fuzz.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "sim/common/files.h"
#include "tb/paths.h"
#include "tb/random/config.h"

static uint64_t config_number(const ws_fuzz_request_t *r, uint64_t seed) {
  return r->configs.first + seed / ws_fuzz_group(r) % (r->configs.last - r->configs.first + 1);
}

static char *config_name(const ws_fuzz_request_t *r, uint64_t seed) {
  return r->random_configs ? ws_format("random:%" PRIu64, config_number(r, seed))
                           : ws_format("%s", r->options.config_name);
}

// A file is read once: it may be a pipe.
static ws_config_t named_config(const ws_options_t *options) {
  static ws_config_t config;
  if (!config.lanes) config = ws_options_config(options);
  return config;
}

ws_config_t ws_fuzz_config(const ws_fuzz_request_t *r, uint64_t seed, char **name) {
  *name = config_name(r, seed);
  if (!r->random_configs) return named_config(&r->options);
  const ws_words_t *set = &r->options.assignments;
  ws_config_t config;
  ws_config_error_t error;
  if (!ws_random_config(config_number(r, seed), (const char *const *)set->items, set->count,
                        &config, &error))
    ws_die(WS_STATUS_USAGE, "%s", error.text);
  return config;
}

char *ws_fuzz_config_text(const ws_config_t *config) {
  char *text = NULL;
  size_t length = 0;
  FILE *out = open_memstream(&text, &length);
  ws_config_print(out, config);
  fclose(out);
  return text;
}

void ws_fuzz_print_repeat(const ws_fuzz_request_t *r, const char *label, ws_range_t seeds,
                          char *const *more) {
  char *config = config_name(r, seeds.first);
  ws_words_t words = {0};
  ws_words_split(&words, "warpstep fuzz --seeds", " ");
  if (seeds.first == seeds.last)
    ws_words_addf(&words, "%" PRIu64, seeds.first);
  else
    ws_words_addf(&words, "%" PRIu64 "..%" PRIu64, seeds.first, seeds.last);
  ws_words_add(&words, "--config");
  ws_words_add(&words, config);
  ws_words_extend(&words, r->repeated.items);
  ws_words_extend(&words, more);
  char *line = ws_words_quote(words.items);
  fprintf(stderr, "  %-7s %s\n", label, line);
  free(line);
  ws_words_free(&words);
  free(config);
}

char *ws_fuzz_save(const ws_fuzz_request_t *r, uint64_t seed, const char *extension,
                   const char *text) {
  char *path = ws_format("%s/fuzz-%" PRIu64 ".%s", r->options.out_dir, seed, extension);
  if (ws_make_dirs(r->options.out_dir) && ws_write_file(path, text, strlen(text))) return path;
  fprintf(stderr, "  not saved as %s: %s; --out names another folder\n", path, strerror(errno));
  free(path);
  return NULL;
}

void ws_fuzz_fail(ws_fuzz_totals_t *totals, int status) {
  if (!totals->failures++) totals->status = status;
}
