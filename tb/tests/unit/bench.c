// The frame of the unit benches. Each signal that a bench names is one word of the wrapper's
// `inputs` or `outputs`; scripts/unit.sh builds the wrapper and shim.cpp clocks it.
#include "tb/tests/unit/bench.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <setjmp.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

#include "cmodel/util/alloc.h"
#include "cmodel/util/text.h"
#include "tb/paths.h"
#include "tb/tests/support/lane_cases.h"
#include "tb/tests/unit/shim.h"

enum { SIGNALS = 4096, GROUPS = 8192, GROUP_FIELDS = 24, NAME_BYTES = 96, FIRST_RUN_CYCLES = 4000 };

typedef struct {
  char name[SIGNALS][NAME_BYTES]; // with the instance
  uint64_t value[SIGNALS];
  uint32_t count;
} signals_t;

// The signals of one DRIVE or EXPECT, so that their names are worked out once.
typedef struct {
  const ws_bench_t *bench;
  const char *fields;
  char link[NAME_BYTES];
  uint16_t count, signal[GROUP_FIELDS];
} group_t;

static struct {
  const ws_bench_t *benches, *bench;
  ws_config_t config;
  const ws_bench_shim_t *shim; // NULL in the first run
  signals_t signals[2];        // expected, and driven
  group_t groups[GROUPS];      // a hash table
  uint16_t awaited[SIGNALS];   // the outputs that this cycle compares
  uint32_t awaited_count, group_count;
  uint64_t cycle, cycles, compared;
} frame;

static ws_cases_t cases;

// ---- Random values ----

uint32_t ws_below(uint32_t bound) { return ws_cases_below(&cases, bound); }
uint32_t ws_random_bits(uint32_t bits) {
  return (uint32_t)ws_cases_bits(&cases) & ws_low_bits(bits);
}
bool ws_chance(uint32_t percent) { return ws_below(100) < percent; }

void ws_random_lanes(lanes_t *lanes) {
  for (int l = 0; l < WS_WARP_SIZE; l++) lanes->lane[l] = ws_random_bits(32);
}

// ---- Signals ----

const char *ws_name(const char *format, ...) {
  static char names[8][NAME_BYTES];
  static size_t next;
  char *name = names[next++ % WS_COUNT_OF(names)];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(name, NAME_BYTES, format, arguments);
  va_end(arguments);
  return name;
}

static uint16_t signal_named(signals_t *signals, const char *name) {
  for (uint32_t i = 0; i < signals->count; i++)
    if (strcmp(signals->name[i], name) == 0) return (uint16_t)i;
  if (frame.shim)
    fail_msg("the bench names %s only after its first %d cycles", name, FIRST_RUN_CYCLES);
  assert_true(signals->count < SIGNALS);
  strcpy(signals->name[signals->count], name);
  return (uint16_t)signals->count++;
}

static void name_fields(group_t *group, signals_t *signals) {
  ws_text_t rest = ws_text(group->fields);
  do {
    ws_text_t field = ws_text_trim(ws_text_split(&rest, ','));
    size_t owner = strcspn(field.start, ".>");
    if (owner < field.length)
      field = (ws_text_t){field.start + owner + 1, field.length - owner - 1};
    char name[NAME_BYTES];
    int length = snprintf(name, sizeof name, "u_%s.%s%s%.*s", frame.bench->block, group->link,
                          *group->link && field.length ? "." : "", WS_TEXT_ARG(field));
    assert_true(length < NAME_BYTES && group->count < GROUP_FIELDS);
    group->signal[group->count++] = signal_named(signals, name);
  } while (rest.length);
}

static const group_t *group_of(signals_t *signals, const char *link, const char *fields) {
  size_t hash = (uintptr_t)fields;
  for (const char *c = link; *c; c++) hash = hash * 131 + (unsigned char)*c;
  for (;; hash++) {
    group_t *group = &frame.groups[hash % GROUPS];
    if (!group->bench) {
      assert_true(++frame.group_count < GROUPS);
      *group = (group_t){.bench = frame.bench, .fields = fields};
      snprintf(group->link, sizeof group->link, "%s", link);
      name_fields(group, signals);
    }
    if (group->bench == frame.bench && group->fields == fields && strcmp(group->link, link) == 0)
      return group;
  }
}

void ws_bench_put(bool input, const char *link, const char *fields, const uint64_t *values) {
  signals_t *signals = &frame.signals[input];
  const group_t *group = group_of(signals, link, fields);
  for (uint32_t i = 0; i < group->count; i++) {
    signals->value[group->signal[i]] = values[i];
    if (!input) frame.awaited[frame.awaited_count++] = group->signal[i];
  }
}

void ws_bench_lanes(bool input, const char *link, const lanes_t *lanes, lane_mask_t mask) {
  char name[NAME_BYTES], *index = stpcpy(name, link);
  for (uint32_t l = 0; l < frame.config.lanes; l++) {
    if (!ws_has(mask, l)) continue;
    memcpy(index, (char[]){'[', (char)('0' + l / 10), (char)('0' + l % 10), ']', '\0'}, 5);
    ws_bench_put(input, name, "", &(const uint64_t){lanes->lane[l]});
  }
}

// ---- Running ----

static void compare(void) {
  static uint64_t outputs[SIGNALS];
  const signals_t *expected = &frame.signals[false];
  const char *block = frame.bench->block;
  if (!frame.shim->cycle((uint32_t)(frame.bench - frame.benches) + 1, frame.signals[true].value,
                         outputs))
    fail_msg("an assertion of ws_%s.sv fails in cycle %" PRIu64, block, frame.cycle);
  for (uint32_t i = 0; i < frame.awaited_count; i++) {
    uint16_t signal = frame.awaited[i];
    if (outputs[signal] == expected->value[signal]) continue;
    if (frame.bench->explain) frame.bench->explain();
    fail_msg("ws_%s.sv and its twin disagree in cycle %" PRIu64 " on %s\n"
             "  rtl     0x%" PRIx64 "\n  cmodel  0x%" PRIx64,
             block, frame.cycle, strchr(expected->name[signal], '.') + 1, outputs[signal],
             expected->value[signal]);
  }
  frame.compared += frame.awaited_count;
}

bool ws_bench_cycle(void) {
  if (frame.shim && frame.cycle > 0) compare();
  frame.awaited_count = 0;
  return frame.cycle++ < frame.cycles;
}

void ws_bench_start(size_t index, uint64_t cycles) {
  if (frame.shim) frame.shim->reset();
  frame.bench = &frame.benches[index];
  frame.cycle = frame.compared = 0;
  frame.cycles = cycles;
  cases = (ws_cases_t){1};
  memset(frame.signals[true].value, 0, sizeof frame.signals[true].value);
}

uint64_t ws_bench_run(size_t index, uint64_t cycles) {
  ws_bench_start(index, cycles);
  frame.bench->run(&frame.config);
  return frame.compared;
}

// ---- Building ----

static void write_wrapper(FILE *out, size_t count) {
  const signals_t *inputs = &frame.signals[true], *outputs = &frame.signals[false];
  fprintf(out,
          "module ws_bench (\n  input bit clk_i,\n  input int running_i,  // the one out of reset\n"
          "  input bit [63:0] inputs[%u],\n  output bit [63:0] outputs[%u]\n);\n",
          inputs->count, outputs->count);
  for (size_t i = 0; i < count; i++) {
    const ws_bench_t *bench = &frame.benches[i];
    fprintf(out, "  ws_%s %s u_%s (", bench->block, bench->parameters, bench->block);
    if (bench->clocked) fprintf(out, ".clk_i, .rst_ni(running_i == %zu)", i + 1);
    fputs(");\n", out);
  }
  for (uint32_t i = 0; i < inputs->count; i++)
    fprintf(out, "  assign %s = inputs[%u];\n", inputs->name[i], i);
  for (uint32_t i = 0; i < outputs->count; i++)
    fprintf(out, "  assign outputs[%u] = 64'({%s});\n", i, outputs->name[i]);
  fputs("endmodule\n", out);
}

static FILE *create(const char *dir, const char *name) {
  FILE *file = fopen(ws_name("%s/%s", dir, name), "w");
  assert_non_null(file);
  return file;
}

void ws_bench_build(const ws_bench_t *benches, size_t count, const ws_config_t *c) {
  memset(&frame, 0, sizeof frame);
  frame.benches = benches;
  frame.config = *c;
  for (size_t i = 0; i < count; i++) ws_bench_run(i, FIRST_RUN_CYCLES);

  char dir[] = "build/unit/XXXXXX", script[] = "scripts/unit.sh";
  assert_true(ws_make_dirs("build/unit") && mkdtemp(dir));
  FILE *package = create(dir, "ws_config_pkg.sv"), *wrapper = create(dir, "ws_bench.sv");
  ws_config_write_package(package, c);
  write_wrapper(wrapper, count);
  assert_int_equal(fclose(package) | fclose(wrapper), 0);

  pid_t child;
  int status = -1;
  if (posix_spawn(&child, script, NULL, NULL, (char *[]){script, dir, NULL}, environ) == 0)
    waitpid(child, &status, 0);
  if (status != 0) fail_msg("%s", "the RTL of the bench does not build");
  void *library = dlopen(ws_name("%s.so", dir), RTLD_NOW | RTLD_LOCAL);
  remove(ws_name("%s.so", dir));
  if (!library) fail_msg("%s", dlerror());
  frame.shim = dlsym(library, "ws_bench_shim");
}
