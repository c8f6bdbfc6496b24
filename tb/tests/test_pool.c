// The pool of host threads by itself.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include <stdatomic.h>
#include <unistd.h>

#include "tb/cores.h"
#include "tb/engines/pool.h"

static void count_call(void *calls, uint32_t number) { ((uint32_t *)calls)[number]++; }

// The counts are plain, so a job that ran twice, or after the return, would spoil them.
static void each_job_runs_once(void **state) {
  (void)state;
  for (uint32_t threads = 0; threads <= 1000; threads = 4 * threads + 2) {
    ws_pool_t *pool = ws_pool_create(threads);
    uint32_t calls[WS_SET_SIZE] = {0}, wanted[WS_SET_SIZE] = {0};
    for (uint32_t round = 0; round < 3000; round++) {
      ws_set_t numbers = {0};
      for (uint32_t i = round % 300; i < WS_SET_SIZE; i += 1 + round % 97) {
        ws_set_add(&numbers, i);
        wanted[i]++;
      }
      ws_pool_run(pool, &numbers, count_call, calls);
      assert_memory_equal(calls, wanted, sizeof calls);
    }
    ws_pool_destroy(pool);
  }
}

static void wait_for_the_other(void *arrived, uint32_t number) {
  (void)number;
  ++*(atomic_uint *)arrived;
  while (*(atomic_uint *)arrived % 2) usleep(100);
}

// Neither job can end unless both run at once, also after the threads have gone to sleep.
static void jobs_run_side_by_side(void **state) {
  (void)state;
  if (ws_host_cores() < 2) skip();
  ws_pool_t *pool = ws_pool_create(2);
  atomic_uint arrived = 0;
  for (int round = 0; round < 10; round++) {
    ws_pool_run(pool, &(ws_set_t){{0x11}}, wait_for_the_other, &arrived);
    usleep(round % 2 ? 5000 : 0);
  }
  assert_int_equal(arrived, 20);
  assert_true(ws_pool_take_seconds(pool) > 0);
  ws_pool_destroy(pool);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(each_job_runs_once),
                                     cmocka_unit_test(jobs_run_side_by_side)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
