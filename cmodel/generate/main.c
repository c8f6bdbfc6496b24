// Rewrites the checked-in files that come from the tables, or with --check, fails if one is stale.
// Run it from the repository's root.
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "cmodel/config/readout.h"
#include "cmodel/generate/generate.h"
#include "cmodel/util/alloc.h"
#include "cmodel/util/text.h"

ws_config_t ws_checked_preset(const char *name) {
  ws_config_t config;
  ws_config_error_t error;
  if (!ws_config_load(&config, name, &error) || !ws_config_check(&config, &error)) {
    fprintf(stderr, "error: %s\n", error.text);
    exit(EXIT_FAILURE);
  }
  return config;
}

static void write_toy_package(FILE *out) {
  ws_config_t config = ws_checked_preset("toy");
  ws_config_write_package(out, &config);
}

static const struct {
  const char *path;
  void (*write)(FILE *out);
} files[] = {
    {"rtl/pkg/ws_config_pkg.sv", write_toy_package},
    {"rtl/pkg/ws_isa_pkg.sv", ws_write_isa_package},
    {"rtl/fpga/ws_settings_pkg.sv", ws_readout_write_package},
    {"docs/instructions.md", ws_write_instructions_page},
    {"docs/settings.md", ws_write_settings_page},
    {"rtl/exec/ws_mufu_table.svh", ws_write_mufu_rtl_table},
    {"cmodel/arith/mufu_table.inc", ws_write_mufu_c_table},
};

static bool holds(const char *path, const char *text) {
  size_t length;
  char *old = ws_read_file(path, strlen(text), &length);
  bool same = old && strcmp(old, text) == 0;
  free(old);
  return same;
}

static bool store(const char *path, const char *text) {
  FILE *out = fopen(path, "w");
  if (out) {
    bool written = fputs(text, out) >= 0;
    if (fclose(out) == 0 && written) return true;
  }
  fprintf(stderr, "error: cannot write %s: %s\n", path, strerror(errno));
  return false;
}

// A fresh file is left alone, so that nothing that depends on it is rebuilt.
static bool refresh(const char *path, void (*write)(FILE *out), bool only_check) {
  char *text = NULL;
  size_t length;
  FILE *out = open_memstream(&text, &length);
  if (!out) return false;
  write(out);
  fclose(out);
  bool fresh = holds(path, text);
  if (!fresh && only_check) fprintf(stderr, "error: %s is stale; run `make generate`\n", path);
  if (!fresh && !only_check) fresh = store(path, text);
  free(text);
  return fresh;
}

int main(int argc, char **argv) {
  bool only_check = argc == 2 && strcmp(argv[1], "--check") == 0;
  if (argc > 1 && !only_check) {
    fprintf(stderr, "usage: %s [--check]\n", argv[0]);
    return EXIT_FAILURE;
  }
  bool good = true;
  for (size_t i = 0; i < WS_COUNT_OF(files); i++)
    good &= refresh(files[i].path, files[i].write, only_check);
  return good ? EXIT_SUCCESS : EXIT_FAILURE;
}
