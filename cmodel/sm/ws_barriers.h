// Barrier unit: counts the warps that reach each block's barriers, and resumes the waiting ones.
#ifndef WS_BARRIERS_H
#define WS_BARRIERS_H

#include "cmodel/cells/ws_round_robin.h"
#include "cmodel/sm/ws_cluster_barrier.h"

typedef struct {
  uint8_t warps;
  votes_t votes;
} ws_tally_t;

typedef struct {
  uint8_t live_q;
  bool open_q;
  barrier_t open_barrier_q;
  ws_tally_t tallies[WS_BARRIERS]; // zero where the RTL's counting_q is clear
} ws_block_barriers_t;

typedef struct {
  ready_t arrival_rdy_o[WS_MAX(partitions)];
  resume_t resume_q[WS_MAX(partitions)];
  uint32_t resuming;         // the partitions whose resume_q names a warp
  arrival_t next, arrival_q; // next is valid when it is being taken
  partition_t granted, partition_q;
  block_t arrival_block_q;
  ws_round_robin_t turn;
  block_t block_q[WS_MAX(partitions)][WS_MAX(warps)];
  barrier_t barrier_q[WS_MAX(partitions)][WS_MAX(warps)];
  warp_mask_t waiting_q[WS_MAX(partitions)];
  ws_block_barriers_t block[WS_MAX(blocks)];
  struct {
    ws_cluster_barrier_t barrier;
  } g_clusters;
} ws_barriers_t;

static inline notice_t ws_barriers_notice(const ws_barriers_t *m) {
  return m->g_clusters.barrier.notice_q;
}
static inline ready_t ws_barriers_notice_rdy(const ws_barriers_t *m) {
  return (ready_t){!m->arrival_q.valid};
}
bool ws_barriers_busy(const ws_barriers_t *m);

// requests_i is the mask of the partitions whose arrival is valid.
void ws_barriers_eval(ws_barriers_t *m, uint32_t requests_i, const arrival_t *const *arrival_i);
void ws_barriers_tick(ws_barriers_t *m, const ws_config_t *c, const start_t *start_i,
                      uint8_t new_warps_i, notice_t notice_i, ready_t notice_rdy_i);

#endif
