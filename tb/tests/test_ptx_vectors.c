// Every line of the H100's scalar vectors, as a PTX instruction through the compiler. Lockstep
// compares the RTL with the model in every cycle, so there each line holds in both.
#include <float.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "cmodel/arith/lane.h"
#include "cmodel/util/alloc.h"
#include "tb/tests/support/ptx_forms.h"

typedef struct {
  ws_form_case_t *at;
  size_t count;
} cases_t;

// A column's width in bits follows from its digits.
static void read_vectors(cases_t *cases, const char *stem) {
  char line[256];
  snprintf(line, sizeof line, "tb/silicon/vectors/%s.txt", stem);
  FILE *in = fopen(line, "r");
  assert_non_null(in);
  while (fgets(line, sizeof line, in)) {
    line[strcspn(line, "#")] = '\0';
    const char *word = strtok(line, " \r\n");
    if (!word) continue;
    ws_form_case_t c = {0};
    snprintf(c.name, sizeof c.name, "%s", word);
    while ((word = strtok(NULL, " \r\n"))) {
      if (c.result_bits) {
        assert_true(c.sources < WS_FORM_SOURCES);
        c.bits[c.sources] = c.result_bits;
        c.source[c.sources++] = c.expected;
      }
      c.result_bits = 4 * (unsigned)strlen(word);
      c.expected = strtoull(word, NULL, 16);
    }
    WS_APPEND(cases->at, cases->count, c);
  }
  fclose(in);
}

// ---- The .approx and .full forms ----

static double single_value(uint64_t bits) {
  return (union {
           uint32_t bits;
           float value;
         }){(uint32_t)bits}
      .value;
}

static double double_value(uint64_t bits) {
  return (union {
           uint64_t bits;
           double value;
         }){bits}
      .value;
}

static double half_value(uint64_t bits) {
  int exponent = bits >> 10 & 31, fraction = bits & 1023;
  double size = exponent ? ldexp(1024 + fraction, exponent - 25) : ldexp(fraction, -24);
  if (exponent == 31) size = fraction ? NAN : INFINITY;
  return bits >> 15 & 1 ? -size : size;
}

static double reciprocal(double x) { return 1 / x; }
static double inverse_root(double x) { return 1 / sqrt(x); }

// The PTX manual's bounds. The error may reach the largest of those that are given.
typedef struct {
  const char *operation, *type;
  double (*exact)(double); // NULL for division
  double last_places, relative_log2, absolute_log2;
} bound_t;

static const bound_t bounds[] = {
    {"rcp", "f32", reciprocal, 1, 0, 0},
    {"rsqrt", "f32", inverse_root, 0, -22.9, 0},
    {"sqrt", "f32", sqrt, 0, -23, 0},
    {"lg2", "f32", log2, 0, -22, -22},
    {"ex2", "f32", exp2, 2, 0, 0},
    {"sin", "f32", sin, 0, 0, -20.5},
    {"cos", "f32", cos, 0, 0, -20.5},
    {"tanh", "f32", tanh, 0, -11, 0},
    {"div", "f32", NULL, 2, 0, 0},
    {"ex2", "f16x2", exp2, 0, -9.9, -24},
    {"tanh", "f16x2", tanh, 0, 0, -10.987},
    {"rcp", "f64", reciprocal, 0, -19, 0},
    {"rsqrt", "f64", inverse_root, 0, -19, 0},
};

static const bound_t *bound_of(const char *name) {
  for (const bound_t *bound = bounds; bound < bounds + WS_COUNT_OF(bounds); bound++)
    if (strncmp(name, bound->operation, strlen(bound->operation)) == 0 &&
        strcmp(strrchr(name, '.') + 1, bound->type) == 0)
      return bound;
  return NULL;
}

static double allowed_error(const bound_t *bound, double x, double exact) {
  bool periodic = bound->exact == sin || bound->exact == cos;
  if (periodic && fabs(x) > 2 * M_PI) return fabs(x) > 100 * M_PI ? 2 : exp2(-14.7);
  double error = bound->last_places * ldexp(1, ilogb(fmax(fabs(exact), FLT_MIN)) - 23);
  if (bound->relative_log2) error = fabs(exact) * exp2(bound->relative_log2);
  return bound->absolute_log2 ? fmax(error, exp2(bound->absolute_log2)) : error;
}

// Where the manual fixes the result (special operands, flushing, overflow, a huge divisor of
// div.approx), the H100 shows it. Elsewhere the result must be near the true value.
static bool element_holds(const ws_form_case_t *c, double (*value)(uint64_t), unsigned shift) {
  const bound_t *bound = bound_of(c->name);
  double x = value(c->source[0] >> shift), y = value(c->source[1]);
  double got = value(c->result >> shift), h100 = value(c->expected >> shift);
  bool same = isnan(h100) ? isnan(got) : got == h100 && signbit(got) == signbit(h100);
  bool flushed = strstr(c->name, "ftz") && fabs(x) < (c->result_bits == 64 ? DBL_MIN : FLT_MIN);
  bool periodic = bound->exact == sin || bound->exact == cos;
  if (!isfinite(x) || x == 0 || flushed || !isfinite(h100)) return same;
  if (h100 == 0 && !periodic && same) return true;
  double exact = bound->exact ? bound->exact(x) : x / y;
  return fabs(got - exact) <= allowed_error(bound, x, exact);
}

static bool holds(const ws_form_case_t *c) {
  if (!strstr(c->name, ".approx") && !strstr(c->name, ".full")) return ws_form_is_exact(c);
  if (strstr(c->name, "f16x2"))
    return element_holds(c, half_value, 0) && element_holds(c, half_value, 16);
  return element_holds(c, c->result_bits == 64 ? double_value : single_value, 0);
}

// ---- The tests ----

static int read_all(void **state) {
  static const char *const stems[] = {
      "scalar_corners", "f32_arith", "f32_compare", "f32_div_sqrt", "f64",     "half",
      "cvt_float",      "cvt_int",   "int_arith",   "int_bits",     "atomics", "sfu"};
  static cases_t cases;
  for (size_t i = 0; i < WS_COUNT_OF(stems); i++) read_vectors(&cases, stems[i]);
  *state = &cases;
  return 0;
}

static void every_line_holds(const cases_t *cases, ws_engine_e engine, bool optimised) {
  assert_int_equal(cases->count, 51631);
  ws_run_forms(engine, optimised, cases->at, cases->count);
  ws_check_forms(cases->at, cases->count, holds);
}

static void on_func(void **state) { every_line_holds(*state, WS_ENGINE_FUNC, true); }
static void unoptimised(void **state) { every_line_holds(*state, WS_ENGINE_FUNC, false); }
static void on_the_model(void **state) { every_line_holds(*state, WS_ENGINE_MODEL, true); }
static void in_lockstep(void **state) { every_line_holds(*state, WS_ENGINE_LOCKSTEP, true); }

// So the bounds above are no tighter than the hardware that the manual describes.
static void the_h100_is_within_the_bounds(void **state) {
  const cases_t *cases = *state;
  for (size_t i = 0; i < cases->count; i++) cases->at[i].result = cases->at[i].expected;
  ws_check_forms(cases->at, cases->count, holds);
}

// The nearest f16, by the conversion that test_arith_mpfr.c checks.
static uint64_t half_bits(double value) {
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  uint32_t mods = WS_MOD_SET(TO, WS_TO_F16) | WS_MOD_SET(FROM, WS_FROM_F64);
  return isnan(value) ? 0x7fff : ws_lane_execute(WS_OP_F2F, mods, bits, 0, 0, false, false).value;
}

static double negative(double x) { return -x; }

// Here the C library stands in for the H100.
static void every_f16_through_each_unary_form(void **state) {
  (void)state;
  static const struct {
    const char *name;
    double (*exact)(double);
  } forms[] = {{"neg.f16x2", negative},
               {"abs.f16x2", fabs},
               {"ex2.approx.f16x2", exp2},
               {"tanh.approx.f16x2", tanh}};
  cases_t cases = {0};
  for (size_t f = 0; f < WS_COUNT_OF(forms); f++) {
    for (uint64_t half = 0; half <= UINT16_MAX; half += 2) {
      ws_form_case_t c = {
          .sources = 1, .bits = {32}, .result_bits = 32, .source = {(half + 1) << 16 | half}};
      snprintf(c.name, sizeof c.name, "%s", forms[f].name);
      c.expected = half_bits(forms[f].exact(half_value(half + 1))) << 16 |
                   half_bits(forms[f].exact(half_value(half)));
      WS_APPEND(cases.at, cases.count, c);
    }
  }
  ws_run_forms(getenv("WARPSTEP_TEST_SCALE") ? WS_ENGINE_LOCKSTEP : WS_ENGINE_FUNC, true, cases.at,
               cases.count);
  ws_check_forms(cases.at, cases.count, holds);
  free(cases.at);
}

int main(int argc, char **argv) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_h100_is_within_the_bounds),
      cmocka_unit_test(on_func),
      cmocka_unit_test(unoptimised),
      cmocka_unit_test(on_the_model),
      cmocka_unit_test(in_lockstep),
      cmocka_unit_test(every_f16_through_each_unary_form),
  };
  if (argc > 1) cmocka_set_test_filter(argv[1]);
  return cmocka_run_group_tests(tests, read_all, NULL);
}
