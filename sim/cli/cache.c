// The cache of programs that `warpstep run` has built.
//
// A command's hash names a list of the files that its last build read. That hash and one of those
// files' contents name the program. Both are renamed into place, and a lock lets one run build
// while others with the same command wait.
#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <time.h>
#include <unistd.h>

#include "cmodel/util/alloc.h"
#include "cmodel/util/text.h"
#include "sim/cli/build.h"
#include "sim/cli/host.h"
#include "sim/common/files.h"
#include "tb/paths.h"

#define CACHE_FORMAT "programs-1"
enum {
  DEFAULT_MIB = 2048,  // programs have half of it, and the RTL's builds the rest
  SPARED_SECONDS = 60, // a file that was used so lately may be about to run
  LEAST_FREE_BYTES = 4 << 20,
};

static uint64_t hash_identity(uint64_t hash, char *path) {
  struct stat status;
  if (path && stat(path, &status) == 0) {
    hash = ws_hash_text(hash, path);
    hash = ws_hash(hash, &status.st_mtim, sizeof status.st_mtim);
  }
  free(path);
  return hash;
}

static uint64_t hash_command(const ws_build_t *build, const ws_words_t *key) {
  static const char *const variables[] = {
      "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS",  "NVCC_CCBIN",  "CPATH",
      "C_INCLUDE_PATH",     "CPLUS_INCLUDE_PATH", "LIBRARY_PATH"};
  char *folder = ws_absolute_path("."), *runtime = ws_built_file("lib/" WS_RUNTIME_LIBRARY);
  uint64_t hash = ws_hash_text(ws_hash_text(WS_HASH_START, WS_VERSION), folder);
  hash = ws_hash_text(hash, runtime);
  for (size_t i = 0; i < key->count; i++) hash = ws_hash_text(hash, key->items[i]);
  for (size_t i = 0; i < WS_COUNT_OF(variables); i++) {
    const char *value = getenv(variables[i]);
    hash = ws_hash_text(hash, value ? value : "");
  }
  free(folder);
  free(runtime);
  return hash_identity(hash_identity(hash, ws_find_tool("nvcc")), ws_host_compiler(build));
}

// Returns false if one cannot be read.
static bool hash_contents(const ws_words_t *paths, uint64_t *hash) {
  *hash = WS_HASH_START;
  for (size_t i = 0; i < paths->count; i++) {
    size_t size;
    char *bytes = ws_slurp(paths->items[i], &size);
    if (!bytes) return false;
    *hash = ws_hash(ws_hash(*hash, &size, sizeof size), bytes, size);
    free(bytes);
  }
  return true;
}

// A path through the scratch folder is either a copy of an input, or a link to the real file.
void ws_add_dependency(ws_words_t *dependencies, const char *path) {
  char *scratch = ws_scratch_file("%s", "");
  char *real = ws_starts_with(path, scratch) ? realpath(path, NULL) : NULL;
  bool is_copy = real && !strchr(path + strlen(scratch), '/');
  if (!is_copy && !ws_words_has(dependencies, real ? real : path))
    ws_words_add(dependencies, real ? real : path);
  free(real);
  free(scratch);
}

static char *look_up(const char *list_path) {
  char *list = ws_slurp(list_path, NULL), *program = NULL;
  ws_words_t paths = {0};
  uint64_t hash;
  if (list && ws_words_split(&paths, list, " ") && hash_contents(&paths, &hash))
    program = ws_format("%s-%016" PRIx64, list_path, hash);
  ws_words_free(&paths);
  free(list);
  if (program && utimensat(AT_FDCWD, program, NULL, 0) == 0) return program;
  free(program);
  return NULL;
}

static bool changed_since(const ws_words_t *paths, const struct timespec *start) {
  for (size_t i = 0; i < paths->count; i++) {
    struct stat status;
    if (stat(paths->items[i], &status) != 0) return true;
    const struct timespec *change = &status.st_ctim;
    if (change->tv_sec > start->tv_sec ||
        (change->tv_sec == start->tv_sec && change->tv_nsec > start->tv_nsec))
      return true;
  }
  return false;
}

// A program whose files changed while it was built keeps a name that no look-up finds.
static char *build_program(ws_build_t *build, const char *list_path) {
  struct timespec start;
  clock_gettime(CLOCK_REALTIME, &start);
  ws_words_t paths = {0};
  ws_words_extend(&paths, build->inputs.items);
  build->dependencies = &paths;
  char *draft = ws_format("%s.%ld", list_path, (long)getpid());
  ws_link(build, draft);
  build->dependencies = NULL;
  uint64_t hash;
  bool settled = hash_contents(&paths, &hash) && !changed_since(&paths, &start);
  char *list = ws_words_quote(paths.items);
  char *program = ws_format("%s-%016" PRIx64, list_path, hash);
  bool kept =
      settled && ws_write_file(list_path, list, strlen(list)) && rename(draft, program) == 0;
  ws_words_free(&paths);
  free(list);
  free(kept ? draft : program);
  return kept ? program : draft;
}

typedef struct {
  char *name;
  time_t used;
  int64_t bytes;
} entry_t;

static int newest_first(const void *a, const void *b) {
  time_t first = ((const entry_t *)a)->used, second = ((const entry_t *)b)->used;
  return (first < second) - (first > second);
}

static int64_t room_for_programs(void) {
  const char *text = getenv("WARPSTEP_CACHE_MIB");
  uint64_t mib = DEFAULT_MIB;
  if (text && *text && (!ws_text_number(ws_text(text), &mib) || mib < 1 || mib > INT32_MAX))
    ws_die(WS_STATUS_USAGE, "WARPSTEP_CACHE_MIB is \"%s\", and must be a number of MiB, from 1 up",
           text);
  return (int64_t)(mib << 19);
}

// The least recently used files go, until the others fit the room.
static void evict(const char *folder, int64_t room) {
  DIR *directory = opendir(folder);
  if (!directory) return;
  entry_t *entries = NULL;
  size_t count = 0;
  struct stat status;
  for (const struct dirent *file; (file = readdir(directory));)
    if (fstatat(dirfd(directory), file->d_name, &status, 0) == 0 && S_ISREG(status.st_mode))
      WS_APPEND(entries, count,
                (entry_t){ws_format("%s", file->d_name), status.st_mtime,
                          status.st_size + status.st_blksize});
  if (count > 0) qsort(entries, count, sizeof *entries, newest_first);
  for (size_t i = 0; i < count; i++) {
    room -= entries[i].bytes;
    if (room < 0 && entries[i].used < time(NULL) - SPARED_SECONDS)
      unlinkat(dirfd(directory), entries[i].name, 0);
    free(entries[i].name);
  }
  free(entries);
  closedir(directory);
}

static bool is_full(const char *folder) {
  struct statvfs disk;
  return statvfs(folder, &disk) == 0 && disk.f_blocks > 0 &&
         disk.f_bavail * disk.f_frsize < LEAST_FREE_BYTES;
}

// Otherwise the linker would fail, as if the program were at fault.
static void make_space(const char *folder) {
  if (is_full(folder)) evict(folder, 0);
  if (is_full(folder))
    ws_die(WS_STATUS_USAGE,
           "cannot build the program: the disk that holds %s is full\n"
           "  free some space, or set WARPSTEP_CACHE to a folder on another disk",
           folder);
}

char *ws_cached_program(ws_build_t *build, const ws_words_t *key, bool rebuild) {
  char *folder = ws_need_cache(CACHE_FORMAT);
  char *list_path = ws_format("%s/%016" PRIx64, folder, hash_command(build, key));
  char *program = rebuild ? NULL : look_up(list_path);
  if (!program) {
    int64_t room = room_for_programs();
    make_space(folder);
    // The lock only saves work, so a file system without locks does no harm.
    char *lock_path = ws_format("%s.lock", list_path);
    int lock = open(lock_path, O_RDWR | O_CREAT | O_CLOEXEC, DEFFILEMODE);
    if (lock >= 0) flock(lock, LOCK_EX);
    if (!rebuild) program = look_up(list_path);
    if (!program) program = build_program(build, list_path);
    unlink(lock_path);
    if (lock >= 0) close(lock);
    evict(folder, room);
    free(lock_path);
  }
  utimensat(AT_FDCWD, list_path, NULL, 0);
  free(list_path);
  free(folder);
  return program;
}
