// Steps an SM through scale.wsa, and prints what its integer and FP32 units produce in each cycle.
//
//   $ cc step_sm.c $(pkg-config --cflags --libs libwarpstep) -o step_sm && ./step_sm scale.wsa
#include <inttypes.h>
#include <libwarpstep.h>
#include <stdio.h>
#include <stdlib.h>

static void need(bool worked) {
  if (worked) return;
  fprintf(stderr, "step_sm: %s\n", warpstep_error());
  exit(1);
}

static int probe(const warpstep_sm_t *sm, const char *name) {
  int found = warpstep_probe_find(sm, name);
  need(found >= 0);
  return found;
}

int main(int argc, char **argv) {
  float data[32], factor = 1.5f;
  for (int i = 0; i < 32; i++) data[i] = (float)i;

  warpstep_sm_t *sm = warpstep_sm_open("lab", "partitions=1");
  need(sm && warpstep_sm_load(sm, argc > 1 ? argv[1] : "scale.wsa"));
  uint64_t address = warpstep_sm_allocate(sm, sizeof data);
  need(address && warpstep_sm_write(sm, address, data, sizeof data));
  const uint32_t grid[3] = {1, 1, 1}, block[3] = {32, 1, 1};
  void *arguments[] = {&address, &factor};
  need(warpstep_sm_launch(sm, "scale", grid, block, 0, arguments));

  int issue = probe(sm, "partition[0].scheduler.issue_o.warp");
  int result = probe(sm, "partition[0].lane_units.result_data_o");
  for (warpstep_state_e state = WARPSTEP_RUNNING; state == WARPSTEP_RUNNING;) {
    uint64_t cycle = warpstep_sm_cycles(sm);
    state = warpstep_sm_step(sm, 1);
    need(state != WARPSTEP_FAILED);
    if (warpstep_probe_valid(sm, issue))
      printf("%4" PRIu64 "  warp %" PRIu64 " issues\n", cycle, warpstep_probe_value(sm, issue, 0));
    if (warpstep_probe_valid(sm, result))
      printf("%4" PRIu64 "  lane 3 gives %08" PRIx64 "\n", cycle,
             warpstep_probe_value(sm, result, 3));
  }

  need(warpstep_sm_read(sm, address, data, sizeof data));
  printf("data[3] is %g after %" PRIu64 " cycles\n", data[3], warpstep_sm_cycles(sm));
  warpstep_sm_close(sm);
  return 0;
}
