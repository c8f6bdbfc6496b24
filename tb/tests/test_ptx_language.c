// PTX as a language: its syntax, scopes and linking, and the errors that bad text gets.
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "cmodel/util/alloc.h"
#include "sim/compiler/compiler.h"
#include "tb/tests/support/trial.h"

#define HEADER ".version 8.0\n.target sm_90\n.address_size 64\n"
// The body is on line 6. It leaves its answer in r.
#define KERNEL(body)                                                                               \
  ".visible .entry k(.param .u64 data) {\n"                                                        \
  ".reg .b32 r, %r<20>; .reg .b64 out, %rd<4>; .reg .pred p;\n" body "\n"                          \
  "ld.param.u64 out, [data]; st.u32 [out], r; }\n"
#define CALL_F "call (r), f, ();"
#define F_GIVING(linkage, value) linkage " .func (.reg .b32 x) f() { mov.b32 x, " value "; }\n"

static bool compile(const ws_config_t *config, const char *first, const char *second,
                    ws_program_t *program, ws_compile_error_t *error) {
  ws_ptx_source_t sources[] = {{"a.ptx", first, strlen(first)},
                               {"b.ptx", second, second ? strlen(second) : 0}};
  return ws_compile(sources, second ? 2 : 1, config, &(ws_compile_options_t){0}, program, error);
}

static uint32_t answer_of(const char *first, const char *second) {
  ws_trial_t trial = ws_trial("lab", "");
  trial.options.engine = WS_ENGINE_FUNC;
  trial.threads = 1;
  ws_program_t program;
  ws_compile_error_t error;
  if (!compile(&trial.config, first, second, &program, &error)) fail_msg("%s", error.message);
  if (ws_trial_try_program(&trial, &program)) fail_msg("%s", trial.failure.report);
  return trial.data[0];
}

static ws_compile_error_t error_of(const char *preset, const char *first, const char *second) {
  ws_trial_t trial = ws_trial(preset, "");
  ws_program_t program;
  ws_compile_error_t error;
  if (compile(&trial.config, first, second, &program, &error))
    fail_msg("this compiled:\n%s", first);
  assert_int_equal(program.symbol_count, 0);
  return error;
}

static void expect_text(const ws_compile_error_t *error, const char *text) {
  if (!strstr(error->message, text)) fail_msg("no \"%s\" in:\n%s", text, error->message);
}

// ---- What works ----

static void hand_written_ptx_runs(void **state) {
  (void)state;
  static const struct {
    uint32_t answer;
    const char *text;
  } programs[] = {
      {8 + 10 + 5 + 32, HEADER KERNEL("mov.b32 r, 010 + 0xaU + 0b101 + WARP_SZ;")},
      {14, HEADER KERNEL("mov.b32 r, (1 + 2) * 5 - (~0 & 3 << 1 >> 2) | !7;")},
      {0xc1200000, HEADER KERNEL("mov.f32 r, -0.1e+2;")},
      {0x3fc00000, HEADER KERNEL("mov.f32 r, 0d3ff8000000000000;")},
      // Braces hide registers and labels, and a label hides a function.
      {5, HEADER KERNEL("mov.b32 %r1, 5; { .reg .b32 %r<2>; mov.b32 %r1, 6; } mov.b32 r, %r1;")},
      {3, HEADER KERNEL("mov.b32 r, 0; L: add.u32 r, r, 1; setp.lt.u32 p, r, 3;"
                        "{ bra L; mov.b32 r, 9; L: } @p bra L;")},
      {1, HEADER KERNEL("mov.b32 r, 1; bra k; mov.b32 r, 2; k:")},
      {4, HEADER KERNEL(".reg .v2 .b32 v; mov.v2.b32 v, {3, 7}; mov.v2.b32 v, {v.y, v.x};"
                        "sub.s32 r, v.x, v.g;")},
      {0x50004,
       HEADER ".const .u16 t[][3] = {{1}, {4, 5}};\n" KERNEL(
           "ld.const.u16 %r0, [t + 6]; mov.u64 %rd0, t[4]; ld.const.u16 %r1, [%rd0];"
           "ld.const.u16 %r2, [t + 2]; mad.lo.u32 r, %r1, 65536, %r0; add.u32 r, r, %r2;")},
      {9, HEADER ".const .u32 t[2] = {8, 9}; .const .u64 to = t + 4;\n" KERNEL(
              "ld.const.u64 %rd0, [to]; ld.const.u32 r, [%rd0];")},
      {6, HEADER F_GIVING("", "6") ".func (.reg .b32 x) g(); .alias g, f;\n" KERNEL(
              "mov.u64 %rd0, g; T: .calltargets g; call (r), %rd0, (), T;")},
      // A parameter whose address is taken, and one that is written in pieces.
      {0xaa, HEADER ".func (.reg .b32 x) f(.param .b8 s[8], .reg .b64 i) { .reg .b64 a;"
                    "mov.b64 a, s; add.u64 a, a, i; ld.local.u8 x, [a]; }\n" KERNEL(
                        "{ .param .b8 s[8]; st.param.b64 [s], -1; st.param.b8 [s + 6], 0xaa;"
                        "call (r), f, (s, 6); }")},
      {2, "\xef\xbb\xbf/* a\r\n comment */\r\n.version\t8.0\r\n\r\n.target sm_90, debug\r\n"
          ".address_size 64 // more\r\n" KERNEL("mov.b32\tr,\r\n2;")},
  };
  for (size_t i = 0; i < WS_COUNT_OF(programs); i++) {
    uint32_t answer = answer_of(programs[i].text, NULL);
    if (answer != programs[i].answer) fail_msg("%#x from:\n%s", answer, programs[i].text);
  }
}

static void texts_are_linked(void **state) {
  (void)state;
  const char *imports = HEADER ".extern .func (.reg .b32 x) f();\n" KERNEL(CALL_F);
  const char *exports = HEADER F_GIVING(".visible", "2");
  assert_int_equal(answer_of(imports, exports), 2);
  assert_int_equal(answer_of(exports, imports), 2);
  assert_int_equal(answer_of(HEADER F_GIVING(".weak", "1") KERNEL(CALL_F), exports), 2);
  assert_int_equal(answer_of(HEADER F_GIVING("", "1") KERNEL(CALL_F), exports), 1);
  assert_int_equal(answer_of(HEADER ".extern .const .u32 c;\n" KERNEL("ld.const.u32 r, [c];"),
                             HEADER ".visible .const .u32 c = 7;"),
                   7);

  ws_compile_error_t error = error_of("lab", imports, HEADER F_GIVING("", "2"));
  expect_text(&error, "'f' is not defined");
  error = error_of("lab", exports, exports);
  expect_text(&error, "'f' is defined in two");
  assert_int_equal(error.source, 1);
}

// ---- What is refused ----

static void errors_name_their_cause_and_line(void **state) {
  (void)state;
  static const struct {
    uint32_t line;
    const char *cause, *text;
  } mistakes[] = {
      {1, "expected '.version'", ""},
      {3, "32-bit addresses", ".version 8.0\n.target sm_90\n.address_size 32\n"},
      {4, "this comment has no end", HEADER "/*\n\n"},
      {4, "preprocessor", HEADER "#define N 4\n"},
      {7, "expected a function", HEADER "// LF\n// CRLF\r\n// CR\rfrob"},
      {4, "too many elements", HEADER ".global .u32 t[1] = {1, 2};"},
      {4, "constant memory past", HEADER ".const .u32 t[16385];"},
      {4, "textures and surfaces", HEADER ".global .texref t;"},
      {4, "counts clusters", HEADER ".entry k() .blocksareclusters {}"},
      {6, "expected ';', but found 'r'", HEADER KERNEL("mov.b32 r r;")},
      {6, "malformed number", HEADER KERNEL("mov.f32 r, 0f123;")},
      {6, "exceeds 64 bits", HEADER KERNEL("mov.b32 r, 18446744073709551616;")},
      {6, "division by zero", HEADER KERNEL("mov.b32 r, 1 / 0;")},
      {6, "'nowhere' is not declared", HEADER KERNEL("bra nowhere;")},
      {6, "'r' is already declared, on line 5", HEADER KERNEL(".reg .b32 r;")},
      {6, "%r20 is neither", HEADER KERNEL("mov.b32 r, %r20;")},
      {6, "frob.b32: this instruction is not", HEADER KERNEL("frob.b32 r;")},
      {6, "add.rn.rz.f32: this form", HEADER KERNEL("add.rn.rz.f32 r, r, r;")},
      {6, "tensor maps are not",
       HEADER KERNEL("cp.async.bulk.prefetch.tensor.1d.L2.global [out, {r}];")},
      {6, "textures are not", HEADER KERNEL("tex.1d.v4.s32.s32 {r, r, r, r}, [out, {r}];")},
      {6, "expected 3 operands, but found 2", HEADER KERNEL("add.u32 r, r;")},
      {6, "r is a .b32 register, but a .u64", HEADER KERNEL("add.u64 out, r, r;")},
      {6, "outside the 8 bytes of data", HEADER KERNEL("ld.param.u32 r, [data + 8];")},
      {6, "a line number must be", HEADER KERNEL(".loc 1 4294967295 9")},
      {6, "'all' needs a size", HEADER KERNEL(".param .b8 all[];")},
      {4, "'x' needs a size", HEADER ".func (.param .b8 x[]) f() {}"},
      {4, "'x' needs a size", HEADER ".func f(.param .b8 x[], .param .b32 y) {}"},
      {4, "'x' needs a size", HEADER ".entry k(.param .b8 x[]) {}"},
      {6, "read-only", HEADER KERNEL("st.param.u32 [data], r;")},
      {6, "local memory", HEADER KERNEL(".local .b8 big[600000]; ld.local.u8 r, [big];")},
      {7, "the function has 0 parameters", HEADER F_GIVING("", "1") KERNEL("call (r), f, (r);")},
      {7, "from device code", HEADER ".extern .func cudaFree();\n" KERNEL("call cudaFree;")},
  };
  for (size_t i = 0; i < WS_COUNT_OF(mistakes); i++) {
    ws_compile_error_t error = error_of("lab", mistakes[i].text, NULL);
    expect_text(&error, mistakes[i].cause);
    if (error.line != mistakes[i].line)
      fail_msg("not line %u:\n%s", mistakes[i].line, error.message);
  }
}

static void an_error_in_a_toolkit_header_names_the_users_line(void **state) {
  (void)state;
  ws_compile_error_t error =
      error_of("lab",
               HEADER KERNEL(".loc 1 42 5 .loc 2 9 1, function_name $s, inlined_at 1 42 5 frob;") //
               ".file 1 \"my \\303\\251.cu\" .file 2 \"/cuda/targets/x/include/h.hpp\"",
               NULL);
  expect_text(&error, "in a.ptx, PTX line 6");
  expect_text(&error, "from my \303\251.cu:42");
}

static void a_missing_unit_names_its_setting(void **state) {
  (void)state;
  ws_compile_error_t error = error_of(
      "toy", HEADER KERNEL("ld.param.u64 out, [data]; div.rn.f64 out, out, 3.0; mov.b32 r, out;"),
      NULL);
  expect_text(&error, "fp64_lanes");
  assert_int_equal(error.line, 6);
}

static void deep_nesting_is_refused(void **state) {
  (void)state;
  enum { DEPTH = 100000 };
  static const char *const openings[] = {HEADER ".entry k() {{", HEADER ".const .u32 c = ("};
  for (size_t i = 0; i < WS_COUNT_OF(openings); i++) {
    size_t length = strlen(openings[i]);
    char *text = ws_alloc(DEPTH + 1, 1);
    memset(text, openings[i][length - 1], DEPTH);
    memcpy(text, openings[i], length);
    ws_compile_error_t error = error_of("lab", text, NULL);
    expect_text(&error, "nest at most 64 deep");
    free(text);
  }
}

static void every_truncation_of_a_kernel_is_an_error(void **state) {
  (void)state;
  char text[] =
      HEADER KERNEL("L: @!p ld.global.v2.u32 {r, _}, [out + -8]; /* */ mov.f32 r, 1.5e3;");
  for (size_t length = strlen(text) - 2; length > strlen(HEADER); length--) {
    text[length] = '\0';
    assert_true(error_of("lab", text, NULL).line >= 4);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(hand_written_ptx_runs),
      cmocka_unit_test(texts_are_linked),
      cmocka_unit_test(errors_name_their_cause_and_line),
      cmocka_unit_test(an_error_in_a_toolkit_header_names_the_users_line),
      cmocka_unit_test(a_missing_unit_names_its_setting),
      cmocka_unit_test(deep_nesting_is_refused),
      cmocka_unit_test(every_truncation_of_a_kernel_is_an_error),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
