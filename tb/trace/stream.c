#include "tb/trace/stream.h"

#include <errno.h>
#include <stdarg.h>

enum { LONGEST_RECORD = 1 << 13 }; // the writers shorten users' text to fit

bool ws_stream_open(ws_stream_t *stream, const char *path, uint64_t limit) {
  stream->limit = limit;
  return ws_output_open(&stream->output, path);
}

static void flush(ws_stream_t *stream) {
  FILE *file = stream->output.stream;
  if (!stream->error &&
      (fwrite(stream->buffer, 1, stream->buffered, file) != stream->buffered || fflush(file) != 0))
    stream->error = errno;
  stream->buffered = 0;
}

bool ws_stream_close(ws_stream_t *stream) {
  flush(stream);
  if (!stream->error) return ws_output_commit(&stream->output);
  errno = stream->error;
  ws_output_discard(&stream->output);
  return false;
}

bool ws_stream_has_room(ws_stream_t *stream, uint64_t bytes) {
  bool room = stream->size + bytes < stream->limit;
  stream->cut |= !room;
  return room && !stream->error;
}

void ws_stream_put(ws_stream_t *stream, const char *format, ...) {
  if (sizeof stream->buffer - stream->buffered < LONGEST_RECORD) flush(stream);
  va_list arguments;
  va_start(arguments, format);
  size_t length =
      (size_t)vsnprintf(stream->buffer + stream->buffered, LONGEST_RECORD, format, arguments);
  va_end(arguments);
  if (length >= LONGEST_RECORD || !ws_stream_has_room(stream, length)) return;
  stream->buffered += length;
  stream->size += length;
}
