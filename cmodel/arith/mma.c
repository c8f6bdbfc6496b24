// A warp's matrix multiply, as the H100 computes it. The fragments are unpacked into plain
// matrices first, so that the inner loops run over the eight columns of D, side by side.
#include "cmodel/arith/mma.h"

#include "cmodel/arith/lane.h"
#include "cmodel/arith/mma_vector.h"
#include "cmodel/util/host.h"

#include <stddef.h>
#include <string.h>

enum {
  ROWS = 16,
  COLUMNS = 8,
  WORDS = 8,  // in a row of A; a column of B has as many, or twice that if A is sparse
  TERMS = 16, // products in one floating-point sum
  POINT = 25, // fraction bits that a term keeps, below the largest exponent
  LEAST_EXPONENT = -133,
  ZERO_EXPONENT = -1024,  // of a zero, so that its product is never the largest
  SPECIAL_EXPONENT = 8192 // of infinity and NaN, so that their product always is
};

typedef struct {
  uint8_t opcode;
  uint32_t mods;
  uint32_t a[ROWS][WORDS], b[2 * WORDS][COLUMNS], c[ROWS][COLUMNS];
  uint64_t metadata[ROWS]; // two bits for each stored value
  uint32_t b_words;
} matrices_t;

// ---- From registers to matrices and back ----

// Each four lanes hold a row of A, a column of B, and two rows of C.
static uint32_t lane_of(uint32_t row_or_column, uint32_t word) {
  return row_or_column % 8 * 4 + word % 4;
}

static uint32_t accumulator_register(uint8_t opcode, uint32_t row, uint32_t column) {
  return opcode & WS_MMA_F16_RESULT ? row / 8 : row / 8 * 2 + column % 2;
}

static bool has_wide_values(uint8_t opcode) { return ws_mma_kind(opcode) <= WS_MMA_TF32; }

static uint64_t row_metadata(uint8_t opcode, uint32_t mods, const uint32_t *e, uint32_t row) {
  const uint32_t *quad = &e[lane_of(row, 0)];
  uint32_t select = WS_MOD(mods, SELECT), lower = row / 8, pair = select % 2 * 2;
  if (!has_wide_values(opcode)) {
    if (opcode & WS_MMA_SHORT) return quad[pair + lower];
    return quad[lower] | (uint64_t)quad[2 + lower] << 32;
  }
  if (opcode & WS_MMA_SHORT) return quad[select] >> 16 * lower & 0xffff;
  return (quad[pair] >> 16 * lower & 0xffff) | quad[pair + 1] >> 16 * lower << 16;
}

// A short instruction is a full one whose second half is zero.
static void unpack(matrices_t *m, const ws_fragments_t *f) {
  uint32_t a_words = m->opcode & WS_MMA_SHORT ? WORDS / 2 : WORDS;
  uint32_t spread = m->opcode & WS_MMA_SPARSE ? 2 : 1;
  m->b_words = spread * WORDS;
  for (uint32_t word = 0; word < m->b_words; word++)
    for (uint32_t column = 0; column < COLUMNS; column++)
      m->b[word][column] =
          word < spread * a_words ? f->source[1][word / 4][lane_of(column, word)] : 0;
  for (uint32_t row = 0; row < ROWS; row++) {
    for (uint32_t word = 0; word < WORDS; word++)
      m->a[row][word] =
          word < a_words ? f->source[0][word / 4 * 2 + row / 8][lane_of(row, word)] : 0;
    for (uint32_t column = 0; column < COLUMNS; column++) {
      uint32_t c =
          f->source[2][accumulator_register(m->opcode, row, column)][lane_of(row, column / 2)];
      m->c[row][column] = m->opcode & WS_MMA_F16_RESULT ? c >> column % 2 * 16 & 0xffff : c;
    }
    if (spread == 2) m->metadata[row] = row_metadata(m->opcode, m->mods, f->metadata, row);
  }
}

static void pack(const matrices_t *m, uint32_t d[WS_MMA_REGS][WS_WARP_SIZE]) {
  for (uint32_t row = 0; row < ROWS; row++)
    for (uint32_t column = 0; column < COLUMNS; column += 2) {
      uint32_t index = accumulator_register(m->opcode, row, column);
      uint32_t lane = lane_of(row, column / 2), even = m->c[row][column],
               odd = m->c[row][column + 1];
      if (m->opcode & WS_MMA_F16_RESULT) {
        d[index][lane] = even | odd << 16;
      } else {
        d[index][lane] = even;
        d[index + 1][lane] = odd;
      }
    }
}

// The row of B that value k of a row of A meets. A sparse A keeps two values of every four; tf32
// keeps one of two, and 4-bit integers go in pairs.
static uint32_t partner(const matrices_t *m, uint32_t row, uint32_t k) {
  if (!(m->opcode & WS_MMA_SPARSE)) return k;
  uint64_t places = m->metadata[row];
  switch (ws_mma_kind(m->opcode)) {
  case WS_MMA_TF32: return 2 * k + (uint32_t)(places >> (4 * k + 3) & 1);
  case WS_MMA_INT4: return k / 4 * 8 + (uint32_t)(places >> k / 2 * 2 & 3) * 2 + k % 2;
  default: return k / 2 * 4 + (uint32_t)(places >> 2 * k & 3);
  }
}

// ---- Floating point ----

typedef struct {
  uint32_t stride; // bits that a value takes up; it sits at their top
  uint32_t exponent_bits, fraction_bits;
} format_t;

static const format_t F16 = {16, 5, 10}, BF16 = {16, 8, 7}, TF32 = {32, 8, 10}, F32 = {32, 8, 23};

// Eight values, not normalised. Infinity has the significand 1, and NaN 2.
typedef struct {
  int32_t sign[COLUMNS]; // 0 or -1
  int32_t exponent[COLUMNS];
  uint32_t significand[COLUMNS]; // with `point` fraction bits
} values_t;

// Takes value `index` of each word.
static values_t decode(format_t f, const uint32_t words[COLUMNS], uint32_t index, uint32_t point) {
  uint32_t top = (1U << f.exponent_bits) - 1, one = 1U << f.fraction_bits;
  values_t v;
  for (size_t i = 0; i < COLUMNS; i++) {
    uint32_t bits = words[i] << (32 - f.stride * (index + 1));
    uint32_t field = bits >> (31 - f.exponent_bits) & top;
    uint32_t fraction = bits >> (31 - f.exponent_bits - f.fraction_bits) & (one - 1);
    uint32_t significand = (fraction | (field ? one : 0)) << (point - f.fraction_bits);
    int32_t exponent = (int32_t)(field ? field : 1) - (int32_t)(top / 2);
    v.sign[i] = -(int32_t)(bits >> 31);
    v.exponent[i] = field == top ? SPECIAL_EXPONENT : significand ? exponent : ZERO_EXPONENT;
    v.significand[i] = field == top ? 1U + (fraction != 0) : significand;
  }
  return v;
}

// Exact, so an e4m3 subnormal becomes a normal f16.
static uint32_t fp8_to_f16(uint32_t value, bool e5m2) {
  static const uint16_t subnormal[8] = {0, 0x1800, 0x1c00, 0x1e00, 0x2000, 0x2100, 0x2200, 0x2300};
  uint32_t sign = (value & 0x80) << 8, magnitude = value & 0x7f;
  if (e5m2) return sign | magnitude << 8;
  if (magnitude == 0x7f) return 0x7fff;
  return sign | (magnitude < 8 ? subnormal[magnitude] : (magnitude << 7) + 0x2000);
}

static uint32_t fp8_pair_to_f16(uint32_t pair, bool e5m2) {
  return fp8_to_f16(pair, e5m2) | fp8_to_f16(pair >> 8, e5m2) << 16;
}

// Turns half of an 8-bit instruction into an f16 one. If it is sparse, a word of A holds two groups
// of which one takes part, and a word of B holds one group, which then spreads over two words.
static void widen_fp8(matrices_t *m) {
  uint32_t upper = WS_MOD(m->mods, UPPER);
  bool a_e5m2 = WS_MOD(m->mods, A_FP8), b_e5m2 = WS_MOD(m->mods, B_FP8);
  bool sparse = m->opcode & WS_MMA_SPARSE;
  for (size_t row = 0; row < ROWS; row++) {
    uint64_t places = 0;
    for (size_t word = 0; word < WORDS; word++) {
      m->a[row][word] = fp8_pair_to_f16(m->a[row][word] >> 16 * upper, a_e5m2);
      if (sparse) places |= (m->metadata[row] >> 4 * (2 * word + upper) & 15) << 4 * word;
    }
    m->metadata[row] = places;
  }
  for (size_t word = 0; word < WORDS; word++)
    for (size_t column = 0; column < COLUMNS; column++) {
      if (sparse) {
        uint32_t group = m->b[2 * word + upper][column];
        m->b[2 * word][column] = fp8_pair_to_f16(group, b_e5m2);
        m->b[2 * word + 1][column] = fp8_pair_to_f16(group >> 16, b_e5m2);
      } else {
        m->b[word][column] = fp8_pair_to_f16(m->b[word][column] >> 16 * upper, b_e5m2);
      }
    }
}

// One row's operands: value k of A meets b[k], and the accumulators are c.
typedef struct {
  uint32_t terms;
  struct {
    int32_t sign, exponent;
    uint32_t significand;
  } a[TERMS];
  const values_t *b[TERMS];
  values_t c;
} row_t;

static uint32_t infinity(format_t f) { return ((1U << f.exponent_bits) - 1) << f.fraction_bits; }
static uint32_t sign_bit(format_t f) { return 1U << (f.stride - 1); }

// The result of a sum with an infinite or NaN operand.
static uint32_t special_sum(format_t f, const row_t *r, size_t column) {
  bool nan = false, infinite[2] = {false, false};
  if (r->c.exponent[column] == SPECIAL_EXPONENT) {
    nan = r->c.significand[column] == 2;
    infinite[-r->c.sign[column]] = true;
  }
  for (size_t k = 0; k < r->terms; k++) {
    bool a_special = r->a[k].exponent == SPECIAL_EXPONENT;
    bool b_special = r->b[k]->exponent[column] == SPECIAL_EXPONENT;
    uint32_t a = r->a[k].significand, b = r->b[k]->significand[column];
    if (!a_special && !b_special) continue;
    nan |= (a_special && a == 2) || (b_special && b == 2) || a == 0 || b == 0;
    infinite[r->a[k].sign != r->b[k]->sign[column]] = true;
  }
  if (nan || (infinite[0] && infinite[1])) return sign_bit(f) - 1;
  return infinity(f) | (infinite[1] ? sign_bit(f) : 0);
}

// Rounds sum * 2^(exponent - POINT): to nearest even for f16, and toward zero for f32.
static uint32_t round_sum(format_t f, int64_t sum, int32_t exponent) {
  if (sum == 0) return 0;
  uint64_t magnitude = (uint64_t)(sum < 0 ? -sum : sum);
  int32_t zeros = __builtin_clzll(magnitude), bias = (1 << (f.exponent_bits - 1)) - 1;
  int32_t field = exponent - POINT + 63 - zeros + bias;
  int32_t dropped = 62 - (int32_t)f.fraction_bits + (field < 1 ? 1 - field : 0);
  if (dropped > 63) return 0;
  magnitude <<= zeros - 1;
  if (f.stride == 16) magnitude += (UINT64_C(1) << (dropped - 1)) - 1 + (magnitude >> dropped & 1);
  // The leading one adds itself to the exponent, and so does a carry out of rounding.
  uint64_t bits =
      ((uint64_t)(field < 1 ? 0 : field - 1) << f.fraction_bits) + (magnitude >> dropped);
  if (bits > infinity(f)) bits = infinity(f);
  return (uint32_t)bits | (sum < 0 && bits ? sign_bit(f) : 0);
}

static int32_t aligned(uint32_t significand, int32_t distance, int32_t sign) {
  return ((int32_t)(significand >> (distance < 31 ? distance : 31)) ^ sign) - sign;
}

static void sum_row(format_t result, const row_t *r, uint32_t d[COLUMNS]) {
  int32_t largest[COLUMNS];
  int32_t products[COLUMNS] = {0}; // sixteen just fit: each is below 2^27
  for (size_t i = 0; i < COLUMNS; i++)
    largest[i] = r->c.exponent[i] > LEAST_EXPONENT ? r->c.exponent[i] : LEAST_EXPONENT;
  for (size_t k = 0; k < r->terms; k++)
    for (size_t i = 0; i < COLUMNS; i++) {
      int32_t exponent = r->a[k].exponent + r->b[k]->exponent[i];
      largest[i] = exponent > largest[i] ? exponent : largest[i];
    }
  for (size_t k = 0; k < r->terms; k++)
    for (size_t i = 0; i < COLUMNS; i++)
      products[i] += aligned(r->a[k].significand * r->b[k]->significand[i],
                             largest[i] - r->a[k].exponent - r->b[k]->exponent[i],
                             r->a[k].sign ^ r->b[k]->sign[i]);
  for (size_t i = 0; i < COLUMNS; i++) {
    int64_t c = aligned(r->c.significand[i], largest[i] - r->c.exponent[i], r->c.sign[i]);
    d[i] = largest[i] > SPECIAL_EXPONENT / 2 ? special_sum(result, r, i)
                                             : round_sum(result, c + products[i], largest[i]);
  }
}

static void multiply_floats(matrices_t *m, format_t f, format_t result) {
  enum { A_POINT = 10, B_POINT = POINT - A_POINT };
  uint32_t per_word = 32 / f.stride;
  values_t b[2 * TERMS];
  for (uint32_t k = 0; k < m->b_words * per_word; k++)
    b[k] = decode(f, m->b[k / per_word], k % per_word, B_POINT);
  for (uint32_t row = 0; row < ROWS; row++) {
    row_t r;
    r.terms = WORDS * per_word;
    r.c = decode(result, m->c[row], 0, POINT);
    for (uint32_t index = 0; index < per_word; index++) {
      values_t a = decode(f, m->a[row], index, A_POINT);
      for (uint32_t word = 0, k = index; word < WORDS; word++, k += per_word) {
        r.a[k].sign = a.sign[word];
        r.a[k].exponent = a.exponent[word];
        r.a[k].significand = a.significand[word];
        r.b[k] = &b[partner(m, row, k)];
      }
    }
    sum_row(result, &r, m->c[row]);
  }
}

// ---- Integers ----

static int32_t integer(uint32_t word, uint32_t index, uint32_t bits, bool is_unsigned) {
  int32_t value = (int32_t)(word >> index * bits & ((1U << bits) - 1));
  int32_t sign = is_unsigned ? 0 : 1 << (bits - 1);
  return (value ^ sign) - sign;
}

static void multiply_integers(matrices_t *m, uint32_t bits) {
  uint32_t per_word = 32 / bits;
  int32_t b[2 * WORDS * 8][COLUMNS];
  for (uint32_t k = 0; k < m->b_words * per_word; k++)
    for (size_t i = 0; i < COLUMNS; i++)
      b[k][i] = integer(m->b[k / per_word][i], k % per_word, bits, WS_MOD(m->mods, B_SIGN));
  for (uint32_t row = 0; row < ROWS; row++) {
    int32_t products[COLUMNS] = {0};
    for (uint32_t k = 0; k < WORDS * per_word; k++) {
      int32_t a = integer(m->a[row][k / per_word], k % per_word, bits, WS_MOD(m->mods, A_SIGN));
      const int32_t *met = b[partner(m, row, k)];
      for (size_t i = 0; i < COLUMNS; i++) products[i] += a * met[i];
    }
    for (size_t i = 0; i < COLUMNS; i++) {
      int64_t sum = (int64_t)(int32_t)m->c[row][i] + products[i];
      if (WS_MOD(m->mods, SATFINITE) && sum != (int32_t)sum) sum = sum < 0 ? INT32_MIN : INT32_MAX;
      m->c[row][i] = (uint32_t)sum;
    }
  }
}

static void multiply_bits(matrices_t *m) {
  bool differ = WS_MOD(m->mods, BITWISE) == WS_BITWISE_XOR;
  for (size_t row = 0; row < ROWS; row++)
    for (size_t word = 0; word < WORDS; word++)
      for (size_t i = 0; i < COLUMNS; i++) {
        uint32_t a = m->a[row][word], b = m->b[word][i];
        m->c[row][i] += (uint32_t)__builtin_popcount(differ ? a ^ b : a & b);
      }
}

// ---- f64: one fused multiply-add for each of 8 by 8 elements ----

static uint64_t pair_at(const uint32_t group[][WS_WARP_SIZE], uint32_t index, uint32_t lane) {
  return group[index][lane] | (uint64_t)group[index + 1][lane] << 32;
}

static void multiply_f64(uint32_t mods, const ws_fragments_t *f, uint32_t d[][WS_WARP_SIZE]) {
  uint32_t k = WS_MOD(mods, SELECT), round = WS_MOD_SET(ROUND, WS_MOD(mods, ROUND));
  for (uint32_t row = 0; row < 8; row++)
    for (uint32_t column = 0; column < COLUMNS; column++) {
      uint32_t index = column % 2 * 2, lane = lane_of(row, column / 2);
      uint64_t a = pair_at(f->source[0], 0, lane_of(row, k));
      uint64_t b = pair_at(f->source[1], 0, lane_of(column, k));
      uint64_t c = pair_at(f->source[2], index, lane);
      uint64_t sum = ws_lane_execute(WS_OP_DFMA, round, a, b, c, false, false).value;
      d[index][lane] = (uint32_t)sum;
      d[index + 1][lane] = (uint32_t)(sum >> 32);
    }
}

// ---- The instruction ----

// Each call names its formats, so that the compiler folds them into its own copy of the loops.
static void multiply(matrices_t *m) {
  ws_mma_kind_e kind = ws_mma_kind(m->opcode);
  if (kind == WS_MMA_FP8) widen_fp8(m);
  if (kind == WS_MMA_B1)
    multiply_bits(m);
  else if (kind == WS_MMA_INT4)
    multiply_integers(m, 4);
  else if (kind == WS_MMA_INT8)
    multiply_integers(m, 8);
  else if (kind == WS_MMA_TF32)
    multiply_floats(m, TF32, F32);
  else if (m->opcode & WS_MMA_F16_RESULT)
    multiply_floats(m, F16, F16);
  else if (kind == WS_MMA_HALF && WS_MOD(m->mods, BF16))
    multiply_floats(m, BF16, F32);
  else
    multiply_floats(m, F16, F32);
}

static void multiply_fragments(uint8_t opcode, uint32_t mods, const ws_fragments_t *fragments,
                               uint32_t d[WS_MMA_REGS][WS_WARP_SIZE]) {
  matrices_t m;
  m.opcode = opcode;
  m.mods = mods;
  unpack(&m, fragments);
  multiply(&m);
  pack(&m, d);
}

// On a newer host, shifting each column by its own count takes one instruction.
// clang-format off
static WS_FOR_EACH_HOST(multiply_on_host, multiply_fragments,
                        (uint8_t opcode, uint32_t mods, const ws_fragments_t *fragments,
                         uint32_t d[WS_MMA_REGS][WS_WARP_SIZE]),
                        (opcode, mods, fragments, d))
    // clang-format on

    static void clear_inactive(ws_fragments_t *f, uint32_t active) {
  for (size_t lane = 0; lane < WS_WARP_SIZE; lane++) {
    if (active >> lane & 1) continue;
    f->metadata[lane] = 0;
    for (size_t source = 0; source < WS_SOURCES; source++)
      for (size_t index = 0; index < WS_MMA_REGS; index++) f->source[source][index][lane] = 0;
  }
}

void ws_mma(uint8_t opcode, uint32_t mods, uint32_t active, const ws_fragments_t *fragments,
            uint32_t d[WS_MMA_REGS][WS_WARP_SIZE]) {
  ws_fragments_t masked;
  if (active != UINT32_MAX) {
    memcpy(&masked, fragments, sizeof masked);
    clear_inactive(&masked, active);
    fragments = &masked;
  }
  if (ws_mma_kind(opcode) == WS_MMA_F64) {
    multiply_f64(mods, fragments, d);
    return;
  }
  if (!ws_mma_vector(opcode, mods, fragments, d)) multiply_on_host(opcode, mods, fragments, d);
}

const char *ws_tensor_missing(const ws_config_t *config, uint8_t opcode, uint32_t mods) {
#define NEEDS(key) (config->key ? NULL : #key)
  if (!config->tensor_dots) return "tensor_dots";
  if (opcode & WS_MMA_SPARSE && !config->tensor_sparse) return "tensor_sparse";
  switch (ws_mma_kind(opcode)) {
  case WS_MMA_TF32: return NEEDS(tensor_tf32);
  case WS_MMA_FP8: return NEEDS(tensor_fp8);
  case WS_MMA_INT8: return NEEDS(tensor_int8);
  case WS_MMA_INT4: return NEEDS(tensor_int4);
  case WS_MMA_B1: return NEEDS(tensor_b1);
  case WS_MMA_F64: return NEEDS(tensor_f64);
  default: return WS_MOD(mods, BF16) && !(opcode & WS_MMA_F16_RESULT) ? NEEDS(tensor_bf16) : NULL;
  }
#undef NEEDS
}
