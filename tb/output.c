#include "tb/output.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cmodel/util/alloc.h"

// Renaming over /dev/stdout would replace the file that it is redirected to.
static bool is_written_in_place(const char *path) {
  struct stat status;
  if (stat(path, &status) != 0) return false;
  return !S_ISREG(status.st_mode) || strncmp(path, "/dev/", strlen("/dev/")) == 0 ||
         strncmp(path, "/proc/", strlen("/proc/")) == 0;
}

static void forget(ws_output_t *output) {
  int error = errno;
  if (output->draft) unlink(output->draft);
  free(output->draft);
  free(output->path);
  *output = (ws_output_t){0};
  errno = error;
}

bool ws_output_open(ws_output_t *output, const char *path) {
  *output = (ws_output_t){0};
  if (is_written_in_place(path)) {
    output->stream = fopen(path, "ae");
    return output->stream != NULL;
  }
  output->path = realpath(path, NULL); // write through a symbolic link
  if (!output->path) output->path = ws_format("%s", path);
  output->draft = ws_format("%s.%ld.part", output->path, (long)getpid());
  output->stream = fopen(output->draft, "we");
  if (!output->stream) forget(output);
  return output->stream != NULL;
}

bool ws_output_commit(ws_output_t *output) {
  bool written = !ferror(output->stream);
  if (fclose(output->stream) != 0) written = false;
  if (written && output->draft) written = rename(output->draft, output->path) == 0;
  forget(output);
  return written;
}

void ws_output_discard(ws_output_t *output) {
  int error = errno;
  fclose(output->stream);
  errno = error;
  forget(output);
}

bool ws_write_file(const char *path, const void *data, size_t size) {
  ws_output_t output;
  if (!ws_output_open(&output, path)) return false;
  fwrite(data, 1, size, output.stream);
  return ws_output_commit(&output);
}

bool ws_can_write(const char *path) {
  struct stat status;
  if (stat(path, &status) == 0) {
    errno = EISDIR;
    if (S_ISDIR(status.st_mode) || access(path, W_OK) != 0) return false;
    if (is_written_in_place(path)) return true;
  }
  ws_output_t output;
  if (!ws_output_open(&output, path)) return false;
  ws_output_discard(&output);
  return true;
}
