// Host threads that share out a set of jobs, again and again. Each thread has its own part of the
// set, so that a job tends to stay in one core's cache, and then helps the others. The caller is
// one of them, and waits for no thread that has not taken a job.
#ifndef WS_TB_POOL_H
#define WS_TB_POOL_H

#include "tb/set.h"

typedef struct ws_pool ws_pool_t;
typedef void ws_job_t(void *context, uint32_t number);

// It has at least one thread, and no more than the process has cores, or the host will start.
ws_pool_t *ws_pool_create(uint32_t threads);
void ws_pool_destroy(ws_pool_t *pool);

// Calls `job` once for each member of the set, and returns when all have ended.
void ws_pool_run(ws_pool_t *pool, const ws_set_t *numbers, ws_job_t *job, void *context);

// The CPU time of the threads other than the caller, since this was last called.
double ws_pool_take_seconds(ws_pool_t *pool);

#endif
