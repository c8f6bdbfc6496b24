// The limits of the device and of each kernel, and the occupancy that follows from them.
#include "sim/runtime/limits.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "sim/runtime/cluster.h"

#include "sim/common/narrowing.h"

static uint32_t lesser(uint32_t a, uint32_t b) { return a < b ? a : b; }

ws_limits_t ws_limits(void) {
  const ws_config_t *config = &ws_runtime.config;
  uint32_t threads = config->partitions * config->warps * WS_WARP_SIZE;
  uint32_t granule = config->shared_granule, reserved = config->reserved_kib << 10;
  uint32_t shared = (config->shared_kib << 10) / granule * granule - reserved;
  return (ws_limits_t){
      .sms = (uint32_t)ws_runtime.options.sms,
      .block_threads = ws_config_block_threads(config),
      .sm_threads = threads,
      .sm_blocks = config->blocks,
      .registers = config->partitions * config->registers * WS_WARP_SIZE,
      .sm_shared = config->shared_kib << 10,
      .reserved_shared = reserved,
      .shared = shared,
      .default_shared = lesser(shared, WS_DEFAULT_SHARED),
      .bus_bits = config->dram_bandwidth * 8,
      .fp64_ratio = config->fp64_lanes ? config->fp32_lanes / config->fp64_lanes : 0,
  };
}

uint32_t ws_register_room(uint32_t threads) {
  return ws_config_register_room(&ws_runtime.config, threads);
}

ws_image_t *ws_fitting_image(const ws_function_t *function, uint32_t threads) {
  const ws_kernel_t *kernel = &ws_function_symbol(function)->kernel;
  uint32_t most = ws_register_room(threads);
  if (kernel->registers <= most) return &function->module->image;
  if (!ws_can_narrow(kernel, most)) return NULL;
  ws_image_t *image = ws_module_narrowed(function->module, most);
  return image && image->program.symbols[function->symbol].kernel.registers <= most ? image : NULL;
}

uint32_t ws_dynamic_shared_limit(const ws_function_t *function) {
  if (function->dynamic_shared_limit >= 0) return (uint32_t)function->dynamic_shared_limit;
  uint32_t fixed = ws_function_symbol(function)->kernel.shared_bytes;
  return WS_DEFAULT_SHARED - lesser(fixed, WS_DEFAULT_SHARED);
}

cudaError_t ws_set_cache_preference(enum cudaFuncCache *setting, enum cudaFuncCache preference) {
  if ((unsigned)preference > cudaFuncCachePreferEqual)
    return ws_decline(cudaErrorInvalidValue, "%d is not a cudaFuncCache", preference);
  *setting = preference;
  return cudaSuccess;
}

ws_carveout_t ws_carveout(const ws_function_t *function) {
  static const ws_carveout_t preferred[] = {[cudaFuncCachePreferShared] = {true, 100},
                                            [cudaFuncCachePreferL1] = {true, 0},
                                            [cudaFuncCachePreferEqual] = {true, 50}};
  if (function->carveout >= 0) return (ws_carveout_t){true, (uint8_t)function->carveout};
  return preferred[function->cache_preference ? function->cache_preference
                                              : ws_runtime.context.cache_preference];
}

cudaError_t ws_needs_setting(cudaError_t error, ws_function_t *function, const char *need,
                             const char *key, uint32_t now, uint64_t least) {
  static const ws_function_t *reported; // launches often come in loops
  if (reported == function) return error;
  reported = function;
  char advice[100];
  if (ws_runtime.board)
    snprintf(advice, sizeof advice, "the board has %s = %u, and this needs %" PRIu64, key, now,
             least);
  else if (strcmp(key, "sms") == 0)
    snprintf(advice, sizeof advice, "give it more SMs than %u: --sms %" PRIu64, now, least);
  else
    snprintf(advice, sizeof advice, "raise the setting %s from %u: --set %s=%" PRIu64, key, now,
             key, least);
  char *report = ws_format("%s needs %s, which the configuration %s does not have\n"
                           "  the launch returns %s\n  %s",
                           ws_function_name(function), need, ws_runtime.options.config_name,
                           cudaGetErrorName(error), advice);
  ws_report(WS_STATUS_USAGE, report);
  free(report);
  return error;
}

// ---- A kernel's attributes ----

static uint32_t most_threads(const ws_kernel_t *kernel) {
  uint32_t threads = ws_limits().block_threads;
  while (threads > 0 && kernel->registers > ws_register_room(threads)) threads -= WS_WARP_SIZE;
  return kernel->max_threads ? lesser(threads, kernel->max_threads) : threads;
}

static struct cudaFuncAttributes attributes_of(const ws_function_t *function) {
  const ws_kernel_t *kernel = &ws_function_symbol(function)->kernel;
  uint32_t shared = ws_limits().shared;
  const uint32_t *cluster = ws_required_cluster(function);
  return (struct cudaFuncAttributes){
      .sharedSizeBytes = kernel->shared_bytes,
      .constSizeBytes = function->module->image.program.constants_size,
      .localSizeBytes = kernel->local_bytes,
      .maxThreadsPerBlock = (int)most_threads(kernel),
      .numRegs = (int)kernel->registers,
      .ptxVersion = 90,
      .binaryVersion = 90,
      .maxDynamicSharedSizeBytes = (int)lesser(ws_dynamic_shared_limit(function),
                                               shared - lesser(kernel->shared_bytes, shared)),
      .preferredShmemCarveout = function->carveout,
      .clusterDimMustBeSet = (int)kernel->needs_cluster,
      .requiredClusterWidth = (int)cluster[0],
      .requiredClusterHeight = (int)cluster[1],
      .requiredClusterDepth = (int)cluster[2],
      .clusterSchedulingPolicyPreference = function->cluster.policy,
      .nonPortableClusterSizeAllowed = function->cluster.non_portable,
  };
}

// It allows what an H100 does, so that a launch which uses the memory can name the setting.
static cudaError_t set_attribute(ws_function_t *function, enum cudaFuncAttribute attribute,
                                 int value) {
  int64_t shared = (int64_t)value + ws_function_symbol(function)->kernel.shared_bytes;
  int64_t most = ws_limits().shared > WS_H100_SHARED ? ws_limits().shared : WS_H100_SHARED;
  switch (attribute) {
  case cudaFuncAttributeMaxDynamicSharedMemorySize:
    if (value < 0 || shared > most)
      return ws_decline(cudaErrorInvalidValue,
                        "%s may ask for 0 to %" PRId64 " bytes of dynamic shared memory, not %d",
                        ws_function_name(function), most - (shared - value), value);
    function->dynamic_shared_limit = value;
    return cudaSuccess;
  case cudaFuncAttributePreferredSharedMemoryCarveout:
    if (value < -1 || value > 100)
      return ws_decline(cudaErrorInvalidValue, "a carve-out is a percentage or -1, not %d", value);
    function->carveout = value;
    return cudaSuccess;
  default: return ws_set_cluster_attribute(function, attribute, value);
  }
}

static cudaError_t give_param(const ws_function_t *function, size_t index, size_t *offset,
                              size_t *size) {
  const ws_kernel_t *kernel = &ws_function_symbol(function)->kernel;
  if (index >= kernel->param_count) return cudaErrorInvalidValue; // how programs count them
  if (size) *size = kernel->params[index].size;
  return WS_GIVE(offset, kernel->params[index].offset);
}

// The body of a call about a kernel, whose work may use `function`.
#define KERNEL_CALL(kernel, work)                                                                  \
  ws_function_t *function;                                                                         \
  return WS_CALL((function = ws_find_function(kernel)) ? (work) : ws_decline_function(kernel))

cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attributes, const void *kernel) {
  KERNEL_CALL(kernel, WS_GIVE(attributes, attributes_of(function)));
}

cudaError_t cudaFuncSetAttribute(const void *kernel, enum cudaFuncAttribute attribute, int value) {
  KERNEL_CALL(kernel, set_attribute(function, attribute, value));
}

cudaError_t cudaFuncSetCacheConfig(const void *kernel, enum cudaFuncCache preference) {
  KERNEL_CALL(kernel, ws_set_cache_preference(&function->cache_preference, preference));
}

cudaError_t cudaFuncSetSharedMemConfig(const void *kernel, enum cudaSharedMemConfig banks) {
  (void)banks; // they are always four bytes wide, as on an H100
  KERNEL_CALL(kernel, cudaSuccess);
}

cudaError_t cudaFuncGetName(const char **name, const void *kernel) {
  KERNEL_CALL(kernel, WS_GIVE(name, ws_function_symbol(function)->name));
}

cudaError_t cudaFuncGetParamInfo(const void *kernel, size_t index, size_t *offset, size_t *size) {
  KERNEL_CALL(kernel, give_param(function, index, offset, size));
}

// ---- Occupancy ----

uint32_t ws_resident_blocks(const ws_function_t *function, uint32_t threads, size_t shared) {
  if (threads > ws_limits().block_threads || shared > ws_dynamic_shared_limit(function)) return 0;
  const ws_image_t *image = ws_fitting_image(function, threads);
  if (!image) return 0;
  const ws_kernel_t *kernel = &image->program.symbols[function->symbol].kernel;
  ws_demand_t demand = {threads, kernel->registers, kernel->shared_bytes + (uint32_t)shared,
                        ws_carveout(function)};
  return ws_occupancy(&ws_runtime.config, &demand).blocks;
}

static cudaError_t give_blocks(int *blocks, const ws_function_t *function, int threads,
                               size_t shared) {
  if (threads <= 0) return ws_decline(cudaErrorInvalidValue, "a block of %d threads", threads);
  return WS_GIVE(blocks, (int)ws_resident_blocks(function, (uint32_t)threads, shared));
}

static cudaError_t give_spare_shared(size_t *shared, const ws_function_t *function, int blocks,
                                     int threads) {
  if (blocks <= 0 || threads <= 0 ||
      (int)ws_resident_blocks(function, (uint32_t)threads, 0) < blocks)
    return ws_decline(cudaErrorInvalidValue, "%d such blocks never fit an SM", blocks);
  uint32_t spare = 0;
  for (uint32_t step = 1 << 17; step; step /= 2) // a binary search, from above any SRAM's half
    if ((int)ws_resident_blocks(function, (uint32_t)threads, spare + step) >= blocks) spare += step;
  return WS_GIVE(shared, spare);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *kernel,
                                                          int threads, size_t shared) {
  KERNEL_CALL(kernel, give_blocks(blocks, function, threads, shared));
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, const void *kernel,
                                                                   int threads, size_t shared,
                                                                   unsigned flags) {
  (void)flags; // they concern a kind of caching that does not limit occupancy here
  KERNEL_CALL(kernel, give_blocks(blocks, function, threads, shared));
}

cudaError_t cudaOccupancyMaxActiveClusters(int *clusters, const void *kernel,
                                           const cudaLaunchConfig_t *config) {
  KERNEL_CALL(kernel, ws_give_resident_clusters(clusters, function, config));
}

cudaError_t cudaOccupancyMaxPotentialClusterSize(int *size, const void *kernel,
                                                 const cudaLaunchConfig_t *config) {
  KERNEL_CALL(kernel, ws_give_largest_cluster(size, function, config));
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t *shared, const void *kernel,
                                                      int blocks, int threads) {
  KERNEL_CALL(kernel, give_spare_shared(shared, function, blocks, threads));
}
