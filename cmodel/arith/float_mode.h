// MXCSR, the register that controls an x86 vector unit's floating point. The simulator shares its
// thread with the user's program, which may have changed the modes and may test the flags.
#ifndef WS_ARITH_FLOAT_MODE_H
#define WS_ARITH_FLOAT_MODE_H

#include <xmmintrin.h>

#include "cmodel/isa/isa.h"

// Sets the rounding and flush modes of these modifiers, and returns the user's register. Writing it
// is slow, but is rarely needed. The arithmetic must be in a function that is not inlined, so that
// the compiler cannot move it across this or the next.
static inline uint32_t ws_enter_float_mode(uint32_t mods) {
  enum {
    FLAGS = 0x003f,
    MASK_EXCEPTIONS = 0x1f80,
    FLUSH = 0x8040, // operands and results; x86 judges a result as the H100 does
    ROUND_SHIFT = 13,
  };
  static const uint8_t x86_round[] = {
      [WS_ROUND_RN] = 0, [WS_ROUND_RM] = 1, [WS_ROUND_RP] = 2, [WS_ROUND_RZ] = 3};
  const uint32_t users = _mm_getcsr();
  const uint32_t ours = (users & FLAGS) | MASK_EXCEPTIONS | (WS_MOD(mods, FTZ) ? FLUSH : 0) |
                        (uint32_t)x86_round[WS_MOD(mods, ROUND)] << ROUND_SHIFT;
  if (ours != users) _mm_setcsr(ours);
  return users;
}

static inline void ws_leave_float_mode(uint32_t users) {
  if (_mm_getcsr() != users) _mm_setcsr(users);
}

#endif
