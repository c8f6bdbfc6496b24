// nvcc writes a source's path into the PTX without escapes, so some characters cannot go that way.
// The command gives it look-alikes in their place, and the compiler puts the real ones back.
#ifndef WS_COMPILER_STAND_INS_H
#define WS_COMPILER_STAND_INS_H

#include <string.h>

#define WS_UNFIT_FOR_PTX "\"\\\n\t"

// In the same order: a full-width quote and backslash, and the symbols for a newline and a tab.
#define WS_STAND_INS "\uff02\uff3c\u2424\u2409"
enum { WS_STAND_IN_BYTES = 3 };

// `to` needs room for WS_STAND_IN_BYTES for each byte of the path, and a terminator.
static inline void ws_put_stand_ins(char *to, const char *path) {
  static const char unfit[] = WS_UNFIT_FOR_PTX;
  for (; *path; path++) {
    const char *found = strchr(unfit, *path);
    to = found ? mempcpy(to, &WS_STAND_INS[(found - unfit) * WS_STAND_IN_BYTES], WS_STAND_IN_BYTES)
               : mempcpy(to, path, 1);
  }
  *to = '\0';
}

static inline void ws_take_out_stand_ins(char *path) {
  for (size_t i = 0; WS_UNFIT_FOR_PTX[i]; i++) {
    const char *stand_in = &WS_STAND_INS[i * WS_STAND_IN_BYTES];
    for (char *at; (at = memmem(path, strlen(path), stand_in, WS_STAND_IN_BYTES));) {
      *at = WS_UNFIT_FOR_PTX[i];
      memmove(at + 1, at + WS_STAND_IN_BYTES, strlen(at + WS_STAND_IN_BYTES) + 1);
    }
  }
}

#endif
