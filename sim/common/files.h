// The names of files.
#ifndef WS_COMMON_FILES_H
#define WS_COMMON_FILES_H

#include <stdbool.h>
#include <stddef.h>

#include "tb/output.h"

const char *ws_base_name(const char *path);
// What follows the last dot of the base name, or "".
const char *ws_extension(const char *path);
// The base name without its extension, to be freed.
char *ws_stem(const char *path);
// A path that still holds after a change of directory, to be freed. The file need not exist.
char *ws_absolute_path(const char *path);

// Whether writing the one would replace the other. Neither need exist, and either may be NULL.
bool ws_is_same_file(const char *a, const char *b);
// Exits with status 125 if they are the same.
void ws_protect_input(const char *input, const char *output);

#endif
