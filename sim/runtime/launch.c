// Launches: checked when the program issues them, and given to the device when their turn comes.
#include <stdlib.h>
#include <string.h>

#include "cmodel/util/alloc.h"
#include "sim/runtime/cluster.h"
#include "sim/runtime/debug/debugger.h"
#include "sim/runtime/heap.h"
#include "sim/runtime/hooks.h"
#include "sim/runtime/limits.h"
#include "sim/runtime/print.h"
#include "sim/runtime/profiling.h"
#include "sim/runtime/progress.h"
#include "sim/runtime/queue.h"
#include "sim/runtime/stats.h"
#include "sim/runtime/timing.h"
#include "tb/loader.h"

// Our frames are larger than NVIDIA's, so a stack that is enough on a GPU needs this much more.
enum { STACK_FACTOR = 4, STACK_ALIGN = 16 };

typedef struct {
  ws_work_t work;
  ws_function_t *function;
  ws_image_t *image;
  ws_launch_t launch;
  ws_grouping_t grouping;
  uint64_t print_buffer;
  uint32_t dynamic_shared, param_bytes;
  uint8_t params[];
} kernel_work_t;

// ---- Running ----

static void write_bank(kernel_work_t *kernel) {
  static uint32_t grid_id;
  ws_launch_t *launch = &kernel->launch;
  uint64_t bank = ws_must_allocate(WS_ALLOC_CONSTANT, WS_PARAMS_OFFSET + kernel->param_bytes);
  launch->const_base[0] = bank;
  ws_launch_constants_t constants =
      ws_launch_constants(ws_runtime.memory, launch, ws_limits().sms, kernel->dynamic_shared);
  constants.print_buffer = (uintptr_t)ws_generic(kernel->print_buffer);
  constants.heap = (uintptr_t)ws_generic(ws_heap());
  constants.grid_id = ++grid_id;
  ws_describe_grouping(&kernel->grouping, &constants);
  ws_store_write(ws_runtime.memory, bank, &constants, sizeof constants);
  ws_store_write(ws_runtime.memory, bank + WS_PARAMS_OFFSET, kernel->params, kernel->param_bytes);
}

static void submit(ws_work_t *work) {
  kernel_work_t *kernel = (kernel_work_t *)work;
  work->launch = &kernel->launch;
  kernel->print_buffer = ws_print_take_buffer();
  ws_module_refresh_constants(kernel->function->module, kernel->image);
  write_bank(kernel);
  kernel->launch.new_code = !kernel->image->launched;
  kernel->image->launched = true;
  ws_profiling_note_start();
  if (ws_runtime.options.check) ws_progress_hide(); // its findings come next
  ws_device_submit(ws_runtime.device, &kernel->launch);
  ws_debugger_note_launch(kernel->function, &kernel->launch);
}

static cudaError_t error_of(const ws_failure_t *failure) {
  if (failure->kind == WS_FAILURE_RESOURCES) return cudaErrorLaunchOutOfResources;
  if (failure->kind != WS_FAILURE_FAULT) return cudaErrorLaunchTimeout;
  switch (failure->fault) {
  case WS_FAULT_INSTRUCTION: return cudaErrorIllegalInstruction;
  case WS_FAULT_MISALIGNED: return cudaErrorMisalignedAddress;
  case WS_FAULT_GLOBAL:
  case WS_FAULT_SHARED:
  case WS_FAULT_LOCAL: return cudaErrorIllegalAddress;
  case WS_FAULT_SPACE: return cudaErrorInvalidAddressSpace;
  case WS_FAULT_TRAP:
    return failure->address == WS_TRAP_ASSERT ? cudaErrorAssert : cudaErrorLaunchFailure;
  default: return cudaErrorLaunchFailure;
  }
}

// After a fault the host code goes on. After a hang it does so only if its status is wanted.
void ws_launch_failed(const ws_failure_t *failure) {
  ws_report(failure->status, failure->report);
  ws_runtime.sticky = error_of(failure);
  if (failure->kind == WS_FAILURE_FAULT || failure->kind == WS_FAILURE_RESOURCES) return;
  if (failure->status != WS_STATUS_HANG || !ws_runtime.options.program_status) ws_stop();
  ws_runtime.broken = true;
}

// The counters are read one after another. If warps ran meanwhile, the resident warps were read at
// another moment than their stalls, and so are taken from those.
static void settle_counters(ws_launch_t *launch) {
  launch->cut_short |= !launch->done;
  if (!launch->overlapped && !launch->cut_short && !launch->estimated) return;
  uint64_t *warp_cycles = &launch->counters[WS_DEVICE_COUNTER_WARP_CYCLES];
  *warp_cycles = 0;
  for (int i = WS_DEVICE_COUNTER_STALL_SELECTED; i <= WS_DEVICE_COUNTER_STALL_DRAIN; i++)
    *warp_cycles += launch->counters[i];
}

static void conclude(ws_work_t *work) {
  kernel_work_t *kernel = (kernel_work_t *)work;
  if (!work->launch) return;
  work->launch = NULL;
  settle_counters(&kernel->launch);
  ws_timing_note_end(&kernel->launch);
  ws_stats_add(kernel->function, &kernel->launch);
  ws_profiling_note_launch(&kernel->launch);
  ws_print_collect(kernel->print_buffer);
  ws_store_free(ws_runtime.memory, kernel->launch.const_base[0]);
}

// ---- Checking ----

static uint32_t threads_of(dim3 block) { return block.x * block.y * block.z; }

static cudaError_t check_shape(ws_function_t *function, dim3 grid, dim3 block) {
  const char *name = ws_function_name(function);
  if (grid.x - 1 >= INT32_MAX || grid.y - 1 >= WS_MOST_GRID_YZ || grid.z - 1 >= WS_MOST_GRID_YZ)
    return ws_decline(ws_shape_error(),
                      "%s cannot have a grid of %u x %u x %u; each size is at least 1, and they "
                      "are at most %d, %d and %d",
                      name, grid.x, grid.y, grid.z, INT32_MAX, WS_MOST_GRID_YZ, WS_MOST_GRID_YZ);
  if (block.x - 1 >= WS_MOST_BLOCK_THREADS || block.y - 1 >= WS_MOST_BLOCK_THREADS ||
      block.z - 1 >= WS_MOST_BLOCK_Z || threads_of(block) > WS_MOST_BLOCK_THREADS)
    return ws_decline(
        ws_shape_error(),
        "%s cannot have blocks of %u x %u x %u; they hold 1 to %d threads, and are at most %d deep",
        name, block.x, block.y, block.z, WS_MOST_BLOCK_THREADS, WS_MOST_BLOCK_Z);
  const ws_kernel_t *kernel = &ws_function_symbol(function)->kernel;
  const uint32_t *dim = kernel->required_dim;
  if (kernel->max_threads && threads_of(block) > kernel->max_threads)
    return ws_decline(cudaErrorInvalidValue, "%s is bounded to %u threads, not %u", name,
                      kernel->max_threads, threads_of(block));
  if (dim[0] && (block.x != dim[0] || block.y != dim[1] || block.z != dim[2]))
    return ws_decline(cudaErrorInvalidValue, "%s requires blocks of %u x %u x %u", name, dim[0],
                      dim[1], dim[2]);
  return cudaSuccess;
}

static uint32_t power_of_two_from(uint32_t least) {
  uint32_t power = 1;
  while (power < least) power *= 2;
  return power;
}

static cudaError_t check_room(ws_function_t *function, uint32_t threads, size_t dynamic_shared) {
  const ws_config_t *config = &ws_runtime.config;
  const ws_kernel_t *kernel = &ws_function_symbol(function)->kernel;
  if (dynamic_shared > ws_dynamic_shared_limit(function))
    return ws_decline(cudaErrorInvalidValue,
                      "%s may have %u bytes of dynamic shared memory, not %zu; "
                      "cudaFuncSetAttribute raises that",
                      ws_function_name(function), ws_dynamic_shared_limit(function),
                      dynamic_shared);
  uint32_t shared = kernel->shared_bytes + (uint32_t)dynamic_shared;
  uint32_t warps = (threads - 1) / (WS_WARP_SIZE * config->partitions) + 1; // in each partition
  char need[80];
  if (warps > config->warps) {
    snprintf(need, sizeof need, "room for a block of %u threads", threads);
    return ws_needs_setting(ws_shape_error(), function, need, "warps", config->warps, warps);
  }
  if (shared > ws_limits().shared) {
    snprintf(need, sizeof need, "%u bytes of shared memory", shared);
    return ws_needs_setting(cudaErrorInvalidValue, function, need, "shared_kib", config->shared_kib,
                            (shared + 1023) / 1024 + config->reserved_kib);
  }
  if (ws_fitting_image(function, threads)) return cudaSuccess;
  uint32_t granules =
      ws_allotted_registers(config, (kernel->registers + WS_REG_GRANULE - 1) / WS_REG_GRANULE);
  snprintf(need, sizeof need, "%u registers for each of %u threads", kernel->registers, threads);
  return ws_needs_setting(cudaErrorLaunchOutOfResources, function, need, "registers",
                          config->registers, power_of_two_from(granules * WS_REG_GRANULE * warps));
}

// ---- Issuing ----

static void copy_params(uint8_t *to, const ws_kernel_t *kernel, void **arguments) {
  for (uint32_t i = 0; i < kernel->param_count; i++) {
    const ws_param_t *param = &kernel->params[i];
    memcpy(to + param->offset, arguments[i], param->size);
    ws_replace_host_pointers(to + param->offset, param->size);
  }
}

static uint32_t local_bytes_of(const ws_kernel_t *kernel) {
  uint64_t stack = kernel->unbounded_stack ? ws_runtime.context.stack_bytes * STACK_FACTOR : 0;
  if (stack > WS_MOST_LOCAL) stack = WS_MOST_LOCAL;
  return (kernel->local_bytes + (uint32_t)stack + STACK_ALIGN - 1) / STACK_ALIGN * STACK_ALIGN;
}

static void issue(ws_function_t *function, const cudaLaunchConfig_t *config, ws_grouping_t grouping,
                  void **arguments) {
  dim3 grid = config->gridDim, block = config->blockDim;
  ws_image_t *image = ws_fitting_image(function, threads_of(block));
  const ws_symbol_t *symbol = &image->program.symbols[function->symbol];
  uint32_t param_bytes = ws_kernel_param_bytes(&symbol->kernel);
  kernel_work_t *kernel = ws_alloc(1, sizeof *kernel + param_bytes);
  kernel->work = (ws_work_t){.kind = WS_WORK_KERNEL, .start = submit, .finish = conclude};
  kernel->function = function;
  kernel->image = image;
  kernel->grouping = grouping;
  kernel->dynamic_shared = (uint32_t)config->dynamicSmemBytes;
  kernel->param_bytes = param_bytes;
  kernel->launch = (ws_launch_t){
      .name = ws_function_name(function),
      .program = &image->program,
      .code_base = image->code,
      .pc = image->code + symbol->offset,
      .const_base = {0, image->constants},
      .grid_dim = {grid.x, grid.y, grid.z},
      .block_dim = {block.x, block.y, block.z},
      .cluster_dim = {grouping.dim[0], grouping.dim[1], grouping.dim[2]},
      .cooperative = grouping.cooperative,
      .registers = symbol->kernel.registers,
      .shared_bytes = symbol->kernel.shared_bytes + kernel->dynamic_shared,
      .carveout = ws_carveout(function),
      .local_bytes = local_bytes_of(&symbol->kernel),
  };
  ws_timing_choose(&kernel->launch);
  copy_params(kernel->params, &symbol->kernel, arguments);
  ws_queue_add(&kernel->work, ws_in_stream(config->stream));
}

// The other attributes are hints, or allow an overlap that never happens here.
static const char *unsupported_feature(const cudaLaunchAttribute *attribute) {
  switch (attribute->id) {
  case cudaLaunchAttributeProgrammaticEvent:
  case cudaLaunchAttributeLaunchCompletionEvent: return "events as launch attributes";
  default: return NULL;
  }
}

static void refuse_unsupported(ws_function_t *function, const cudaLaunchConfig_t *config) {
  for (unsigned i = 0; config->attrs && i < config->numAttrs; i++) {
    const char *feature = unsupported_feature(&config->attrs[i]);
    if (!feature) continue;
    ws_report(WS_STATUS_COMPILE, ws_format("%s are not supported, and a launch of %s asks for them",
                                           feature, ws_function_name(function)));
    ws_stop();
  }
}

static bool launches_block(void) {
  const char *value = getenv("CUDA_LAUNCH_BLOCKING");
  return value && strcmp(value, "1") == 0;
}

static cudaError_t launch(const cudaLaunchConfig_t *config, const void *handle, void **arguments) {
  ws_function_t *function = ws_find_function(handle);
  if (!function) return ws_decline_function(handle);
  if (!config || (!arguments && ws_function_symbol(function)->kernel.param_count > 0))
    return ws_decline_null();
  refuse_unsupported(function, config);
  ws_grouping_t grouping;
  cudaError_t error = ws_check_stream(config->stream);
  if (!error) error = check_shape(function, config->gridDim, config->blockDim);
  if (!error) error = check_room(function, threads_of(config->blockDim), config->dynamicSmemBytes);
  if (!error) error = ws_check_grouping(function, config, &grouping);
  if (!error) issue(function, config, grouping, arguments);
  if (!error && launches_block()) error = ws_queue_wait(ws_in_stream(config->stream));
  return error;
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *kernel,
                                void **arguments) {
  return WS_CALL(launch(config, kernel, arguments));
}

cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                             size_t shared, cudaStream_t stream) {
  cudaLaunchConfig_t config = {grid, block, shared, stream, NULL, 0};
  return WS_CALL(launch(&config, kernel, arguments));
}

cudaError_t cudaLaunchCooperativeKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                                        size_t shared, cudaStream_t stream) {
  cudaLaunchAttribute attribute = {cudaLaunchAttributeCooperative, {.cooperative = 1}};
  cudaLaunchConfig_t config = {grid, block, shared, stream, &attribute, 1};
  return WS_CALL(launch(&config, kernel, arguments));
}

// ---- The <<< >>> syntax ----

// A launch's arguments are evaluated between its push and its pop, and may launch kernels too.
enum { MOST_NESTED = 32 };
static _Thread_local cudaLaunchConfig_t pushed[MOST_NESTED];
static _Thread_local unsigned push_count;

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared, cudaStream_t stream) {
  pushed[push_count++ % MOST_NESTED] = (cudaLaunchConfig_t){grid, block, shared, stream, NULL, 0};
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared,
                                       cudaStream_t *stream) {
  if (push_count == 0) return WS_CALL(cudaErrorMissingConfiguration);
  const cudaLaunchConfig_t *config = &pushed[--push_count % MOST_NESTED];
  *grid = config->gridDim;
  *block = config->blockDim;
  *shared = config->dynamicSmemBytes;
  *stream = config->stream;
  return cudaSuccess;
}

cudaError_t __cudaGetKernel(const void **kernel, const void *host) {
  *kernel = host;
  return cudaSuccess;
}

cudaError_t __cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                               size_t shared, cudaStream_t stream) {
  return cudaLaunchKernel(kernel, grid, block, arguments, shared, stream);
}

WS_ALIAS(cudaLaunchKernel, _ptsz);
WS_ALIAS(cudaLaunchKernelExC, _ptsz);
WS_ALIAS(cudaLaunchCooperativeKernel, _ptsz);
WS_ALIAS(__cudaLaunchKernel, _ptsz);
