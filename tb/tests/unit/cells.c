// Benches of the queues and arbiters. Their sizes are those of benches.def.
#include "cmodel/cells/ws_delay_queue.h"
#include "cmodel/cells/ws_round_robin.h"
#include "tb/tests/unit/bench.h"

void ws_bench_round_robin(const ws_config_t *c) {
  (void)c;
  ws_round_robin_t m = {0};
  while (ws_bench_cycle()) {
    uint32_t request_i = ws_random_bits(5);
    bool taken_i = request_i && ws_chance(70);
    uint8_t grant_o = ws_round_robin_eval(&m, request_i);
    DRIVE("", request_i, taken_i);
    EXPECT("", grant_o);
    if (taken_i) ws_round_robin_tick(&m, grant_o);
  }
}

void ws_bench_ram_fifo(const ws_config_t *c) {
  (void)c;
  enum { DEPTH = 4 };
  ws_ram_fifo_t m = {0};
  uint8_t items[DEPTH] = {0};
  while (ws_bench_cycle()) {
    bool full_o = m.count_q == DEPTH;
    bool push_i = !full_o && ws_chance(60), pop_i = m.valid_o && ws_chance(60);
    uint8_t item_i = BELOW(256);
    DRIVE("", push_i, item_i, pop_i);
    EXPECT("", full_o, m.valid_o);
    if (m.valid_o) EXPECT_AS("item_o", items[ws_ram_fifo_head(&m, DEPTH)]);
    if (push_i) items[ws_ram_fifo_tail(&m, DEPTH)] = item_i;
    ws_ram_fifo_tick(&m, push_i, pop_i);
  }
}

void ws_bench_delay_queue(const ws_config_t *c) {
  (void)c;
  enum { SPARE = 2, INTERVAL = 3 };
  ws_delay_queue_t m = {0};
  uint8_t items[WS_DELAY_QUEUE_DEPTH] = {0};
  for (uint32_t cycle = 0; ws_bench_cycle(); cycle++) {
    bool room_o = ws_delay_queue_room(&m, SPARE), filling = cycle / 500 % 2;
    bool push_i = ws_delay_queue_room(&m, 0) && ws_chance(filling ? 80 : 10);
    bool paced_i = ws_chance(50), ready_i = ws_chance(70);
    uint8_t item_i = BELOW(256), delay_i = BELOW(ws_chance(80) ? 4 : 62) + 2;
    DRIVE("", push_i, item_i, delay_i, paced_i, ready_i);
    EXPECT("", room_o, m.valid_o);
    if (m.valid_o) EXPECT_AS("item_o", items[ws_delay_queue_head(&m)]);
    if (push_i) items[ws_delay_queue_push(&m, delay_i, paced_i)] = item_i;
    ws_delay_queue_tick(&m, INTERVAL, push_i, ready_i);
  }
}
