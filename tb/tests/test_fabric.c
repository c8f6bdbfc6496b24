// The memory fabric by itself, with this file standing at the SMs' ports.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

#include "tb/gpc/fabric.h"
#include "tb/tests/support/between.h"

#define COUNT(b, name) ((b)->counters[WS_DEVICE_COUNTER_##name])

enum { SMS = 4, BYTES = 1 << 22, MOST = 1024, LIMIT = 100000 };

// Each SM sends `count` copies of one request, `stride` bytes apart, as fast as it may.
typedef struct {
  ws_config_t config;
  ws_device_options_t options;
  uint64_t base;
  uint32_t *words;
  mem_req_t request;
  uint32_t count, stride;
  uint32_t apart; // bytes from one SM's first request to the next SM's
  bool deaf;      // takes no responses
  bool warm;      // L2 starts with the first 64 KiB

  uint32_t sent[SMS], received[SMS];
  mem_rsp_t responses[SMS][MOST];
  uint64_t cycles;
  uint64_t counters[WS_DEVICE_COUNTERS];
  ws_fault_site_t fault;
} bench_t;

static int set_up(void **state) {
  bench_t *b = *state = ws_alloc(1, sizeof *b);
  b->config = ws_config_default();
  b->options = (ws_device_options_t){&b->config, ws_store_create(32), .sms = 1};
  b->base = ws_store_allocate(b->options.memory, WS_ALLOC_DEVICE, BYTES);
  b->words = (uint32_t *)ws_store_host(b->options.memory, b->base);
  for (uint32_t i = 0; i < BYTES / 4; i++) b->words[i] = i;
  b->request = (mem_req_t){.op = MEM_READ, .address = b->base, .mask = UINT32_MAX};
  b->count = 1;
  b->stride = WS_SECTOR_BYTES;
  return 0;
}

static int tear_down(void **state) {
  ws_store_destroy(((bench_t *)*state)->options.memory);
  free(*state);
  return 0;
}

// Returns how many responses are still to come.
static uint32_t play_sm(bench_t *b, uint32_t sm, const ws_sm_in_t *in, ws_sm_out_t *out) {
  out->mem_req_o = b->request;
  out->mem_req_o.valid = b->sent[sm] < b->count;
  out->mem_req_o.tag = (uint16_t)b->sent[sm];
  out->mem_req_o.address += b->sent[sm] * b->stride + sm * b->apart;
  out->mem_rsp_rdy_o.ready = !b->deaf;
  b->sent[sm] += out->mem_req_o.valid && in->mem_req_rdy_i.ready;
  if (in->mem_rsp_i.valid && !b->deaf) b->responses[sm][b->received[sm]++] = in->mem_rsp_i;
  uint32_t each = b->request.op == MEM_READ ? WS_SECTOR_BYTES / ws_port_bytes(&b->config) : 1;
  return b->count * each - b->received[sm];
}

static uint64_t run(bench_t *b) {
  ws_fabric_t fabric;
  ws_sm_out_t outs[SMS];
  ws_ports_t ports = {0};
  ws_fabric_init(&fabric, &b->options);
  if (b->warm) ws_l2_install(&fabric.l2, b->base, 1 << 16);
  for (uint32_t sm = 0; sm < b->options.sms; sm++) {
    ports.sm[sm].out = &outs[sm];
    b->sent[sm] = b->received[sm] = 0;
  }
  for (b->cycles = 0; b->cycles < LIMIT; b->cycles++) {
    uint32_t awaited = 0;
    for (uint32_t sm = 0; sm < b->options.sms; sm++)
      awaited += play_sm(b, sm, &ports.sm[sm].in, &outs[sm]);
    if (!awaited) break;
    if (fabric.due <= b->cycles) ws_fabric_tick(&fabric, b->cycles);
    for (uint32_t sm = 0; sm < b->options.sms; sm++) {
      ws_link_tick(&fabric.ports[sm].link, &ports.sm[sm], b->cycles);
      ws_fabric_listen(&fabric, &ports, sm);
    }
  }
  b->fault = fabric.backing.fault;
  memcpy(b->counters, fabric.counters, sizeof b->counters);
  ws_fabric_free(&fabric);
  return b->cycles;
}

static uint32_t first_word(const mem_rsp_t *response) {
  uint32_t word;
  memcpy(&word, response->data, sizeof word);
  return word;
}

static void a_read_takes_the_latencies_on_its_way(void **state) {
  bench_t *b = *state;
  ws_config_t *c = &b->config;
  c->port_latency = 5;
  c->l2_latency = 70;
  b->warm = true;
  uint64_t hit = run(b);
  assert_int_equal(hit, 1 + 5 + 70 + 5); // the port is first ready in cycle 1
  b->warm = false;
  uint64_t miss = run(b);
  assert_int_equal(miss, hit + c->dram_row_cycles + c->dram_latency);
  c->tlb_latency = 300;
  assert_int_equal(run(b), miss + 300);
  assert_int_equal(COUNT(b, TLB_MISSES), 1);
}

static void only_a_miss_pays_for_the_far_half(void **state) {
  bench_t *b = *state;
  b->config.sms_per_gpc = 1;
  b->options.sms = 2; // one in each half
  uint64_t miss = run(b);
  b->warm = true;
  uint64_t hit = run(b);
  b->config.dram_far_latency = 200;
  assert_int_equal(run(b), hit);
  b->warm = false;
  assert_int_equal(run(b), miss + 200);
}

static void credits_and_the_crossbar_limit_the_rate(void **state) {
  bench_t *b = *state;
  b->warm = true;
  uint64_t latency = run(b);
  b->count = 401;
  assert_int_equal(run(b), latency + 400);
  b->options.sms = SMS;
  b->apart = 1 << 14;
  assert_between(run(b), latency + 400, latency + 450);
  b->config.tpc_bandwidth = 1;
  assert_between(run(b), latency + 2 * 400, latency + 2 * 410);
  b->config.gpc_bandwidth = 1;
  assert_int_equal(run(b), latency + SMS * 401 - 1);
  b->config.sms_per_gpc = 1;
  assert_between(run(b), latency + 400, latency + 450);
  b->options.sms = 1;
  b->config.port_credits = 1;
  assert_int_equal(run(b), latency + 400 * 2 * b->config.port_latency);
}

static void a_slice_takes_one_request_a_cycle(void **state) {
  bench_t *b = *state;
  b->warm = true;
  uint64_t latency = run(b);
  b->options.sms = SMS;
  b->count = 100;
  b->stride = 0;
  assert_int_equal(run(b), latency + SMS * 100 - 1);
}

static void l2_fetches_each_sector_once_and_only_those_asked_for(void **state) {
  bench_t *b = *state;
  b->options.sms = SMS;
  b->count = 100;
  b->stride = 128;
  for (b->config.l2_fetch_sectors = 1; b->config.l2_fetch_sectors <= 4;) {
    run(b);
    assert_int_equal(COUNT(b, L2_READS), SMS * 100);
    assert_int_equal(COUNT(b, DRAM_READ_BYTES), 100 * 32 * b->config.l2_fetch_sectors);
    b->config.l2_fetch_sectors *= 2;
  }
}

static void writes_fetch_nothing_and_reach_dram_when_evicted(void **state) {
  bench_t *b = *state;
  b->request.op = MEM_WRITE;
  b->count = MOST;
  b->config.address_hash = false;
  run(b);
  assert_int_equal(COUNT(b, L2_WRITES), MOST);
  assert_int_equal(COUNT(b, DRAM_READ_BYTES) + COUNT(b, DRAM_WRITE_BYTES), 0);
  b->config.l2_kib = 16;
  run(b);
  assert_int_equal(COUNT(b, DRAM_READ_BYTES), 0);
  assert_int_equal(COUNT(b, DRAM_WRITE_BYTES), MOST * 32 - 16 * 1024);
}

static void dram_is_limited_by_its_bus_its_rows_and_refresh(void **state) {
  bench_t *b = *state;
  ws_config_t *c = &b->config;
  c->dram_channels = c->l2_slices = 1;
  c->dram_bandwidth = 12;
  b->count = MOST;
  uint64_t streaming = run(b);
  assert_between(streaming, MOST * 32 / 12, MOST * 32 / 12 + 200);
  assert_between(COUNT(b, DRAM_ROW_OPENS), MOST * 32 / c->dram_row_bytes,
                 MOST * 32 / c->dram_row_bytes + 1);
  c->dram_refresh = 25;
  c->dram_refresh_period = 100;
  assert_between(run(b), MOST * 32 / 12 * 5 / 4, streaming * 4 / 3);
  c->dram_refresh = 0;
  b->stride = c->dram_row_bytes; // every read opens a row, which other banks hide
  assert_true(run(b) < MOST * 64 / 12 * 5 / 4);
  assert_int_equal(COUNT(b, DRAM_ROW_OPENS), MOST);
  c->dram_banks = 1;
  assert_true(run(b) > MOST * c->dram_row_cycles);
}

static void a_gpc_fetches_code_from_l2_only_once(void **state) {
  bench_t *b = *state;
  b->request.mask = 0;
  b->config.memory_requests = 1;
  b->count = 10;
  b->stride = 0;
  run(b);
  assert_int_equal(COUNT(b, L2_READS), 1);
  assert_int_equal(COUNT(b, GPC_CACHE_HITS), 9);
  b->config.gpc_cache_kib = 0;
  run(b);
  assert_int_equal(COUNT(b, L2_READS), 10);
}

static void an_sm_that_takes_no_responses_is_held_up(void **state) {
  bench_t *b = *state;
  b->count = MOST;
  b->deaf = true;
  run(b);
  assert_int_equal(b->sent[0], 2 * b->config.port_credits + b->config.memory_requests + 1);
}

static void stalls_reorder_whole_reads_and_follow_the_seed(void **state) {
  bench_t *b = *state;
  b->config.lanes = 2; // four responses to a read
  b->count = 100;
  b->options.stalls = 50;
  uint64_t cycles = run(b);
  uint32_t overtaken = 0;
  for (uint32_t i = 0; i < 4 * b->count; i++) {
    const mem_rsp_t *response = &b->responses[0][i];
    assert_int_equal(first_word(response), 8 * response->tag + 2 * (i % 4));
    overtaken += response->tag != i / 4;
  }
  assert_true(overtaken > 0);
  assert_int_equal(run(b), cycles);
  b->options.seed++;
  assert_int_not_equal(run(b), cycles);
}

static void atomics_of_all_sms_take_turns(void **state) {
  bench_t *b = *state;
  b->request = (mem_req_t){.op = MEM_ATOMIC,
                           .atomic = WS_ATOMIC_ADD,
                           .address = b->base,
                           .mask = 0xf,
                           .data = {1, 0, 0, 0, 1}};
  b->count = 50;
  b->stride = 0;
  b->options.sms = SMS;
  b->options.stalls = 30;
  run(b);
  bool seen[SMS * 50] = {0};
  for (uint32_t i = 0; i < SMS * 50; i++) {
    uint32_t old = first_word(&b->responses[i % SMS][i / SMS]);
    assert_true(old < SMS * 50 && !seen[old]);
    seen[old] = true;
  }
  assert_int_equal(b->words[0], SMS * 50);
  assert_int_equal(b->words[1], 1); // outside the mask
}

static void only_a_prefetch_may_stray(void **state) {
  bench_t *b = *state;
  b->request = (mem_req_t){.op = MEM_READ, .address = b->base + BYTES};
  run(b);
  assert_int_equal(b->fault.fault, WS_FAULT_NONE);
  b->request = (mem_req_t){.op = MEM_WRITE, .address = b->base + BYTES, .mask = 0xf0, .pc = 3};
  run(b);
  assert_int_equal(b->fault.fault, WS_FAULT_GLOBAL);
  assert_int_equal(b->fault.address, b->options.memory->window_base + b->base + BYTES + 4);
  assert_int_equal(b->fault.pc, 3 * WS_INSN_BYTES);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(a_read_takes_the_latencies_on_its_way),
      TEST(only_a_miss_pays_for_the_far_half),
      TEST(credits_and_the_crossbar_limit_the_rate),
      TEST(a_slice_takes_one_request_a_cycle),
      TEST(l2_fetches_each_sector_once_and_only_those_asked_for),
      TEST(writes_fetch_nothing_and_reach_dram_when_evicted),
      TEST(dram_is_limited_by_its_bus_its_rows_and_refresh),
      TEST(a_gpc_fetches_code_from_l2_only_once),
      TEST(an_sm_that_takes_no_responses_is_held_up),
      TEST(stalls_reorder_whole_reads_and_follow_the_seed),
      TEST(atomics_of_all_sms_take_turns),
      TEST(only_a_prefetch_may_stray),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
