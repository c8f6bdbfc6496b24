// The tensor core's arithmetic in C: against the H100's vectors, and the manual's worked example.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "cmodel/arith/mma_vector.h"
#include "cmodel/util/host.h"
#include "tb/tests/support/mma_cases.h"

static void every_line_of_the_vectors_holds(void **state) {
  (void)state;
  ws_mma_vectors_t vectors = ws_mma_check_vectors();
  free(vectors.cases);
  assert_int_equal(vectors.wrong, 0);
  assert_int_equal(vectors.lines, 6273);
}

// 4 * 4 - 4 * 4 + 2^-10 * (3 * 2^-12) + 0. Exactly, that is 3 * 2^-22.
static void a_small_term_is_cut_before_large_ones_cancel(void **state) {
  (void)state;
  ws_fragments_t f = {0};
  uint32_t d[WS_MMA_REGS][WS_WARP_SIZE];
  f.source[0][0][0] = 0xc4004400;
  f.source[1][0][0] = 0x44004400;
  f.source[0][0][1] = 0x1400;
  f.source[1][0][1] = 0x1200;
  ws_mma(WS_OP_HMMA_16816_F32, 0, UINT32_MAX, &f, d);
  assert_int_equal(d[0][0], 0x35000000); // 2^-21

  // Without lane 0, the small term is the largest.
  ws_mma(WS_OP_HMMA_16816_F32, 0, UINT32_MAX - 1, &f, d);
  assert_int_equal(d[0][0], 0x35400000);
}

static void multiply_on(ws_host_e host, const ws_mma_case_t *insn, uint32_t d[][WS_WARP_SIZE]) {
  ws_host = host;
  ws_mma(insn->opcode, insn->mods, insn->active, &insn->fragments, d);
}

static void every_host_computes_the_same(void **state) {
  (void)state;
  if (ws_host_best() == WS_HOST_PORTABLE) skip();
  ws_cases_t cases = {1};
  for (uint32_t opcode = WS_MMA_OPCODES; opcode <= UINT8_MAX; opcode++) {
    if (!ws_isa_info((uint8_t)opcode)->name) continue;
    bool has_fast_path = ws_mma_kind((uint8_t)opcode) == WS_MMA_HALF && !(opcode & WS_MMA_SPARSE);
    uint64_t count = ws_cases_count(has_fast_path ? 3000 : 100), fast = 0;
    for (uint64_t i = 0; i < count; i++) {
      ws_mma_case_t insn;
      uint32_t expected[WS_MMA_REGS][WS_WARP_SIZE] = {0}, d[WS_MMA_REGS][WS_WARP_SIZE] = {0};
      ws_mma_random_case(&cases, (uint8_t)opcode, &insn);
      multiply_on(WS_HOST_PORTABLE, &insn, expected);
      multiply_on(WS_HOST_AVX2, &insn, d);
      assert_memory_equal(d, expected, sizeof d);
      fast += ws_mma_vector(insn.opcode, insn.mods, &insn.fragments, d);
    }
    assert_true(!has_fast_path || fast > count / 5); // or it is not that path that was tested
  }
}

// Sixteen products of nearly 4, and a C of nearly 2, are more than the fast path's 32 bits hold.
static void the_largest_sum_does_not_wrap(void **state) {
  (void)state;
  ws_fragments_t f = {0};
  uint32_t d[WS_MMA_REGS][WS_WARP_SIZE];
  for (size_t index = 0; index < WS_MMA_REGS; index++)
    for (size_t lane = 0; lane < WS_WARP_SIZE; lane++) {
      f.source[0][index][lane] = f.source[1][index][lane] = 0x3fff3fff;
      f.source[2][index][lane] = 0x3ff00000;
    }
  ws_mma(WS_OP_HMMA_16816_F32, 0, UINT32_MAX, &f, d);
  assert_int_equal(d[0][0], 0x4283a002); // 16 * (2 - 2^-10)^2 + 1.875
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_line_of_the_vectors_holds),
      cmocka_unit_test(a_small_term_is_cut_before_large_ones_cancel),
      cmocka_unit_test(every_host_computes_the_same),
      cmocka_unit_test(the_largest_sum_does_not_wrap),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
