// What a launch's counters mean: shares and ratios, against what the chip could do.
#ifndef WS_REPORT_METRICS_H
#define WS_REPORT_METRICS_H

#include "cmodel/pkg/ws_partition_pkg.h"
#include "tb/device.h"

typedef struct {
  const ws_config_t *config;
  uint32_t sms;
} ws_chip_t;

typedef enum { WS_BOUND_COMPUTE, WS_BOUND_BANDWIDTH, WS_BOUND_LATENCY } ws_bound_e;

// The parts that can be a bottleneck. The first are the units, by ws_unit_e.
typedef enum {
  WS_PART_ISSUE = WS_UNIT_COUNT,
  WS_PART_PORT,
  WS_PART_CROSSBAR,
  WS_PART_L2,
  WS_PART_DRAM,
  WS_CHIP_PARTS
} ws_chip_part_e;

// A share is from 0 to 1, and a ratio of nothing to nothing is 0.
typedef struct {
  const ws_launch_t *launch;
  ws_chip_t chip;
  bool timed; // otherwise only the shape and the instructions are known

  uint64_t blocks;
  uint32_t block_threads, block_warps, sm_warps;
  ws_residency_t residency;
  uint32_t resident_blocks; // in an SM: what fits, or what the grid has for it
  double waves;             // times that the grid fills the chip
  double allowed_occupancy, possible_occupancy, occupancy; // by resources; by the grid too; as run
  double active_sms;                                       // the share that has a block

  double busy[WS_CHIP_PARTS]; // a share of the cycles in which its SM, or the chip, is at work
  ws_chip_part_e busiest;
  ws_bound_e bound;
  double stalled[WS_STALLS]; // a share of the warps' cycles
  double ipc;                // of a busy SM

  double global_requests, global_sectors, excess_share; // loads and stores
  double local_requests, local_share;                   // of all instructions
  double conflict_share;                                // of the shared passes
  double path_threads, enabled_threads;                 // of an instruction
  double diverged_share; // of a warp's threads, that are off its path
} ws_metrics_t;

// The launch may be a sum of several, and must outlive the result.
ws_metrics_t ws_metrics_of(const ws_launch_t *launch, ws_chip_t chip);

static inline double ws_ratio(double a, double b) { return b > 0 ? a / b : 0; }
static inline double ws_count(const ws_metrics_t *m, int counter) {
  return (double)m->launch->counters[counter];
}
#define WS_COUNT(metrics, name) ws_count(metrics, WS_DEVICE_COUNTER_##name)

const char *ws_chip_part_name(ws_chip_part_e part);
ws_bound_e ws_chip_part_bound(ws_chip_part_e part);
const char *ws_bound_name(ws_bound_e bound);

#endif
