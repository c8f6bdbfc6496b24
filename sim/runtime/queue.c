#include "sim/runtime/queue.h"

#include <stdlib.h>
#include <time.h>

#include "sim/runtime/debug/debugger.h"
#include "sim/runtime/print.h"
#include "sim/runtime/progress.h"

enum {
  MOST_QUEUED = 1024, // a program that issues more waits, as it does on a GPU
  // Cycles between looks at signals: a fraction of a second on each engine.
  SLOW_SLICE = 256, // with the RTL, or with something that watches every cycle
  FAST_SLICE = 16384,
  SMS_PER_SLICE = 24, // with more, it is shorter
  // A poll advances by the first of these, and by an eighth more each time, because a program may
  // sleep between polls for as long as a real GPU would need.
  LEAST_POLL = 1000,
  MOST_POLL = 1000000,
  // See "Host functions" below.
  IDLE_MILLISECONDS = 50,
  PAUSE_MILLISECONDS = 1000,
};

static ws_work_t *first;                         // in the order of issue
static uint32_t queued, kernels, host_functions; // the last two count those that have started
static uint64_t issued, skipped, poll_cycles = LEAST_POLL;
static uint64_t calls, waiting_threads, pause_end;
static pthread_cond_t progress = PTHREAD_COND_INITIALIZER;

uint64_t ws_queue_now(void) { return ws_device_totals(ws_runtime.device).cycles + skipped; }

// ---- Order ----

static bool follows(const ws_order_t *later, const ws_order_t *earlier) {
  if (earlier->ticket >= later->ticket) return false;
  if (later->awaited == earlier->ticket || later->kind == WS_STREAM_ALL) return true;
  if (later->kind == WS_STREAM_DEFAULT) return earlier->kind != WS_STREAM_NON_BLOCKING;
  if (later->kind == WS_STREAM_BLOCKING && earlier->kind == WS_STREAM_DEFAULT) return true;
  return later->kind != WS_STREAM_NONE && later->stream == earlier->stream;
}

static uint32_t count_blockers(const ws_order_t *order) {
  uint32_t count = 0;
  for (const ws_work_t *work = first; work; work = work->next)
    count += follows(order, &work->order);
  return count;
}

// ---- Starting and finishing ----

static uint64_t milliseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}

static void start(ws_work_t *work) {
  if (work->kind == WS_WORK_KERNEL && kernels == ws_device_concurrency(ws_runtime.device)) return;
  work->started = true;
  work->due = ws_queue_now();
  if (work->start && !ws_runtime.sticky) work->start(work);
  kernels += work->kind == WS_WORK_KERNEL;
  if (work->kind != WS_WORK_HOST) return;
  host_functions++;
  pause_end = milliseconds() + PAUSE_MILLISECONDS;
  pthread_cond_broadcast(&progress);
}

static bool has_ended(const ws_work_t *work) {
  if (!work->started || work->kind == WS_WORK_HOST) return false;
  return work->launch ? work->launch->done : work->due <= ws_queue_now();
}

static void retire(ws_work_t **link) {
  ws_work_t *work = *link;
  *link = work->next;
  for (ws_work_t *later = work->next; later; later = later->next)
    later->blockers -= follows(&later->order, &work->order);
  queued--;
  kernels -= work->kind == WS_WORK_KERNEL;
  host_functions -= work->kind == WS_WORK_HOST;
  poll_cycles = LEAST_POLL;
  if (work->finish) work->finish(work);
  free(work);
}

static bool retire_ended(void) {
  uint32_t before = queued;
  for (ws_work_t **link = &first; *link;) {
    if (has_ended(*link))
      retire(link);
    else
      link = &(*link)->next;
  }
  return queued < before;
}

// Does all that takes no time.
static void settle(void) {
  do {
    for (ws_work_t *work = first; work; work = work->next)
      if (!work->started && !work->blockers) start(work);
  } while (retire_ended());
}

// ---- Time ----

static bool is_paused(void) { return host_functions && milliseconds() < pause_end; }

static void show_progress(void) {
  const ws_work_t *work = first;
  while (work && !work->launch) work = work->next;
  if (work && !ws_debugger_journal()) ws_progress_update(work->launch);
}

static uint64_t slice(void) {
  const ws_options_t *o = &ws_runtime.options;
  bool has_rtl = o->engine == WS_ENGINE_RTL || o->engine == WS_ENGINE_LOCKSTEP;
  bool slow = has_rtl || o->wave || o->konata || o->perfetto || o->report;
  return (slow ? SLOW_SLICE : FAST_SLICE) / (1 + o->sms / SMS_PER_SLICE);
}

// Moves the clock by at most `cycles`, and no further than the next end of a piece of work.
// Returns how far, or 0 if only a host function can make anything happen.
static uint64_t step(uint64_t cycles) {
  uint64_t now = ws_queue_now(), next = kernels ? now + slice() : UINT64_MAX;
  for (const ws_work_t *work = first; work; work = work->next)
    if (work->started && work->kind == WS_WORK_TIMED && work->due < next) next = work->due;
  if (next == UINT64_MAX || is_paused()) return 0;
  if (cycles > next - now) cycles = next - now;

  const ws_failure_t *failure = kernels ? ws_debugger_advance(cycles) : NULL;
  if (!kernels) skipped += cycles;
  show_progress();
  retire_ended();
  if (failure) ws_launch_failed(failure);
  settle();
  ws_heed_signals();
  return ws_queue_now() > now ? ws_queue_now() - now : 1;
}

// Lets other threads have the lock for a while. Returns whether the time ran out.
static bool doze(void) {
  struct timespec end;
  clock_gettime(CLOCK_REALTIME, &end);
  end.tv_nsec += IDLE_MILLISECONDS * 1000000L;
  end.tv_sec += end.tv_nsec / 1000000000;
  end.tv_nsec %= 1000000000;
  return pthread_cond_timedwait(&progress, &ws_runtime.lock, &end) != 0;
}

static void step_or_doze(void) {
  if (step(UINT64_MAX)) return;
  waiting_threads++;
  doze();
  waiting_threads--;
}

// ---- For the calls ----

uint64_t ws_queue_add(ws_work_t *work, ws_order_t order) {
  calls++;
  order.ticket = ++issued;
  work->order = order;
  work->blockers = count_blockers(&order);
  ws_work_t **link = &first;
  while (*link) link = &(*link)->next;
  *link = work;
  queued++;
  if (!work->blockers) settle();
  while (queued > MOST_QUEUED) step_or_doze();
  return order.ticket;
}

cudaError_t ws_queue_wait(ws_order_t order) {
  calls++;
  order.ticket = issued + 1;
  while (count_blockers(&order)) step_or_doze();
  ws_print_flush();
  return ws_runtime.sticky;
}

cudaError_t ws_queue_wait_all(void) { return ws_queue_wait((ws_order_t){.kind = WS_STREAM_ALL}); }

cudaError_t ws_queue_poll(ws_order_t order) {
  calls++;
  order.ticket = issued + 1;
  uint64_t cycles = poll_cycles;
  if (poll_cycles < MOST_POLL) poll_cycles += poll_cycles / 8;
  for (uint64_t moved = 1; cycles && moved && count_blockers(&order);) {
    moved = step(cycles);
    cycles -= moved < cycles ? moved : cycles;
  }
  return count_blockers(&order) ? cudaErrorNotReady : ws_queue_wait(order);
}

void ws_queue_drain(void) {
  for (pause_end = 0; first && step(UINT64_MAX);) pause_end = 0;
}

void ws_queue_abandon(void) {
  for (ws_work_t *work = first; work; work = work->next)
    if (work->launch) work->finish(work);
}

// ---- Host functions ----
//
// The cycles should not depend on how the host's threads are scheduled. So the program's own calls
// drive the simulation, and the clock stands still while a host function runs. But the program and
// the function may wait for each other, in ways that the runtime cannot see. So the function's
// thread takes over if the program has long made no call, and the pause has an end.

cudaError_t ws_queue_await_turn(const ws_work_t *work) {
  while (!work->started) {
    uint64_t calls_before = calls;
    if (!doze()) continue;
    while (!work->started && calls == calls_before && !waiting_threads)
      if (!step(UINT64_MAX)) doze();
  }
  ws_print_flush();
  return ws_runtime.sticky;
}

void ws_queue_end_turn(ws_work_t *work) {
  ws_work_t **link = &first;
  while (*link != work) link = &(*link)->next;
  retire(link);
  settle();
  pthread_cond_broadcast(&progress);
}
