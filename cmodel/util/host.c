#include "cmodel/util/host.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

const char *const ws_host_names[WS_HOST_LEVELS] = {"portable", "avx2", "avx512"};
ws_host_e ws_host;

// Every processor with these has F16C and LZCNT, which not every compiler can ask about.
ws_host_e ws_host_best(void) {
#ifdef __x86_64__
#define HAS(feature) __builtin_cpu_supports(feature)
  __builtin_cpu_init();
  if (!HAS("avx2") || !HAS("fma") || !HAS("bmi") || !HAS("bmi2")) return WS_HOST_PORTABLE;
  return HAS("avx512vl") && HAS("avx512bw") && HAS("avx512dq") && HAS("avx512vpopcntdq")
             ? WS_HOST_AVX512
             : WS_HOST_AVX2;
#else
  return WS_HOST_PORTABLE;
#endif
}

__attribute__((constructor)) static void choose(void) {
  const char *most = getenv("WARPSTEP_VECTORS");
  ws_host = ws_host_best();
  if (!most || !*most) return;
  for (ws_host_e level = 0; level < WS_HOST_LEVELS; level++) {
    if (strcasecmp(most, ws_host_names[level]) != 0) continue;
    if (level < ws_host) ws_host = level;
    return;
  }
  fprintf(stderr, "error: WARPSTEP_VECTORS is '%s'\n  unset it, or give portable, avx2 or avx512\n",
          most);
  _Exit(125);
}
