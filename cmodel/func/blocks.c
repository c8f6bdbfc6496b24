// Resident blocks: their storage, their start and end, and their barriers.
#include <stdatomic.h>
#include <stdlib.h>

#include "cmodel/func/state.h"
#include "cmodel/util/alloc.h"

void ws_func_create_slots(ws_func_t *func) {
  const ws_func_launch_t *launch = &func->launch;
  ws_demand_t demand = {func->threads, func->registers, func->shared_bytes, launch->carveout};
  uint32_t size = func->cluster_blocks, each = ws_occupancy(&func->config, &demand).blocks;
  uint32_t room = size * ws_resident_clusters(&func->config, launch->sms, each, size);
  uint64_t clusters = (room < func->grid_blocks ? room : func->grid_blocks) / size;
  func->block_count =
      size * (uint32_t)((clusters + launch->share.members - 1) / launch->share.members);
  func->warp_count = func->block_count * func->block_warps;
  func->blocks = ws_alloc(func->block_count, sizeof *func->blocks);
  func->warps = ws_alloc(func->warp_count, sizeof *func->warps);
  func->clusters = ws_alloc(func->block_count / size, sizeof *func->clusters);
  for (uint32_t slot = 0; slot < func->block_count; slot += size)
    func->clusters[slot / size].blocks = &func->blocks[slot];
  for (uint32_t slot = 0; slot < func->block_count; slot++)
    func->blocks[slot] = (func_block_t){.slot = slot,
                                        .cluster = &func->clusters[slot / size],
                                        .warps = &func->warps[(size_t)slot * func->block_warps],
                                        .shared = ws_alloc(func->shared_bytes, 1)};
  for (uint32_t i = 0; i < func->warp_count; i++) {
    func->warps[i].rows = ws_alloc_aligned(func->registers + 2 * GROUP_ROWS, sizeof(row_t));
    func->warps[i].local = ws_alloc(func->local_bytes ? WS_WARP_SIZE : 0, local_stride(func));
  }
}

void ws_func_free_slots(ws_func_t *func) {
  for (uint32_t slot = 0; slot < func->block_count; slot++) free(func->blocks[slot].shared);
  for (uint32_t i = 0; i < func->warp_count; i++) {
    free(func->warps[i].rows);
    free(func->warps[i].local);
  }
  free(func->clusters);
  free(func->blocks);
  free(func->warps);
}

// Blocks are numbered cluster by cluster, and within one by rank.
static void find_in_grid(const ws_func_t *func, uint64_t number, uint32_t id[3]) {
  uint64_t cluster = number / func->cluster_blocks, rank = number % func->cluster_blocks;
  for (int axis = 0; axis < 3; axis++) {
    uint32_t dim = func->launch.cluster_dim[axis], clusters = func->launch.grid_dim[axis] / dim;
    id[axis] = (uint32_t)(cluster % clusters * dim + rank % dim);
    cluster /= clusters;
    rank /= dim;
  }
}

// Registers, shared and local memory keep what the last block left in them, as on a GPU.
static void start_block(ws_func_t *func, func_block_t *block, uint64_t number) {
  *block = (func_block_t){.slot = block->slot,
                          .cluster = block->cluster,
                          .unfinished = ws_low_bits(func->block_warps),
                          .warps = block->warps,
                          .shared = block->shared};
  find_in_grid(func, number, block->id);
  func->progress.blocks_started++;
  for (uint32_t i = 0; i < func->block_warps; i++) {
    func_warp_t *warp = &block->warps[i];
    uint32_t left = func->threads - i * WS_WARP_SIZE;
    uint32_t threads = ws_low_bits(left < WS_WARP_SIZE ? left : WS_WARP_SIZE);
    *warp = (func_warp_t){.state = WARP_RUNNABLE,
                          .pc = func->launch.pc,
                          .path = threads,
                          .predicates = {[WS_PT] = UINT32_MAX},
                          .rows = warp->rows,
                          .local = warp->local,
                          .block = block,
                          .index = i,
                          .live = threads};
  }
  func->unfinished_warps += func->block_warps;
  tell(func, &block->warps[0], (ws_func_sync_t){.kind = WS_SYNC_BLOCK_STARTS});
}

void ws_func_start_cluster(ws_func_t *func, func_cluster_t *cluster) {
  const ws_func_share_t *share = &func->launch.share;
  uint64_t first = atomic_fetch_add(share->next_block, func->cluster_blocks);
  if (first >= share->end_block) return;
  cluster->unfinished = func->cluster_blocks * func->block_warps;
  for (uint32_t rank = 0; rank < func->cluster_blocks; rank++)
    start_block(func, &cluster->blocks[rank], first + rank);
}

// ---- The cluster's barrier ----

static void release_cluster_if_complete(ws_func_t *func, func_cluster_t *cluster) {
  if (!cluster->pending || cluster->pending != cluster->unfinished) return;
  cluster->pending = 0;
  for (uint32_t i = 0; i < func->cluster_blocks * func->block_warps; i++) {
    func_warp_t *warp = &cluster->blocks->warps[i];
    warp->pending = false;
    if (warp->state != WARP_AT_BARRIER || !warp->bar.cluster) continue;
    warp->state = WARP_RUNNABLE;
    tell(func, warp, (ws_func_sync_t){.kind = WS_SYNC_CLUSTER_RESUME});
  }
}

static void reach_cluster_barrier(ws_func_t *func, func_warp_t *warp) {
  if (!warp->bar.waits) {
    tell(func, warp, (ws_func_sync_t){.kind = WS_SYNC_CLUSTER_ARRIVE});
    warp->block->cluster->pending += !warp->pending;
    warp->pending = true;
    release_cluster_if_complete(func, warp->block->cluster);
  } else if (warp->pending) {
    warp->state = WARP_AT_BARRIER;
  } else {
    tell(func, warp, (ws_func_sync_t){.kind = WS_SYNC_CLUSTER_RESUME});
  }
}

// ---- A block's barriers ----

static void release_if_complete(ws_func_t *func, func_warp_t *warp, uint32_t number) {
  func_block_t *block = warp->block;
  barrier_t *barrier = &block->barriers[number];
  bool complete = barrier->count ? barrier->arrivals * WS_WARP_SIZE >= barrier->count
                                 : !(block->unfinished & ~barrier->arrived);
  if (!barrier->arrivals || !complete) return;
  tell(func, warp, (ws_func_sync_t){WS_SYNC_RELEASE, barrier->waiting, number, barrier->count});
  EACH_LANE (i, barrier->waiting) {
    block->warps[i].state = WARP_RUNNABLE;
    block->warps[i].votes = barrier->votes;
  }
  *barrier = (barrier_t){0};
}

void ws_func_arrive(ws_func_t *func, func_warp_t *warp) {
  if (warp->bar.cluster) {
    reach_cluster_barrier(func, warp);
    return;
  }
  barrier_t *barrier = &warp->block->barriers[warp->bar.number];
  tell(func, warp, (ws_func_sync_t){WS_SYNC_ARRIVE, warp->live, warp->bar.number, warp->bar.count});
  barrier->arrived |= ws_bit(warp->index);
  barrier->arrivals++;
  barrier->count = warp->bar.count;
  barrier->votes += warp->bar.votes;
  warp->bar.votes = 0;
  if (warp->bar.waits) {
    barrier->waiting |= ws_bit(warp->index);
    warp->state = WARP_AT_BARRIER;
  }
  release_if_complete(func, warp, warp->bar.number);
}

void ws_func_finish_warp(ws_func_t *func, func_warp_t *warp) {
  warp->state = WARP_FINISHED;
  warp->block->unfinished &= ~ws_bit(warp->index);
  func->progress.blocks_ended += !warp->block->unfinished;
  func->unfinished_warps--;
  warp->block->cluster->unfinished--;
  warp->block->cluster->pending -= warp->pending;
  release_cluster_if_complete(func, warp->block->cluster);
  for (uint32_t number = 0; number < WS_BARRIERS; number++) release_if_complete(func, warp, number);
}
