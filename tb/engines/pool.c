#include "tb/engines/pool.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "cmodel/util/alloc.h"
#include "tb/cores.h"

// ---- Waiting ----

// A wait is usually shorter than a sleep would be, so it starts by spinning. Where spinning keeps
// failing, the other thread has no core to run on, and it is tried only now and then.
enum { SPIN_NANOSECONDS = 100000, SPINS_PER_LOOK = 64, PATIENCE = 2, RETRY_INTERVAL = 64 };

typedef struct {
  _Alignas(WS_HOST_LINE_BYTES) atomic_uint count; // how often it has happened
  atomic_uint sleepers;
  pthread_mutex_t lock;
  pthread_cond_t wake;
} event_t;

#define NEW_EVENT ((event_t){.lock = PTHREAD_MUTEX_INITIALIZER, .wake = PTHREAD_COND_INITIALIZER})

static uint64_t nanoseconds_on(clockid_t clock) {
  struct timespec now = {0};
  clock_gettime(clock, &now);
  return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static void announce(event_t *event) {
  event->count++;
  if (!event->sleepers) return;
  pthread_mutex_lock(&event->lock);
  pthread_mutex_unlock(&event->lock); // whoever was about to sleep now does
  pthread_cond_broadcast(&event->wake);
}

static bool spin(const event_t *event, uint32_t seen) {
  uint64_t end = nanoseconds_on(CLOCK_MONOTONIC) + SPIN_NANOSECONDS;
  for (uint32_t i = 1; event->count == seen; i++) {
    if (i % SPINS_PER_LOOK == 0 && nanoseconds_on(CLOCK_MONOTONIC) > end) return false;
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
  }
  return true;
}

// Until the event's count is no longer `seen`. `sleeps` counts the waiter's sleeps in a row.
static void await(event_t *event, uint32_t seen, uint32_t *sleeps) {
  if (event->count != seen) return;
  bool spins = *sleeps < PATIENCE || *sleeps % RETRY_INTERVAL == 0;
  *sleeps = spins && spin(event, seen) ? 0 : *sleeps + 1;
  if (!*sleeps) return;
  pthread_mutex_lock(&event->lock);
  event->sleepers++;
  while (event->count == seen) pthread_cond_wait(&event->wake, &event->lock);
  event->sleepers--;
  pthread_mutex_unlock(&event->lock);
}

// ---- Sharing out ----

// Places in the list of jobs.
typedef struct {
  _Alignas(uint32_t) uint16_t first;
  uint16_t end;
} share_t;

typedef struct {
  _Alignas(WS_HOST_LINE_BYTES) _Atomic share_t share; // what nobody has taken yet
  ws_pool_t *pool;
  pthread_t thread;
  uint32_t sleeps;
} worker_t;

struct ws_pool {
  event_t started, finished;
  _Alignas(WS_HOST_LINE_BYTES) atomic_uint unfinished;
  atomic_bool closing;
  // A thread reads these only while it holds a job, which keeps the caller from changing them.
  _Alignas(WS_HOST_LINE_BYTES) ws_job_t *job;
  void *context;
  uint8_t numbers[WS_SET_SIZE];

  worker_t *workers; // the first is the caller
  atomic_uint count;
  pid_t process; // a forked child has none of the threads
  uint64_t nanoseconds_taken;
};

// The owner takes from the front, and the others from the back.
static bool take(worker_t *from, bool owner, uint32_t *place) {
  share_t share = from->share, rest;
  do {
    if (share.first == share.end) return false;
    rest = share;
    *place = owner ? rest.first++ : --rest.end;
  } while (!atomic_compare_exchange_weak(&from->share, &share, rest));
  return true;
}

static void work(worker_t *self) {
  ws_pool_t *pool = self->pool;
  uint32_t own = (uint32_t)(self - pool->workers), count = pool->count, done = 0;
  for (uint32_t i = 0, place; i < count; i++)
    for (; take(&pool->workers[(own + i) % count], i == 0, &place); done++)
      pool->job(pool->context, pool->numbers[place]);
  if (done && atomic_fetch_sub(&pool->unfinished, done) == done) announce(&pool->finished);
}

static void *serve(void *worker) {
  worker_t *self = worker;
  ws_pool_t *pool = self->pool;
  for (uint32_t seen = 0;; work(self)) {
    await(&pool->started, seen, &self->sleeps);
    seen = pool->started.count;
    if (pool->closing) return NULL;
  }
}

void ws_pool_run(ws_pool_t *pool, const ws_set_t *numbers, ws_job_t *job, void *context) {
  if (pool->started.sleepers && pool->process != getpid()) pool->count = 1;
  uint32_t threads = pool->count, jobs = 0;
  WS_EACH (number, numbers) pool->numbers[jobs++] = (uint8_t)number;
  if (threads == 1 || jobs <= 1) {
    for (uint32_t place = 0; place < jobs; place++) job(context, pool->numbers[place]);
    return;
  }
  pool->job = job;
  pool->context = context;
  pool->unfinished = jobs;
  uint32_t seen = pool->finished.count;
  for (uint32_t i = 0; i < threads; i++)
    pool->workers[i].share =
        (share_t){(uint16_t)(jobs * i / threads), (uint16_t)(jobs * (i + 1) / threads)};
  announce(&pool->started);
  work(pool->workers);
  await(&pool->finished, seen, &pool->workers->sleeps);
}

// ---- The threads ----

ws_pool_t *ws_pool_create(uint32_t threads) {
  if (threads > ws_host_cores()) threads = ws_host_cores();
  if (threads == 0) threads = 1;
  ws_pool_t *pool = ws_alloc_aligned(1, sizeof *pool);
  pool->started = NEW_EVENT;
  pool->finished = NEW_EVENT;
  pool->workers = ws_alloc_aligned(threads, sizeof *pool->workers);
  pool->process = getpid();
  for (uint32_t i = 0; i < threads; i++) pool->workers[i].pool = pool;

  // The program's signals are for the program's threads.
  sigset_t all, old;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &old);
  for (pool->count = 1; pool->count < threads; pool->count++) {
    worker_t *worker = &pool->workers[pool->count];
    if (pthread_create(&worker->thread, NULL, serve, worker) != 0) break;
  }
  pthread_sigmask(SIG_SETMASK, &old, NULL);
  return pool;
}

void ws_pool_destroy(ws_pool_t *pool) {
  if (!pool || pool->process != getpid()) return;
  pool->closing = true;
  announce(&pool->started);
  for (uint32_t i = 1; i < pool->count; i++) pthread_join(pool->workers[i].thread, NULL);
  free(pool->workers);
  free(pool);
}

double ws_pool_take_seconds(ws_pool_t *pool) {
  uint64_t before = pool->nanoseconds_taken, now = 0;
  for (uint32_t i = 1; i < pool->count; i++) {
    clockid_t clock;
    if (pthread_getcpuclockid(pool->workers[i].thread, &clock) != 0) return 0;
    now += nanoseconds_on(clock);
  }
  pool->nanoseconds_taken = now;
  return (double)(now - before) * 1e-9;
}
