// Writing files so that no reader ever sees half of one.
#ifndef WS_TB_OUTPUT_H
#define WS_TB_OUTPUT_H

#include <stdbool.h>
#include <stdio.h>

// A file that takes its name only when it is complete. A device or pipe is written directly.
typedef struct {
  FILE *stream;
  char *path, *draft;
} ws_output_t;

// Whether the path is a device, a pipe or one of the process's descriptors.
bool ws_output_is_direct(const char *path);
// These return false, with errno set, on failure.
bool ws_output_open(ws_output_t *output, const char *path);
bool ws_output_commit(ws_output_t *output);
// Gives up on it, and leaves the file of that name as it was.
void ws_output_discard(ws_output_t *output);
bool ws_write_file(const char *path, const void *data, size_t size);
// Whether it could be written, without changing anything.
bool ws_can_write(const char *path);

#endif
