// Gives the Verilated ws_wrapper the C interface of shim.h.
#include "shim.h"

#include <cstdarg>
#include <memory>
#include <string>
#include <vector>

#include "Vws_wrapper.h"
#include "Vws_wrapper___024root.h"
#include "immortal.h"
#if VM_TRACE
#include "verilated_fst_c.h"
#endif

struct ws_rig {
  VerilatedContext context;
  std::vector<std::unique_ptr<Vws_wrapper>> sms;
#if VM_TRACE
  VerilatedFstC wave;
#endif
};

static thread_local std::string printed;

int ws_shim_printf(const char *format, ...) {
  char text[1024];
  va_list arguments;
  va_start(arguments, format);
  int length = vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  if (printed.size() < sizeof text) printed += text;
  return length;
}

static ws_rig_t *create(uint64_t seed) {
  auto *rig = new ws_rig;
  VerilatedContext &context = rig->context;
  context.threads(1);
  context.fatalOnError(false);
  context.traceEverOn(VM_TRACE);
  context.randReset(2);
  context.randSeed(static_cast<int>(seed % INT32_MAX) + 1); // 0 would ask for an unrepeatable one
  return rig;
}

static void destroy(ws_rig_t *rig) {
  Verilated::threadContextp(&rig->context);
  delete rig;
}

static uint32_t add(ws_rig_t *rig, uint32_t number) {
  rig->sms.emplace_back(new Vws_wrapper(&rig->context, ("sm" + std::to_string(number)).c_str()));
  return static_cast<uint32_t>(rig->sms.size() - 1);
}

static uint32_t *sample(ws_rig_t *rig, uint32_t sm, int table) {
  auto *root = rig->sms[sm]->rootp;
  uint32_t *samples[] = {&root->ws_wrapper__DOT__inputs[0], &root->ws_wrapper__DOT__outputs[0],
                         &root->ws_wrapper__DOT__probes[0]};
  return samples[table];
}

static const uint32_t *widths(ws_rig_t *rig, int table) {
  auto *root = rig->sms[0]->rootp;
  const uint32_t *tables[] = {&root->ws_wrapper__DOT__inputs_bits[0],
                              &root->ws_wrapper__DOT__outputs_bits[0],
                              &root->ws_wrapper__DOT__probes_bits[0]};
  return tables[table];
}

static const char *set_clock(ws_rig_t *rig, uint32_t sm, bool high, ws_shim_controls_t controls) {
  Vws_wrapper &top = *rig->sms[sm];
  Verilated::threadContextp(&rig->context);
  // State is random until reset has acted, and even a `unique case` may then object.
  if (rig->context.assertOn() != controls.running) rig->context.assertOn(controls.running);
  top.clk_i = high;
  top.running_i = controls.running;
  top.compare_i = controls.compare;
  top.inspect_i = controls.inspect;
  top.eval();
  return rig->context.gotError() ? printed.c_str() : nullptr;
}

#if VM_TRACE
static bool open_wave(ws_rig_t *rig, const char *path) {
  Verilated::threadContextp(&rig->context);
  rig->context.trace(&rig->wave, 0);
  rig->wave.set_time_resolution("100ps");
  rig->wave.open(path);
  return rig->wave.isOpen();
}

static void record(ws_rig_t *rig, uint64_t time) { rig->wave.dump(time); }
#else
static constexpr auto open_wave = nullptr, record = nullptr;
#endif

extern "C" __attribute__((visibility("default")))
const ws_shim_t ws_shim = {create, destroy, add, sample, widths, set_clock, open_wave, record};
