// Compiles one source file to an object file.
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cmodel/util/alloc.h"
#include "cmodel/util/text.h"
#include "sim/cli/build.h"
#include "sim/cli/host.h"
#include "sim/common/files.h"
#include "sim/compiler/stand_ins.h"
#include "tb/paths.h"

static unsigned scratch_count;

char *ws_host_compiler(const ws_build_t *build) {
  const char *given = build->host_compiler ? build->host_compiler : getenv("NVCC_CCBIN");
  if (!given || !*given) return ws_need_tool("g++");
  struct stat status;
  bool is_folder = stat(given, &status) == 0 && S_ISDIR(status.st_mode);
  return ws_format("%s%s", given, is_folder ? "/g++" : "");
}

static void add_and_free(ws_words_t *command, const char *prefix, char *word) {
  ws_words_addf(command, "%s%s", prefix, word);
  free(word);
}

static void add_own_headers(ws_words_t *command) {
  char *root = ws_root_dir();
  if (root) ws_words_addf(command, "-I%s/sim/runtime/include", root);
  free(root);
}

ws_words_t ws_nvcc_command(const ws_build_t *build) {
  ws_words_t command = {0};
  add_and_free(&command, "", ws_need_tool("nvcc"));
  add_and_free(&command, "-ccbin=", ws_host_compiler(build));
  // The device says that it is an H100, so the PTX is for one, whatever was asked for.
  ws_words_add(&command, build->hopper_only ? "-gencode=arch=compute_90a,code=compute_90a"
                                            : "-gencode=arch=compute_90,code=compute_90");
  ws_words_add(&command, "--no-compress");
  ws_words_add(&command, "-forward-unknown-to-host-compiler");
  ws_words_add(&command, build->debug ? "-G" : "-lineinfo");
  if (build->relocatable) ws_words_add(&command, "-rdc=true");
  if (build->verbose) ws_words_add(&command, "-v");
  ws_words_extend(&command, build->nvcc_flags.items);
  add_own_headers(&command);
  return command;
}

bool ws_build_step(const ws_build_t *build, ws_words_t *command, char **output) {
  if (build->verbose || build->dry_run) {
    char *line = ws_words_quote(command->items);
    fprintf(stderr, "#$ %s\n", line);
    free(line);
  }
  bool succeeded = build->dry_run || ws_run_tool(command, output);
  ws_words_free(command);
  return succeeded;
}

static char *read_source(const char *path, size_t *size) {
  char *text = ws_slurp(path, size);
  if (!text) ws_die(WS_STATUS_USAGE, "cannot read %s: %s", path, strerror(errno));
  return text;
}

static FILE *create(const char *path) {
  FILE *out = fopen(path, "we");
  if (!out) ws_die(WS_STATUS_USAGE, "cannot write %s: %s", path, strerror(errno));
  return out;
}

static void finish(FILE *out, const char *path) {
  if (fclose(out) != 0) ws_die(WS_STATUS_USAGE, "cannot write %s: %s", path, strerror(errno));
}

static void put_string_literal(FILE *out, const char *bytes, size_t size) {
  fputc('"', out);
  for (size_t i = 0; i < size; i++) {
    unsigned char c = (unsigned char)bytes[i];
    if (c < ' ' || c > '~' || strchr("\"\\?", c))
      fprintf(out, "\\%03o", c);
    else
      fputc(c, out);
  }
  fputc('"', out);
}

// ---- Hand-written kernels become C that loads them ----

void ws_compile_generated(const ws_build_t *build, const char *source, const char *object) {
  ws_words_t command = {0};
  add_and_free(&command, "", ws_host_compiler(build));
  ws_words_split(&command, "-x c -fPIC -c", " ");
  add_own_headers(&command);
  ws_words_add(&command, source);
  ws_words_addf(&command, "-o%s", object);
  if (!ws_build_step(build, &command, NULL)) ws_die(WS_STATUS_COMPILE, "cannot make %s", object);
}

static void embed_kernels(const ws_build_t *build, const char *source, const char *object) {
  size_t size;
  char *text = read_source(source, &size);
  char *path = ws_scratch_file("kernels%u.c", scratch_count++);
  FILE *out = create(path);
  fputs("#include <warpstep.h>\n__attribute__((constructor(101))) static void load(void) {\n"
        "  warpstepLoad(",
        out);
  put_string_literal(out, source, strlen(source));
  fputs(", ", out);
  put_string_literal(out, text, size);
  fprintf(out, ", %zu);\n}\n", size);
  finish(out, path);
  ws_compile_generated(build, path, object);
  free(path);
  free(text);
}

// ---- CUDA, C and C++ ----

// nvcc puts a source's full path into shell commands, where these characters would not stay text.
static bool upsets_nvcc(const char *source) {
  char *full = realpath(source, NULL);
  const char *special = WS_UNFIT_FOR_PTX "$`,;";
  bool upsets = strpbrk(source, special) || (full && strpbrk(full, special));
  free(full);
  return upsets;
}

// Adds a copy with a plain name, which still gives the real one in messages and finds its headers.
static void add_plain_copy(ws_words_t *command, const char *source) {
  size_t size;
  char *text = read_source(source, &size);
  char *folder = ws_absolute_path(source);
  strrchr(folder, '/')[1] = '\0';
  char *alias = ws_scratch_file("folder%u", scratch_count++);
  if (symlink(folder, alias) == 0) ws_words_addf(command, "-Xcompiler=-iquote%s", alias);
  char *path = ws_scratch_file("source%ld_%u", (long)getpid(), scratch_count++);
  FILE *out = create(path);
  char *full = ws_absolute_path(source), *name = ws_alloc(strlen(full) + 1, WS_STAND_IN_BYTES);
  ws_put_stand_ins(name, full);
  free(full);
  fputs("#line 1 ", out);
  put_string_literal(out, name, strlen(name));
  free(name);
  ws_text_t body = ws_text_without_bom((ws_text_t){text, size});
  fputc('\n', out);
  fwrite(body.start, 1, body.length, out);
  finish(out, path);
  add_and_free(command, "", path);
  free(alias);
  free(folder);
  free(text);
}

// Reads a rule for make. Its first two words are the target and the colon.
static void read_dependencies(ws_words_t *into, const char *path) {
  char *rule = read_source(path, NULL), *word = ws_alloc(strlen(rule) + 1, 1);
  const char *c = rule + strcspn(rule, ":");
  for (c += *c == ':'; *c;) {
    size_t length = 0;
    for (; *c && !strchr(WS_BLANKS, *c); c++) {
      if ((c[0] == '\\' && c[1] && strchr(" #", c[1])) || (c[0] == '$' && c[1] == '$')) c++;
      word[length++] = *c;
    }
    word[length] = '\0';
    c += strspn(c, WS_BLANKS);
    if (length == 0 || strcmp(word, "\\") == 0) continue;
    ws_add_dependency(into, word);
  }
  free(word);
  free(rule);
}

static bool has_nvcc(void) {
  char *nvcc = ws_find_tool("nvcc");
  bool found = nvcc != NULL;
  free(nvcc);
  return found;
}

static void compile_source(const ws_build_t *build, const char *source, const char *object) {
  ws_input_e kind = ws_input_kind(build, source);
  bool by_nvcc = kind == WS_INPUT_CUDA || has_nvcc(); // which knows where CUDA's headers are
  ws_words_t command = {0};
  if (by_nvcc) {
    command = ws_nvcc_command(build);
  } else {
    add_and_free(&command, "", ws_host_compiler(build));
    ws_words_extend(&command, build->host_flags.items);
    add_own_headers(&command);
  }
  ws_words_split(&command,
                 kind == WS_INPUT_CUDA ? "-x cu"
                 : kind == WS_INPUT_C  ? "-x c"
                                       : "-x c++",
                 " ");
  if (by_nvcc && upsets_nvcc(source))
    add_plain_copy(&command, source);
  else
    ws_words_add(&command, source);
  ws_words_split(&command, "-c -o", " ");
  ws_words_add(&command, object);
  char *rule = build->dependencies ? ws_scratch_file("rule") : NULL;
  if (rule) {
    ws_words_split(&command, "-MD -MT object -MF", " ");
    ws_words_add(&command, rule);
  }
  if (!ws_build_step(build, &command, NULL))
    ws_die(WS_STATUS_COMPILE, "%s does not compile", source);
  if (rule) read_dependencies(build->dependencies, rule);
  free(rule);
}

void ws_compile_file(const ws_build_t *build, const char *source, const char *object) {
  if (ws_input_kind(build, source) == WS_INPUT_KERNELS)
    embed_kernels(build, source, object);
  else
    compile_source(build, source, object);
}
