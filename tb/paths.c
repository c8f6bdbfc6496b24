#include "tb/paths.h"

#include <ctype.h>
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <link.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cmodel/util/alloc.h"

char *ws_join_path(const char *dir, const char *name) {
  char *path = ws_alloc(strlen(dir) + strlen(name) + 2, 1);
  stpcpy(stpcpy(stpcpy(path, dir), "/"), name);
  return path;
}

static bool is_plain(const char *word) {
  for (const char *c = word; *c; c++)
    if (!isalnum((unsigned char)*c) && !strchr("-_=+,./:@%", *c)) return false;
  return *word != '\0';
}

char *ws_shell_quote(const char *word) {
  if (is_plain(word)) return ws_copy_text(word, strlen(word));
  char *quoted = ws_alloc(4 * strlen(word) + 3, 1), *end = stpcpy(quoted, "'");
  for (const char *c = word; *c; c++) {
    if (*c == '\'')
      end = stpcpy(end, "'\\''");
    else
      *end++ = *c;
  }
  *end = '\'';
  return quoted;
}

bool ws_make_dirs(const char *path) {
  char *part = ws_copy_text(path, strlen(path));
  for (char *slash = strchr(part, '/'); slash; slash = strchr(slash + 1, '/')) {
    *slash = '\0';
    mkdir(part, 0777); // whatever goes wrong here shows below
    *slash = '/';
  }
  free(part);
  if (mkdir(path, 0777) == 0) return true;
  struct stat status;
  if (errno != EEXIST || stat(path, &status) != 0) return false;
  errno = ENOTDIR;
  return S_ISDIR(status.st_mode);
}

char *ws_program_path(void) {
  char path[PATH_MAX];
  ssize_t length = readlink("/proc/self/exe", path, sizeof path);
  return length > 0 ? ws_copy_text(path, (size_t)length) : NULL;
}

// The shared library that holds this code, or else the program.
static char *own_file(void) {
  static const char anchor = 0;
  Dl_info info;
  struct link_map *map = NULL;
  bool library = dladdr1(&anchor, &info, (void **)&map, RTLD_DL_LINKMAP) && map->l_name[0];
  return library ? realpath(map->l_name, NULL) : ws_program_path();
}

char *ws_root_dir(void) {
  char *dir = own_file();
  for (char *slash; dir && (slash = strrchr(dir, '/'));) {
    *slash = '\0';
    char *mark = ws_join_path(dir, "rtl/pkg/ws_pkg.sv");
    bool found = access(mark, F_OK) == 0;
    free(mark);
    if (found) return dir;
  }
  free(dir);
  return NULL;
}

static char *within_variable(const char *variable, const char *name) {
  const char *value = getenv(variable);
  return value && *value ? ws_join_path(value, name) : NULL;
}

char *ws_cache_dir(const char *name) {
  char *cache = within_variable("WARPSTEP_CACHE", ".");
  if (!cache) cache = within_variable("XDG_CACHE_HOME", "warpstep");
  if (!cache) cache = within_variable("HOME", ".cache/warpstep");
  if (!cache) {
    errno = ENOENT;
    return NULL;
  }
  char *path = ws_join_path(cache, name);
  char *dir = ws_make_dirs(path) ? realpath(path, NULL) : NULL;
  free(path);
  free(cache);
  return dir;
}

static char *program_in(const char *dir, const char *name) {
  char *path = ws_join_path(dir, name);
  struct stat status;
  if (stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0) return path;
  free(path);
  return NULL;
}

static char *fetched_tool(const char *name) {
  char *root = ws_root_dir();
  if (!root) return NULL;
  char *dir = ws_join_path(root, "build/tools/bin");
  char *path = program_in(dir, name);
  free(dir);
  free(root);
  return path;
}

char *ws_find_tool(const char *name) {
  char *path = fetched_tool(name);
  for (const char *rest = getenv("PATH"); !path && rest && *rest;) {
    size_t length = strcspn(rest, ":");
    char *dir = ws_copy_text(rest, length);
    path = program_in(length ? dir : ".", name);
    free(dir);
    rest += length + (rest[length] == ':');
  }
  return path;
}
