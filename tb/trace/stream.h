// A trace file, written record by record as the run goes, up to a size. It takes its name only when
// it is complete.
#ifndef WS_TB_TRACE_STREAM_H
#define WS_TB_TRACE_STREAM_H

#include <stdint.h>

#include "tb/output.h"

typedef struct {
  ws_output_t output;
  uint64_t size, limit; // bytes
  bool cut;             // something has been left out to stay within the limit
  int error;            // the errno of the first write that failed
  // Not stdio's buffer, which a child of the user's program would write again when it exits.
  size_t buffered;
  char buffer[1 << 16];
} ws_stream_t;

// These two return false, with errno set, on failure.
bool ws_stream_open(ws_stream_t *stream, const char *path, uint64_t limit);
bool ws_stream_close(ws_stream_t *stream);

// Whether more than this many bytes are left. If not, the stream counts as cut.
bool ws_stream_has_room(ws_stream_t *stream, uint64_t bytes);
// Writes one whole record, or nothing if that would pass the limit.
__attribute__((format(printf, 2, 3))) void ws_stream_put(ws_stream_t *stream, const char *format,
                                                         ...);

#endif
