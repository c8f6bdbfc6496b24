// The start and the end of the user's process: options before main, and afterwards the summary,
// the statistics and the exit status, however the process ends.
#include <errno.h>
#include <inttypes.h>
#include <link.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "cmodel/util/alloc.h"
#include "sim/common/files.h"
#include "sim/common/vendor.h"
#include "sim/runtime/debug/debugger.h"
#include "sim/runtime/heap.h"
#include "sim/runtime/print.h"
#include "sim/runtime/profiling.h"
#include "sim/runtime/progress.h"
#include "sim/runtime/queue.h"
#include "sim/runtime/stats.h"
#include "tb/board/board.h"

enum { PATIENCE_SECONDS = 5, MOST_WAITS = 12 };

ws_runtime_t ws_runtime = {.lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP};

static pid_t owner; // a forked child has no simulation of its own to finish
static atomic_int stop_signal;
static sem_t stop_requested;

// ---- The end ----

static void close_device(void) {
  static ws_failure_t failure;
  ws_device_t *device = ws_runtime.device;
  ws_runtime.device = NULL;
  if (device && !ws_device_finish(device, &failure)) ws_report(failure.status, failure.report);
}

static void close_before_dying(void) {
  if (getpid() != owner || pthread_mutex_trylock(&ws_runtime.lock) != 0) return;
  ws_profiling_abandon();
  close_device();
}

static void tell_of_func(const ws_device_totals_t *totals) {
  uint64_t launches = totals->launches_checked + totals->launches_unchecked;
  if (launches)
    fprintf(stderr, "warpstep: the results of %" PRIu64 " of %" PRIu64 " launches equal func's\n",
            totals->launches_checked, launches);
  if (totals->launches_unchecked)
    fprintf(stderr, "  the others could not be checked, such as %s\n", totals->why_unchecked);
}

static void finish(void) {
  static bool finished;
  if (finished) return;
  finished = true;
  ws_print_flush();
  fflush(stdout);
  ws_debugger_end();
  ws_device_totals_t totals = {0};
  if (ws_runtime.device) totals = ws_device_totals(ws_runtime.device);
  if (totals.findings && !ws_runtime.status) ws_runtime.status = WS_STATUS_FAULT;
  ws_profiling_finish(&totals);
  if (ws_runtime.options.stats && !ws_stats_write(ws_runtime.options.stats, &totals)) {
    ws_complain("--stats %s: cannot write it: %s", ws_runtime.options.stats, strerror(errno));
    if (!ws_runtime.status) ws_runtime.status = WS_STATUS_USAGE;
  }
  if (!ws_runtime.options.quiet) ws_stats_summarise(&totals);
  if (!ws_runtime.options.quiet) tell_of_func(&totals);
  close_device();
  ws_board_close(ws_runtime.board);
}

static void impose_status(void) {
  if (ws_runtime.status && !ws_runtime.options.program_status) ws_exit(ws_runtime.status);
}

_Noreturn static void die_of(int number) {
  sigset_t set;
  sigemptyset(&set);
  sigaddset(&set, number);
  signal(number, SIG_DFL);
  pthread_sigmask(SIG_UNBLOCK, &set, NULL);
  raise(number);
  ws_exit_at_once(128 + number);
}

void ws_report(int status, const char *report) {
  ws_print_flush();
  ws_complain("%s", report);
  if (!ws_runtime.status) ws_runtime.status = status;
  if (!ws_runtime.first_report) ws_runtime.first_report = ws_format("%s", report);
}

void ws_stop(void) {
  ws_queue_abandon();
  finish();
  ws_exit(ws_runtime.status);
}

// This runs after the program's own exit handlers and destructors, which may still make calls.
// It keeps the lock, so that no other thread goes on to use the device.
__attribute__((destructor)) static void at_exit(void) {
  if (getpid() != owner) return;
  pthread_mutex_lock(&ws_runtime.lock);
  ws_queue_drain();
  finish();
  impose_status();
  if (stop_signal) die_of(stop_signal);
}

// ---- Signals ----

void ws_heed_signals(void) {
  if (!stop_signal) return;
  ws_progress_hide();
  fprintf(stderr, "warpstep: stopped by a signal (%s)\n", strsignal(stop_signal));
  if (!ws_runtime.status) ws_runtime.status = 128 + stop_signal;
  if (ws_runtime.device) ws_device_interrupt(ws_runtime.device);
  ws_queue_abandon();
  finish();
  die_of(stop_signal);
}

static bool lock_patiently(void) {
  struct timespec deadline;
  clock_gettime(CLOCK_REALTIME, &deadline);
  deadline.tv_sec += PATIENCE_SECONDS;
  return pthread_mutex_timedlock(&ws_runtime.lock, &deadline) == 0;
}

// A simulating thread heeds the signal itself. This one is for when the host code is running, or
// the lock's holder is stuck. One that still computes, perhaps the outputs, gets more time.
static void *await_stop(void *unused) {
  (void)unused;
  while (sem_wait(&stop_requested) != 0) continue;
  for (int waits = 0; waits < MOST_WAITS; waits++) {
    clock_t before = clock();
    if (lock_patiently()) ws_heed_signals();
    if (clock() - before < CLOCKS_PER_SEC / 10) break;
  }
  die_of(stop_signal);
}

static void on_stop(int number, siginfo_t *info, void *context) {
  (void)info, (void)context;
  if (getpid() != owner) die_of(number);
  // A summary that goes into a closed pipe must not hide the signal that asked for it.
  atomic_compare_exchange_strong(&stop_signal, &(int){0}, number);
  sem_post(&stop_requested);
}

// Host code often aborts or crashes because a kernel has faulted, and then the fault's status
// must win. Little here is safe in a signal handler; the alarm ends the process if it sticks.
static void on_crash(int number, siginfo_t *info, void *context) {
  (void)context;
  if (getpid() != owner) die_of(number);
  signal(SIGALRM, SIG_DFL);
  alarm(2 * PATIENCE_SECONDS);
  if (number == SIGSEGV && ws_physical(info->si_addr) < ws_runtime.memory->size) {
    char place[256];
    ws_store_describe(ws_runtime.memory, (uintptr_t)info->si_addr, place, sizeof place);
    ws_complain("host code touched device memory, %s\n"
                "  copy it with cudaMemcpy, or allocate it with cudaMallocManaged",
                place);
  }
  if (lock_patiently()) finish();
  impose_status();
  die_of(number);
}

// These two take the place of the C library's, which would skip at_exit. Work still queued is lost.
void _exit(int status) {
  if (getpid() == owner && lock_patiently()) {
    finish();
    if (ws_runtime.status && !ws_runtime.options.program_status) status = ws_runtime.status;
  }
  ws_exit_at_once(status);
}

void _Exit(int status) { _exit(status); }

// Leaves alone a signal that is ignored, as under nohup, or that a sanitizer has claimed.
static void catch_signal(int number, void (*handler)(int, siginfo_t *, void *)) {
  struct sigaction old, action = {.sa_sigaction = handler, .sa_flags = SA_SIGINFO | SA_RESTART};
  if (sigaction(number, NULL, &old) == 0 && old.sa_handler == SIG_DFL)
    sigaction(number, &action, NULL);
}

static void catch_signals(void) {
  static const int stops[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
  static const int crashes[] = {SIGSEGV, SIGABRT, SIGBUS, SIGFPE, SIGILL};
  for (size_t i = 0; i < WS_COUNT_OF(crashes); i++) catch_signal(crashes[i], on_crash);
  sem_init(&stop_requested, 0, 0);
  if (!ws_start_thread(await_stop, NULL)) return;
  for (size_t i = 0; i < WS_COUNT_OF(stops); i++) catch_signal(stops[i], on_stop);
}

bool ws_start_thread(void *(*run)(void *), void *argument) {
  sigset_t all, old;
  sigfillset(&all);
  sigdelset(&all, SIGSEGV);
  pthread_sigmask(SIG_SETMASK, &all, &old);
  pthread_t thread;
  bool started = pthread_create(&thread, NULL, run, argument) == 0;
  pthread_sigmask(SIG_SETMASK, &old, NULL);
  if (started) pthread_detach(thread);
  return started;
}

// ---- The start ----

void ws_start_device(void) {
  const ws_options_t *options = &ws_runtime.options;
  ws_device_options_t device = {.config = &ws_runtime.config,
                                .memory = ws_runtime.memory,
                                .engine = options->engine,
                                .board = ws_runtime.board,
                                .sms = (uint32_t)options->sms,
                                .threads = (uint32_t)options->threads,
                                .rtl_sms = options->rtl_sms,
                                .max_cycles = options->max_cycles,
                                .seed = options->seed,
                                .stalls = (uint32_t)options->stalls,
                                .cold = options->cold,
                                .check = options->check,
                                .wave = options->wave,
                                .wave_options = options->wave_options,
                                .no_replay = options->no_replay,
                                .rtl_dir = options->rtl_dir,
                                .against_func =
                                    options->rtl_dir && options->engine == WS_ENGINE_RTL,
                                .trace_limit = options->trace_limit,
                                .out_dir = options->out_dir,
                                .trace = ws_profiling_trace(),
                                .repeat = ws_runtime.repeat};
  device.some_untimed = options->timed || options->untimed;
  device.sample_percent = (uint32_t)options->sample_percent;
  device.journal = ws_debugger_journal();
  device.stopping = &stop_signal;
  static ws_failure_t failure;
  ws_runtime.device = ws_device_create(&device, &failure);
  if (!ws_runtime.device) {
    ws_heed_signals(); // Ctrl-C also reaches a build of the RTL, which then fails
    ws_die((ws_status_e)failure.status, "%s", failure.report);
  }
  ws_before_dying(close_before_dying);
  ws_profiling_begin();
  ws_heed_signals();
  const ws_failure_t *in_reset = ws_device_advance(ws_runtime.device, 0);
  if (in_reset) ws_launch_failed(in_reset);
  // As on a GPU these come first, so that the program's own allocations share pages of the TLB.
  ws_print_collect(ws_print_take_buffer());
  ws_heap();
}

static int refuse_vendor_library(struct dl_phdr_info *library, size_t size, void *unused) {
  (void)size, (void)unused;
  ws_vendor_refuse_library(program_invocation_name, ws_base_name(library->dlpi_name));
  return 0;
}

static const char *repeat_command(char **argv) {
  const char *given = getenv(WS_REPEAT_VARIABLE);
  if (given) return ws_format("%s", given);
  char *options = ws_words_quote(ws_runtime.options.environment.items);
  char *arguments = ws_words_quote(argv + 1);
  char *program = ws_words_quote((char *[]){argv[0], NULL});
  char *command = ws_format("warpstep run %s%s%s%s%s", options, *options ? " " : "", program,
                            *arguments ? " -- " : "", arguments);
  free(options);
  free(arguments);
  free(program);
  return command;
}

// The program may change its directory before these are written.
static void anchor_outputs(ws_options_t *options) {
  if (options->stats) options->stats = ws_absolute_path(options->stats);
  if (options->wave) options->wave = ws_absolute_path(options->wave);
  if (options->report) options->report = ws_absolute_path(options->report);
  if (options->konata) options->konata = ws_absolute_path(options->konata);
  if (options->perfetto) options->perfetto = ws_absolute_path(options->perfetto);
  options->out_dir = ws_absolute_path(options->out_dir);
}

// A board says what its configuration is.
static void choose_config_and_memory(ws_options_t *options) {
  ws_board_t *board = ws_runtime.board = options->port ? ws_options_board(options) : NULL;
  if (board) options->config_name = board->config_name;
  ws_runtime.config = board ? board->config : ws_options_config(options);
  ws_runtime.memory =
      board ? ws_board_make_store(board) : ws_store_create(ws_runtime.config.address_bits);
}

ws_context_t ws_new_context(void) {
  const uint64_t usual = 8 << 20, heap = ws_runtime.memory->capacity / 32, print = heap / 8;
  return (ws_context_t){.stack_bytes = 1024,
                        .print_bytes = print < usual ? print : usual,
                        .heap_bytes = heap < usual ? heap : usual};
}

// The C library passes main's arguments to constructors too.
__attribute__((constructor)) static void at_start(int argc, char **argv) {
  (void)argc;
  dl_iterate_phdr(refuse_vendor_library, NULL);
  ws_options_init(&ws_runtime.options);
  ws_options_settle(&ws_runtime.options);
  anchor_outputs(&ws_runtime.options);
  ws_runtime.repeat = repeat_command(argv);
  ws_runtime.cuda_version = 13000;
  choose_config_and_memory(&ws_runtime.options);
  if (!ws_runtime.memory)
    ws_die(WS_STATUS_USAGE,
           "cannot reserve address space for the device's memory: %s\n"
           "  lift `ulimit -v`, or reserve less with --set address_bits=32",
           strerror(errno));
  ws_runtime.context = ws_new_context();
  ws_runtime.memory->track_writes = ws_runtime.options.check;
  owner = getpid();
  catch_signals();
  ws_debugger_start();
  at_quick_exit(at_exit);
}
