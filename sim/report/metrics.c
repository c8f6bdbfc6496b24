#include "sim/report/metrics.h"

#include <math.h>

#include "tb/gpc/topology.h"

// As in Nsight Compute: if no part is this busy, the time goes to waiting.
static const double BUSY_ENOUGH = 0.6;
enum { CONTROL_CYCLES = 2 }; // that the control unit adds to an instruction's beats

const char *ws_chip_part_name(ws_chip_part_e part) {
  static const char *const names[WS_CHIP_PARTS] = {
      [WS_UNIT_INT] = "integer unit",
      [WS_UNIT_FP32] = "FP32 unit",
      [WS_UNIT_HALF] = "f16 unit",
      [WS_UNIT_FP64] = "FP64 unit",
      [WS_UNIT_SFU] = "special function unit",
      [WS_UNIT_WARP] = "shuffle unit",
      [WS_UNIT_CONTROL] = "control unit",
      [WS_UNIT_MEMORY] = "load/store unit",
      [WS_UNIT_TENSOR] = "tensor core",
      [WS_PART_ISSUE] = "issue stage",
      [WS_PART_PORT] = "SM's port to L2",
      [WS_PART_CROSSBAR] = "crossbar",
      [WS_PART_L2] = "L2",
      [WS_PART_DRAM] = "DRAM",
  };
  return names[part];
}

ws_bound_e ws_chip_part_bound(ws_chip_part_e part) {
  return (int)part == WS_UNIT_MEMORY || part > WS_PART_ISSUE ? WS_BOUND_BANDWIDTH
                                                             : WS_BOUND_COMPUTE;
}

const char *ws_bound_name(ws_bound_e bound) {
  static const char *const names[] = {"compute", "bandwidth", "latency"};
  return names[bound];
}

static void measure_shape(ws_metrics_t *m) {
  const ws_launch_t *launch = m->launch;
  const ws_config_t *c = m->chip.config;
  m->blocks = (uint64_t)launch->grid_dim[0] * launch->grid_dim[1] * launch->grid_dim[2];
  m->block_threads = launch->block_dim[0] * launch->block_dim[1] * launch->block_dim[2];
  m->block_warps = (m->block_threads + WS_WARP_SIZE - 1) / WS_WARP_SIZE;
  m->sm_warps = c->partitions * c->warps;
  m->residency = ws_occupancy(c, &(ws_demand_t){m->block_threads, launch->registers,
                                                launch->shared_bytes, launch->carveout});
  uint64_t each = (m->blocks + m->chip.sms - 1) / m->chip.sms;
  m->resident_blocks = each < m->residency.blocks ? (uint32_t)each : m->residency.blocks;
  m->waves = ws_ratio((double)m->blocks, m->residency.blocks * m->chip.sms);
  m->allowed_occupancy = ws_ratio(m->residency.blocks * m->block_warps, m->sm_warps);
  m->possible_occupancy = ws_ratio(m->resident_blocks * m->block_warps, m->sm_warps);
}

// The cycles for which an instruction keeps its unit from taking another.
static double unit_cycles(const ws_config_t *c, ws_unit_e unit) {
  if (unit == WS_UNIT_CONTROL) return ws_beats(c) + CONTROL_CYCLES;
  if (unit == WS_UNIT_WARP) return fmax(ws_beats(c), c->warp_interval);
  return ws_unit_lanes(c, unit) ? ws_beats(c) * ws_unit_passes(c, unit) : 0;
}

static void measure_parts(ws_metrics_t *m) {
  const ws_config_t *c = m->chip.config;
  double sm_cycles = WS_COUNT(m, ACTIVE_CYCLES), slots = sm_cycles * c->partitions;
  double cycles = (double)m->launch->cycles;
  for (ws_unit_e unit = 0; unit < WS_UNIT_MEMORY; unit++)
    m->busy[unit] = ws_ratio(
        ws_count(m, WS_DEVICE_COUNTER_INT_INSTRUCTIONS + (int)unit) * unit_cycles(c, unit), slots);
  m->busy[WS_UNIT_MEMORY] = ws_ratio(WS_COUNT(m, PASSES), sm_cycles);
  m->busy[WS_UNIT_TENSOR] = ws_ratio(
      fmax(WS_COUNT(m, TENSOR_BUSY_CYCLES), WS_COUNT(m, TENSOR_INSTRUCTIONS) * c->tensor_interval),
      slots);
  m->busy[WS_PART_ISSUE] = ws_ratio(WS_COUNT(m, UOPS), slots);

  double reads = WS_COUNT(m, L2_READS), others = WS_COUNT(m, L2_WRITES) + WS_COUNT(m, L2_ATOMICS);
  m->busy[WS_PART_PORT] = ws_ratio(reads * WS_SECTOR_BYTES / ws_port_bytes(c) + others, sm_cycles);
  m->busy[WS_PART_CROSSBAR] =
      ws_ratio(reads + others, cycles * c->gpc_bandwidth * ws_gpc_count(c, m->chip.sms));
  m->busy[WS_PART_L2] = ws_ratio(reads + others, cycles * c->l2_slices * c->dram_channels);
  m->busy[WS_PART_DRAM] = ws_ratio(WS_COUNT(m, DRAM_READ_BYTES) + WS_COUNT(m, DRAM_WRITE_BYTES),
                                   cycles * c->dram_bandwidth);

  for (ws_chip_part_e part = 0; part < WS_CHIP_PARTS; part++) {
    m->busy[part] = fmin(m->busy[part], 1);
    if (m->busy[part] > m->busy[m->busiest]) m->busiest = part;
  }
  m->bound = m->busy[m->busiest] < BUSY_ENOUGH ? WS_BOUND_LATENCY : ws_chip_part_bound(m->busiest);
}

ws_metrics_t ws_metrics_of(const ws_launch_t *launch, ws_chip_t chip) {
  ws_metrics_t metrics = {.launch = launch, .chip = chip}, *m = &metrics;
  double instructions = WS_COUNT(m, WARP_INSTRUCTIONS), sm_cycles = WS_COUNT(m, ACTIVE_CYCLES);
  m->timed = WS_COUNT(m, WARP_CYCLES) > 0;
  measure_shape(m);
  measure_parts(m);
  m->occupancy = ws_ratio(WS_COUNT(m, WARP_CYCLES), sm_cycles * m->sm_warps);
  m->active_sms = ws_ratio(sm_cycles, (double)launch->cycles * chip.sms);
  m->ipc = ws_ratio(instructions, sm_cycles);
  for (int s = 0; s < WS_STALLS; s++)
    m->stalled[s] =
        ws_ratio(ws_count(m, WS_DEVICE_COUNTER_STALL_SELECTED + s), WS_COUNT(m, WARP_CYCLES));

  m->global_requests = WS_COUNT(m, GLOBAL_LOADS) + WS_COUNT(m, GLOBAL_STORES);
  m->global_sectors = WS_COUNT(m, LOAD_SECTORS) + WS_COUNT(m, STORE_SECTORS);
  m->excess_share = ws_ratio(WS_COUNT(m, EXCESS_SECTORS), m->global_sectors);
  m->local_requests = WS_COUNT(m, LOCAL_LOADS) + WS_COUNT(m, LOCAL_STORES);
  m->local_share = ws_ratio(m->local_requests, instructions);
  m->conflict_share = ws_ratio(WS_COUNT(m, SHARED_CONFLICTS), WS_COUNT(m, SHARED_PASSES));
  m->path_threads = ws_ratio(WS_COUNT(m, THREAD_INSTRUCTIONS), instructions);
  m->enabled_threads = ws_ratio(WS_COUNT(m, ENABLED_THREADS), instructions);
  if (instructions > 0)
    m->diverged_share = fmax(0, 1 - m->path_threads * m->block_warps / m->block_threads);
  return metrics;
}
