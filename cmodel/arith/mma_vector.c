// The rule of mma.c, in the host's floating point. A product of two halves is exact in f32, and so
// is scaling it by a power of two; the conversion to an integer then drops just the bits that the
// tensor core's alignment does. A vector is a row of D: its even columns, then its odd ones.
#include "cmodel/arith/mma_vector.h"

#ifdef __x86_64__

#include "cmodel/arith/float_mode.h"
#include "cmodel/arith/vector_group.h"

enum {
  ROWS = 16,
  QUAD = 4,   // words of a row of A, or of a column of B, in one register
  POINT = 25, // fraction bits that a term keeps, below the largest exponent
  F32_BIAS = 127,
  REACH = 50, // of a factor's exponent, and half that of C's, so that no f32 leaves its range
  ZERO_EXPONENT = -1024,
};

typedef int16_t halves_t __attribute__((vector_size(32)));

// The factors, two to a word. A's are in the order of their registers.
typedef struct {
  __m256 b[2 * QUAD][2];
  halves_t b_exponents[2 * QUAD];
  _Alignas(32) float a[WS_MMA_REGS * WS_WARP_SIZE][2];
  _Alignas(32) int32_t a_exponents[WS_MMA_REGS * WS_WARP_SIZE];
} factors_t;

KERNEL words_t load_words(const uint32_t *words) {
  return (words_t)_mm256_loadu_si256((const __m256i *)words);
}

KERNEL __m256 to_f32(bool bf16, __m128i halves) {
  return bf16 ? (__m256)((words_t)_mm256_cvtepu16_epi32(halves) << 16) : _mm256_cvtph_ps(halves);
}

// As stored, so a subnormal's is the least normal one. Marks in `bad` those that are out of reach.
KERNEL halves_t exponents_of(bool bf16, words_t pairs, halves_t *bad) {
  const int16_t bias = bf16 ? F32_BIAS : 15, reach = bf16 ? REACH : bias;
  const halves_t magnitude = (halves_t)pairs & INT16_MAX, field = magnitude >> (bf16 ? 7 : 10);
  const halves_t exponent = field - (field == 0) - bias, zero = magnitude == 0;
  *bad |= ((halves_t)_mm256_abs_epi16((__m256i)exponent) > reach) & ~zero;
  return (exponent & ~zero) | (zero & ZERO_EXPONENT);
}

KERNEL void unpack_a(factors_t *x, bool bf16, const uint32_t *words, uint32_t count,
                     halves_t *bad) {
  for (uint32_t w = 0; w < count; w += GROUP_LANES) {
    const __m256i pairs = (__m256i)load_words(words + w);
    _mm256_store_ps(x->a[w], to_f32(bf16, _mm256_castsi256_si128(pairs)));
    _mm256_store_ps(x->a[w + QUAD], to_f32(bf16, _mm256_extracti128_si256(pairs, 1)));
    _mm256_store_si256((__m256i *)&x->a_exponents[w],
                       (__m256i)exponents_of(bf16, (words_t)pairs, bad));
  }
}

// A register holds a quad of each column, and a transposition makes them four rows of pairs.
KERNEL void unpack_b(factors_t *x, bool bf16, const uint32_t *words, uint32_t first,
                     halves_t *bad) {
  __m256 rows[QUAD], in[QUAD];
  for (uint32_t i = 0; i < QUAD; i++) in[i] = (__m256)load_words(words + GROUP_LANES * i);
  const __m256 low[2] = {_mm256_unpacklo_ps(in[0], in[1]), _mm256_unpacklo_ps(in[2], in[3])};
  const __m256 high[2] = {_mm256_unpackhi_ps(in[0], in[1]), _mm256_unpackhi_ps(in[2], in[3])};
  rows[0] = _mm256_shuffle_ps(low[0], low[1], 0x44);
  rows[1] = _mm256_shuffle_ps(low[0], low[1], 0xee);
  rows[2] = _mm256_shuffle_ps(high[0], high[1], 0x44);
  rows[3] = _mm256_shuffle_ps(high[0], high[1], 0xee);
  for (uint32_t i = 0; i < QUAD; i++) {
    const words_t pairs = (words_t)rows[i];
    const __m256i parted = _mm256_permute4x64_epi64(
        _mm256_packus_epi32((__m256i)(pairs & 0xffff), (__m256i)(pairs >> 16)), 0xd8);
    x->b[first + i][0] = to_f32(bf16, _mm256_castsi256_si128(parted));
    x->b[first + i][1] = to_f32(bf16, _mm256_extracti128_si256(parted, 1));
    x->b_exponents[first + i] = exponents_of(bf16, pairs, bad);
  }
}

// Of word w of a row of A.
KERNEL uint32_t a_index(uint32_t row, uint32_t w) {
  return w / QUAD * 2 * WS_WARP_SIZE + row * QUAD + w % QUAD;
}

KERNEL signed_words_t larger(signed_words_t a, signed_words_t b) {
  return (signed_words_t)_mm256_max_epi32((__m256i)a, (__m256i)b);
}

KERNEL signed_words_t largest_product(const factors_t *x, uint32_t words, uint32_t row) {
  __m256i most = _mm256_set1_epi16(-2 * REACH);
#pragma GCC unroll 8
  for (uint32_t w = 0; w < words; w++) {
    const halves_t a = (halves_t)_mm256_set1_epi32(x->a_exponents[a_index(row, w)]);
    most = _mm256_max_epi16(most, (__m256i)(a + x->b_exponents[w]));
  }
  return (signed_words_t)_mm256_max_epi16(most, _mm256_slli_epi32(most, 16)) >> 16;
}

KERNEL __m256 power_of_two(signed_words_t exponent) {
  return (__m256)((words_t)(exponent + F32_BIAS) << 23);
}

// c + the row's products, cut to f32. If it is to be rounded again, to f16, an inexact one is made
// odd. Sets the top bits of `bad` for a C out of reach, or a sum beyond 32 bits.
KERNEL __m256 sum_row(const factors_t *x, uint32_t words, uint32_t row, __m256 c, bool for_f16,
                      words_t *bad) {
  const words_t magnitude = (words_t)c << 1, zero = (words_t)(magnitude == 0);
  signed_words_t c_exponent = (signed_words_t)(magnitude >> 24) - F32_BIAS;
  *bad |= (words_t)((signed_words_t)_mm256_abs_epi32((__m256i)c_exponent) > 2 * REACH) & ~zero;
  if (for_f16) c_exponent = larger(c_exponent, (signed_words_t)(-14 - (zero & -ZERO_EXPONENT)));
  const signed_words_t largest = larger(largest_product(x, words, row), c_exponent);

  const __m256 scale = power_of_two(POINT - largest);
  words_t products = {0}; // sixteen just fit
#pragma GCC unroll 16
  for (uint32_t k = 0; k < 2 * words; k++)
    products +=
        (words_t)_mm256_cvttps_epi32(x->a[a_index(row, k / 2)][k % 2] * x->b[k / 2][k % 2] * scale);
  const words_t addend = (words_t)_mm256_cvttps_epi32(c * scale), sum = products + addend;
  *bad |= (sum ^ products) & (sum ^ addend);

  words_t cut = (words_t)_mm256_cvtepi32_ps((__m256i)sum);
  if (for_f16) cut |= (words_t)((words_t)_mm256_cvttps_epi32((__m256)cut) != sum) & 1;
  return (__m256)cut * power_of_two(largest - POINT);
}

// A row is a quad of two registers for f32, and of one for f16.
KERNEL void f32_row(const factors_t *x, uint32_t words, uint32_t row, const ws_fragments_t *f,
                    uint32_t d[][WS_WARP_SIZE], words_t *bad) {
  const uint32_t even = row / 8 * 2, lane = row % 8 * QUAD;
  const __m256 c = _mm256_loadu2_m128((const float *)&f->source[2][even + 1][lane],
                                      (const float *)&f->source[2][even][lane]);
  _mm256_storeu2_m128((float *)&d[even + 1][lane], (float *)&d[even][lane],
                      sum_row(x, words, row, c, false, bad));
}

KERNEL void f16_row(const factors_t *x, uint32_t words, uint32_t row, const ws_fragments_t *f,
                    uint32_t d[][WS_WARP_SIZE], words_t *bad) {
  const __m256i parted = _mm256_setr_epi32(0, 2, 4, 6, 1, 3, 5, 7);
  const __m256i joined = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
  const uint32_t index = row / 8, lane = row % 8 * QUAD;
  const __m256 c = _mm256_cvtph_ps(_mm_loadu_si128((const __m128i *)&f->source[2][index][lane]));
  const __m256 sum = sum_row(x, words, row, _mm256_permutevar8x32_ps(c, parted), true, bad);
  const __m128i halves =
      _mm256_cvtps_ph(_mm256_permutevar8x32_ps(sum, joined), _MM_FROUND_TO_NEAREST_INT);
  const __m128i minus_zero = _mm_cmpeq_epi16(halves, _mm_set1_epi16(INT16_MIN));
  _mm_storeu_si128((__m128i *)&d[index][lane], _mm_andnot_si128(minus_zero, halves));
}

KERNEL bool multiply(bool bf16, bool f16_result, uint32_t words, const ws_fragments_t *f,
                     uint32_t d[][WS_WARP_SIZE]) {
  factors_t x;
  halves_t bad_factors = {0};
  unpack_a(&x, bf16, (const uint32_t *)f->source[0], ROWS * words, &bad_factors);
  for (uint32_t w = 0; w < words; w += QUAD)
    unpack_b(&x, bf16, f->source[1][w / QUAD], w, &bad_factors);
  if (_mm256_movemask_epi8((__m256i)bad_factors)) return false;
  words_t bad = {0};
  for (uint32_t row = 0; row < ROWS; row++)
    (f16_result ? f16_row : f32_row)(&x, words, row, f, d, &bad);
  return !top_bits(bad);
}

// Each call names its shape, so that the compiler folds that into its own copy of the loops.
WS_AVX2 __attribute__((noinline)) static bool
multiply_any(uint8_t opcode, uint32_t mods, const ws_fragments_t *f, uint32_t d[][WS_WARP_SIZE]) {
  const bool f16_result = opcode & WS_MMA_F16_RESULT, bf16 = WS_MOD(mods, BF16) && !f16_result;
  if (opcode & WS_MMA_SHORT) return multiply(bf16, f16_result, QUAD, f, d);
  return f16_result ? multiply(false, true, 2 * QUAD, f, d)
         : bf16     ? multiply(true, false, 2 * QUAD, f, d)
                    : multiply(false, false, 2 * QUAD, f, d);
}

bool ws_mma_vector(uint8_t opcode, uint32_t mods, const ws_fragments_t *fragments,
                   uint32_t d[WS_MMA_REGS][WS_WARP_SIZE]) {
  if (ws_host < WS_HOST_AVX2 || ws_mma_kind(opcode) != WS_MMA_HALF || opcode & WS_MMA_SPARSE)
    return false;
  const uint32_t users = ws_enter_float_mode(WS_MOD_SET(ROUND, WS_ROUND_RZ) | WS_MOD_SET(FTZ, 1));
  const bool done = multiply_any(opcode, mods, fragments, d);
  ws_leave_float_mode(users);
  return done;
}

#else

bool ws_mma_vector(uint8_t opcode, uint32_t mods, const ws_fragments_t *fragments,
                   uint32_t d[WS_MMA_REGS][WS_WARP_SIZE]) {
  (void)opcode, (void)mods, (void)fragments, (void)d;
  return false;
}

#endif
