#include "tb/random/bench.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cmodel/util/alloc.h"
#include "tb/failure.h"
#include "tb/loader.h"
#include "tb/random/bits.h"

enum {
  INPUT_WORDS = WS_RANDOM_INPUT_BYTES / 4,
  FUNC_CYCLES = 1 << 26, // only an edited kernel needs more
  // A limit that the slowest configuration keeps well within.
  SPARE_CYCLES = 1 << 20,
  CYCLES_PER_INSTRUCTION = 1 << 10,
};

// ---- Opening ----

// What is allocated next lies anywhere, so that every bit of an address gets its turn.
static void skip_addresses(ws_store_t *memory, uint64_t seed) {
  uint64_t code = ws_random_bits(&seed) % (UINT64_C(3) << (WS_PC_BITS - 2));
  uint64_t data = ws_random_bits(&seed) % (memory->capacity / 4 * 3);
  ws_store_free(memory, ws_store_allocate(memory, WS_ALLOC_CODE, code));
  ws_store_free(memory, ws_store_allocate(memory, WS_ALLOC_DEVICE, data));
}

bool ws_bench_open(ws_bench_t *bench, ws_device_options_t options, ws_failure_t *failure) {
  *bench =
      (ws_bench_t){.memory = ws_store_create(options.config->address_bits), .sms = options.sms};
  if (!bench->memory)
    return ws_failure_start(failure, WS_FAILURE_SETUP,
                            "cannot reserve the device's address space; raise `ulimit -v`");
  skip_addresses(bench->memory, options.seed);
  options.memory = bench->memory;
  ws_device_options_t plain = {.config = options.config,
                               .memory = bench->memory,
                               .engine = WS_ENGINE_FUNC,
                               .sms = options.sms};
  bench->reference = ws_device_create(&plain, failure);
  if (bench->reference) bench->device = ws_device_create(&options, failure);
  if (!bench->device) ws_bench_close(bench, failure);
  return bench->device;
}

bool ws_bench_close(ws_bench_t *bench, ws_failure_t *failure) {
  bool complete = !bench->device || ws_device_finish(bench->device, failure);
  ws_device_destroy(bench->reference);
  if (bench->memory) ws_store_destroy(bench->memory);
  *bench = (ws_bench_t){0};
  return complete;
}

// ---- A kernel in memory ----

typedef struct {
  const ws_random_kernel_t *kernel;
  ws_store_t *memory;
  uint64_t input, outputs[WS_RANDOM_LAUNCHES], constants, code;
  ws_launch_t launches[WS_RANDOM_LAUNCHES];
} loaded_t;

static uint32_t *words_at(const loaded_t *l, uint64_t address) {
  return (uint32_t *)(void *)ws_store_host(l->memory, address);
}

static uint64_t upload_parameters(loaded_t *l, uint64_t output) {
  uint64_t bank[WS_PARAMS_OFFSET / 8 + 2] = {
      [WS_PARAMS_OFFSET / 8] = l->memory->window_base + l->input, l->memory->window_base + output};
  return ws_upload(l->memory, WS_ALLOC_CONSTANT, bank, sizeof bank);
}

static void load(loaded_t *l) {
  const ws_random_kernel_t *kernel = l->kernel;
  const ws_program_t *program = &kernel->program;
  l->input = ws_store_allocate(l->memory, WS_ALLOC_DEVICE, WS_RANDOM_INPUT_BYTES);
  uint64_t state = ~kernel->seed;
  uint32_t *input = words_at(l, l->input);
  for (uint32_t i = 0; i < INPUT_WORDS; i++) input[i] = ws_random_word(&state);
  l->constants =
      ws_upload(l->memory, WS_ALLOC_CONSTANT, program->constants, program->constants_size);
  l->code = ws_upload(l->memory, WS_ALLOC_CODE, program->code,
                      (size_t)program->code_count * WS_INSN_BYTES);
  for (uint32_t i = 0; i < kernel->launch_count; i++) {
    ws_launch_t *launch = &l->launches[i];
    l->outputs[i] = ws_store_allocate(l->memory, WS_ALLOC_DEVICE, kernel->output_bytes);
    *launch = (ws_launch_t){.name = program->symbols[0].name,
                            .program = program,
                            .code_base = l->code,
                            .pc = l->code + program->symbols[0].offset,
                            .const_base = {upload_parameters(l, l->outputs[i]), l->constants},
                            .cluster_dim = {kernel->cluster_blocks, 1, 1},
                            .registers = kernel->launches[i].registers,
                            .shared_bytes = kernel->launches[i].shared_bytes,
                            .local_bytes = program->symbols[0].kernel.local_bytes,
                            .carveout = kernel->launches[i].carveout,
                            .new_code = i == 0};
    memcpy(launch->grid_dim, kernel->grid_dim, sizeof launch->grid_dim);
    memcpy(launch->block_dim, kernel->block_dim, sizeof launch->block_dim);
  }
}

static void unload(loaded_t *l) {
  ws_store_free(l->memory, l->input);
  ws_store_free(l->memory, l->constants);
  ws_store_free(l->memory, l->code);
  for (uint32_t i = 0; i < l->kernel->launch_count; i++) {
    ws_store_free(l->memory, l->outputs[i]);
    ws_store_free(l->memory, l->launches[i].const_base[0]);
  }
}

// ---- Running ----

static void fill_output(const loaded_t *l, uint32_t *output) {
  const uint32_t *input = words_at(l, l->input);
  for (uint32_t i = 0; i < l->kernel->output_bytes / 4; i++) output[i] = input[~i % INPUT_WORDS];
  output[WS_RANDOM_LOCK / 4] = 0;
}

static bool run_launches(loaded_t *l, ws_device_t *device, uint32_t count, uint64_t max_cycles,
                         ws_failure_t *failure) {
  for (uint32_t i = 0; i < count; i++) {
    fill_output(l, words_at(l, l->outputs[i]));
    ws_device_submit(device, &l->launches[i]);
  }
  uint64_t start = ws_device_totals(device).cycles;
  for (uint32_t i = 0; i < count; i++)
    while (!l->launches[i].done) {
      uint64_t used = ws_device_totals(device).cycles - start;
      if (used >= max_cycles)
        return ws_failure_start(failure, WS_FAILURE_CYCLE_LIMIT,
                                "the kernel is still running after %" PRIu64 " cycles", max_cycles);
      const ws_failure_t *failed = ws_device_advance(device, max_cycles - used);
      if (!failed) continue;
      *failure = *failed;
      return false;
    }
  return true;
}

static bool outputs_match(const loaded_t *l, const uint32_t *wanted, ws_failure_t *failure) {
  for (uint32_t launch = 0; launch < l->kernel->launch_count; launch++) {
    const uint32_t *got = words_at(l, l->outputs[launch]);
    for (uint32_t i = 0; i < l->kernel->output_bytes / 4; i++)
      if (got[i] != wanted[i])
        return ws_failure_start(failure, WS_FAILURE_MISMATCH,
                                "the output differs from func's\n"
                                "  byte 0x%x of launch %u holds 0x%08x, but 0x%08x on func",
                                4 * i, launch, got[i], wanted[i]);
  }
  return true;
}

// Launches that overlap share their counters, so only the sum is exact.
static bool counts_match(const loaded_t *l, uint64_t wanted, ws_failure_t *failure) {
  uint64_t got = 0;
  for (uint32_t i = 0; i < l->kernel->launch_count; i++)
    got += l->launches[i].counters[WS_DEVICE_COUNTER_THREAD_INSTRUCTIONS];
  return l->kernel->polls || got == wanted ||
         ws_failure_start(failure, WS_FAILURE_MISMATCH,
                          "the count of thread instructions differs from func's\n"
                          "  it is %" PRIu64 ", but %" PRIu64 " on func",
                          got, wanted);
}

// The launches are alike, so func runs one.
static ws_verdict_e judge(ws_bench_t *bench, loaded_t *l, uint64_t max_cycles, ws_outcome_t *out) {
  const ws_random_kernel_t *kernel = l->kernel;
  if (!run_launches(l, bench->reference, 1, max_cycles ? max_cycles : FUNC_CYCLES, &out->failure)) {
    ws_failure_add(&out->failure, "  this was on func\n");
    return WS_VERDICT_REFERENCE;
  }
  const uint64_t *counters = l->launches[0].counters;
  uint64_t threads = kernel->launch_count * counters[WS_DEVICE_COUNTER_THREAD_INSTRUCTIONS];
  out->warp_instructions = kernel->launch_count * counters[WS_DEVICE_COUNTER_WARP_INSTRUCTIONS];
  if (!max_cycles) max_cycles = SPARE_CYCLES + CYCLES_PER_INSTRUCTION * out->warp_instructions;
  uint32_t *wanted = ws_alloc(kernel->output_bytes, 1);
  memcpy(wanted, words_at(l, l->outputs[0]), kernel->output_bytes);

  // For three seeds in four, the data starts in L2, as after a copy.
  if (kernel->seed % 4) {
    ws_device_note_write(bench->device, l->input, WS_RANDOM_INPUT_BYTES);
    ws_device_note_write(bench->device, l->outputs[0], kernel->output_bytes);
  }
  bool ended = run_launches(l, bench->device, kernel->launch_count, max_cycles, &out->failure);
  bool right =
      ended && outputs_match(l, wanted, &out->failure) && counts_match(l, threads, &out->failure);
  free(wanted);
  if (ended) return right ? WS_VERDICT_PASSED : WS_VERDICT_RESULT;
  bool twins =
      out->failure.kind == WS_FAILURE_MISMATCH || out->failure.kind == WS_FAILURE_ASSERTION;
  return twins ? WS_VERDICT_TWINS : WS_VERDICT_STOPPED;
}

ws_outcome_t ws_bench_run_in_place(ws_bench_t *bench, const ws_random_kernel_t *kernel,
                                   uint64_t max_cycles) {
  static loaded_t loaded; // after a hang the device keeps the launches, until it is destroyed
  ws_outcome_t outcome = {0};
  loaded = (loaded_t){.kernel = kernel, .memory = bench->memory};
  ws_device_totals_t before = ws_device_totals(bench->device);
  load(&loaded);
  outcome.verdict = judge(bench, &loaded, max_cycles, &outcome);
  unload(&loaded);
  ws_device_totals_t after = ws_device_totals(bench->device);
  outcome.cycles = after.cycles - before.cycles;
  outcome.cycles_compared = after.cycles_compared - before.cycles_compared;
  return outcome;
}

// ---- In a fork ----

static ws_outcome_t stopped(ws_failure_e kind, const char *what, const char *cause) {
  ws_outcome_t outcome = {.verdict = WS_VERDICT_STOPPED};
  ws_failure_start(&outcome.failure, kind, "%s: %s", what, cause);
  return outcome;
}

static ws_outcome_t await(pid_t child, const ws_outcome_t *shared) {
  int status = 0;
  pid_t ended = child;
  while (child > 0 && (ended = waitpid(child, &status, 0)) < 0 && errno == EINTR) continue;
  if (ended < 0) return stopped(WS_FAILURE_SETUP, "cannot run a process", strerror(errno));
  if (status == 0) return *shared;
  return stopped(WS_FAILURE_ASSERTION, "the simulator crashed",
                 WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "see its message above");
}

ws_outcome_t ws_bench_run(ws_bench_t *bench, const ws_random_kernel_t *kernel,
                          uint64_t max_cycles) {
  ws_outcome_t *shared =
      mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) return stopped(WS_FAILURE_SETUP, "cannot map memory", strerror(errno));
  fflush(NULL);
  pid_t child = fork();
  if (child == 0) {
    *shared = ws_bench_run_in_place(bench, kernel, max_cycles);
    _exit(0);
  }
  ws_outcome_t outcome = await(child, shared);
  munmap(shared, sizeof *shared);
  return outcome;
}
