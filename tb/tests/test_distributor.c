// The block distributor by itself, with this file standing for the SMs.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

#include "tb/gpc/distributor.h"
#include "tb/gpc/topology.h"

enum { SMS = 12, GRIDS = 2, MOST_BLOCKS = 512, LIMIT = 100000 };

typedef struct {
  launch_t launch;
  uint32_t sm;
  uint64_t start, end;
  bool reported;
} block_record_t;

// A grid is told by its pc. Its blocks run for `duration` cycles, and a little more for some.
typedef struct {
  ws_config_t config;
  ws_device_options_t options;
  ws_launch_t grids[GRIDS];
  uint32_t duration[GRIDS];
  ws_failure_t failure;
  block_record_t blocks[MOST_BLOCKS];
  uint32_t count;
} bench_t;

static int set_up(void **state) {
  bench_t *b = *state = ws_alloc(1, sizeof *b);
  b->config = ws_config_default();
  b->config.sms_per_gpc = 4;
  b->options = (ws_device_options_t){&b->config, ws_store_create(32), .sms = SMS};
  for (uint32_t i = 0; i < GRIDS; i++) {
    b->grids[i] = (ws_launch_t){.name = "k",
                                .pc = (uint64_t)i * WS_INSN_BYTES,
                                .grid_dim = {1, 1, 1},
                                .block_dim = {256, 1, 1},
                                .registers = 32};
    b->duration[i] = 500;
  }
  return 0;
}

static int tear_down(void **state) {
  ws_store_destroy(((bench_t *)*state)->options.memory);
  free(*state);
  return 0;
}

static void play_sm(bench_t *b, uint32_t sm, const ws_sm_in_t *in, ws_sm_out_t *out, uint64_t now) {
  *out = (ws_sm_out_t){.launch_rdy_o = {true}};
  if (in->launch_i.valid) {
    assert_true(b->count < MOST_BLOCKS);
    uint64_t end = now + b->duration[in->launch_i.pc] + b->count * 37 % 100;
    b->blocks[b->count++] = (block_record_t){in->launch_i, sm, now, end, false};
  }
  for (block_record_t *r = b->blocks; r < b->blocks + b->count && in->report_rdy_i.ready; r++) {
    if (r->sm != sm || r->reported || r->end > now) continue;
    out->report_o = (report_t){.valid = true, .tag = r->launch.tag};
    r->reported = true;
    return;
  }
}

// Returns whether all of the grids were taken on.
static bool run(bench_t *b, uint32_t grids) {
  ws_distributor_t d;
  ws_sm_out_t outs[SMS];
  ws_ports_t ports = {0};
  ws_peers_t peers = ws_peers_make(&b->options);
  ws_distributor_init(&d, &b->options, &peers);
  bool opened = true;
  for (uint32_t i = 0; i < grids; i++) opened &= ws_distributor_open(&d, &b->grids[i], &b->failure);
  b->count = 0;
  for (uint64_t now = 0; d.unfinished; now++) {
    assert_true(now < LIMIT);
    for (uint32_t sm = 0; sm < b->options.sms; sm++) {
      ports.sm[sm].out = &outs[sm];
      play_sm(b, sm, &ports.sm[sm].in, &outs[sm], now);
      ws_distributor_tick_port(&d.ports[sm], &ports.sm[sm], now);
      ws_distributor_listen(&d, &ports, sm);
    }
    if (ws_distributor_due(&d) <= now) ws_distributor_tick(&d, &ports, now);
  }
  ws_distributor_free(&d);
  ws_peers_free(&peers);
  return opened;
}

static bool is_beside(const block_record_t *r, const block_record_t *newcomer) {
  return r->sm == newcomer->sm && r->start <= newcomer->start && newcomer->start < r->end;
}

static void a_small_grid_is_spread_over_gpcs_and_tpcs(void **state) {
  bench_t *b = *state;
  b->grids[0].grid_dim[0] = 6;
  run(b, 1);
  static const uint32_t wanted[] = {0, 4, 8, 2, 6, 10};
  for (uint32_t i = 0; i < 6; i++) assert_int_equal(b->blocks[i].sm, wanted[i]);
}

static void two_grids_share_sms_within_their_resources(void **state) {
  bench_t *b = *state;
  b->grids[0].grid_dim[0] = 60;
  b->grids[0].shared_bytes = 40 << 10;
  b->grids[1].grid_dim[0] = 200;
  b->grids[1].block_dim[0] = 96;
  b->grids[1].registers = 128;
  b->grids[1].shared_bytes = 4 << 10;
  run(b, 2);
  assert_int_equal(b->count, 260);
  uint32_t shared_sms = 0;
  for (const block_record_t *n = b->blocks; n < b->blocks + b->count; n++) {
    uint32_t threads = 0, registers = 0, granules = 0, kinds = 0;
    for (const block_record_t *r = b->blocks; r < b->blocks + b->count; r++) {
      if (!is_beside(r, n)) continue;
      threads += r->launch.threads;
      registers += r->launch.threads * r->launch.reg_granules * (uint32_t)WS_REG_GRANULE;
      granules += r->launch.shared_granules;
      kinds |= ws_bit(r->launch.pc);
    }
    assert_true(threads <= 1024 && registers <= 65536 && granules <= n->launch.carve_granules);
    assert_true(n->launch.carve_granules <= (96 << 10) / WS_SHARED_GRANULE);
    shared_sms += kinds == 3;
  }
  assert_true(shared_sms > 0);
}

static void a_cluster_starts_whole_in_one_gpc(void **state) {
  bench_t *b = *state;
  b->options.sms = 9; // the last GPC is too short for a cluster
  memcpy(b->grids[0].grid_dim, (uint32_t[]){6, 4, 4}, sizeof b->grids[0].grid_dim);
  memcpy(b->grids[0].cluster_dim, (uint32_t[]){3, 1, 2}, sizeof b->grids[0].cluster_dim);
  run(b, 1);
  assert_int_equal(b->count, 96);
  for (const block_record_t *n = b->blocks; n < b->blocks + b->count; n++) {
    const uint32_t *id = n->launch.block_id;
    assert_int_equal(n->launch.cluster_rank, id[0] % 3 + id[2] % 2 * 3);
    assert_int_equal(n->launch.cluster_last, 5);
    uint32_t ranks = 0;
    for (const block_record_t *r = b->blocks; r < b->blocks + b->count; r++) {
      const uint32_t *other = r->launch.block_id;
      bool mates = other[0] / 3 == id[0] / 3 && other[1] == id[1] && other[2] / 2 == id[2] / 2;
      if (!mates) continue;
      assert_false(ws_has(ranks, r->launch.cluster_rank));
      ranks |= ws_bit(r->launch.cluster_rank);
      assert_int_equal(r->launch.cluster, n->launch.cluster);
      assert_int_equal(ws_gpc_of(&b->config, r->sm), ws_gpc_of(&b->config, n->sm));
      assert_true(r->start < n->start + 6);
    }
    assert_int_equal(ranks, 0x3f);
  }
}

static void a_cooperative_grid_waits_until_all_of_it_fits(void **state) {
  bench_t *b = *state;
  b->grids[0].grid_dim[0] = 10;
  b->grids[1].grid_dim[0] = 4 * SMS - 9;
  b->duration[1] = 5000;
  run(b, 2);
  assert_true(b->blocks[10].start < b->duration[0]);
  b->grids[1].cooperative = true;
  b->grids[1].grid_dim[0] = 4 * SMS;
  run(b, 2);
  for (uint32_t i = 0; i < 10; i++) assert_true(b->blocks[10].start > b->blocks[i].end);
  assert_true(b->blocks[b->count - 1].start < b->blocks[10].end);
}

static void what_can_never_fit_is_refused(void **state) {
  bench_t *b = *state;
  b->grids[0].grid_dim[0] = 4 * SMS + 1;
  b->grids[0].cooperative = true;
  assert_false(run(b, 1));
  assert_non_null(strstr(b->failure.report, "49 blocks of cooperative kernel k"));
  b->grids[0].cooperative = false;
  b->grids[0].block_dim[0] = 1024;
  b->grids[0].cluster_dim[0] = 7;
  assert_false(run(b, 1));
  assert_non_null(strstr(b->failure.report, "a cluster of 7 blocks"));
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(a_small_grid_is_spread_over_gpcs_and_tpcs),
      TEST(two_grids_share_sms_within_their_resources),
      TEST(a_cluster_starts_whole_in_one_gpc),
      TEST(a_cooperative_grid_waits_until_all_of_it_fits),
      TEST(what_can_never_fit_is_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
