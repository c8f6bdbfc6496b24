// The state of the library that stands in for NVIDIA's runtime, and what all of its calls share.
// One lock guards everything, and the simulation advances only while a call holds it.
#ifndef WS_RUNTIME_H
#define WS_RUNTIME_H

#include <pthread.h>

#include "sim/common/options.h"
#include "sim/runtime/include/warpstep.h"
#include "tb/device.h"

// Events and the device's attributes count a cycle as a nanosecond.
enum { WS_CLOCK_KHZ = 1000000 };

// What the program may change about the device, until cudaDeviceReset.
typedef struct {
  size_t stack_bytes, print_bytes, heap_bytes;
  unsigned flags;
  enum cudaFuncCache cache_preference;
} ws_context_t;

// CUDA's defaults, or less where memory is as small as a board's.
ws_context_t ws_new_context(void);

typedef struct {
  pthread_mutex_t lock;
  ws_options_t options;
  ws_config_t config;
  struct ws_board *board; // with --engine board
  ws_store_t *memory;
  ws_device_t *device; // made by the first call, after every kernel has compiled
  const char *repeat;
  uint32_t cuda_version; // that the program was compiled with
  ws_context_t context;
  cudaError_t sticky;       // a kernel's fault, which later calls return too
  int status;               // warpstep's own, once something has gone wrong
  const char *first_report; // of a failure, or NULL
  bool broken;              // the device has hung, so not even cudaDeviceReset clears the error
} ws_runtime_t;

extern ws_runtime_t ws_runtime;

// ---- The frame of a call (errors.c) ----

// The body of a call: takes the lock, evaluates the work, and remembers its error for
// cudaGetLastError. After a fault WS_CALL fails at once; WS_QUERY is for calls that still answer.
#define WS_QUERY(work) (ws_enter(__func__), ws_leave(work))
#define WS_CALL(work) WS_QUERY(ws_barred() ? ws_barred() : (work))

void ws_enter(const char *call);
cudaError_t ws_leave(cudaError_t error);
cudaError_t ws_barred(void);
// Marks this thread as one that runs a host function, which may not call the runtime.
void ws_bar_thread(void);
void ws_forget_error(void);

// Returns the error, after saying why on stderr, because many programs check no error codes.
WS_PRINTF(2) cudaError_t ws_decline(cudaError_t error, const char *format, ...);
cudaError_t ws_decline_null(void);
// The code for an impossible grid or block, which changed with CUDA 13.
cudaError_t ws_shape_error(void);
// Stores a call's result through the program's pointer.
#define WS_GIVE(pointer, value)                                                                    \
  ((pointer) ? (*(pointer) = (value), (cudaError_t)cudaSuccess) : ws_decline_null())
// Evaluates `next` only if `first` succeeds.
#define WS_THEN(first, next) (ws_keep(first) ? ws_kept() : (next))
cudaError_t ws_keep(cudaError_t error);
cudaError_t ws_kept(void);

// Gives a call a second name. nvcc's --default-stream per-thread adds _ptds or _ptsz to many; they
// need no code of their own, because one default stream for all threads is an order that CUDA
// allows.
#define WS_ALIAS(name, suffix) extern __typeof__(name) name##suffix __attribute__((alias(#name)))

// ---- The process (process.c) ----

void ws_start_device(void);
// Prints a report, and makes this the exit status unless an earlier failure has set one.
void ws_report(int status, const char *report);
// Writes the summary and the statistics, and ends the process with warpstep's status.
_Noreturn void ws_stop(void);
// Called often during a long simulation. It does not return if a signal has asked for the end.
void ws_heed_signals(void);
// Starts a detached thread, which leaves signals to the threads of the program.
bool ws_start_thread(void *(*run)(void *), void *argument);

// ---- Device memory (allocation.c) ----

static inline uint64_t ws_physical(const void *pointer) {
  return (uintptr_t)pointer - ws_runtime.memory->window_base;
}
static inline void *ws_generic(uint64_t address) { return ws_runtime.memory->window + address; }
// For the runtime's own small needs: it stops the run if there is no room.
uint64_t ws_must_allocate(ws_alloc_kind_e kind, uint64_t size);
// The generic address of a byte of registered host memory, or NULL.
void *ws_registered_alias(uintptr_t host);
// Puts those addresses in place of the host's own, wherever a kernel's parameter holds one.
void ws_replace_host_pointers(uint8_t *parameter, size_t size);
// Frees all that the program has allocated.
void ws_reset_allocations(void);

// There is one device, number 0 (device.c).
cudaError_t ws_check_device(int device);

#endif
