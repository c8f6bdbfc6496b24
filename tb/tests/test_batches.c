// Batches of cycles, jumps and host threads against the plainest way to run: a cycle at a time, on
// one thread. `make test-races` also runs this under ThreadSanitizer.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "tb/tests/support/trial.h"

enum { BLOCKS = 40 };

#define KERNEL ".kernel k\n.param data, 8\n.shared word, 4\nS2R.CTAID_X r0; MOV.64 r2, c[0][data]\n"
#define STORE_R5 "IMAD.WIDE r2, r0, 4, r2; STG [r2+4], r5\n"

// Each block takes a number, so the result shows the order in which they reached memory.
static const char tickets[] = KERNEL "MOV r1, 1; FFMA r6, r1, r1, r1\n"
                                     "ATOMG.ADD r5, [r2], r1\n" STORE_R5 "EXIT\n";

// Each block reads the index of its cluster's second.
static const char neighbours[] =
    KERNEL "STS [rz], r0; BAR.CLUSTER.ARRIVE; BAR.CLUSTER\n"
           "MOV r4, 0x81000000; LDS r5, [r4]\n" STORE_R5 "BAR.CLUSTER.ARRIVE; BAR.CLUSTER; EXIT\n";

static void look_away(ws_trial_t *trial, const ws_sm_t *sm, uint64_t cycle) {
  (void)trial, (void)sm, (void)cycle;
}

// Leaves the result in the trial.
static void run_both_ways(ws_trial_t *batched, const char *kernel, uint32_t stalls) {
  batched->config.address_bits = 32; // ThreadSanitizer leaves no room for more
  batched->blocks = BLOCKS;
  batched->options.sms = 5;
  batched->options.stalls = stalls;
  ws_trial_t stepped = *batched;
  stepped.each_cycle = look_away;
  batched->options.threads = 3;
  assert_int_equal(ws_trial_run(batched, kernel), ws_trial_run(&stepped, kernel));
  assert_memory_equal(batched->data, stepped.data, sizeof stepped.data);
  assert_memory_equal(batched->launch.counters, stepped.launch.counters,
                      sizeof stepped.launch.counters);
}

static const char *const settings[] = {"port_latency=1", "port_latency=2 port_credits=1",
                                       "notice_latency=1 peer_latency=3",
                                       "port_latency=61 l2_latency=3000 tlb_latency=700"};
enum { CASES = 2 * sizeof settings / sizeof *settings }; // with and without stalls

static void memory_is_reached_in_the_same_order(void **state) {
  (void)state;
  for (uint32_t i = 0; i < CASES; i++) {
    ws_trial_t trial = ws_trial("lab", settings[i / 2]);
    run_both_ways(&trial, tickets, i % 2 * 30);
    assert_int_equal(trial.data[0], BLOCKS * 32);
  }
}

static void clusters_hear_each_other_as_soon(void **state) {
  (void)state;
  for (uint32_t i = 0; i < CASES; i++) {
    ws_trial_t trial = ws_trial("lab", settings[i / 2]);
    trial.cluster_blocks = 2;
    run_both_ways(&trial, neighbours, i % 2 * 30);
    for (uint32_t block = 0; block < BLOCKS; block++)
      assert_int_equal(trial.data[1 + block], block | 1);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(memory_is_reached_in_the_same_order),
                                     cmocka_unit_test(clusters_hear_each_other_as_soon)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
