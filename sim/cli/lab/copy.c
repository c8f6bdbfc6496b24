// A student's working copy: making one, reading its lab.txt, and taking its permitted files.
#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cmodel/util/text.h"
#include "sim/cli/host.h"
#include "sim/cli/lab/lab.h"
#include "sim/common/files.h"
#include "tb/paths.h"

enum { LAB_FORMAT = 1, MOST_SEED_BYTES = 100, MOST_FILE_BYTES = 1 << 20 };

void ws_lab_check_seed(const char *seed) {
  size_t length = strlen(seed);
  bool valid = length > 0 && length <= MOST_SEED_BYTES;
  for (const char *c = seed; *c; c++) valid &= (unsigned char)*c >= ' ';
  if (!valid || ws_text_trim(ws_text(seed)).length != length)
    ws_die(WS_STATUS_USAGE,
           "a seed is 1 to %d bytes on one line, with no blank at either end; use a login name",
           MOST_SEED_BYTES);
}

// The folder is made first, so that two starts cannot both take it, and lab.txt is written last.
void ws_lab_start(const ws_lab_t *lab, const char *seed, const char *folder) {
  if (mkdir(folder, ACCESSPERMS) != 0) {
    if (errno != EEXIST) ws_die(WS_STATUS_USAGE, "cannot make %s: %s", folder, strerror(errno));
    ws_die(WS_STATUS_USAGE, "%s exists, and is left as it is; name a new folder after the lab",
           folder);
  }
  ws_words_t command = ws_lab_frame(lab->name, "start");
  ws_words_add(&command, seed);
  ws_words_add(&command, folder);
  char *path = ws_join_path(folder, "lab.txt");
  char *text = ws_format("format = %d\nlab = %s\nseed = %s\n", LAB_FORMAT, lab->name, seed);
  if (!ws_run_tool(&command, NULL) || !ws_write_file(path, text, strlen(text))) {
    ws_remove_tree(folder);
    ws_die(WS_STATUS_USAGE, "cannot fill %s; is its disk full?", folder);
  }
  free(text);
  free(path);
  ws_words_free(&command);
}

void ws_lab_identify(const char *folder, char **lab, char **seed) {
  if (*lab && *seed) return;
  size_t size;
  char *path = ws_join_path(folder, "lab.txt"), *text = ws_read_file(path, MOST_FILE_BYTES, &size);
  if (!text)
    ws_die(WS_STATUS_USAGE,
           "cannot read %s: %s\n  name a folder that `warpstep lab start` made, or give --lab and "
           "--seed",
           path, strerror(errno));
  for (ws_text_t rest = ws_text_without_bom((ws_text_t){text, size}); rest.length;) {
    ws_text_t line = ws_text_line(&rest), key = ws_text_trim(ws_text_split(&line, '='));
    ws_text_t value = ws_text_trim(line);
    uint64_t format;
    if (ws_text_is(key, "format") && (!ws_text_number(value, &format) || format != LAB_FORMAT))
      ws_die(WS_STATUS_USAGE, "%s has format %.*s, and this warpstep reads %d; use a later one",
             path, WS_TEXT_ARG(value), LAB_FORMAT);
    if (ws_text_is(key, "lab") && !*lab) *lab = ws_copy_text(value.start, value.length);
    if (ws_text_is(key, "seed") && !*seed) *seed = ws_copy_text(value.start, value.length);
  }
  if (!*lab || !*seed)
    ws_die(WS_STATUS_USAGE, "%s names no %s; give --%s", path, *lab ? "seed" : "lab",
           *lab ? "seed" : "lab");
  free(text);
  free(path);
}

static void write_plain(const char *path, ws_text_t text) {
  char *folder = ws_copy_text(path, (size_t)(strrchr(path, '/') - path));
  ws_output_t output;
  bool opened = ws_make_dirs(folder) && ws_output_open(&output, path);
  for (ws_text_t rest = ws_text_without_bom(text); opened && rest.length;) {
    ws_text_t line = ws_text_line(&rest);
    fwrite(line.start, 1, line.length, output.stream);
    fputc('\n', output.stream);
  }
  if (!opened || !ws_output_commit(&output))
    ws_die(WS_STATUS_USAGE, "cannot write %s: %s", path, strerror(errno));
  free(folder);
}

static char *at_the_top(const char *top, const char *name) {
  char *path = ws_join_path(top, name);
  DIR *folder = access(path, F_OK) == 0 ? NULL : opendir(top);
  for (const struct dirent *entry; folder && (entry = readdir(folder));) {
    if (strcasecmp(entry->d_name, name) != 0) continue;
    free(path);
    path = ws_join_path(top, entry->d_name);
  }
  if (folder) closedir(folder);
  return path;
}

// An upload loses its folders, so a file may also lie at the top, in any letter case. A link could
// lead to any file of the grader's, so it must stay within the submission.
static char *locate(const char *top, const char *name) {
  char *path = ws_join_path(top, name), *flat = at_the_top(top, ws_base_name(name));
  char *real = realpath(access(path, F_OK) == 0 ? path : flat, NULL),
       *within = ws_join_path(top, "");
  struct stat status;
  if (real &&
      !(ws_starts_with(real, within) && stat(real, &status) == 0 && S_ISREG(status.st_mode))) {
    free(real);
    real = NULL;
  }
  free(within);
  free(flat);
  free(path);
  return real;
}

static char *collect_one(const char *top, const char *name, const char *to) {
  char *path = locate(top, name);
  if (!path) return ws_format("%s is missing, or is not a plain file in the lab's folder", name);
  size_t size;
  char *text = ws_read_file(path, MOST_FILE_BYTES, &size), *problem = NULL;
  char *copy = ws_join_path(to, name);
  if (!text)
    problem = ws_format("cannot read %s: %s (a file may have 1 MiB)", name, strerror(errno));
  else if (memchr(text, '\0', size))
    problem = ws_format("%s is not text (save it as UTF-8)", name);
  else
    write_plain(copy, (ws_text_t){text, size});
  free(copy);
  free(text);
  free(path);
  return problem;
}

char *ws_lab_collect(const ws_lab_t *lab, const char *folder, const char *to) {
  char *top = realpath(folder, NULL), *problem = NULL;
  if (!top) ws_die(WS_STATUS_USAGE, "cannot read %s: %s", folder, strerror(errno));
  for (size_t i = 0; i < lab->files.count; i++) {
    char *earlier = problem, *next = collect_one(top, lab->files.items[i], to);
    if (!next) continue;
    problem = ws_format("%s%s, so the starter's stands in\n", earlier ? earlier : "", next);
    free(earlier);
    free(next);
  }
  free(top);
  return problem;
}
