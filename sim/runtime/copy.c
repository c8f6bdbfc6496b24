// Copies and fills. Each is a box of rows, so the one-dimensional ones are boxes of one row.
#include <string.h>

#include "cmodel/util/alloc.h"
#include "sim/runtime/module.h"
#include "sim/runtime/profiling.h"
#include "sim/runtime/queue.h"
#include "tb/copy_engines.h"

typedef enum { BLOCKING, ASYNC } manner_e;

typedef struct {
  char *start;         // as the program gives it
  size_t pitch, slice; // bytes from one row to the next, and from one layer to the next
} side_t;

typedef struct {
  ws_work_t work;
  side_t to, from;
  struct cudaExtent extent;
  bool is_fill;
  int value;
} copy_t;

static bool is_on_device(const void *pointer) {
  return ws_physical(pointer) < ws_runtime.memory->size;
}

// NULL if the memory has been freed since the copy was issued.
static void *row_of(const side_t *side, size_t y, size_t z) {
  char *row = side->start + y * side->pitch + z * side->slice;
  return is_on_device(row) ? (void *)ws_store_host(ws_runtime.memory, ws_physical(row)) : row;
}

// Pinned memory has a device address too, but lies beyond the link.
static bool is_in_dram(const void *pointer) {
  const ws_allocation_t *a = ws_store_find(ws_runtime.memory, ws_physical(pointer));
  return a && a->kind != WS_ALLOC_PINNED && a->kind != WS_ALLOC_REGISTERED;
}

static ws_copy_e kind_of(const copy_t *copy) {
  if (!is_in_dram(copy->to.start)) return WS_COPY_TO_HOST;
  if (copy->is_fill) return WS_COPY_FILL;
  return is_in_dram(copy->from.start) ? WS_COPY_WITHIN : WS_COPY_TO_DEVICE;
}

static void book(ws_work_t *work) {
  static ws_copy_engines_t engines;
  const copy_t *copy = (copy_t *)work;
  uint64_t bytes = copy->extent.width * copy->extent.height * copy->extent.depth;
  work->due = ws_book_copy(&engines, &ws_runtime.config, kind_of(copy), bytes, work->due);
  ws_profiling_note_copy(kind_of(copy), bytes, work->due);
}

static void expose_row(const side_t *side, size_t y, size_t z, size_t width, bool overwrites) {
  uint64_t address = ws_physical(side->start) + y * side->pitch + z * side->slice;
  const ws_failure_t *failure = ws_device_expose(ws_runtime.device, address, width, overwrites);
  if (failure) ws_launch_failed(failure);
}

// The bytes all move in the copy's last cycle.
static void perform(ws_work_t *work) {
  const copy_t *copy = (copy_t *)work;
  size_t width = copy->extent.width;
  if (ws_runtime.sticky) return;
  bool cached = is_in_dram(copy->to.start);
  for (size_t z = 0; z < copy->extent.depth; z++) {
    for (size_t y = 0; y < copy->extent.height; y++) {
      if (!copy->is_fill) expose_row(&copy->from, y, z, width, false);
      expose_row(&copy->to, y, z, width, true);
      void *to = row_of(&copy->to, y, z);
      const void *from = copy->is_fill ? NULL : row_of(&copy->from, y, z);
      if (to && from) memmove(to, from, width);
      if (to && copy->is_fill) memset(to, copy->value, width);
      uint64_t address = ws_physical(copy->to.start) + y * copy->to.pitch + z * copy->to.slice;
      ws_store_mark_written(ws_runtime.memory, address, width);
      if (cached) ws_device_note_write(ws_runtime.device, address, width);
    }
  }
}

// The bytes from the first of a box to its last, or SIZE_MAX if that overflows.
static size_t span_of(const side_t *side, struct cudaExtent extent) {
  size_t rows, layers, span;
  bool overflow = __builtin_mul_overflow(side->pitch, extent.height - 1, &rows) ||
                  __builtin_mul_overflow(side->slice, extent.depth - 1, &layers) ||
                  __builtin_add_overflow(rows, layers, &span) ||
                  __builtin_add_overflow(span, extent.width, &span);
  return overflow ? SIZE_MAX : span;
}

static cudaError_t check_side(const side_t *side, struct cudaExtent extent, bool needs_device,
                              const char *role) {
  if (extent.width > side->pitch && (extent.height > 1 || extent.depth > 1))
    return ws_decline(cudaErrorInvalidPitchValue, "rows of %zu bytes exceed the %s's pitch of %zu",
                      extent.width, role, side->pitch);
  size_t span = span_of(side, extent);
  const ws_allocation_t *a = ws_store_find(ws_runtime.memory, ws_physical(side->start));
  if (a && span <= a->address + a->size - ws_physical(side->start)) return cudaSuccess;
  bool is_host = side->start && !is_on_device(side->start) && span < PTRDIFF_MAX;
  if (is_host && (!needs_device || ws_registered_alias((uintptr_t)side->start))) return cudaSuccess;
  char place[256];
  ws_store_describe(ws_runtime.memory, (uintptr_t)side->start, place, sizeof place);
  return ws_decline(cudaErrorInvalidValue, "the %s needs %zu bytes at %p, which is %s", role, span,
                    (void *)side->start, place);
}

// Only memory that the runtime knows of is sure to last until an asynchronous copy runs.
static bool lasts(const side_t *side) {
  return is_on_device(side->start) || ws_registered_alias((uintptr_t)side->start);
}

static bool outlives_call(const copy_t *copy) {
  return lasts(&copy->to) && (copy->is_fill || lasts(&copy->from));
}

// As on a GPU with unified addresses, a device pointer is recognised whatever the kind says.
static cudaError_t issue(copy_t copy, enum cudaMemcpyKind kind, cudaStream_t stream,
                         manner_e manner) {
  if ((unsigned)kind > cudaMemcpyDefault)
    return ws_decline(cudaErrorInvalidMemcpyDirection, "%d is no kind of copy", kind);
  if (!copy.extent.width || !copy.extent.height || !copy.extent.depth) return cudaSuccess;
  bool to_device = kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice;
  bool from_device = kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice;
  cudaError_t error = check_side(&copy.to, copy.extent, to_device, "destination");
  if (error && copy.is_fill) return cudaErrorInvalidValue; // an H100's code for a bad pitch too
  if (!error && !copy.is_fill) error = check_side(&copy.from, copy.extent, from_device, "source");
  if (error) return error;

  copy_t *work = ws_alloc(1, sizeof *work);
  *work = copy;
  work->work = (ws_work_t){.start = book, .finish = perform};
  uint64_t ticket = ws_queue_add(&work->work, ws_in_stream(stream));
  return manner == ASYNC && outlives_call(&copy) ? cudaSuccess : ws_queue_wait(ws_after(ticket));
}

// ---- Copies ----

static copy_t plane(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                    size_t height) {
  return (copy_t){.to = {.start = to, .pitch = to_pitch},
                  .from = {.start = (char *)from, .pitch = from_pitch},
                  .extent = {width, height, 1}};
}

static copy_t line(void *to, const void *from, size_t size) {
  return plane(to, size, from, size, size, 1);
}

static side_t side_of(struct cudaPitchedPtr box, struct cudaPos at) {
  size_t slice = box.pitch * box.ysize;
  char *start = box.ptr ? (char *)box.ptr + at.x + at.y * box.pitch + at.z * slice : NULL;
  return (side_t){start, box.pitch, slice};
}

static cudaError_t copy_box(const struct cudaMemcpy3DParms *p, cudaStream_t stream,
                            manner_e manner) {
  if (!p) return ws_decline_null();
  copy_t copy = {.to = side_of(p->dstPtr, p->dstPos),
                 .from = side_of(p->srcPtr, p->srcPos),
                 .extent = p->extent};
  return issue(copy, p->kind, stream, manner);
}

static cudaError_t copy_peer(copy_t copy, int to_device, int from_device, cudaStream_t stream,
                             manner_e manner) {
  return WS_THEN(ws_check_device(to_device ? to_device : from_device),
                 issue(copy, cudaMemcpyDeviceToDevice, stream, manner));
}

cudaError_t cudaMemcpy(void *to, const void *from, size_t size, enum cudaMemcpyKind kind) {
  return WS_CALL(issue(line(to, from, size), kind, NULL, BLOCKING));
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t size, enum cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return WS_STREAM_CALL(stream, issue(line(to, from, size), kind, stream, ASYNC));
}

cudaError_t cudaMemcpy2D(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                         size_t width, size_t height, enum cudaMemcpyKind kind) {
  return WS_CALL(issue(plane(to, to_pitch, from, from_pitch, width, height), kind, NULL, BLOCKING));
}

cudaError_t cudaMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                              size_t width, size_t height, enum cudaMemcpyKind kind,
                              cudaStream_t stream) {
  copy_t copy = plane(to, to_pitch, from, from_pitch, width, height);
  return WS_STREAM_CALL(stream, issue(copy, kind, stream, ASYNC));
}

cudaError_t cudaMemcpy3D(const struct cudaMemcpy3DParms *parameters) {
  return WS_CALL(copy_box(parameters, NULL, BLOCKING));
}

cudaError_t cudaMemcpy3DAsync(const struct cudaMemcpy3DParms *parameters, cudaStream_t stream) {
  return WS_STREAM_CALL(stream, copy_box(parameters, stream, ASYNC));
}

cudaError_t cudaMemcpyPeer(void *to, int to_device, const void *from, int from_device,
                           size_t size) {
  return WS_CALL(copy_peer(line(to, from, size), to_device, from_device, NULL, BLOCKING));
}

cudaError_t cudaMemcpyPeerAsync(void *to, int to_device, const void *from, int from_device,
                                size_t size, cudaStream_t stream) {
  copy_t copy = line(to, from, size);
  return WS_STREAM_CALL(stream, copy_peer(copy, to_device, from_device, stream, ASYNC));
}

// ---- Fills ----

static cudaError_t fill(struct cudaPitchedPtr to, int value, struct cudaExtent extent,
                        cudaStream_t stream, manner_e manner) {
  copy_t copy = {
      .to = side_of(to, (struct cudaPos){0}), .extent = extent, .is_fill = true, .value = value};
  return issue(copy, cudaMemcpyDeviceToDevice, stream, manner);
}

static cudaError_t fill_plane(void *to, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream, manner_e manner) {
  return fill((struct cudaPitchedPtr){to, pitch, width, height}, value,
              (struct cudaExtent){width, height, 1}, stream, manner);
}

cudaError_t cudaMemset(void *to, int value, size_t size) {
  return WS_CALL(fill_plane(to, size, value, size, 1, NULL, BLOCKING));
}

cudaError_t cudaMemsetAsync(void *to, int value, size_t size, cudaStream_t stream) {
  return WS_STREAM_CALL(stream, fill_plane(to, size, value, size, 1, stream, ASYNC));
}

cudaError_t cudaMemset2D(void *to, size_t pitch, int value, size_t width, size_t height) {
  return WS_CALL(fill_plane(to, pitch, value, width, height, NULL, BLOCKING));
}

cudaError_t cudaMemset2DAsync(void *to, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
  return WS_STREAM_CALL(stream, fill_plane(to, pitch, value, width, height, stream, ASYNC));
}

cudaError_t cudaMemset3D(struct cudaPitchedPtr to, int value, struct cudaExtent extent) {
  return WS_CALL(fill(to, value, extent, NULL, BLOCKING));
}

cudaError_t cudaMemset3DAsync(struct cudaPitchedPtr to, int value, struct cudaExtent extent,
                              cudaStream_t stream) {
  return WS_STREAM_CALL(stream, fill(to, value, extent, stream, ASYNC));
}

// ---- Symbols ----

static cudaError_t copy_symbol(const void *symbol, size_t offset, copy_t copy, bool to_symbol,
                               enum cudaMemcpyKind kind, cudaStream_t stream, manner_e manner) {
  const ws_variable_t *variable = ws_find_variable(symbol);
  if (!variable) return cudaErrorInvalidSymbol;
  size_t size = copy.extent.width;
  if (offset > variable->size || size > variable->size - offset)
    return ws_decline(cudaErrorInvalidValue, "%zu bytes at offset %zu do not fit the %zu of %s",
                      size, offset, variable->size, variable->name);
  if (kind == cudaMemcpyHostToHost ||
      kind == (to_symbol ? cudaMemcpyDeviceToHost : cudaMemcpyHostToDevice))
    return ws_decline(cudaErrorInvalidMemcpyDirection, "%s is on the device", variable->name);
  (to_symbol ? &copy.to : &copy.from)->start = (char *)variable->pointer + offset;
  return issue(copy, kind, stream, manner);
}

cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *from, size_t size, size_t offset,
                               enum cudaMemcpyKind kind) {
  return WS_CALL(copy_symbol(symbol, offset, line(NULL, from, size), true, kind, NULL, BLOCKING));
}

cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *from, size_t size,
                                    size_t offset, enum cudaMemcpyKind kind, cudaStream_t stream) {
  copy_t copy = line(NULL, from, size);
  return WS_STREAM_CALL(stream, copy_symbol(symbol, offset, copy, true, kind, stream, ASYNC));
}

cudaError_t cudaMemcpyFromSymbol(void *to, const void *symbol, size_t size, size_t offset,
                                 enum cudaMemcpyKind kind) {
  return WS_CALL(copy_symbol(symbol, offset, line(to, NULL, size), false, kind, NULL, BLOCKING));
}

cudaError_t cudaMemcpyFromSymbolAsync(void *to, const void *symbol, size_t size, size_t offset,
                                      enum cudaMemcpyKind kind, cudaStream_t stream) {
  copy_t copy = line(to, NULL, size);
  return WS_STREAM_CALL(stream, copy_symbol(symbol, offset, copy, false, kind, stream, ASYNC));
}

WS_ALIAS(cudaMemcpy, _ptds);
WS_ALIAS(cudaMemcpy2D, _ptds);
WS_ALIAS(cudaMemcpy3D, _ptds);
WS_ALIAS(cudaMemset, _ptds);
WS_ALIAS(cudaMemset2D, _ptds);
WS_ALIAS(cudaMemset3D, _ptds);
WS_ALIAS(cudaMemcpyToSymbol, _ptds);
WS_ALIAS(cudaMemcpyFromSymbol, _ptds);
WS_ALIAS(cudaMemcpyAsync, _ptsz);
WS_ALIAS(cudaMemcpy2DAsync, _ptsz);
WS_ALIAS(cudaMemcpy3DAsync, _ptsz);
WS_ALIAS(cudaMemsetAsync, _ptsz);
WS_ALIAS(cudaMemset2DAsync, _ptsz);
WS_ALIAS(cudaMemset3DAsync, _ptsz);
WS_ALIAS(cudaMemcpyToSymbolAsync, _ptsz);
WS_ALIAS(cudaMemcpyFromSymbolAsync, _ptsz);
