// Eight lanes at a time with AVX2. Each kernel is a few lines that the driver inlines into a loop.
#include "cmodel/arith/vector.h"

#include <stddef.h>

#ifdef __x86_64__

#include "cmodel/arith/float_mode.h"
#include "cmodel/arith/vector_float.h"
#include "cmodel/arith/vector_integer.h"

#define PARAMETERS                                                                                 \
  uint32_t mods, uint32_t lanes, const ws_lane_sources_t *in, uint32_t *low, uint32_t *high

KERNEL void store(uint32_t *words, uint32_t lanes, words_t value) {
  if (lanes == ALL_OF_GROUP) {
    _mm256_storeu_si256((__m256i *)words, (__m256i)value);
  } else {
    _mm256_maskstore_epi32((int *)words, (__m256i)spread(lanes), (__m256i)value);
  }
}

// Runs a kernel whose result has so many registers; with none, it sets a predicate.
KERNEL ws_vector_result_t run(answer_t (*kernel)(group_t), int registers, PARAMETERS) {
  ws_vector_result_t result = {0};
  for (uint32_t first = 0; first < WS_WARP_SIZE && lanes >> first; first += GROUP_LANES) {
    const group_t group = {mods, first, lanes >> first & ALL_OF_GROUP, in};
    if (!group.lanes) continue;
    const answer_t answer = kernel(group);
    const uint32_t done = group.lanes & ~answer.declined;
    if (registers > 0) store(low + first, done, answer.low);
    if (registers > 1) store(high + first, done, answer.high);
    result.done |= done << first;
    result.pred |= (answer.pred & done) << first;
  }
  return result;
}

// The same for a whole warp, in straight code. It stops at a group with a lane that is declined.
KERNEL ws_vector_result_t run_whole(answer_t (*kernel)(group_t), int registers, uint32_t mods,
                                    ws_lane_sources_t in, uint32_t *low, uint32_t *high) {
  uint32_t pred = 0;
#pragma GCC unroll 4
  for (uint32_t first = 0; first < WS_WARP_SIZE; first += GROUP_LANES) {
    const answer_t answer = kernel((group_t){mods, first, ALL_OF_GROUP, &in});
    if (answer.declined) return (ws_vector_result_t){(UINT32_C(1) << first) - 1, pred};
    if (registers > 0) store(low + first, ALL_OF_GROUP, answer.low);
    if (registers > 1) store(high + first, ALL_OF_GROUP, answer.high);
    pred |= (answer.pred & ALL_OF_GROUP) << first;
  }
  return (ws_vector_result_t){UINT32_MAX, pred};
}

// ---- The instructions. OP(opcode, kernel, registers of the result) ----

// clang-format off
// Those that mostly have no modifiers get a copy for that case.
#define PLAIN_OPS(OP) \
  OP(IADD3, add_three, 1)  OP(FADD, f32_add, 1)  OP(FMUL, f32_multiply, 1)  OP(FFMA, f32_fused, 1)

#define OTHER_OPS(OP) \
  OP(MOV, move, 1)               OP(MOV64, move_pair, 2)          OP(PRMT, permute, 1) \
  OP(SEL, choose, 1)             OP(SEL64, choose_pair, 2)        OP(IMNMX, extreme, 1) \
  OP(IMAD, multiply_low, 1)      OP(IMAD_HI, multiply_high, 1)    OP(IMAD_WIDE, multiply_wide, 2) \
  OP(ISETP, compare, 0)          OP(ISETP64, compare_pairs, 0)    OP(IADD64, add_pairs, 2) \
  OP(LOP3, logic, 1)             OP(PLOP, predicate_logic, 0) \
  OP(SHL, shift_left, 1)         OP(SHR, shift_right, 1)          OP(SHF, funnel_shift, 1) \
  OP(SHL64, shift_pair_left, 2)  OP(SHR64, shift_pair_right, 2) \
  OP(FMNMX, f32_extreme, 1)      OP(FSETP, f32_compare, 0)        OP(DSETP, f64_compare, 0) \
  OP(HADD2, f16_add, 1)          OP(HMUL2, f16_multiply, 1)       OP(HFMA2, f16_fused, 1) \
  OP(DADD, f64_add, 2)           OP(DMUL, f64_multiply, 2)        OP(DFMA, f64_fused, 2) \
  OP(F2F, convert, 1)            OP(F2I, convert, 1)              OP(I2F, convert, 1) \
  OP(FRND, round_whole, 1)
// clang-format on

// Each instruction becomes a function for any lanes, which leaves all but whole warps to another.
#define DEFINE(opcode, kernel, registers, whole_if, whole_mods)                                    \
  WS_AVX2 __attribute__((noinline)) static ws_vector_result_t some_##opcode(PARAMETERS) {          \
    return run(kernel, registers, mods, lanes, in, low, high);                                     \
  }                                                                                                \
  WS_AVX2 static ws_vector_result_t any_##opcode(PARAMETERS) {                                     \
    return whole_if ? run_whole(kernel, registers, whole_mods, *in, low, high)                     \
                    : some_##opcode(mods, lanes, in, low, high);                                   \
  }
#define DEFINE_OTHER(opcode, kernel, registers) DEFINE(opcode, kernel, registers, !~lanes, mods)
#define DEFINE_PLAIN(opcode, kernel, registers)                                                    \
  DEFINE(opcode, kernel, registers, !(~lanes | mods), 0)
PLAIN_OPS(DEFINE_PLAIN)
OTHER_OPS(DEFINE_OTHER)

#define ENTRY(opcode, ...) [WS_OP_##opcode] = any_##opcode,
static const ws_vector_kernel_t instructions[UINT8_MAX + 1] = {PLAIN_OPS(ENTRY) OTHER_OPS(ENTRY)};

static bool is_float(uint8_t opcode) { return opcode >= WS_OP_FADD; }

bool ws_vector_available(void) { return ws_host >= WS_HOST_AVX2; }

ws_vector_result_t ws_vector_execute(uint8_t opcode, PARAMETERS) {
  if (!ws_vector_available() || !instructions[opcode]) return (ws_vector_result_t){0};
  if (!is_float(opcode)) return instructions[opcode](mods, lanes, in, low, high);
  const uint32_t users = ws_enter_float_mode(mods);
  const ws_vector_result_t result = instructions[opcode](mods, lanes, in, low, high);
  ws_leave_float_mode(users);
  return result;
}

ws_vector_kernel_t ws_vector_kernel(uint8_t opcode, uint32_t mods) {
  const bool has_mode =
      is_float(opcode) && (WS_MOD(mods, ROUND) != WS_ROUND_RN || WS_MOD(mods, FTZ));
  return ws_vector_available() && !has_mode ? instructions[opcode] : NULL;
}

uint32_t ws_vector_enter(void) { return ws_enter_float_mode(0); }
void ws_vector_leave(uint32_t users) { ws_leave_float_mode(users); }

#else

bool ws_vector_available(void) { return false; }

ws_vector_result_t ws_vector_execute(uint8_t opcode, uint32_t mods, uint32_t lanes,
                                     const ws_lane_sources_t *in, uint32_t *low, uint32_t *high) {
  (void)opcode, (void)mods, (void)lanes, (void)in, (void)low, (void)high;
  return (ws_vector_result_t){0};
}

ws_vector_kernel_t ws_vector_kernel(uint8_t opcode, uint32_t mods) {
  (void)opcode, (void)mods;
  return NULL;
}

uint32_t ws_vector_enter(void) { return 0; }
void ws_vector_leave(uint32_t users) { (void)users; }

#endif
