// The bench of the barrier unit. Block b has warp slots 2b and 2b + 1 of every partition. Its warps
// meet at barriers for all of them or for two, and end one by one; then it starts again.
#include "cmodel/sm/ws_barriers.h"

#include <string.h>

#include "tb/tests/unit/bench.h"

typedef struct {
  ws_barriers_t m;
  arrival_t arrival[WS_MAX(partitions)];
  warp_mask_t live[WS_MAX(partitions)], running[WS_MAX(partitions)];
  barrier_t meeting[WS_MAX(blocks)]; // the barrier that is for all of the block's warps
  start_t start;
  uint32_t unstarted;
} barriers_bench_t;

static bool has_ended(const barriers_bench_t *b, const ws_config_t *c, block_t block) {
  for (uint32_t p = 0; p < c->partitions; p++)
    if (b->live[p] >> 2 * block & 3) return false;
  return !b->m.arrival_q.valid;
}

// Returns new_warps_i.
static uint8_t drive_start(barriers_bench_t *b, const ws_config_t *c) {
  start_t *start = &b->start;
  uint8_t new_warps_i = 0;
  if (!b->unstarted) {
    start->block = BELOW(c->blocks < c->warps / 2 ? c->blocks : c->warps / 2);
    if (has_ended(b, c, start->block)) b->unstarted = new_warps_i = BELOW(2 * c->partitions) + 1;
    if (new_warps_i) b->meeting[start->block] = BELOW(WS_BARRIERS);
  }
  start->valid = b->unstarted > 0;
  if (start->valid) {
    b->unstarted--;
    start->partition = (partition_t)(b->unstarted / 2);
    start->warp = (warp_t)(2 * start->block + b->unstarted % 2);
    b->live[start->partition] |= ws_bit(start->warp);
  }
  DRIVE("", new_warps_i);
  DRIVE("start_i", start->valid, start->partition, start->warp, start->block, start->cluster_rank,
        start->cluster_last);
  return new_warps_i;
}

// No warp waits at a barrier for two, where it might have no partner.
static void drive_arrival(barriers_bench_t *b, const ws_config_t *c, uint32_t p) {
  arrival_t *a = &b->arrival[p];
  if (!a->valid) {
    *a = (arrival_t){.warp = BELOW(c->warps)};
    a->valid = ws_has(b->running[p], a->warp);
    a->ended = ws_chance(10);
    bool for_two = ws_chance(30);
    a->bar =
        (bar_t){.barrier = b->meeting[a->warp / 2 % WS_MAX(blocks)] ^ (for_two ? BELOW(3) + 1 : 0),
                .expected = for_two ? 2 : 0,
                .waits = !for_two};
    a->bar.votes = BELOW(WS_WARP_SIZE + 1);
  }
  DRIVE(ws_name("arrival_i[%u]", p), a->valid, a->ended, a->warp, a->bar.barrier, a->bar.expected,
        a->bar.votes, a->bar.waits, a->bar.cluster);
}

void ws_bench_barriers(const ws_config_t *c) {
  static barriers_bench_t b;
  memset(&b, 0, sizeof b);
  while (ws_bench_cycle()) {
    notice_t notice = {0};
    DRIVE("notice_i", notice.valid);
    DRIVE_AS("notice_rdy_i.ready", true);
    const arrival_t *arrivals[WS_MAX(partitions)];
    uint32_t requests = 0;
    for (uint32_t p = 0; p < c->partitions; p++) {
      drive_arrival(&b, c, p);
      arrivals[p] = &b.arrival[p];
      requests |= (uint32_t)b.arrival[p].valid << p;
    }
    uint8_t new_warps = drive_start(&b, c);

    ws_barriers_eval(&b.m, requests, arrivals);
    for (uint32_t p = 0; p < c->partitions; p++) {
      const resume_t *resume = &b.m.resume_q[p];
      arrival_t *a = &b.arrival[p];
      EXPECT_AS(ws_name("arrival_rdy_o[%u].ready", p), b.m.arrival_rdy_o[p].ready);
      EXPECT(ws_name("resume_o[%u]", p), resume->warps);
      if (resume->warps) EXPECT(ws_name("resume_o[%u]", p), resume->votes);
      b.running[p] |= resume->warps;
      if (!b.m.arrival_rdy_o[p].ready) continue;
      if (a->ended || a->bar.waits) b.running[p] &= ~ws_bit(a->warp);
      if (a->ended) b.live[p] &= ~ws_bit(a->warp);
      a->valid = false;
    }
    ws_barriers_tick(&b.m, c, &b.start, new_warps, notice, (ready_t){true});
    if (b.start.valid) b.running[b.start.partition] |= ws_bit(b.start.warp);
  }
}
