// The instructions that work across lanes: shuffles, votes, special registers and the tensor core.
#include <string.h>

#include "cmodel/arith/mma.h"
#include "cmodel/func/state.h"
#include "cmodel/pkg/ws_lanes.h"

enum { LANE_BITS = WS_WARP_SIZE - 1 };

// The lane that a shuffle reads, or -1 if that is outside the lane's segment.
static int shuffle_source(uint32_t mode, int lane, uint32_t b, uint32_t c) {
  int distance = (int)(b & LANE_BITS), segment = (int)(c >> 8 & LANE_BITS);
  int limit = (lane & segment) | ((int)(c & LANE_BITS) & ~segment);
  if (mode == WS_SHUFFLE_UP) return lane - distance >= limit ? lane - distance : -1;
  int source = mode == WS_SHUFFLE_DOWN   ? lane + distance
               : mode == WS_SHUFFLE_BFLY ? lane ^ distance
                                         : (lane & segment) | (distance & ~segment);
  return source <= limit ? source : -1;
}

static uint32_t shuffle(const func_warp_t *warp, const op_t *op, uint32_t active, row_t d) {
  const uint32_t *a = source_rows(warp, op, 0)[0], *b = source_rows(warp, op, 1)[0],
                 *c = source_rows(warp, op, 2)[0];
  uint32_t mods = op->insn.mods, in_range = 0;
  EACH_LANE (lane, active) {
    int source =
        shuffle_source(WS_MOD(mods, SHUFFLE), (int)lane, b[lane], c[lane] | WS_MOD(mods, SEGMENT));
    uint32_t from = source < 0 ? lane : (uint32_t)source;
    d[lane] = ws_has(active, from) ? a[from] : 0;
    in_range |= (uint32_t)(source >= 0) << lane;
  }
  return in_range;
}

static uint32_t vote(const func_warp_t *warp, const op_t *op, uint32_t active, row_t d) {
  const uint32_t *masks = source_rows(warp, op, 0)[0];
  uint32_t ayes = predicate(warp, op->insn.ps, op->insn.ps_not), all = 0, any = 0;
  EACH_LANE (lane, active) {
    uint32_t voters = active & masks[lane];
    d[lane] = voters & ayes;
    all |= (uint32_t)(d[lane] == voters) << lane;
    any |= (uint32_t)(d[lane] != 0) << lane;
  }
  uint32_t mode = WS_MOD(op->insn.mods, VOTE);
  return mode == WS_VOTE_ALL ? all : mode == WS_VOTE_ANY ? any : all | ~any;
}

static void thread_indices(const ws_func_t *func, const func_warp_t *warp, uint32_t axis, row_t d) {
  const uint32_t *dim = func->launch.block_dim;
  uint32_t first = warp->index * WS_WARP_SIZE;
  uint32_t at[3] = {first % dim[0], first / dim[0] % dim[1], first / dim[0] / dim[1]};
  if (at[0] + WS_WARP_SIZE <= dim[0]) { // the warp lies within one row
    WS_EACH_WORD (lane) d[lane] = at[axis] + (axis == 0 ? lane : 0);
    return;
  }
  for (int lane = 0; lane < WS_WARP_SIZE; lane++) {
    d[lane] = at[axis];
    for (int i = 0; i < 3 && ++at[i] == dim[i]; i++) at[i] = 0;
  }
}

static uint32_t uniform_special(const ws_func_t *func, func_warp_t *warp, uint32_t special) {
  const func_block_t *block = warp->block;
  switch (special) {
  case WS_SPECIAL_WARPID: return block->slot / func->launch.sms * func->block_warps + warp->index;
  case WS_SPECIAL_SMID: return block->slot % func->launch.sms;
  case WS_SPECIAL_CLOCK: return (uint32_t)ws_func_read_clock(func, warp);
  case WS_SPECIAL_VOTES: return warp->votes;
  default: return block->id[special - WS_SPECIAL_CTAID_X];
  }
}

static void fill(row_t row, uint32_t value) {
  for (int lane = 0; lane < WS_WARP_SIZE; lane++) row[lane] = value;
}

static void read_special(const ws_func_t *func, func_warp_t *warp, uint32_t special, row_t d) {
  if (special <= WS_SPECIAL_TID_Z)
    thread_indices(func, warp, special, d);
  else if (special == WS_SPECIAL_LANEID)
    for (uint32_t lane = 0; lane < WS_WARP_SIZE; lane++) d[lane] = lane;
  else
    fill(d, uniform_special(func, warp, special));
}

void ws_func_across(ws_func_t *func, func_warp_t *warp, const op_t *op, uint32_t active) {
  row_t d[2] = {{0}};
  uint8_t opcode = op->insn.opcode;
  if (opcode == WS_OP_S2R) {
    read_special(func, warp, WS_MOD(op->insn.mods, SPECIAL), d[0]);
  } else if (opcode == WS_OP_CS2R) {
    uint64_t clock = ws_func_read_clock(func, warp);
    fill(d[0], (uint32_t)clock);
    fill(d[1], (uint32_t)(clock >> 32));
    ws_merge_lanes(warp->rows[op->d_row + 1], d[1], active);
  } else {
    write_pd(warp, op, active, (opcode == WS_OP_SHFL ? shuffle : vote)(warp, op, active, d[0]));
    tell(func, warp, (ws_func_sync_t){.kind = WS_SYNC_THREADS_MEET, .threads = active});
  }
  ws_merge_lanes(warp->rows[op->d_row], d[0], active);
}

static void tensor(ws_func_t *func, func_warp_t *warp, const op_t *op, uint32_t active) {
  ws_fragments_t fragments;
  row_t d[WS_MMA_REGS];
  for (int i = 0; i < WS_SOURCES; i++)
    for (int r = 0; r < op->sizes.s[i]; r++)
      memcpy(fragments.source[i][r], source_rows(warp, op, i)[r], sizeof(row_t));
  memcpy(fragments.metadata, warp->rows[op->e_row], sizeof(row_t));
  ws_mma(op->insn.opcode, op->insn.mods, active, &fragments, d);
  for (int i = 0; i < op->sizes.d; i++) ws_merge_lanes(warp->rows[op->d_row + i], d[i], active);
  tell(func, warp, (ws_func_sync_t){.kind = WS_SYNC_THREADS_MEET, .threads = active});
}

// clang-format off
WS_FOR_EACH_HOST(ws_func_tensor, tensor,
                 (ws_func_t *func, func_warp_t *warp, const op_t *op, uint32_t active),
                 (func, warp, op, active))
// clang-format on
