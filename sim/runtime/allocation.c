// Allocating and freeing device, managed, pinned and registered memory.
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cmodel/util/alloc.h"
#include "sim/runtime/module.h"
#include "sim/runtime/queue.h"

enum { PITCH_UNIT = 512 }; // an H100's

typedef struct {
  uintptr_t host;
  size_t size;
  uint64_t address;
} registration_t;

static registration_t *registrations;
static size_t registration_count;

// As with a launch that only the configuration cannot hold, this sets the exit status.
static void report_full_board(uint64_t size) {
  static bool reported; // a program may try smaller and smaller sizes
  const ws_store_t *memory = ws_runtime.memory;
  if (reported) return;
  reported = true;
  char *report = ws_format("the program is too large for the board: no room for %" PRIu64 " bytes\n"
                           "  the board has %" PRIu64 " KiB for code and constants, and %" PRIu64
                           " KiB for data, of which %" PRIu64 " are free\n"
                           "  use less, or --engine model",
                           size, memory->bounds[1] >> 10, memory->capacity >> 10,
                           (memory->capacity - memory->used) >> 10);
  ws_report(WS_STATUS_USAGE, report);
  free(report);
}

uint64_t ws_must_allocate(ws_alloc_kind_e kind, uint64_t size) {
  uint64_t address = ws_store_allocate(ws_runtime.memory, kind, size);
  if (!address && ws_runtime.board) {
    report_full_board(size);
    ws_exit(WS_STATUS_USAGE);
  }
  if (!address)
    ws_die(WS_STATUS_USAGE,
           "the device has no room for %" PRIu64 " bytes of the program's code or variables\n"
           "  allocate less, or raise the setting address_bits",
           size);
  return address;
}

static cudaError_t refuse_size(size_t size) {
  const ws_store_t *memory = ws_runtime.memory;
  if (ws_runtime.board) {
    report_full_board(size);
    return cudaErrorMemoryAllocation;
  }
  bool narrow = memory->capacity > memory->size / 2;
  return ws_decline(cudaErrorMemoryAllocation, "%zu bytes do not fit; %" PRIu64 " are free%s", size,
                    memory->capacity - memory->used,
                    narrow ? ", and a higher setting of address_bits gives more" : "");
}

static cudaError_t allocate(void **pointer, size_t size, ws_alloc_kind_e kind) {
  if (!pointer) return ws_decline_null();
  *pointer = NULL;
  if (size == 0) return cudaSuccess;
  uint64_t address = ws_store_allocate(ws_runtime.memory, kind, size);
  if (address && kind == WS_ALLOC_MANAGED) ws_store_poison(ws_runtime.memory, address);
  return address ? WS_GIVE(pointer, ws_generic(address)) : refuse_size(size);
}

static size_t product(size_t a, size_t b) { return b && a > SIZE_MAX / b ? SIZE_MAX : a * b; }

static cudaError_t allocate_rows(void **pointer, size_t *pitch, size_t width, size_t rows) {
  if (!pitch) return ws_decline_null();
  *pitch = product(width / PITCH_UNIT + (width % PITCH_UNIT != 0), PITCH_UNIT);
  return allocate(pointer, product(*pitch, rows), WS_ALLOC_DEVICE);
}

static cudaError_t allocate_box(struct cudaPitchedPtr *box, struct cudaExtent extent) {
  if (!box) return ws_decline_null();
  *box = (struct cudaPitchedPtr){.xsize = extent.width, .ysize = extent.height};
  return allocate_rows(&box->ptr, &box->pitch, extent.width, product(extent.height, extent.depth));
}

cudaError_t cudaMalloc(void **pointer, size_t size) {
  return WS_CALL(allocate(pointer, size, WS_ALLOC_DEVICE));
}

cudaError_t cudaMallocPitch(void **pointer, size_t *pitch, size_t width, size_t height) {
  return WS_CALL(allocate_rows(pointer, pitch, width, height));
}

cudaError_t cudaMalloc3D(struct cudaPitchedPtr *pointer, struct cudaExtent extent) {
  return WS_CALL(allocate_box(pointer, extent));
}

cudaError_t cudaMallocManaged(void **pointer, size_t size, unsigned flags) {
  bool known = flags == cudaMemAttachGlobal || flags == cudaMemAttachHost;
  return WS_CALL(known ? allocate(pointer, size, WS_ALLOC_MANAGED)
                       : ws_decline(cudaErrorInvalidValue, "unknown flags"));
}

cudaError_t cudaMallocAsync(void **pointer, size_t size, cudaStream_t stream) {
  return WS_STREAM_CALL(stream, allocate(pointer, size, WS_ALLOC_DEVICE));
}

cudaError_t cudaMallocHost(void **pointer, size_t size) {
  return WS_CALL(allocate(pointer, size, WS_ALLOC_PINNED));
}

cudaError_t cudaHostAlloc(void **pointer, size_t size, unsigned flags) {
  (void)flags; // all pinned memory is portable and mapped
  return WS_CALL(allocate(pointer, size, WS_ALLOC_PINNED));
}

// ---- Freeing ----

static bool is_for_cuda_free(ws_alloc_kind_e kind) {
  return kind == WS_ALLOC_DEVICE || kind == WS_ALLOC_MANAGED;
}

static cudaError_t check_freeable(const void *pointer, bool pinned) {
  const ws_allocation_t *a = ws_store_find(ws_runtime.memory, ws_physical(pointer));
  if (a && a->address == ws_physical(pointer) && !ws_module_owns(a->address) &&
      (pinned ? a->kind == WS_ALLOC_PINNED : is_for_cuda_free(a->kind)))
    return cudaSuccess;
  char place[256];
  ws_store_describe(ws_runtime.memory, (uintptr_t)pointer, place, sizeof place);
  return ws_decline(cudaErrorInvalidValue, "%p is %s", pointer, place);
}

static cudaError_t free_now(void *pointer, bool pinned) {
  if (!pointer) return cudaSuccess;
  cudaError_t error = WS_THEN(ws_queue_wait_all(), check_freeable(pointer, pinned));
  if (error == cudaSuccess) ws_store_free(ws_runtime.memory, ws_physical(pointer));
  return error;
}

typedef struct {
  ws_work_t work;
  uint64_t address;
} free_work_t;

static void do_free(ws_work_t *work) {
  ws_store_free(ws_runtime.memory, ((free_work_t *)work)->address);
}

static cudaError_t free_later(void *pointer, cudaStream_t stream) {
  if (!pointer) return cudaSuccess;
  if (check_freeable(pointer, false) != cudaSuccess) return cudaErrorInvalidValue;
  free_work_t *work = ws_alloc(1, sizeof *work);
  *work = (free_work_t){.work.finish = do_free, .address = ws_physical(pointer)};
  ws_queue_add(&work->work, ws_in_stream(stream));
  return cudaSuccess;
}

cudaError_t cudaFree(void *pointer) { return WS_CALL(free_now(pointer, false)); }
cudaError_t cudaFreeHost(void *pointer) { return WS_CALL(free_now(pointer, true)); }

cudaError_t cudaFreeAsync(void *pointer, cudaStream_t stream) {
  return WS_STREAM_CALL(stream, free_later(pointer, stream));
}

void ws_reset_allocations(void) {
  ws_store_t *memory = ws_runtime.memory;
  for (size_t i = memory->live_count; i-- > 0;) {
    ws_allocation_t a = memory->live[i];
    bool asked_for =
        is_for_cuda_free(a.kind) || a.kind == WS_ALLOC_PINNED || a.kind == WS_ALLOC_REGISTERED;
    if (asked_for && !ws_module_owns(a.address)) ws_store_free(memory, a.address);
  }
  free(registrations);
  registrations = NULL;
  registration_count = 0;
}

// ---- Registered host memory ----

static registration_t *find_registration(uintptr_t host, size_t size) {
  for (size_t i = 0; i < registration_count; i++) {
    registration_t *r = &registrations[i];
    if (host - r->host < r->size || r->host - host < size) return r;
  }
  return NULL;
}

void *ws_registered_alias(uintptr_t host) {
  const registration_t *r = find_registration(host, 1);
  return r ? ws_generic(r->address + (host - r->host)) : NULL;
}

// On an H100 a kernel may use the host's own pointer to registered memory. Here that memory has a
// device address of its own, which takes the place of each such pointer, or one to its end.
void ws_replace_host_pointers(uint8_t *parameter, size_t size) {
  for (size_t at = 0; at + sizeof(uintptr_t) <= size; at += sizeof(uintptr_t)) {
    uintptr_t host;
    memcpy(&host, parameter + at, sizeof host);
    const registration_t *r = find_registration(host, 1);
    if (!r) r = find_registration(host - 1, 1);
    if (!r) continue;
    void *alias = ws_generic(r->address + (host - r->host));
    memcpy(parameter + at, &alias, sizeof alias);
  }
}

static cudaError_t register_host(void *host, size_t size) {
  if (!host || size == 0 || ws_physical(host) < ws_runtime.memory->size)
    return ws_decline(cudaErrorInvalidValue, "it takes a range of ordinary host memory");
  if (find_registration((uintptr_t)host, size))
    return ws_decline(cudaErrorHostMemoryAlreadyRegistered, "the range overlaps an earlier one");
  registration_t r = {(uintptr_t)host, size, ws_store_alias(ws_runtime.memory, host, size)};
  if (!r.address) return refuse_size(size);
  WS_APPEND(registrations, registration_count, r);
  return cudaSuccess;
}

static cudaError_t unregister_host(void *host) {
  registration_t *r = find_registration((uintptr_t)host, 1);
  if (!r || r->host != (uintptr_t)host)
    return ws_decline(cudaErrorHostMemoryNotRegistered, "no registered range starts at %p", host);
  ws_store_free(ws_runtime.memory, r->address);
  *r = registrations[--registration_count];
  return cudaSuccess;
}

cudaError_t cudaHostRegister(void *host, size_t size, unsigned flags) {
  (void)flags; // all registered memory is portable and mapped
  return WS_CALL(register_host(host, size));
}

cudaError_t cudaHostUnregister(void *host) {
  return WS_CALL(WS_THEN(ws_queue_wait_all(), unregister_host(host)));
}

// ---- Questions and hints ----

static struct cudaPointerAttributes attributes_of(const void *pointer) {
  void *alias = ws_registered_alias((uintptr_t)pointer);
  uint64_t address = ws_physical(alias ? alias : pointer);
  const ws_allocation_t *a = ws_store_find(ws_runtime.memory, address);
  if (!a)
    return (struct cudaPointerAttributes){cudaMemoryTypeUnregistered, -2, NULL, (void *)pointer};
  struct cudaPointerAttributes attributes = {cudaMemoryTypeDevice, 0, ws_generic(address), NULL};
  if (a->kind == WS_ALLOC_MANAGED) attributes.type = cudaMemoryTypeManaged;
  if (a->kind == WS_ALLOC_PINNED || a->kind == WS_ALLOC_REGISTERED)
    attributes.type = cudaMemoryTypeHost;
  if (attributes.type != cudaMemoryTypeDevice)
    attributes.hostPointer = a->host + (address - a->address);
  return attributes;
}

static cudaError_t mapped_pointer(void **pointer, const void *host, unsigned flags) {
  struct cudaPointerAttributes attributes = attributes_of(host);
  if (flags != 0 || !attributes.devicePointer || !attributes.hostPointer)
    return ws_decline(cudaErrorInvalidValue,
                      "it takes pinned or registered memory, and flags of 0");
  return WS_GIVE(pointer, attributes.devicePointer);
}

// Managed memory never migrates here, so a hint has only to be well formed.
static cudaError_t check_managed(const void *pointer, size_t size) {
  const ws_allocation_t *a = ws_store_find(ws_runtime.memory, ws_physical(pointer));
  if (a && a->kind == WS_ALLOC_MANAGED && size <= a->address + a->size - ws_physical(pointer))
    return cudaSuccess;
  return ws_decline(cudaErrorInvalidValue, "the range is not within managed memory");
}

cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes *attributes,
                                     const void *pointer) {
  return WS_CALL(WS_GIVE(attributes, attributes_of(pointer)));
}

cudaError_t cudaHostGetDevicePointer(void **pointer, void *host, unsigned flags) {
  return WS_CALL(mapped_pointer(pointer, host, flags));
}

cudaError_t cudaMemGetInfo(size_t *available, size_t *total) {
  const ws_store_t *memory = ws_runtime.memory;
  return WS_CALL(WS_THEN(WS_GIVE(total, memory->capacity),
                         WS_GIVE(available, memory->capacity - memory->used)));
}

cudaError_t cudaMemPrefetchAsync(const void *pointer, size_t size, ...) {
  return WS_CALL(check_managed(pointer, size));
}

cudaError_t cudaMemAdvise(const void *pointer, size_t size, ...) {
  return WS_CALL(check_managed(pointer, size));
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void *pointer, size_t size,
                                     unsigned flags) {
  (void)flags;
  return WS_STREAM_CALL(stream, check_managed(pointer, size));
}

WS_ALIAS(cudaMallocAsync, _ptsz);
WS_ALIAS(cudaFreeAsync, _ptsz);
WS_ALIAS(cudaMemPrefetchAsync, _ptsz);
WS_ALIAS(cudaMemPrefetchAsync, _v2);
WS_ALIAS(cudaMemPrefetchAsync, _v2_ptsz);
WS_ALIAS(cudaMemAdvise, _v2);
WS_ALIAS(cudaStreamAttachMemAsync, _ptsz);
