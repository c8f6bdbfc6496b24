// Gives the Verilated ws_wrapper the C interface of shim.h.
#include "shim.h"

#include <unistd.h>

#include <cstdarg>
#include <cstring>
#include <memory>
#include <new>
#include <string>

#include "Vws_wrapper.h"
#include "Vws_wrapper__Syms.h"
#include "immortal.h"
#include "snapshot.h" // written by scripts/snapshot.awk
#if VM_COVERAGE
#include "verilated_cov.h"
#endif

#if VM_TRACE
#include "verilated_vcd_c.h"

struct SinkFile final : VerilatedVcdFile {
  ws_shim_sink_t *sink = nullptr;
  void *self = nullptr;
  bool open(const std::string &) override { return true; }
  void close() override {}
  ssize_t write(const char *text, ssize_t length) override {
    sink(self, text, static_cast<size_t>(length));
    return length;
  }
};
#endif

struct ws_rig {
  VerilatedContext context;
  std::unique_ptr<Vws_wrapper> top;
  std::string error;
  bool replaying = false, tracing = false;
#if VM_TRACE
  SinkFile file;
  VerilatedVcdC vcd{&file};
  uint64_t dumps = 0;
#endif
};

static thread_local ws_rig_t *current;

static void enter(ws_rig_t *rig) {
  current = rig;
  Verilated::threadContextp(&rig->context);
}

// The first error is kept for the report. What the RTL says with $display goes to stderr.
int ws_shim_printf(const char *format, ...) {
  char text[1024];
  va_list arguments;
  va_start(arguments, format);
  int length = vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  if (!current->error.empty()) return length;
  if (strstr(text, "%Error") || strstr(text, "%Fatal"))
    current->error = text;
  else if (!current->replaying)
    fputs(text, stderr);
  return length;
}

static ws_rig_t *create(uint32_t number, uint64_t seed) {
  auto *rig = new ws_rig;
  VerilatedContext &context = rig->context;
  enter(rig);
  context.threads(1);
  context.fatalOnError(false);
  context.traceEverOn(VM_TRACE);
  context.randReset(VM_COVERAGE ? 0 : 2);                   // random values would count as toggles
  context.randSeed(static_cast<int>(seed % INT32_MAX) + 1); // 0 would ask for an unrepeatable one
  rig->top.reset(new Vws_wrapper(&context, ("sm" + std::to_string(number)).c_str()));
  context.randReset(0); // or a process would draw its local variables anew in each cycle
  return rig;
}

static void destroy(ws_rig_t *rig) {
  enter(rig);
#if VM_COVERAGE
  static int written;
  if (const char *stem = getenv("WARPSTEP_COVERAGE"))
    rig->context.coveragep()->write(std::string(stem) + "." + std::to_string(getpid()) + "." +
                                    std::to_string(written++) + ".dat");
#endif
  delete rig;
}

static uint32_t *sample(ws_rig_t *rig, int table) {
  auto *root = rig->top->rootp;
  uint32_t *samples[] = {&root->ws_wrapper__DOT__inputs[0], &root->ws_wrapper__DOT__outputs[0],
                         &root->ws_wrapper__DOT__probes[0]};
  return samples[table];
}

static const char *set_clock(ws_rig_t *rig, bool high, ws_shim_controls_t controls) {
  Vws_wrapper &top = *rig->top;
  enter(rig);
#if VM_TRACE
  if (high && rig->tracing && controls.running && !rig->replaying) {
    rig->vcd.dump(++rig->dumps);
    rig->vcd.flush();
  }
#endif
  // State is random until reset has acted, and even a `unique case` may then object.
  if (rig->context.assertOn() != controls.running) rig->context.assertOn(controls.running);
  top.clk_i = high;
  top.running_i = controls.running;
  top.compare_i = controls.compare;
  top.inspect_i = controls.inspect;
  top.eval();
  return rig->context.gotError() ? rig->error.c_str() : nullptr;
}

template <typename Queue> static void give_back_memory(Queue &queue) {
  queue.~Queue();
  new (&queue) Queue;
}

// A queue's buffer moves as it grows, so neither a copy nor what it overwrites may point to one.
static ws_shim_state_t state(ws_rig_t *rig) {
  Vws_wrapper__Syms *all = rig->top->rootp->vlSymsp;
#define GIVE_BACK(queue) give_back_memory(all->queue);
  EACH_QUEUE(GIVE_BACK)
  return {all, STATE_IS_PLAIN ? sizeof *all : 0};
}

static void set_replaying(ws_rig_t *rig, bool replaying) {
  rig->replaying = replaying;
  rig->error.clear();
  rig->context.gotError(false);
  rig->context.gotFinish(false);
}

#if VM_TRACE
static void trace(ws_rig_t *rig, ws_shim_sink_t *sink, void *self) {
  enter(rig);
  rig->file.sink = sink;
  rig->file.self = self;
  rig->context.trace(&rig->vcd, 0);
  rig->vcd.open("sink");
  rig->vcd.flush();
}
#else
static constexpr auto trace = nullptr;
#endif

static void set_tracing(ws_rig_t *rig, bool tracing) { rig->tracing = tracing; }

extern "C" __attribute__((visibility("default"))) const ws_shim_t ws_shim = {
    create, destroy, sample, set_clock, state, set_replaying, trace, set_tracing};
