// The one device: choosing it, its limits and flags, waiting for it and resetting it.
#include "sim/runtime/heap.h"
#include "sim/runtime/limits.h"
#include "sim/runtime/print.h"
#include "sim/runtime/queue.h"

cudaError_t ws_check_device(int device) {
  if (device == 0) return cudaSuccess;
  return ws_decline(cudaErrorInvalidDevice, "there is one device, and its number is 0, not %d",
                    device);
}

cudaError_t cudaGetDeviceCount(int *count) { return WS_QUERY(WS_GIVE(count, 1)); }
cudaError_t cudaGetDevice(int *device) { return WS_QUERY(WS_GIVE(device, 0)); }
cudaError_t cudaSetDevice(int device) { return WS_QUERY(ws_check_device(device)); }

cudaError_t cudaChooseDevice(int *device, const struct cudaDeviceProp *wishes) {
  return WS_QUERY(wishes ? WS_GIVE(device, 0) : ws_decline_null());
}

static cudaError_t give_bus_id(char *text, int room) {
  if (!text || room <= 0) return ws_decline_null();
  snprintf(text, (size_t)room, "0000:00:00.0");
  return cudaSuccess;
}

cudaError_t cudaDeviceGetPCIBusId(char *text, int room, int device) {
  return WS_QUERY(WS_THEN(ws_check_device(device), give_bus_id(text, room)));
}

cudaError_t cudaDeviceCanAccessPeer(int *can, int device, int peer) {
  return WS_QUERY(WS_THEN(ws_check_device(device ? device : peer), WS_GIVE(can, 0)));
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags) {
  (void)flags;
  return WS_CALL(WS_THEN(ws_check_device(peer), ws_decline(cudaErrorPeerAccessUnsupported,
                                                           "the device is not its own peer")));
}

cudaError_t cudaDeviceDisablePeerAccess(int peer) {
  return WS_CALL(WS_THEN(ws_check_device(peer), cudaErrorPeerAccessNotEnabled));
}

cudaError_t cudaDriverGetVersion(int *version) {
  return WS_QUERY(WS_GIVE(version, (int)ws_runtime.cuda_version));
}

cudaError_t cudaRuntimeGetVersion(int *version) {
  return WS_QUERY(WS_GIVE(version, (int)ws_runtime.cuda_version));
}

// Every launch is measured, so these have nothing to switch.
cudaError_t cudaProfilerStart(void) { return WS_CALL(cudaSuccess); }
cudaError_t cudaProfilerStop(void) { return WS_CALL(cudaSuccess); }

// ---- Hints, which are only remembered ----

static cudaError_t set_flags(unsigned flags) {
  ws_runtime.context.flags = flags;
  return cudaSuccess;
}

cudaError_t cudaSetDeviceFlags(unsigned flags) { return WS_CALL(set_flags(flags)); }

cudaError_t cudaInitDevice(int device, unsigned device_flags, unsigned flags) {
  return flags && device == 0 ? cudaSetDeviceFlags(device_flags) : cudaSetDevice(device);
}

cudaError_t cudaGetDeviceFlags(unsigned *flags) {
  return WS_CALL(WS_GIVE(flags, ws_runtime.context.flags));
}

cudaError_t cudaDeviceSetCacheConfig(enum cudaFuncCache preference) {
  return WS_CALL(ws_set_cache_preference(&ws_runtime.context.cache_preference, preference));
}

cudaError_t cudaDeviceGetCacheConfig(enum cudaFuncCache *preference) {
  return WS_CALL(WS_GIVE(preference, ws_runtime.context.cache_preference));
}

cudaError_t cudaDeviceSetSharedMemConfig(enum cudaSharedMemConfig banks) {
  (void)banks; // they are always four bytes wide, as on an H100
  return WS_CALL(cudaSuccess);
}

cudaError_t cudaDeviceGetSharedMemConfig(enum cudaSharedMemConfig *banks) {
  return WS_CALL(WS_GIVE(banks, cudaSharedMemBankSizeFourByte));
}

// ---- Limits ----

static size_t *find_limit(enum cudaLimit limit) {
  switch (limit) {
  case cudaLimitStackSize: return &ws_runtime.context.stack_bytes;
  case cudaLimitPrintfFifoSize: return &ws_runtime.context.print_bytes;
  case cudaLimitMallocHeapSize: return &ws_runtime.context.heap_bytes;
  }
  return NULL;
}

static cudaError_t refuse_limit(enum cudaLimit limit) {
  enum { LIMITS_IN_CUDA = 7 };
  return ws_decline((unsigned)limit < LIMITS_IN_CUDA ? cudaErrorUnsupportedLimit
                                                     : cudaErrorInvalidValue,
                    "only the stack, printf and malloc have limits");
}

static cudaError_t set_limit(enum cudaLimit limit, size_t value) {
  size_t *place = find_limit(limit);
  if (!place) return refuse_limit(limit);
  if (value > (limit == cudaLimitStackSize ? WS_MOST_LOCAL : ws_runtime.memory->capacity))
    return ws_decline(cudaErrorInvalidValue, "%zu bytes is more than the device allows", value);
  if (limit == cudaLimitMallocHeapSize && ws_heap_is_used())
    return ws_decline(cudaErrorInvalidValue, "a kernel has already used the heap");
  if (limit == cudaLimitMallocHeapSize) ws_heap_discard();
  if (limit == cudaLimitPrintfFifoSize) ws_print_discard_buffer();
  *place = value;
  return cudaSuccess;
}

static cudaError_t give_limit(size_t *value, enum cudaLimit limit) {
  const size_t *place = find_limit(limit);
  return place ? WS_GIVE(value, *place) : refuse_limit(limit);
}

cudaError_t cudaDeviceSetLimit(enum cudaLimit limit, size_t value) {
  return WS_CALL(WS_THEN(ws_queue_wait_all(), set_limit(limit, value)));
}

cudaError_t cudaDeviceGetLimit(size_t *value, enum cudaLimit limit) {
  return WS_CALL(give_limit(value, limit));
}

// ---- Waiting and resetting ----

static cudaError_t reset(void) {
  if (ws_barred() == cudaErrorNotPermitted) return cudaErrorNotPermitted;
  ws_queue_wait_all();
  if (ws_runtime.broken) return ws_runtime.sticky;
  ws_forget_error();
  ws_reset_allocations();
  ws_reset_modules();
  ws_reset_streams();
  ws_reset_events();
  ws_heap_discard();
  ws_print_discard_buffer();
  ws_runtime.context = ws_new_context();
  ws_function_t *function;
  for (size_t i = 0; (function = ws_function_at(i)); i++) {
    function->dynamic_shared_limit = function->carveout = -1;
    function->cluster = (ws_cluster_wishes_t){0};
    function->cache_preference = cudaFuncCachePreferNone;
  }
  return cudaSuccess;
}

cudaError_t cudaDeviceSynchronize(void) { return WS_CALL(ws_queue_wait_all()); }
cudaError_t cudaDeviceReset(void) { return WS_QUERY(reset()); }

// Older names, which CUDA 12 still has.
cudaError_t cudaThreadSynchronize(void) { return cudaDeviceSynchronize(); }
cudaError_t cudaThreadExit(void) { return cudaDeviceReset(); }
