#include "tb/forecast.h"

#include <math.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "cmodel/util/alloc.h"
#include "tb/engines/func.h"

enum { MOST_COPIES = 1 << 18, STINT_CYCLES = 1 << 14, PATIENCE_MILLISECONDS = 1000 };

// ---- A rehearsal ----

typedef struct {
  uint64_t address;
  uint8_t bytes[WS_STORE_GRANULE];
} copy_t;

typedef struct {
  const ws_store_t *memory;
  void *copies; // a tree
  uint32_t count;
} stage_t;

static int by_address(const void *a, const void *b) {
  uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
  return (first > second) - (first < second);
}

static bool find_copy(void *context, uint64_t address, ws_func_region_t *region) {
  stage_t *stage = context;
  address -= address % WS_STORE_GRANULE;
  copy_t **found = tfind(&address, &stage->copies, by_address);
  const uint8_t *original = ws_store_host(stage->memory, address);
  if (!found && original && stage->count++ < MOST_COPIES) {
    copy_t *copy = ws_alloc(1, sizeof *copy);
    copy->address = address;
    memcpy(copy->bytes, original, sizeof copy->bytes);
    found = tsearch(copy, &stage->copies, by_address);
  }
  if (found) *region = (ws_func_region_t){address, WS_STORE_GRANULE, (*found)->bytes};
  return found != NULL;
}

static int64_t milliseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

// Runs the cluster in the middle of the grid, since those at the edges often have less to do.
static ws_forecast_t rehearse(const ws_launch_t *launch, const ws_device_options_t *options) {
  uint64_t size = 1;
  for (int axis = 0; axis < 3; axis++)
    size *= launch->cluster_dim[axis] ? launch->cluster_dim[axis] : 1;
  _Atomic uint64_t next = ws_launch_blocks(launch) / size / 2 * size;
  ws_func_launch_t part = ws_func_launch_of(launch, options);
  part.share = (ws_func_share_t){&next, next + size, UINT32_MAX};
  stage_t stage = {.memory = options->memory};
  ws_func_t *func = ws_func_start(options->config, &part, (ws_func_memory_t){find_copy, &stage});
  ws_func_status_e status = WS_FUNC_RUNNING;
  for (int64_t end = milliseconds() + PATIENCE_MILLISECONDS; !status && milliseconds() < end;)
    status = ws_func_run(func, ws_func_progress(func).clock + STINT_CYCLES);
  ws_forecast_t forecast = {true, status == WS_FUNC_DONE,
                            ws_func_progress(func).warp_instructions / size};
  ws_func_free(func);
  tdestroy(stage.copies, free);
  return forecast;
}

// ---- The share ----

// The answer lies between the shares of the blocks that have ended and that have started. The
// instructions place it there; until the counters have been read, the most that can have issued.
ws_share_done_t ws_forecast(ws_forecast_t *forecast, const ws_launch_t *launch,
                            const ws_device_options_t *options) {
  double blocks = (double)ws_launch_blocks(launch);
  double least = (double)launch->blocks_ended / blocks,
         most = (double)launch->blocks_started / blocks;
  bool timed = options->engine != WS_ENGINE_FUNC && !launch->estimated;
  // The blocks of a cooperative launch wait for each other, so none can run alone.
  if (!timed || launch->cooperative || least > 0.9 * most)
    return (ws_share_done_t){least > 0 ? (least + most) / 2 : most, least == 0};

  if (!forecast->rehearsed) *forecast = rehearse(launch, options);
  double issued = (double)launch->counters[WS_DEVICE_COUNTER_WARP_INSTRUCTIONS];
  uint64_t counted_cycles = launch->cycles - launch->cycles % WS_READING_INTERVAL;
  bool counted = issued > 0 && counted_cycles > 0;
  issued =
      (counted ? issued / (double)counted_cycles : options->sms * options->config->partitions) *
      (double)launch->cycles;
  double done = issued / (blocks * fmax((double)forecast->block_instructions, 1));
  return (ws_share_done_t){fmin(fmax(done, least), most),
                           least == 0 && (!counted || !forecast->whole || done > most)};
}
