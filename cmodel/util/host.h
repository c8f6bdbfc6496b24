// The host's vector instructions. The project is compiled for any processor, and its hottest
// functions again for one with AVX2; both copies give the same results.
#ifndef WS_UTIL_HOST_H
#define WS_UTIL_HOST_H

typedef enum { WS_HOST_PORTABLE, WS_HOST_AVX2, WS_HOST_LEVELS } ws_host_e;

// The best that the processor has.
ws_host_e ws_host_best(void);
// The one in use: at first the best, or a lower one that $WARPSTEP_VECTORS names. A test may lower
// it.
extern ws_host_e ws_host;

#ifdef __x86_64__

// For a function that only such a host calls. All that it calls is inlined, and so compiled anew.
#define WS_AVX2 __attribute__((target("avx2,fma,f16c,bmi,bmi2,lzcnt,popcnt"), flatten))

// Defines `void name parameters`, which runs the host's own copy of the function `body`. It may
// follow `static`.
#define WS_FOR_EACH_HOST(name, body, parameters, arguments)                                        \
  void name parameters;                                                                            \
  WS_AVX2 static void name##_avx2 parameters { body arguments; }                                   \
  void name parameters { (ws_host == WS_HOST_AVX2 ? name##_avx2 : body) arguments; }

#else

#define WS_FOR_EACH_HOST(name, body, parameters, arguments)                                        \
  void name parameters { body arguments; }

#endif

// For a function that is seldom called, so that the hot ones stay small.
#define WS_SELDOM __attribute__((noinline))

#endif
