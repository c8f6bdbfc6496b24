#include "cmodel/util/host.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

enum { STATUS_BAD_OPTION = 125 };

ws_host_e ws_host;

// Every processor with these has F16C and LZCNT, which not every compiler can ask about.
ws_host_e ws_host_best(void) {
#ifdef __x86_64__
  __builtin_cpu_init();
  bool has_all = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                 __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
  return has_all ? WS_HOST_AVX2 : WS_HOST_PORTABLE;
#else
  return WS_HOST_PORTABLE;
#endif
}

__attribute__((constructor)) static void choose(void) {
  static const char *const names[WS_HOST_LEVELS] = {"portable", "avx2"};
  const char *most = getenv("WARPSTEP_VECTORS");
  ws_host = ws_host_best();
  if (!most || !*most) return;
  for (ws_host_e level = 0; level < WS_HOST_LEVELS; level++) {
    if (strcasecmp(most, names[level]) != 0) continue;
    if (level < ws_host) ws_host = level;
    return;
  }
  fprintf(stderr, "error: WARPSTEP_VECTORS is '%s'\n  unset it, or give portable or avx2\n", most);
  _Exit(STATUS_BAD_OPTION);
}
