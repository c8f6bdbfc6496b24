// Sends each instruction to its arithmetic, for one lane or for many.
#include "cmodel/arith/lane.h"

#include <stddef.h>

#include "cmodel/arith/scalar.h"
#include "cmodel/arith/vector.h"
#include "cmodel/util/host.h"

static uint64_t both_halves(uint8_t opcode, uint32_t mods, uint64_t a, uint64_t b, uint64_t c) {
  const ws_fp_format_t *format = WS_MOD(mods, BF16) ? &ws_fp_bf16 : &ws_fp_f16;
  return ws_float_execute(format, opcode, mods, a, b, c, false).value |
         ws_float_execute(format, opcode, mods, a >> 16, b >> 16, c >> 16, false).value << 16;
}

ws_lane_result_t ws_lane_execute(uint8_t opcode, uint32_t mods, uint64_t a, uint64_t b, uint64_t c,
                                 bool ps, bool pq) {
  switch (opcode) {
  case WS_OP_FADD:
  case WS_OP_FMUL:
  case WS_OP_FFMA:
  case WS_OP_FMNMX:
  case WS_OP_FSETP: return ws_float_execute(&ws_fp_f32, opcode, mods, a, b, c, ps);
  case WS_OP_DADD:
  case WS_OP_DMUL:
  case WS_OP_DFMA:
  case WS_OP_DMNMX:
  case WS_OP_DSETP: return ws_float_execute(&ws_fp_f64, opcode, mods, a, b, c, ps);
  case WS_OP_HADD2:
  case WS_OP_HMUL2:
  case WS_OP_HFMA2: return (ws_lane_result_t){.value = both_halves(opcode, mods, a, b, c)};
  case WS_OP_F2F:
  case WS_OP_F2I:
  case WS_OP_I2F:
  case WS_OP_FRND: return (ws_lane_result_t){.value = ws_convert(mods, opcode == WS_OP_FRND, a)};
  case WS_OP_MUFU: return (ws_lane_result_t){.value = ws_mufu(mods, (uint32_t)a)};
  default: return ws_integer_execute(opcode, mods, a, b, c, ps, pq);
  }
}

typedef struct {
  uint64_t a, b, c;
  uint32_t predicates; // 2 * ps + pq
} inputs_t;

static uint64_t read_source(const ws_lane_sources_t *in, ws_sizes_t sizes, size_t source,
                            int lane) {
  const uint64_t low = sizes.s[source] > 0 ? in->low[source][lane] : 0;
  return sizes.s[source] > 1 ? (uint64_t)in->high[source][lane] << 32 | low : low;
}

// Neighbours often have the same operands, such as a divisor, and then share one result.
WS_SELDOM static uint32_t lane_by_lane(uint8_t opcode, uint32_t mods, uint32_t lanes,
                                       const ws_lane_sources_t *in, uint32_t *low, uint32_t *high) {
  const ws_sizes_t sizes = ws_isa_sizes(opcode, mods);
  inputs_t last = {.predicates = UINT32_MAX}; // like no lane's
  ws_lane_result_t d = {0};
  uint32_t pred = 0;
  for (; lanes; lanes &= lanes - 1) {
    const int lane = __builtin_ctz(lanes);
    const inputs_t x = {read_source(in, sizes, 0, lane), read_source(in, sizes, 1, lane),
                        read_source(in, sizes, 2, lane),
                        (in->ps >> lane & 1) << 1 | (in->pq >> lane & 1)};
    if (x.a != last.a || x.b != last.b || x.c != last.c || x.predicates != last.predicates)
      d = ws_lane_execute(opcode, mods, x.a, x.b, x.c, x.predicates >> 1, x.predicates & 1);
    last = x;
    if (sizes.d > 0) low[lane] = (uint32_t)d.value;
    if (sizes.d > 1) high[lane] = (uint32_t)(d.value >> 32);
    pred |= (uint32_t)d.pred << lane;
  }
  return pred;
}

uint32_t ws_lanes_execute(uint8_t opcode, uint32_t mods, uint32_t n, const ws_lane_sources_t *in,
                          uint32_t *low, uint32_t *high) {
  if (opcode == WS_OP_LEPC) opcode = WS_OP_MOV; // whose row in the table counts the source
  const uint32_t lanes = in->active & (uint32_t)((UINT64_C(1) << n) - 1);
  const ws_vector_result_t fast = ws_vector_execute(opcode, mods, lanes, in, low, high);
  if (fast.done == lanes) return fast.pred;
  return fast.pred | lane_by_lane(opcode, mods, lanes & ~fast.done, in, low, high);
}
