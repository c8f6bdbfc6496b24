// Floating-point arithmetic and conversions against MPFR. The reference decodes and encodes the
// formats by itself, and leaves all rounding to MPFR. Which NaN comes out is the H100's choice, so
// here a NaN need only be a NaN; test_arith_silicon.c checks the bits.
// With WARPSTEP_TEST_SCALE set (make test-arith-long), every case also goes through the RTL.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>
#include <inttypes.h>
#include <mpfr.h>

#include "cmodel/arith/lane.h"
#include "tb/tests/support/lane_cases.h"
#include "tb/tests/unit/lane_rig.h"

enum { EXACT_BITS = 3400 }; // hold a * b + c in f64 exactly

typedef struct {
  int width;
  int precision; // 0 for an integer
  int exp_bits;
  bool is_signed;
} format_t;

static const format_t formats[] = {
    [WS_TO_F32] = {32, 24, 8, true},  [WS_TO_F16] = {16, 11, 5, true},
    [WS_TO_BF16] = {16, 8, 8, true},  [WS_TO_TF32] = {32, 11, 8, true},
    [WS_TO_E4M3] = {8, 4, 4, true},   [WS_TO_E5M2] = {8, 3, 5, true},
    [WS_TO_U8] = {8, 0, 0, false},    [WS_TO_S8] = {8, 0, 0, true},
    [WS_TO_U16] = {16, 0, 0, false},  [WS_TO_S16] = {16, 0, 0, true},
    [WS_TO_U32] = {32, 0, 0, false},  [WS_TO_S32] = {32, 0, 0, true},
    [WS_TO_U64] = {64, 0, 0, false},  [WS_TO_S64] = {64, 0, 0, true},
    [WS_TO_F64] = {64, 53, 11, true},
};
static const format_t *const e4m3 = &formats[WS_TO_E4M3];
static const format_t *const f32 = &formats[WS_TO_F32];

static const mpfr_rnd_t modes[] = {[WS_ROUND_RN] = MPFR_RNDN,
                                   [WS_ROUND_RZ] = MPFR_RNDZ,
                                   [WS_ROUND_RM] = MPFR_RNDD,
                                   [WS_ROUND_RP] = MPFR_RNDU};

static mpfr_t source[WS_SOURCES], expected, actual, scratch;

static bool with_rtl;

static ws_lane_result_t execute(uint8_t opcode, uint32_t mods, const uint64_t x[WS_SOURCES],
                                bool ps) {
  const ws_lane_result_t result = ws_lane_execute(opcode, mods, x[0], x[1], x[2], ps, false);
  if (with_rtl) ws_lane_rig_check(opcode, mods, x, ps, result);
  return result;
}

static int least_exponent(const format_t *f) { return 2 - (1 << (f->exp_bits - 1)); }

static void decode_integer(mpfr_t x, const format_t *f, uint64_t bits) {
  const int spare = 64 - f->width;
  if (f->is_signed) {
    mpfr_set_sj(x, (int64_t)(bits << spare) >> spare, MPFR_RNDN);
  } else {
    mpfr_set_uj(x, bits << spare >> spare, MPFR_RNDN);
  }
}

static void decode_float(mpfr_t x, const format_t *f, uint64_t bits, bool flush) {
  const uint64_t top_aligned = bits << (64 - f->width);
  const int field = (int)(top_aligned << 1 >> (64 - f->exp_bits));
  const uint64_t fraction = top_aligned << (1 + f->exp_bits) >> (65 - f->precision);
  const uint64_t one = UINT64_C(1) << (f->precision - 1);
  const int last_place = least_exponent(f) - (f->precision - 1);
  if (field == 0) {
    mpfr_set_uj_2exp(x, flush ? 0 : fraction, last_place, MPFR_RNDN);
  } else if (field < (1 << f->exp_bits) - 1 || (f == e4m3 && fraction < one - 1)) {
    mpfr_set_uj_2exp(x, one + fraction, last_place + field - 1, MPFR_RNDN);
  } else if (fraction == 0) {
    mpfr_set_inf(x, 1);
  } else {
    mpfr_set_nan(x);
  }
  mpfr_setsign(x, x, top_aligned >> 63, MPFR_RNDN);
}

static void decode(mpfr_t x, const format_t *f, uint64_t bits, bool flush) {
  if (f->precision) {
    decode_float(x, f, bits, flush);
  } else {
    decode_integer(x, f, bits);
  }
}

static void modify(mpfr_t x, bool absolute, bool negate) {
  if (absolute) mpfr_abs(x, x, MPFR_RNDN);
  if (negate) mpfr_neg(x, x, MPFR_RNDN);
}

static void round_to_place(mpfr_t x, long place, uint32_t mods) {
  mpfr_div_2si(x, x, place, MPFR_RNDN);
  if (WS_MOD(mods, AWAY)) {
    mpfr_round(x, x);
  } else {
    mpfr_rint(x, x, modes[WS_MOD(mods, ROUND)]);
  }
  mpfr_mul_2si(x, x, place, MPFR_RNDN);
}

static void limit_magnitude(mpfr_t x, const format_t *f, uint32_t mods) {
  const int greatest_exponent = 1 - least_exponent(f) + (f == e4m3);
  const uint64_t largest = (UINT64_C(1) << f->precision) - 1 - (f == e4m3);
  mpfr_set_uj_2exp(scratch, largest, greatest_exponent - (f->precision - 1), MPFR_RNDN);
  if (mpfr_cmpabs(x, scratch) <= 0) return;
  const mpfr_rnd_t mode = WS_MOD(mods, AWAY) ? MPFR_RNDN : modes[WS_MOD(mods, ROUND)];
  const bool inward = mode == MPFR_RNDZ || mode == (mpfr_signbit(x) ? MPFR_RNDU : MPFR_RNDD);
  if (!(f == e4m3 || WS_MOD(mods, SATFINITE) || (inward && !mpfr_inf_p(x))))
    mpfr_set_inf(scratch, 1);
  mpfr_copysign(x, scratch, x, MPFR_RNDN);
}

static void round_float(mpfr_t x, const format_t *f, uint32_t mods, bool flush, bool whole) {
  if (mpfr_regular_p(x)) {
    long exponent = mpfr_get_exp(x) - 1;
    if (!flush && exponent < least_exponent(f)) exponent = least_exponent(f);
    const long place = exponent - (f->precision - 1);
    round_to_place(x, whole && place < 0 ? 0 : place, mods);
  }
  if (flush && mpfr_regular_p(x) && mpfr_get_exp(x) - 1 < least_exponent(f))
    mpfr_mul_ui(x, x, 0, MPFR_RNDN);
  if (!mpfr_nan_p(x)) limit_magnitude(x, f, mods);
  const bool to_zero = mpfr_nan_p(x) ? WS_MOD(mods, SAT)
                                     : mpfr_signbit(x) && (WS_MOD(mods, SAT) || WS_MOD(mods, RELU));
  if (to_zero) mpfr_set_zero(x, 1);
  if (WS_MOD(mods, SAT) && mpfr_cmp_ui(x, 1) > 0) mpfr_set_ui(x, 1, MPFR_RNDN);
}

static void round_integer(mpfr_t x, const format_t *f, uint32_t mods) {
  const uint64_t least = f->is_signed ? UINT64_C(1) << (f->width - 1) : 0;
  round_to_place(x, 0, mods);
  decode_integer(scratch, f, least);
  mpfr_max(x, x, scratch, MPFR_RNDN);
  decode_integer(scratch, f, ~least);
  mpfr_min(x, x, scratch, MPFR_RNDN);
  if (mpfr_zero_p(x)) mpfr_set_zero(x, 1);
}

static void expect_result(uint8_t opcode, uint32_t mods, const uint64_t x[WS_SOURCES],
                          const format_t *f) {
  const uint64_t d = execute(opcode, mods, x, true).value;
  decode(actual, f, d, false);
  if (mpfr_nan_p(expected) && mpfr_nan_p(actual)) return;
  if (mpfr_equal_p(expected, actual) && !mpfr_signbit(expected) == !mpfr_signbit(actual)) return;
  fail_msg("%s with modifiers %08x of %" PRIx64 ", %" PRIx64 ", %" PRIx64 " gives %" PRIx64
           ", not %a",
           ws_isa_info(opcode)->name, mods, x[0], x[1], x[2], d, mpfr_get_d(expected, MPFR_RNDN));
}

static const format_t *arithmetic_format(uint8_t opcode, uint32_t mods) {
  switch (ws_isa_info(opcode)->unit) {
  case WS_UNIT_FP32: return f32;
  case WS_UNIT_FP64: return &formats[WS_TO_F64];
  default: return &formats[WS_MOD(mods, BF16) ? WS_TO_BF16 : WS_TO_F16];
  }
}

static void decode_sources(uint8_t opcode, uint32_t mods, const uint64_t x[WS_SOURCES]) {
  for (int s = 0; s < WS_SOURCES; s++)
    decode(source[s], arithmetic_format(opcode, mods), x[s], WS_MOD(mods, FTZ));
  modify(source[0], WS_MOD(mods, ABS_A), WS_MOD(mods, NEG_A));
  modify(source[1], WS_MOD(mods, ABS_B), WS_MOD(mods, NEG_B));
  modify(source[2], false, WS_MOD(mods, NEG_C));
}

// Picks a case of one of these instructions, and leaves its operands in `source`.
static uint32_t arithmetic_case(ws_cases_t *cases, uint8_t opcode, uint64_t x[WS_SOURCES]) {
  const uint32_t mods = ws_cases_mods(cases, opcode);
  ws_cases_operands(cases, opcode, mods, x);
  decode_sources(opcode, mods, x);
  return mods;
}

typedef enum { SUM, PRODUCT, FUSED } operation_e;

// Of the operands in `source`.
static void check_arithmetic(operation_e operation, uint8_t opcode, uint32_t mods,
                             const uint64_t x[WS_SOURCES]) {
  const mpfr_rnd_t mode = modes[WS_MOD(mods, ROUND)]; // only picks the sign of a zero
  const int inexact = operation == SUM ? mpfr_add(expected, source[0], source[1], mode)
                      : operation == PRODUCT
                          ? mpfr_mul(expected, source[0], source[1], mode)
                          : mpfr_fma(expected, source[0], source[1], source[2], mode);
  assert_int_equal(inexact, 0);
  round_float(expected, arithmetic_format(opcode, mods), mods, WS_MOD(mods, FTZ), false);
  expect_result(opcode, mods, x, arithmetic_format(opcode, mods));
}

static void sums_and_products_are_correctly_rounded(void **state) {
  (void)state;
  static const uint8_t opcodes[][3] = {{WS_OP_FADD, WS_OP_FMUL, WS_OP_FFMA},
                                       {WS_OP_HADD2, WS_OP_HMUL2, WS_OP_HFMA2},
                                       {WS_OP_DADD, WS_OP_DMUL, WS_OP_DFMA}};
  ws_cases_t cases = {1};
  for (uint64_t i = ws_cases_count(1000000); i > 0; i--) {
    const uint8_t opcode = opcodes[i / 3 % 3][i % 3];
    uint64_t x[WS_SOURCES];
    check_arithmetic((operation_e)(i % 3), opcode, arithmetic_case(&cases, opcode, x), x);
  }
}

// Six million cases for each mode in the long run.
static void f32_fma_is_correctly_rounded_in_every_mode(void **state) {
  (void)state;
  ws_cases_t cases = {5};
  for (uint32_t mode = 0; mode < 4; mode++) {
    const uint32_t mods = WS_MOD_SET(ROUND, mode);
    for (uint64_t i = ws_cases_count(375000); i > 0; i--) {
      uint64_t x[WS_SOURCES];
      ws_cases_operands(&cases, WS_OP_FFMA, mods, x);
      decode_sources(WS_OP_FFMA, mods, x);
      check_arithmetic(FUSED, WS_OP_FFMA, mods, x);
    }
  }
}

// The half unit negates, flushes or clamps an operand by adding -0 to it.
static void every_f16_takes_every_modifier(void **state) {
  (void)state;
  for (uint32_t flags = 0; flags < 16; flags++) {
    const uint32_t mods = WS_MOD_SET(NEG_A, flags & 1) | WS_MOD_SET(FTZ, flags >> 1 & 1) |
                          WS_MOD_SET(SAT, flags >> 2 & 1) | WS_MOD_SET(RELU, flags >> 3);
    for (uint64_t half = 0; half <= UINT16_MAX; half++) {
      const uint64_t x[WS_SOURCES] = {half << 16 | half, 0x80008000};
      decode_sources(WS_OP_HADD2, mods, x);
      check_arithmetic(SUM, WS_OP_HADD2, mods, x);
    }
  }
}

static void extremes_follow_the_order(void **state) {
  (void)state;
  ws_cases_t cases = {2};
  for (uint64_t i = ws_cases_count(100000); i > 0; i--) {
    const uint8_t opcode = i % 2 ? WS_OP_FMNMX : WS_OP_DMNMX;
    uint64_t x[WS_SOURCES];
    const uint32_t mods = arithmetic_case(&cases, opcode, x);
    (WS_MOD(mods, EXTREME) == WS_EXTREME_MIN ? mpfr_min : mpfr_max)(expected, source[0], source[1],
                                                                    MPFR_RNDN);
    if (WS_MOD(mods, KEEPNAN) && mpfr_unordered_p(source[0], source[1])) mpfr_set_nan(expected);
    expect_result(opcode, mods, x, arithmetic_format(opcode, mods));
  }
}

static void comparisons_follow_the_order(void **state) {
  (void)state;
  static int (*const relations[])(mpfr_srcptr, mpfr_srcptr) = {mpfr_less_p, mpfr_equal_p,
                                                               mpfr_greater_p, mpfr_unordered_p};
  ws_cases_t cases = {3};
  for (uint64_t i = ws_cases_count(100000); i > 0; i--) {
    const uint8_t opcode = i % 2 ? WS_OP_FSETP : WS_OP_DSETP;
    const bool ps = i / 2 % 2;
    uint64_t x[WS_SOURCES];
    const uint32_t mods = arithmetic_case(&cases, opcode, x);
    bool holds = false;
    for (int bit = 0; bit < 4; bit++)
      holds |= (WS_MOD(mods, COMPARE) >> bit & 1) && relations[bit](source[0], source[1]);
    const bool combined[] = {[WS_COMBINE_AND] = holds && ps,
                             [WS_COMBINE_OR] = holds || ps,
                             [WS_COMBINE_XOR] = holds != ps};
    assert_int_equal(execute(opcode, mods, x, ps).pred, combined[WS_MOD(mods, COMBINE)]);
  }
}

static void check_conversion(uint8_t opcode, uint32_t mods, uint64_t a) {
  const format_t *from = &formats[WS_MOD(mods, FROM)];
  const format_t *to = &formats[WS_MOD(mods, TO)];
  decode(expected, from, a, WS_MOD(mods, FTZ) && from == f32);
  // Where a NaN turns into a number, only the H100 can say which.
  if (mpfr_nan_p(expected) && (!to->precision || WS_MOD(mods, AWAY))) return;
  if (from->precision) modify(expected, WS_MOD(mods, ABS_A), WS_MOD(mods, NEG_A));
  if (to->precision) {
    round_float(expected, to, mods, WS_MOD(mods, FTZ) && to == f32, opcode == WS_OP_FRND);
  } else {
    round_integer(expected, to, mods);
  }
  expect_result(opcode, mods, (uint64_t[WS_SOURCES]){a}, to);
}

static void conversions_are_correctly_rounded(void **state) {
  (void)state;
  static const uint8_t opcodes[] = {WS_OP_F2F, WS_OP_F2F, WS_OP_F2I, WS_OP_I2F, WS_OP_FRND};
  ws_cases_t cases = {4};
  for (uint64_t i = ws_cases_count(1000000); i > 0; i--) {
    const uint8_t opcode = opcodes[i % sizeof opcodes];
    const uint32_t mods = ws_cases_mods(&cases, opcode);
    uint64_t x[WS_SOURCES];
    ws_cases_operands(&cases, opcode, mods, x);
    check_conversion(opcode, mods, x[0]);
  }
}

static uint32_t conversion(uint32_t to, uint32_t from, uint32_t mode) {
  return WS_MOD_SET(TO, to) | WS_MOD_SET(FROM, from) | WS_MOD_SET(ROUND, mode);
}

static void every_f16_converts_to_every_format(void **state) {
  (void)state;
  for (uint32_t to = 0; to <= WS_TO_F64; to++) {
    const uint8_t opcode = to == WS_TO_F16         ? WS_OP_FRND
                           : formats[to].precision ? WS_OP_F2F
                                                   : WS_OP_F2I;
    for (uint32_t mode = 0; mode < 4; mode++) {
      for (uint32_t half = 0; half <= UINT16_MAX; half++)
        check_conversion(opcode, conversion(to, WS_FROM_F16, mode), half);
    }
  }
}

static void every_value_of_16_bits_or_fewer_converts_to_f16(void **state) {
  (void)state;
  for (uint32_t from = 0; from <= WS_FROM_F64; from++) {
    const format_t *f = &formats[from];
    for (uint32_t mode = 0; mode < 4 && f->width <= 16; mode++) {
      for (uint32_t a = 0; a < 1U << f->width; a++)
        check_conversion(f->precision ? WS_OP_F2F : WS_OP_I2F, conversion(WS_TO_F16, from, mode),
                         a);
    }
  }
}

// Each f16 as an f32, the midpoint above it, and their neighbours: wherever the result can change.
static void f32_rounds_to_f16_on_both_sides_of_every_boundary(void **state) {
  (void)state;
  for (uint32_t half = 0; half < 0x7c00; half++) {
    decode(source[0], &formats[WS_TO_F16], half, false);
    decode(source[1], &formats[WS_TO_F16], half + 1, false);
    const float value = mpfr_get_flt(source[0], MPFR_RNDN);
    const float next = half + 1 < 0x7c00 ? mpfr_get_flt(source[1], MPFR_RNDN) : 65536;
    const union {
      float value[2];
      uint32_t bits[2];
    } edges = {{value, (value + next) / 2}};
    for (uint32_t i = 0; i < 2 * 3 * 2 * 4; i++) {
      const uint32_t a = (edges.bits[i % 2] + i / 2 % 3 - 1) ^ (i / 6 % 2) << 31;
      check_conversion(WS_OP_F2F, conversion(WS_TO_F16, WS_FROM_F32, i / 12), a);
    }
  }
}

static int set_up(void **state) {
  (void)state;
  mpfr_inits2(64, source[0], source[1], source[2], actual, scratch, (mpfr_ptr)NULL);
  mpfr_init2(expected, EXACT_BITS);
  with_rtl = getenv("WARPSTEP_TEST_SCALE");
  if (with_rtl) ws_lane_rig_open();
  return 0;
}

static int flush(void **state) {
  (void)state;
  if (with_rtl) ws_lane_rig_flush();
  return 0;
}

static int tear_down(void **state) {
  (void)state;
  mpfr_clears(source[0], source[1], source[2], actual, scratch, expected, (mpfr_ptr)NULL);
  return 0;
}

int main(int argc, char **argv) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test_teardown(sums_and_products_are_correctly_rounded, flush),
      cmocka_unit_test_teardown(f32_fma_is_correctly_rounded_in_every_mode, flush),
      cmocka_unit_test_teardown(every_f16_takes_every_modifier, flush),
      cmocka_unit_test_teardown(extremes_follow_the_order, flush),
      cmocka_unit_test_teardown(comparisons_follow_the_order, flush),
      cmocka_unit_test_teardown(conversions_are_correctly_rounded, flush),
      cmocka_unit_test_teardown(every_f16_converts_to_every_format, flush),
      cmocka_unit_test_teardown(every_value_of_16_bits_or_fewer_converts_to_f16, flush),
      cmocka_unit_test_teardown(f32_rounds_to_f16_on_both_sides_of_every_boundary, flush),
  };
  if (argc > 1) cmocka_set_test_filter(argv[1]);
  return cmocka_run_group_tests(tests, set_up, tear_down);
}
