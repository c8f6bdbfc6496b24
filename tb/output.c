#include "tb/output.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cmodel/util/alloc.h"

bool ws_output_is_direct(const char *path) {
  // Renaming over /dev/stdout would replace the file that it is redirected to.
  static const char *const descriptors[] = {"/dev/std", "/dev/fd/", "/proc/"};
  struct stat status;
  if (stat(path, &status) != 0) return false;
  for (size_t i = 0; i < WS_COUNT_OF(descriptors); i++)
    if (strncmp(path, descriptors[i], strlen(descriptors[i])) == 0) return true;
  return !S_ISREG(status.st_mode);
}

static void do_nothing(int number) { (void)number; }

// A write beyond `ulimit -f` then fails like one to a full disk, where it would kill the process.
// Unlike SIG_IGN, a handler does not pass to the programs that this one starts.
static void survive_size_limit(void) {
  struct sigaction old;
  if (sigaction(SIGXFSZ, NULL, &old) == 0 && old.sa_handler == SIG_DFL)
    sigaction(SIGXFSZ, &(struct sigaction){.sa_handler = do_nothing}, NULL);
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
  survive_size_limit();
  if (ws_output_is_direct(path)) {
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
    if (ws_output_is_direct(path)) return true;
  }
  ws_output_t output;
  if (!ws_output_open(&output, path)) return false;
  ws_output_discard(&output);
  return true;
}
