// The machine that warpstep runs on: its own files, other programs, and a scratch folder.
#ifndef WS_CLI_HOST_H
#define WS_CLI_HOST_H

#include <signal.h>
#include <stdint.h>

#include "sim/common/text.h"

#define WS_RUNTIME_LIBRARY "libwarpstep_runtime.so"

// Each of these returns a path to be freed, or says what is missing and exits with status 125.
char *ws_built_file(const char *relative);  // within the folder that holds bin/ and lib/
char *ws_source_file(const char *relative); // within the folder that holds rtl/
char *ws_need_tool(const char *name);
char *ws_need_cache(const char *name);

// A whole file of at most 1 GiB, to be freed; or NULL, with errno set. `size` may be NULL.
char *ws_slurp(const char *path, size_t *size);

// FNV-1a. The first call takes WS_HASH_START.
#define WS_HASH_START UINT64_C(0xcbf29ce484222325)
uint64_t ws_hash(uint64_t hash, const void *bytes, size_t size);
uint64_t ws_hash_text(uint64_t hash, const char *text);

// The path of a file in a private folder, to be freed. The folder is made when first needed.
WS_PRINTF(1) char *ws_scratch_file(const char *format, ...);
void ws_remove_scratch(void);
void ws_remove_tree(const char *path);

// Runs a program to its end, and returns whether it succeeded. It gets no input. All of its output
// goes to stderr, or if `output` is not NULL, into a string there that is to be freed.
bool ws_run_tool(const ws_words_t *command, char **output);
// Opens a file as one of the standard descriptors.
bool ws_open_as(int to, const char *path, int flags);
// Blocks SIGCHLD and the signals that would end warpstep, for sigtimedwait. Returns that set.
sigset_t ws_block_signals(sigset_t *old_mask);
// Replaces this process.
_Noreturn void ws_become(const char *program, char *const *argv);

#endif
