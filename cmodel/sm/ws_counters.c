#include "cmodel/sm/ws_counters.h"

void ws_counters_tick(ws_counters_t *m, counter_req_t req_i, ready_t rsp_rdy_i) {
  bool asking = req_i.valid && ws_counters_req_rdy(m).ready;
  if (m->asked_q)
    m->rsp_o = (counter_rsp_t){true, m->read_row_q < WS_COUNTERS ? m->counts_q[m->read_row_q] : 0};
  else if (rsp_rdy_i.ready)
    m->rsp_o.valid = false;
  m->asked_q = asking;
  if (asking) m->read_row_q = req_i.index;
}

static void add_work(uint32_t *counts, const work_t *work) {
  counts[WS_COUNTER_UOPS] += 1;
  counts[WS_COUNTER_ENABLED_THREADS] += work->enabled;
  counts[WS_COUNTER_INT_INSTRUCTIONS + work->unit] += work->last;
  counts[WS_COUNTER_MEMORY_INSTRUCTIONS] += (work->last && work->rider);
  if (work->flops) counts[WS_COUNTER_FP32_FLOPS + work->unit - WS_UNIT_FP32] += work->flops;
}

static void add_partition(uint32_t *counts, const partition_events_t *events) {
  counts[WS_COUNTER_WARP_INSTRUCTIONS] += events->issued;
  counts[WS_COUNTER_THREAD_INSTRUCTIONS] += events->threads;
  counts[WS_COUNTER_BRANCHES] += events->branch;
  counts[WS_COUNTER_DIVERGENT_BRANCHES] += events->divergent;
  counts[WS_COUNTER_TENSOR_BUSY_CYCLES] += events->tensor_busy;
  counts[WS_COUNTER_BANK_CONFLICTS] += events->bank_conflict;
  counts[WS_COUNTER_REUSE_HITS] += events->reuse_hits;
  counts[WS_COUNTER_L0_MISSES] += events->l0_miss;
  if (events->work.uop) add_work(counts, &events->work);
}

static void add_access(uint32_t *counts, const access_events_t *access, uint32_t n) {
  if (access->is_local) {
    counts[access->op == ACCESS_LOAD ? WS_COUNTER_LOCAL_LOADS : WS_COUNTER_LOCAL_STORES] +=
        n * access->request;
    counts[WS_COUNTER_LOCAL_SECTORS] += n * access->sectors;
  } else {
    counts[WS_COUNTER_GLOBAL_LOADS + access->op] += n * access->request;
    counts[WS_COUNTER_LOAD_SECTORS + access->op] += n * access->sectors;
  }
  counts[WS_COUNTER_EXCESS_SECTORS] += n * access->excess;
  counts[WS_COUNTER_PASSES] += n;
  counts[WS_COUNTER_SHARED_REQUESTS] += n * access->shared_request;
  counts[WS_COUNTER_SHARED_PASSES] += n * access->shared_pass;
  counts[WS_COUNTER_SHARED_CONFLICTS] += n * access->conflict;
}

void ws_counters_add(ws_counters_t *m, bool active_i, const memory_events_t *memory_i,
                     uint32_t cycles) {
  uint32_t *counts = m->counts_q;
  counts[WS_COUNTER_ACTIVE_CYCLES] += cycles * active_i;
  counts[WS_COUNTER_L1_HITS] += cycles * memory_i->l1_hit;
  counts[WS_COUNTER_L1_MISSES] += cycles * memory_i->l1_miss;
  counts[WS_COUNTER_ICACHE_MISSES] += cycles * memory_i->icache_miss;
  counts[WS_COUNTER_CONST_MISSES] += cycles * memory_i->const_miss;
  if (memory_i->access.pass) add_access(counts, &memory_i->access, cycles);
}

void ws_counters_add_partition(ws_counters_t *restrict m,
                               const partition_events_t *restrict events_i, uint32_t cycles) {
  uint32_t *counts = m->counts_q;
  if (cycles == 1) add_partition(counts, events_i);
  counts[WS_COUNTER_WARP_CYCLES] += cycles * ws_count_ones(events_i->resident);
#pragma GCC unroll 16
  for (int s = 0; s < WS_STALLS; s++)
    counts[WS_COUNTER_STALL_SELECTED + s] += cycles * ws_count_ones(events_i->stalled[s]);
}
