#include "tb/trace/profile.h"

#include "cmodel/util/alloc.h"

ws_kernel_profile_t *ws_profile_find(const ws_profile_t *profile, const ws_launch_t *launch) {
  for (uint32_t i = profile->count; i-- > 0;)
    if (profile->kernels[i]->launch.pc == launch->pc) return profile->kernels[i];
  return NULL;
}

ws_kernel_profile_t *ws_profile_enter(ws_profile_t *profile, const ws_launch_t *launch,
                                      const ws_config_t *config, uint32_t sm) {
  ws_kernel_profile_t *kernel = ws_profile_find(profile, launch);
  if (kernel) return kernel;
  uint32_t instructions = launch->program->code_count, rows = config->partitions * config->warps;
  kernel = ws_alloc(1, sizeof *kernel);
  *kernel = (ws_kernel_profile_t){
      .launch = *launch,
      .figures = ws_alloc(instructions, sizeof *kernel->figures),
      .first = instructions,
      .timeline = {.sm = sm,
                   .rows = rows,
                   .cycles = ws_alloc(rows, sizeof *kernel->timeline.cycles)},
  };
  WS_APPEND(profile->kernels, profile->count, kernel);
  return kernel;
}

uint64_t *ws_profile_figures(ws_kernel_profile_t *kernel, pc_t pc) {
  uint64_t index = ws_profile_index(kernel, pc);
  if (index >= kernel->launch.program->code_count) return kernel->stray.of;
  if (index < kernel->first) kernel->first = (uint32_t)index;
  if (index >= kernel->end) kernel->end = (uint32_t)index + 1;
  return kernel->figures[index].of;
}

// ---- The timeline ----

static void merge_columns(ws_timeline_t *timeline) {
  timeline->column_log2++;
  for (uint32_t row = 0; row < timeline->rows; row++) {
    uint32_t(*cells)[WS_STALLS] = timeline->cycles[row];
    for (uint32_t i = 0; i < WS_TIMELINE_COLUMNS; i++)
      for (int s = 0; s < WS_STALLS; s++)
        cells[i][s] = 2 * i < WS_TIMELINE_COLUMNS ? cells[2 * i][s] + cells[2 * i + 1][s] : 0;
  }
}

void ws_timeline_add(ws_timeline_t *timeline, uint32_t row, ws_stall_e stall, uint64_t from,
                     uint64_t to) {
  if (to > timeline->end) timeline->end = to;
  from -= timeline->start;
  to -= timeline->start;
  while (to > (uint64_t)WS_TIMELINE_COLUMNS << timeline->column_log2) merge_columns(timeline);
  while (from < to) {
    uint64_t column = from >> timeline->column_log2, edge = (column + 1) << timeline->column_log2;
    uint64_t until = edge < to ? edge : to;
    timeline->cycles[row][column][stall] += (uint32_t)(until - from);
    from = until;
  }
}
