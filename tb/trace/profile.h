// Where each kernel's time went: figures for every instruction, summed over all of its launches,
// and a timeline of its first. Neither grows with the length of the run.
#ifndef WS_TB_TRACE_PROFILE_H
#define WS_TB_TRACE_PROFILE_H

#include "cmodel/pkg/ws_partition_pkg.h"
#include "tb/device.h"

// The first WS_STALLS figures are the cycles that warps spent at the instruction, by ws_stall_e.
typedef enum {
  WS_FIGURE_EXECUTED = WS_STALLS,
  WS_FIGURE_THREADS, // of the running path
  // Cycles that later instructions waited for its result, by their stall reason.
  WS_FIGURE_AWAITED_LONG,
  WS_FIGURE_AWAITED_SHORT,
  WS_FIGURE_AWAITED_MATH,
  WS_FIGURE_SPLITS,       // times that it took some threads off the path
  WS_FIGURE_IDLE_THREADS, // those threads, times the instructions that issued without them
  WS_FIGURE_GLOBAL_REQUESTS,
  WS_FIGURE_GLOBAL_SECTORS,
  WS_FIGURE_EXCESS_SECTORS,
  WS_FIGURE_ATOMIC_SECTORS,
  WS_FIGURE_OTHER_PASSES, // that touch no new sector and no bank: mostly those of constants
  WS_FIGURE_LOCAL_REQUESTS,
  WS_FIGURE_SHARED_REQUESTS,
  WS_FIGURE_SHARED_PASSES,
  WS_FIGURE_CONFLICTS,
  WS_FIGURES
} ws_figure_e;

typedef struct {
  uint64_t of[WS_FIGURES];
} ws_figures_t;

enum { WS_TIMELINE_COLUMNS = 256 };

// What each warp slot of one SM did. When a launch outgrows the columns, they merge in pairs.
typedef struct {
  uint32_t sm;
  uint64_t start, end;                                // cycles
  uint32_t column_log2;                               // of a column's cycles
  uint32_t rows;                                      // partition * warps + warp
  uint32_t (*cycles)[WS_TIMELINE_COLUMNS][WS_STALLS]; // by row
} ws_timeline_t;

typedef struct {
  ws_launch_t launch;    // the first, as it was when it started
  ws_figures_t *figures; // for each instruction of its program
  uint32_t first, end;   // the instructions outside these have none
  ws_figures_t stray;    // for those outside the program
  ws_timeline_t timeline;
} ws_kernel_profile_t;

// All zero is empty.
typedef struct {
  ws_kernel_profile_t **kernels;
  uint32_t count;
} ws_profile_t;

// NULL if no SM has run the launch's kernel.
ws_kernel_profile_t *ws_profile_find(const ws_profile_t *profile, const ws_launch_t *launch);
// The same, but if there is none it makes one, with the timeline on this SM.
ws_kernel_profile_t *ws_profile_enter(ws_profile_t *profile, const ws_launch_t *launch,
                                      const ws_config_t *config, uint32_t sm);

// The instruction's place in the kernel's program. It may lie beyond the end.
static inline uint64_t ws_profile_index(const ws_kernel_profile_t *kernel, pc_t pc) {
  return pc - kernel->launch.code_base / WS_INSN_BYTES;
}
uint64_t *ws_profile_figures(ws_kernel_profile_t *kernel, pc_t pc);
void ws_timeline_add(ws_timeline_t *timeline, uint32_t row, ws_stall_e stall, uint64_t from,
                     uint64_t to);

#endif
