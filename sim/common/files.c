#include "sim/common/files.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cmodel/util/alloc.h"
#include "sim/common/text.h"

const char *ws_base_name(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

const char *ws_extension(const char *path) {
  const char *dot = strrchr(ws_base_name(path), '.');
  return dot ? dot + 1 : "";
}

char *ws_stem(const char *path) {
  const char *name = ws_base_name(path), *dot = strrchr(name, '.');
  return ws_copy_text(name, dot ? (size_t)(dot - name) : strlen(name));
}

char *ws_absolute_path(const char *path) {
  char *directory = path[0] == '/' ? NULL : getcwd(NULL, 0);
  char *absolute = directory ? ws_format("%s/%s", directory, path) : ws_format("%s", path);
  free(directory);
  return absolute;
}

// Follows links as far as the path exists.
static char *real_path(const char *path) {
  char *real = realpath(path, NULL);
  if (real) return real;
  char *folder = ws_format("%.*s.", (int)(ws_base_name(path) - path), path);
  char *real_folder = realpath(folder, NULL);
  real = ws_format("%s/%s", real_folder ? real_folder : folder, ws_base_name(path));
  free(real_folder);
  free(folder);
  return real;
}

bool ws_is_same_file(const char *a, const char *b) {
  struct stat status;
  if (!a || !b || (stat(a, &status) == 0 && !S_ISREG(status.st_mode))) return false;
  char *first = real_path(a), *second = real_path(b);
  bool same = strcmp(first, second) == 0;
  free(first);
  free(second);
  return same;
}

void ws_protect_input(const char *input, const char *output) {
  if (ws_is_same_file(input, output))
    ws_die(WS_STATUS_USAGE, "%s is an input, so it cannot be an output too; choose another name",
           output);
}
