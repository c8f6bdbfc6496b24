#include "sim/runtime/cluster.h"

#include <inttypes.h>
#include <stddef.h>
#include <string.h>

#include "sim/runtime/limits.h"

enum { PORTABLE_BLOCKS = 8, POLICIES = 3, H100_SMS = 132 };

static uint32_t blocks_of(const uint32_t dim[3]) { return dim[0] * dim[1] * dim[2]; }
static bool is_given(const uint32_t dim[3]) { return dim[0] | dim[1] | dim[2]; }

// ---- A kernel's attributes ----

const uint32_t *ws_required_cluster(const ws_function_t *function) {
  const uint32_t *compiled = ws_function_symbol(function)->kernel.cluster_dim;
  return is_given(compiled) ? compiled : function->cluster.dim;
}

static uint32_t most_blocks(const ws_function_t *function) {
  return function->cluster.non_portable ? WS_MOST_CLUSTER_BLOCKS : PORTABLE_BLOCKS;
}

cudaError_t ws_set_cluster_attribute(ws_function_t *function, enum cudaFuncAttribute attribute,
                                     int value) {
  switch (attribute) {
  case cudaFuncAttributeRequiredClusterWidth:
  case cudaFuncAttributeRequiredClusterHeight:
  case cudaFuncAttributeRequiredClusterDepth:
    if (is_given(ws_function_symbol(function)->kernel.cluster_dim))
      return ws_decline(cudaErrorInvalidValue, "%s has __cluster_dims__",
                        ws_function_name(function));
    if (value < 0) break;
    function->cluster.dim[attribute - cudaFuncAttributeRequiredClusterWidth] = (uint32_t)value;
    return cudaSuccess;
  case cudaFuncAttributeNonPortableClusterSizeAllowed:
    function->cluster.non_portable = value != 0;
    return cudaSuccess;
  case cudaFuncAttributeClusterSchedulingPolicyPreference: // a hint: blocks are always spread
    if (value < 0 || value >= POLICIES) break;
    function->cluster.policy = value;
    return cudaSuccess;
  default: return ws_decline(cudaErrorInvalidValue, "attribute %d cannot be set", attribute);
  }
  return ws_decline(cudaErrorInvalidValue, "%d is out of range", value);
}

// ---- What a launch asks for ----

static ws_grouping_t from_attributes(const cudaLaunchConfig_t *config) {
  ws_grouping_t grouping = {0};
  for (unsigned i = 0; config->attrs && i < config->numAttrs; i++) {
    const cudaLaunchAttribute *attribute = &config->attrs[i];
    if (attribute->id == cudaLaunchAttributeCooperative)
      grouping.cooperative = attribute->val.cooperative;
    if (attribute->id == cudaLaunchAttributeClusterDimension)
      memcpy(grouping.dim, &attribute->val.clusterDim, sizeof grouping.dim);
  }
  return grouping;
}

static cudaError_t decline_shape(ws_function_t *function, const uint32_t dim[3], const char *why) {
  return ws_decline(cudaErrorInvalidClusterSize, "%s cannot have clusters of %u x %u x %u: %s",
                    ws_function_name(function), dim[0], dim[1], dim[2], why);
}

static cudaError_t find_grouping(ws_function_t *function, const cudaLaunchConfig_t *config,
                                 ws_grouping_t *grouping) {
  const uint32_t *required = ws_required_cluster(function);
  const uint32_t grid[3] = {config->gridDim.x, config->gridDim.y, config->gridDim.z};
  *grouping = from_attributes(config);
  uint32_t *dim = grouping->dim;
  if (!is_given(dim)) memcpy(dim, required, sizeof grouping->dim);
  if (is_given(required) && memcmp(dim, required, sizeof grouping->dim) != 0)
    return decline_shape(function, dim, "the kernel requires another shape");
  grouping->is_explicit = is_given(dim);
  if (!grouping->is_explicit && ws_function_symbol(function)->kernel.needs_cluster)
    return decline_shape(function, dim, "its __cluster_dims__() leaves the shape to the launch");
  for (int axis = 0; axis < 3; axis++) {
    if (!grouping->is_explicit) dim[axis] = 1;
    if (!dim[axis] || grid[axis] % dim[axis])
      return decline_shape(function, dim, "they must divide the grid");
  }
  return cudaSuccess;
}

static cudaError_t check_size(ws_function_t *function, const uint32_t dim[3]) {
  uint32_t bound = ws_function_symbol(function)->kernel.max_cluster, most = most_blocks(function);
  if (bound && bound < most) most = bound;
  if (dim[0] <= most && dim[1] <= most && dim[2] <= most && blocks_of(dim) <= most)
    return cudaSuccess;
  return decline_shape(
      function, dim,
      "a cluster has up to 8 blocks, or 16 with "
      "cudaFuncAttributeNonPortableClusterSizeAllowed, and obeys __launch_bounds__");
}

// ---- What fits ----

static uint32_t blocks_per_sm(const ws_function_t *function, const cudaLaunchConfig_t *config) {
  uint32_t threads = config->blockDim.x * config->blockDim.y * config->blockDim.z;
  return threads ? ws_resident_blocks(function, threads, config->dynamicSmemBytes) : 0;
}

static uint32_t clusters_on(uint32_t sms, uint32_t each, uint32_t size) {
  if (size > 1 && !ws_runtime.config.clusters) return 0;
  return ws_resident_clusters(&ws_runtime.config, sms, each, size);
}

static cudaError_t decline_cluster(ws_function_t *function, uint32_t each, uint32_t size) {
  const ws_config_t *c = &ws_runtime.config;
  char need[100];
  snprintf(need, sizeof need, "room for a cluster of %u blocks, at %u to an SM", size, each);
  uint32_t sms = (size + each - 1) / each;
  if (!c->clusters)
    return ws_needs_setting(cudaErrorInvalidClusterSize, function, "thread-block clusters",
                            "clusters", 0, 1);
  if (sms > c->sms_per_gpc)
    return ws_needs_setting(cudaErrorInvalidClusterSize, function, need, "sms_per_gpc",
                            c->sms_per_gpc, sms);
  return ws_needs_setting(cudaErrorInvalidClusterSize, function, need, "sms", ws_limits().sms, sms);
}

// A grid that is too large for an H100 as well is the program's mistake.
static cudaError_t decline_grid(ws_function_t *function, uint64_t blocks, uint32_t each,
                                uint32_t size) {
  uint32_t sms = ws_limits().sms;
  while (sms <= H100_SMS && clusters_on(sms, each, size) < blocks / size) sms++;
  char need[100];
  snprintf(need, sizeof need, "room for %" PRIu64 " blocks at once, at %u to an SM", blocks, each);
  if (sms > H100_SMS)
    return ws_decline(cudaErrorCooperativeLaunchTooLarge, "%s needs %s", ws_function_name(function),
                      need);
  return ws_needs_setting(cudaErrorCooperativeLaunchTooLarge, function, need, "sms",
                          ws_limits().sms, sms);
}

cudaError_t ws_check_grouping(ws_function_t *function, const cudaLaunchConfig_t *config,
                              ws_grouping_t *grouping) {
  cudaError_t error = find_grouping(function, config, grouping);
  if (!error) error = check_size(function, grouping->dim);
  uint32_t each = blocks_per_sm(function, config), size = blocks_of(grouping->dim);
  if (error || !each) return error;
  uint64_t blocks = (uint64_t)config->gridDim.x * config->gridDim.y * config->gridDim.z;
  uint32_t clusters = clusters_on(ws_limits().sms, each, size);
  if (!clusters) return decline_cluster(function, each, size);
  grouping->all_fit = blocks / size <= clusters;
  if (grouping->cooperative && !grouping->all_fit)
    return decline_grid(function, blocks, each, size);
  return cudaSuccess;
}

cudaError_t ws_give_resident_clusters(int *clusters, ws_function_t *function,
                                      const cudaLaunchConfig_t *config) {
  if (!config) return ws_decline_null();
  ws_grouping_t grouping;
  cudaError_t error = find_grouping(function, config, &grouping);
  if (!error) error = check_size(function, grouping.dim);
  if (error) return error;
  uint32_t each = grouping.is_explicit ? blocks_per_sm(function, config) : 0;
  return WS_GIVE(clusters, (int)clusters_on(ws_limits().sms, each, blocks_of(grouping.dim)));
}

// As on an H100, the answer ignores the shape and the bound that the kernel was compiled with.
cudaError_t ws_give_largest_cluster(int *size, ws_function_t *function,
                                    const cudaLaunchConfig_t *config) {
  if (!config) return ws_decline_null();
  uint32_t blocks = most_blocks(function), each = blocks_per_sm(function, config);
  while (blocks && !clusters_on(ws_limits().sms, each, blocks)) blocks--;
  return WS_GIVE(size, (int)blocks);
}

// ---- What the kernel is told ----

void ws_describe_grouping(const ws_grouping_t *grouping, ws_launch_constants_t *constants) {
  constants->explicit_cluster = grouping->is_explicit;
  // An H100 also ran grid.sync() in a small launch that was not cooperative. In a grid that does
  // not fit it would never return, so there it traps for want of a workspace.
  uint64_t barrier = constants->bank_address[0] + offsetof(ws_launch_constants_t, grid_barrier);
  if (grouping->all_fit) memcpy(constants->grid_workspace, &barrier, sizeof barrier);
}
