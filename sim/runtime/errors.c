// The lock around each call, and CUDA's error codes.
#include <stdlib.h>

#include "cmodel/util/alloc.h"
#include "sim/runtime/progress.h"
#include "sim/runtime/runtime.h"

enum { MOST_WARNINGS = 10 };

static _Thread_local cudaError_t last_error;
static _Thread_local bool runs_host_function;
static const char *current_call;
static cudaError_t kept;

void ws_enter(const char *call) {
  pthread_mutex_lock(&ws_runtime.lock);
  current_call = ws_starts_with(call, "__") ? call + 2 : call;
  if (!ws_runtime.device) ws_start_device();
}

cudaError_t ws_leave(cudaError_t error) {
  if (error != cudaSuccess && error != cudaErrorNotReady) last_error = error;
  pthread_mutex_unlock(&ws_runtime.lock);
  return error;
}

cudaError_t ws_barred(void) {
  return runs_host_function ? cudaErrorNotPermitted : ws_runtime.sticky;
}

void ws_bar_thread(void) { runs_host_function = true; }

cudaError_t ws_keep(cudaError_t error) { return kept = error; }
cudaError_t ws_kept(void) { return kept; }

cudaError_t ws_decline(cudaError_t error, const char *format, ...) {
  static unsigned warnings;
  if (ws_runtime.options.quiet || warnings == MOST_WARNINGS) return error;
  va_list arguments;
  va_start(arguments, format);
  char *reason = ws_vformat(format, arguments);
  va_end(arguments);
  fprintf(stderr, "warning: %s returns %s: %s\n", current_call, cudaGetErrorName(error), reason);
  if (++warnings == MOST_WARNINGS) fputs("warning: later warnings are left out\n", stderr);
  free(reason);
  return error;
}

cudaError_t ws_shape_error(void) {
  return ws_runtime.cuda_version < 13000 ? cudaErrorInvalidConfiguration : cudaErrorInvalidValue;
}

cudaError_t ws_decline_null(void) {
  return ws_decline(cudaErrorInvalidValue, "a pointer that it needs is null");
}

// As on an H100, a sticky error is the last one only after a call has returned it.
cudaError_t cudaPeekAtLastError(void) { return last_error; }

cudaError_t cudaGetLastError(void) {
  cudaError_t error = cudaPeekAtLastError();
  last_error = cudaSuccess;
  return error;
}

void ws_forget_error(void) { last_error = ws_runtime.sticky = cudaSuccess; }

typedef struct {
  cudaError_t code;
  const char *name, *text;
} description_t;

static description_t describe(cudaError_t error) {
  static const description_t descriptions[] = {
#define ERROR(name, code, text) {name, #name, text},
#include "sim/runtime/include/warpstep/errors.def"
  };
  for (size_t i = 0; i < WS_COUNT_OF(descriptions); i++)
    if (descriptions[i].code == error) return descriptions[i];
  return (description_t){error, "unrecognized error code", "unrecognized error code"};
}

const char *cudaGetErrorName(cudaError_t error) { return describe(error).name; }
const char *cudaGetErrorString(cudaError_t error) { return describe(error).text; }
