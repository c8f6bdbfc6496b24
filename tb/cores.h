// How many of the host's cores this process may use.
#ifndef WS_TB_CORES_H
#define WS_TB_CORES_H

#include <sched.h>
#include <stdint.h>

static inline uint32_t ws_host_cores(void) {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (uint32_t)CPU_COUNT(&allowed) : 1;
}

#endif
