// Gives the Verilated ws_bench the C interface of shim.h.
#include "shim.h"

#include "Vws_bench.h"

static Vws_bench *top;

static void set_clock(bool high) {
  top->clk_i = high;
  top->eval();
}

static void reset() {
  static VerilatedContext *context;
  delete top;
  delete context;
  context = new VerilatedContext;
  context->threads(1);
  context->fatalOnError(false);
  context->randReset(2);
  context->randSeed(1);
  context->assertOn(false);
  top = new Vws_bench(context);
  top->running_i = 0;
  memset(&top->inputs[0], 0, sizeof top->inputs);
  set_clock(false);
  set_clock(true);
  context->assertOn(true);
}

static bool cycle(uint32_t running, const uint64_t *inputs, uint64_t *outputs) {
  top->running_i = running;
  memcpy(&top->inputs[0], inputs, sizeof top->inputs);
  set_clock(false);
  memcpy(outputs, &top->outputs[0], sizeof top->outputs);
  set_clock(true);
  return !top->contextp()->gotError();
}

extern "C" __attribute__((visibility("default")))
const ws_bench_shim_t ws_bench_shim = {reset, cycle};
