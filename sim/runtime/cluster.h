// Blocks that must be resident together: clusters, and the grid of a cooperative launch.
#ifndef WS_RUNTIME_CLUSTER_H
#define WS_RUNTIME_CLUSTER_H

#include "sim/runtime/module.h"

typedef struct {
  uint32_t dim[3]; // of a cluster; ones if there is none
  bool is_explicit, cooperative;
  bool all_fit; // the device can hold the whole grid at once
} ws_grouping_t;

// Finds a launch's grouping from its attributes and the kernel's, and checks that it is allowed
// and fits. One block must fit an SM.
cudaError_t ws_check_grouping(ws_function_t *function, const cudaLaunchConfig_t *config,
                              ws_grouping_t *grouping);
// Adds it to the constants, whose bank_address is there already.
void ws_describe_grouping(const ws_grouping_t *grouping, ws_launch_constants_t *constants);

// The shape that the kernel demands, or zeros.
const uint32_t *ws_required_cluster(const ws_function_t *function);
cudaError_t ws_set_cluster_attribute(ws_function_t *function, enum cudaFuncAttribute attribute,
                                     int value);
cudaError_t ws_give_resident_clusters(int *clusters, ws_function_t *function,
                                      const cudaLaunchConfig_t *config);
cudaError_t ws_give_largest_cluster(int *size, ws_function_t *function,
                                    const cudaLaunchConfig_t *config);

#endif
